//! The passes that shrink a texture on the GPU.

use framewright::program::Scalar;
use framewright::{
    Convention, Error, ErrorKind, Format, Graph, Pipeline, Readback, Result, Sampler, Shape, Tap, Texture, TextureDesc,
    Usage,
};
use framewright_shader::{Compiler, Source};

const NAME: &str = "thumbnail";

/// A texture's sums on their way to the CPU. Each has four floats a pixel, as `reduce.frag` describes them.
pub(super) struct Reduced {
    pub source: TextureDesc,
    pub size: [u32; 2],
    pub means: Readback,
    pub findings: Readback,
}

#[derive(Default)]
pub(super) struct Reducer {
    /// By the sampler's type.
    pipelines: Vec<(String, Pipeline)>,
}

/// How many of a format's channels are shown.
pub(super) fn colors(format: Format) -> u32 {
    if format.is_depth() { 1 } else { format.channels().min(3) }
}

impl Reducer {
    /// `part` is one layer of one mip level of the tap's texture. The result's longer side is at most `side`.
    pub fn declare(&mut self, graph: &mut Graph<'_>, tap: &Tap, part: Texture, side: u32) -> Result<Reduced> {
        let desc = part.desc();
        let pipeline = self.pipeline(&desc)?;
        let source = readable(graph, part, tap.usage)?;
        let longer = desc.width.max(desc.height);
        let size = [desc.width, desc.height].map(|length| (length * side.min(longer) / longer).max(1));
        let sums = TextureDesc::new(size[0], size[1], Format::Rgba32Float);
        let targets = [(); 2].map(|()| graph.texture(NAME, sums));

        // Reading it as it lies needs no flip, which not every texture allows. Cubes and volumes have no way up.
        let is_flat = matches!(tap.texture.whole().desc().shape, Shape::Flat | Shape::Array);
        let mut pass = graph.fullscreen(NAME, pipeline);
        pass.convention(if is_flat { tap.convention } else { Convention::TopDown })
            .texture("source", source, Sampler::NEAREST)
            .set("extent", [desc.width, desc.height, desc.depth * u32::from(desc.samples)])
            .set("thumbnail", size)
            .set("colors", colors(desc.format));
        let [means, findings] = targets.map(|target| pass.draw(target)).map(|drawn| graph.read_back(NAME, drawn));
        Ok(Reduced { source: desc, size, means, findings })
    }

    fn pipeline(&mut self, desc: &TextureDesc) -> Result<&Pipeline> {
        let (kind, dimension) = match desc.shape {
            Shape::Volume => ("VOLUME", "3D"),
            _ if desc.samples > 1 => ("MULTISAMPLED", "2DMS"),
            _ => ("FLAT", "2D"),
        };
        let sampler = match Scalar::of(desc.format) {
            Scalar::Uint => format!("usampler{dimension}"),
            Scalar::Int => format!("isampler{dimension}"),
            _ => format!("sampler{dimension}"),
        };
        let index = self.pipelines.iter().position(|(known, _)| *known == sampler).unwrap_or(self.pipelines.len());
        if index == self.pipelines.len() {
            let source = Source::new("reduce.frag", include_str!("reduce.frag"));
            let program = Compiler::new().fullscreen(&source.define("SAMPLER", &sampler).define(kind, 1))?;
            self.pipelines.push((sampler, Pipeline::new(&program)));
        }
        Ok(&self.pipelines[index].1)
    }
}

/// The texture, or a copy if it cannot be sampled, as a swapchain's image often cannot.
fn readable(graph: &mut Graph<'_>, texture: Texture, usage: Usage) -> Result<Texture> {
    let desc = texture.desc();
    let copy_serves = graph.facts().format(desc.format).usage.contains(Usage::SAMPLED | Usage::COPY_DESTINATION);
    if usage.contains(Usage::SAMPLED) {
        Ok(texture)
    } else if usage.contains(Usage::COPY_SOURCE) && copy_serves && desc.samples == 1 {
        let copy = graph.texture(NAME, desc);
        Ok(graph.copy(NAME, texture, copy))
    } else {
        Err(Error::new(ErrorKind::MissingUsage, "it can be neither sampled nor copied"))
    }
}
