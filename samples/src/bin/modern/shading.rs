//! From surfaces to the screen. These passes are declarative, so the graph binds and synchronises all of them.

use framewright::{Format, Graph, History, Pipeline, Sampler, Texture};

use crate::glsl::{fullscreen, kernel, shader};
use crate::surfaces::Surfaces;
use crate::view::View;

pub struct Shading {
    occlusion: Pipeline,
    lighting: Pipeline,
    temporal: Pipeline,
    bloom: Pipeline,
    tone_map: Pipeline,
    history: History,
}

impl Shading {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self {
            occlusion: kernel(shader!("occlusion.comp"))?,
            lighting: fullscreen(shader!("lighting.frag"))?,
            temporal: fullscreen(shader!("temporal.frag"))?,
            bloom: fullscreen(shader!("bloom.frag"))?,
            tone_map: fullscreen(shader!("tone_map.frag"))?,
            history: History::new(),
        })
    }

    /// Gives the share of the sky's light that reaches each pixel. It runs on the compute queue.
    pub fn occlusion(&self, graph: &mut Graph<'_>, view: View, surfaces: Surfaces) -> Texture {
        let skylight = graph.texture("skylight", view.picture.format(Format::R32Float));
        let mut pass = graph.kernel("occlusion", &self.occlusion, view.groups());
        let _ = pass.buffer("Constants", view.constants);
        pass.async_compute()
            .texture("depths", surfaces.depth, Sampler::NEAREST)
            .texture("normals", surfaces.normal, Sampler::NEAREST)
            .overwrite_image("skylight", skylight)
    }

    pub fn light(
        &self,
        graph: &mut Graph<'_>,
        view: View,
        surfaces: Surfaces,
        sunlight: Texture,
        skylight: Texture,
    ) -> Texture {
        let lit = graph.texture("lit", view.picture);
        let mut pass = graph.fullscreen("lighting", &self.lighting);
        let _ = pass.buffer("Constants", view.constants);
        pass.texture("albedos", surfaces.albedo, Sampler::NEAREST)
            .texture("normals", surfaces.normal, Sampler::NEAREST)
            .texture("depths", surfaces.depth, Sampler::NEAREST)
            .texture("sunlight", sunlight, Sampler::NEAREST)
            .texture("skylight", skylight, Sampler::NEAREST)
            .draw(lit)
    }

    /// Temporal anti-aliasing. The past has the size of the frame that wrote it.
    pub fn accumulate(&self, graph: &mut Graph<'_>, view: View, surfaces: Surfaces, lit: Texture) -> Texture {
        let history = graph.history("picture history", &self.history, view.picture);
        let mut pass = graph.fullscreen("temporal anti-aliasing", &self.temporal);
        let _ = pass.buffer("Constants", view.constants);
        pass.texture("current", lit, Sampler::NEAREST)
            .texture("past", history.previous.unwrap_or(lit), Sampler::LINEAR)
            .texture("motions", surfaces.motion, Sampler::NEAREST)
            .draw(history.next)
    }

    /// A small, blurred copy. Its levels follow the dynamic size, in the memory that the surfaces no longer need.
    pub fn bloom(&self, graph: &mut Graph<'_>, picture: Texture) -> Texture {
        ["bloom 1/2", "bloom 1/4", "bloom 1/8"].into_iter().fold(picture, |larger, name| {
            let smaller = graph.texture(name, larger.desc().scaled(0.5));
            graph.fullscreen(name, &self.bloom).texture("larger", larger, Sampler::LINEAR).draw(smaller)
        })
    }

    /// Also scales the picture up to the screen, which is sRGB.
    pub fn tone_map(&self, graph: &mut Graph<'_>, picture: Texture, bloom: Texture, screen: Texture) -> Texture {
        let mut pass = graph.fullscreen("tone map", &self.tone_map);
        pass.texture("picture", picture, Sampler::LINEAR).texture("bloom", bloom, Sampler::LINEAR).draw(screen)
    }
}
