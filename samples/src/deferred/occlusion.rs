//! Screen-space ambient occlusion, at half size.

use framewright::{Format, Graph, Sampler, Texture};

use super::Shared;

pub const GROUP_SIDE: u32 = 8;
const PYRAMID_NAMES: [&str; 5] =
    ["depth pyramid 0", "depth pyramid 1", "depth pyramid 2", "depth pyramid 3", "depth pyramid 4"];

fn groups_over(texture: Texture) -> [u32; 3] {
    let [across, down] = texture.size().map(|side| side.div_ceil(GROUP_SIDE));
    [across, down, 1]
}

impl Shared<'_> {
    /// Distant samples read its small levels, and so stay in the cache.
    pub(super) fn build_depth_pyramid(&self, graph: &mut Graph<'_>, depth: Texture) -> Texture {
        let desc = self.screen.scaled(0.5).format(Format::R32Float).mips(PYRAMID_NAMES.len() as u8);
        let (pyramid, mut larger) = (graph.texture("depth pyramid", desc), depth);
        for (level, name) in (0..desc.mips).zip(PYRAMID_NAMES) {
            let smaller = pyramid.mip(level);
            let mut pass = graph.kernel(name, &self.pipelines.depth_pyramid, groups_over(smaller));
            larger = pass.texture("larger", larger, Sampler::NEAREST).image("smaller", smaller);
        }
        larger.whole()
    }

    pub(super) fn find_occlusion(&self, graph: &mut Graph<'_>, pyramid: Texture, normal: Texture) -> Texture {
        let (desc, groups) = (self.screen.scaled(0.5).format(Format::R8Unorm), groups_over(pyramid));
        let noisy = graph.texture("noisy occlusion", desc);
        let mut pass = graph.kernel("ssao", &self.pipelines.occlusion, groups);
        let _ = pass.async_compute().buffer("Constants", self.constants);
        pass.texture("pyramid", pyramid, Sampler::NEAREST).texture("normals", normal, Sampler::NEAREST);
        let mut occlusion = pass.image("target", noisy);

        for (name, result, axis) in
            [("ssao blur x", "streaked occlusion", [1, 0]), ("ssao blur y", "occlusion", [0, 1])]
        {
            let target = graph.texture(result, desc);
            occlusion = (graph.kernel(name, &self.pipelines.occlusion_blur, groups).async_compute())
                .texture("source", occlusion, Sampler::NEAREST)
                .texture("depths", pyramid.mip(0), Sampler::NEAREST)
                .set("axis", axis)
                .image("target", target);
        }
        occlusion
    }
}
