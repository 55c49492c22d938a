//! The fixed set of shaders that random graphs use.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use framewright::{ColorOutput, Compare, Pipeline, RasterState, VertexFormat, VertexLayout};
use framewright_shader::{Compiler, Source};

/// How a shader reads its one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reads {
    Nothing,
    Flat,
    Array,
    Cube,
    Volume,
    Image,
    Uniform,
    Storage,
    Vertices,
}

/// What a compute shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Writes {
    Flat,
    Array,
    Volume,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Paint { reads: Reads, colors: usize, writes_depth: bool, is_masked: bool },
    Store { reads: Reads, writes: Writes, modifies: bool },
    Spell,
}

impl Shader {
    /// Each is compiled once in a process, so that a renderer meets the same pipelines in every graph.
    pub fn pipeline(self) -> Pipeline {
        static BUILT: LazyLock<Mutex<HashMap<Shader, Pipeline>>> = LazyLock::new(Mutex::default);
        BUILT.lock().unwrap_or_else(PoisonError::into_inner).entry(self).or_insert_with(|| self.build()).clone()
    }

    fn build(self) -> Pipeline {
        const BUILT_IN: &str = "the built-in shaders compile";
        let compiler = Compiler::new().include_text("digest.glsl", include_str!("glsl/digest.glsl"));
        let from = |reads: Reads| format!("FROM_{reads:?}").to_uppercase();
        match self {
            Self::Paint { reads, colors, writes_depth, is_masked } => {
                let vertex = Source::new("paint.vert", include_str!("glsl/paint.vert")).define(from(reads), 1);
                let fragment = Source::new("paint.frag", include_str!("glsl/paint.frag")).define(from(reads), 1);
                let program = compiler.raster(&vertex, &fragment.define("COLORS", colors)).expect(BUILT_IN);
                let mut state = RasterState::default().depth(Compare::Less);
                state.depth_write = writes_depth;
                if is_masked {
                    state.write_mask = [true, false, true, true];
                    state = state.output(1, ColorOutput::REPLACE.write_mask([false, true, true, false]));
                }
                let layout = VertexLayout::per_instance().attribute("words", VertexFormat::Uint4);
                Pipeline::raster(&program, state, (reads == Reads::Vertices).then_some(layout).as_slice())
            }
            Self::Store { reads, writes, modifies } => {
                let source = Source::new("store.comp", include_str!("glsl/store.comp"))
                    .define(from(reads), 1)
                    .define(format!("TO_{writes:?}").to_uppercase(), 1)
                    .define(if modifies { "MODIFIES" } else { "REPLACES" }, 1);
                Pipeline::new(&compiler.compute(&source).expect(BUILT_IN))
            }
            Self::Spell => {
                let source = Source::new("spell.comp", include_str!("glsl/spell.comp"));
                Pipeline::new(&compiler.compute(&source).expect(BUILT_IN))
            }
        }
    }
}
