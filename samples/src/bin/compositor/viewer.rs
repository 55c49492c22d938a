//! Shows any texture of the frame in place of its result.

use anyhow::Result;
use framewright::{Error, Graph, Pipeline, Sampler, Shape, Texture, TextureDesc, Usage};
use framewright_shader::{Compiler, Source};

pub struct Viewer {
    pipeline: Pipeline,
    /// The textures of the last frame, under names that differ.
    pub textures: Vec<(String, TextureDesc)>,
    pub chosen: Option<String>,
    pub mip: u8,
    pub layer: u16,
    pub stops: f32,
    pub shows_alpha: bool,
}

impl Viewer {
    pub fn new(chosen: Option<String>) -> Result<Self> {
        let program = Compiler::new().fullscreen(&Source::new("view.frag", include_str!("view.frag")))?;
        let pipeline = Pipeline::new(&program);
        Ok(Self { pipeline, textures: Vec::new(), chosen, mip: 0, layer: 0, stops: 0.0, shows_alpha: false })
    }

    /// The chosen texture as a picture like `result`, or else `result` itself.
    pub fn choose(&mut self, graph: &mut Graph<'_>, result: Texture) -> Texture {
        let is_first_frame = self.textures.is_empty();
        let Some(texture) = self.list(graph) else {
            // Later, a texture may go with its effect. At first, its name comes from the command line.
            if let Some(name) = self.chosen.take().filter(|_| is_first_frame) {
                graph.fail(Error::unknown_name("texture", &name, self.textures.iter().map(|(name, _)| name.as_str())));
            }
            return result;
        };
        let desc = texture.desc();
        let texture = texture.mip(self.mip.min(desc.mips - 1)).layer(self.layer.min(desc.layers as u16 - 1));
        let ratios = [0, 1].map(|axis| f64::from(result.size()[axis]) / f64::from(texture.size()[axis]));
        let is_grey = desc.format.channels() == 1 || desc.format.is_depth();
        let view = graph.texture("view", result.desc());
        (graph.fullscreen("view", &self.pipeline))
            .texture("shown", texture, Sampler::NEAREST)
            .set("stretch", ratios.map(|ratio| ratio / ratios[0].min(ratios[1])))
            .set("stops", self.stops)
            .set("channel", if self.shows_alpha { 3 } else { -i32::from(!is_grey) })
            .draw(view)
    }

    /// Notes the textures that can be shown, and finds the chosen one.
    fn list(&mut self, graph: &Graph<'_>) -> Option<Texture> {
        let is_picture = |TextureDesc { format, samples, shape, .. }| {
            let is_sampled = graph.facts().format(format).usage.contains(Usage::SAMPLED);
            is_sampled && samples == 1 && shape != Shape::Volume && !format.is_integer()
        };
        let pictures: Vec<_> = graph.written_textures().filter(|(_, texture)| is_picture(texture.desc())).collect();
        let label = |index: usize, name: &str| match pictures[..index].iter().filter(|other| other.0 == name).count() {
            0 => name.to_owned(),
            earlier => format!("{name} ({})", earlier + 1),
        };
        self.textures = (pictures.iter().enumerate())
            .map(|(index, (name, texture))| (label(index, name), texture.desc()))
            .collect();
        let index = self.textures.iter().position(|(name, _)| Some(name) == self.chosen.as_ref())?;
        Some(pictures[index].1)
    }
}
