//! The suite's pipelines.

use std::sync::LazyLock;

use framewright::program::Scalar;
use framewright::{Format, Pipeline, Program, RasterState, Topology};
use framewright_shader::{Compiler, Source};

const BUILT_IN: &str = "the built-in shaders compile";

macro_rules! glsl {
    ($name:literal) => {
        framewright_shader::Source::new($name, include_str!(concat!("glsl/", $name)))
    };
}
pub(super) use glsl;

static COMPILER: LazyLock<Compiler> = LazyLock::new(|| {
    let includes = [glsl!("slow.glsl"), glsl!("combine.glsl")];
    includes.iter().fold(Compiler::new(), |compiler, include| compiler.include_text(include.name(), include.text()))
});

pub(super) fn raster(vertex: Source, fragment: Source) -> Program {
    COMPILER.raster(&vertex, &fragment).expect(BUILT_IN)
}

pub(super) fn fullscreen(fragment: Source) -> Pipeline {
    Pipeline::new(&COMPILER.fullscreen(&fragment).expect(BUILT_IN))
}

pub(super) fn compute(source: Source) -> Pipeline {
    Pipeline::new(&COMPILER.compute(&source).expect(BUILT_IN))
}

/// A rectangle, for a full-screen pass.
pub(super) fn quad(fragment: Source, state: RasterState) -> Pipeline {
    Pipeline::raster(&raster(glsl!("quad.vert"), fragment), state.topology(Topology::TriangleStrip), &[])
}

/// A rectangle of one colour.
pub(super) fn solid(state: RasterState) -> Pipeline {
    quad(glsl!("solid.frag"), state)
}

/// What GLSL puts before `sampler2D`, `image2D` and `vec4` for a format.
pub(super) fn type_prefix(format: Format) -> &'static str {
    match Scalar::of(format) {
        Scalar::Uint => "u",
        Scalar::Int => "i",
        _ => "",
    }
}

/// Copies texel for texel, from a source whose channels have the type of `format`'s.
pub(super) fn fetch(format: Format) -> Pipeline {
    let prefix = type_prefix(format);
    let source = glsl!("fetch.frag").define("SAMPLER", format!("{prefix}sampler2D"));
    fullscreen(source.define("TEXEL", format!("{prefix}vec4")))
}

/// Samples through a GLSL type such as `sampler3D`.
pub(super) fn probe(sampler: &str) -> Pipeline {
    let coordinate = if sampler.ends_with("sampler2D") { "vec2" } else { "vec3" };
    fullscreen(glsl!("probe.frag").define("SAMPLER", sampler).define("COORDINATE", coordinate))
}
