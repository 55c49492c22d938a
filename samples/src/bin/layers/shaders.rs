//! The sample's programs, in the form that each slice needs.

use std::cell::RefCell;

use framewright::{Encoder, Pipeline, RasterState, Result, Stages, VertexLayout};
use framewright_effects::layers::{DepthMode, Slice, depth_per_fragment};
use framewright_shader::{Compiler, Source};

/// A shader beside this file.
macro_rules! glsl {
    ($file:literal) => {
        framewright_shader::Source::new($file, include_str!($file))
    };
}
pub(crate) use glsl;

pub fn compiler() -> Compiler {
    Compiler::new().include_text("world.glsl", include_str!("world.glsl"))
}

/// Two shaders that know nothing of slices, and their state for ordinary depth.
pub struct Shading {
    compiler: Compiler,
    sources: [Source; 2],
    state: RasterState,
    layouts: Vec<VertexLayout>,
    built: RefCell<Vec<(DepthMode, Pipeline)>>,
}

/// A pipeline, ready for one slice.
pub struct Bound {
    pipeline: Pipeline,
    slice: Option<Slice>,
}

impl Shading {
    pub fn new(compiler: &Compiler, sources: [Source; 2], state: RasterState, layouts: &[VertexLayout]) -> Self {
        Self { compiler: compiler.clone(), sources, state, layouts: layouts.into(), built: RefCell::default() }
    }

    pub fn for_slice(&self, slice: &Slice) -> Result<Bound> {
        let is_wrapped = slice.needs_depth_per_fragment(self.state.blend.is_some());
        let mut built = self.built.borrow_mut();
        let known = built.iter().find(|(mode, _)| *mode == slice.mode()).map(|(_, pipeline)| pipeline.clone());
        let pipeline = match known {
            Some(pipeline) => pipeline,
            None => {
                let [mut vertex, mut fragment] = self.sources.clone();
                if is_wrapped {
                    vertex = depth_per_fragment(Stages::VERTEX, vertex);
                    fragment = depth_per_fragment(Stages::FRAGMENT, fragment);
                }
                let program = self.compiler.raster(&vertex, &fragment)?;
                let pipeline = Pipeline::raster(&program, slice.mode().adapt(self.state), &self.layouts);
                built.push((slice.mode(), pipeline.clone()));
                pipeline
            }
        };
        Ok(Bound { pipeline, slice: is_wrapped.then_some(*slice) })
    }
}

impl Bound {
    pub fn bind(&self, encoder: &mut Encoder<'_>) {
        encoder.pipeline(&self.pipeline);
        self.slice.iter().for_each(|slice| slice.set_uniforms(encoder));
    }
}
