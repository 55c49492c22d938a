//! What effects of several passes have in common.

use framewright::{Format, Graph, History, Pipeline, Result, Sampler, Stage, Texture};
use framewright_shader::{Compiler, Source};

pub(crate) fn pipeline(compiler: &Compiler, source: &Source) -> Result<Pipeline> {
    Ok(Pipeline::new(&compiler.fullscreen(source)?))
}

/// Linear, where the device can filter the format.
pub(crate) fn sampler(graph: &Graph<'_>, texture: Texture) -> Sampler {
    if graph.facts().format(texture.desc().format).filters { Sampler::LINEAR } else { Sampler::NEAREST }
}

/// The picture so far at the chain's size, which a chain's source need not have.
pub(crate) fn fitted_input(stage: &mut Stage<'_, '_>) -> Texture {
    let (source, desc) = (stage.input().mip(0), stage.desc());
    if source.size() == [desc.width, desc.height] {
        return source;
    }
    let fitted = stage.texture("fitted source", desc);
    stage.show("fit source", source, fitted)
}

/// The smallest float format of four channels that loses nothing of `format`.
pub(crate) fn float_format(format: Format) -> Format {
    match format {
        Format::R16Unorm | Format::Rg16Unorm | Format::Rgba16Unorm => Format::Rgba32Float,
        Format::R32Float | Format::Rg32Float | Format::Rgba32Float => Format::Rgba32Float,
        _ => Format::Rgba16Float,
    }
}

/// One instance's history, and what it became in the frame being declared. A clone starts with no past.
#[derive(Default)]
pub(crate) struct Memory {
    pub history: History,
    pub latest: Option<Texture>,
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}
