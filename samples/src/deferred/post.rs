//! From the lit picture to the screen.

use framewright::{Encoding, Format, Graph, History, Load, Sampler, Texture, TextureDesc};

use super::Shared;
use super::surfaces::Surfaces;

/// The new frame's share of the picture, once there is enough of a past.
const MIN_NEW_SHARE: f32 = 0.08;
const ADAPTATION_SECONDS: f32 = 0.6;
const BLOOM_NAMES: [&str; 6] = ["bloom 1/2", "bloom 1/4", "bloom 1/8", "bloom 1/16", "bloom 1/32", "bloom 1/64"];
const BLOOM_UP_NAMES: [&str; 5] = ["bloom up 1/2", "bloom up 1/4", "bloom up 1/8", "bloom up 1/16", "bloom up 1/32"];

impl Shared<'_> {
    /// Temporal anti-aliasing. `age` counts the frames in the history.
    pub(super) fn accumulate(
        &self,
        graph: &mut Graph<'_>,
        history: &History,
        surfaces: &Surfaces,
        lit: Texture,
        age: u32,
    ) -> Texture {
        let mut history = graph.history("picture history", history, self.screen);
        history.previous = history.previous.filter(|past| past.size() == lit.size());
        let new_share = history.previous.map_or(1.0, |_| (age as f32 + 1.0).recip().max(MIN_NEW_SHARE));
        let mut pass = graph.fullscreen("temporal anti-aliasing", &self.pipelines.temporal);
        let _ = pass.buffer("Constants", self.constants);
        pass.texture("current", lit, Sampler::NEAREST)
            .texture("past", history.previous.unwrap_or(lit), Sampler::LINEAR)
            .texture("motions", surfaces.motion, Sampler::NEAREST)
            .texture("depths", surfaces.depth, Sampler::NEAREST)
            .set("new_share", new_share)
            .draw(history.next)
    }

    /// Gives the bloom, and the pyramid's smallest level.
    pub(super) fn bloom(&self, graph: &mut Graph<'_>, picture: Texture) -> (Texture, Texture) {
        let mut larger = picture;
        let [levels @ .., smallest] = BLOOM_NAMES.map(|name| {
            let smaller = graph.texture(name, larger.desc().scaled(0.5));
            let mut pass = graph.fullscreen(name, &self.pipelines.bloom_down);
            larger = pass.texture("larger", larger, Sampler::LINEAR).draw(smaller);
            larger
        });
        let bloom = levels.into_iter().zip(BLOOM_UP_NAMES).rfold(smallest, |smaller, (level, name)| {
            let mut pass = graph.fullscreen(name, &self.pipelines.bloom_up);
            pass.texture("smaller", smaller, Sampler::LINEAR).color(level, Load::Keep)
        });
        (bloom, smallest)
    }

    /// Gives one texel with the factor that suits the picture's brightness, which it follows as an eye does.
    pub(super) fn adapt_exposure(
        &self,
        graph: &mut Graph<'_>,
        history: &History,
        thumbnail: Texture,
        dt: f32,
    ) -> Texture {
        let history = graph.history("exposure", history, TextureDesc::new(1, 1, Format::R32Float));
        let new_share = history.previous.map_or(1.0, |_| 1.0 - (-dt.abs() / ADAPTATION_SECONDS).exp());
        (graph.kernel("exposure", &self.pipelines.exposure, [1; 3]))
            .texture("picture", thumbnail, Sampler::LINEAR)
            .texture("past", history.previous.unwrap_or(thumbnail), Sampler::NEAREST)
            .set("new_share", new_share)
            .image("exposure", history.next)
    }

    pub(super) fn tone_map(
        &self,
        graph: &mut Graph<'_>,
        picture: Texture,
        bloom: Texture,
        exposure: Texture,
        target: Texture,
    ) -> Texture {
        (graph.fullscreen("tone map", &self.pipelines.tone_map))
            .texture("picture", picture, Sampler::NEAREST)
            .texture("bloom", bloom, Sampler::LINEAR)
            .texture("exposure", exposure, Sampler::NEAREST)
            .set("target_encodes", target.desc().format.encoding() == Encoding::Srgb)
            .draw(target)
    }
}
