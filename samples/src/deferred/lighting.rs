//! From the G-buffer to a lit picture.

use framewright::{Compare, Graph, Load, Pass, Sampler, Texture, kind};

use super::Shared;
use super::surfaces::Surfaces;

impl Shared<'_> {
    /// Lights every surface, and leaves the rest for the sky.
    pub(super) fn light(
        &self,
        graph: &mut Graph<'_>,
        surfaces: &Surfaces,
        occlusion: Texture,
        shadows: Texture,
    ) -> Texture {
        let lit = graph.texture("lit", self.screen);
        let mut pass = graph.fullscreen("lighting", &self.pipelines.lighting);
        self.bind_surfaces(&mut pass, surfaces, occlusion);
        pass.texture("shadows", shadows, Sampler::LINEAR.compare(Compare::LessOrEqual));
        pass.color(lit, Load::Clear([0.0; 4]))
    }

    pub(super) fn draw_sky(&self, graph: &mut Graph<'_>, lit: Texture, depth: Texture) -> Texture {
        let mut pass = graph.fullscreen("sky", &self.pipelines.sky);
        let _ = pass.buffer("Constants", self.constants);
        pass.depth_test(depth).color(lit, Load::Keep)
    }

    /// Where a reflected ray meets something on the screen, shows that in place of the sky.
    pub(super) fn reflect(
        &self,
        graph: &mut Graph<'_>,
        surfaces: &Surfaces,
        occlusion: Texture,
        lit: Texture,
    ) -> Texture {
        let target = graph.texture("lit with reflections", self.screen);
        let mut pass = graph.fullscreen("reflections", &self.pipelines.reflections);
        self.bind_surfaces(&mut pass, surfaces, occlusion);
        pass.texture("lit", lit, Sampler::LINEAR).draw(target)
    }

    fn bind_surfaces(&self, pass: &mut Pass<'_, '_, kind::Fullscreen>, surfaces: &Surfaces, occlusion: Texture) {
        let _ = pass.buffer("Constants", self.constants);
        pass.texture("albedos", surfaces.albedo, Sampler::NEAREST)
            .texture("normals", surfaces.normal, Sampler::NEAREST)
            .texture("depths", surfaces.depth, Sampler::NEAREST)
            .texture("occlusion", occlusion, Sampler::LINEAR)
            .depth_test(surfaces.depth);
    }
}
