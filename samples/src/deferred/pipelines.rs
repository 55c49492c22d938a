//! The shaders, with the state that each runs in.

use framewright::{Blend, Compare, Cull, Pipeline, RasterState};
use framewright_shader::{Compiler, ShaderError, Source};

use super::instances::Instance;
use super::occlusion;
use crate::scene::{Pattern, Vertex};

macro_rules! source {
    ($name:literal) => {
        Source::new($name, include_str!(concat!("shaders/", $name)))
            .define("CASCADES", super::cascades::COUNT)
            .define("LIGHTS", crate::scene::Scene::LIGHTS)
    };
}

pub(super) use source;

/// One that has the files which the shaders include.
pub fn compiler() -> Compiler {
    let includes = [
        source!("atmosphere.glsl"),
        source!("constants.glsl"),
        source!("film.glsl"),
        source!("instance.glsl"),
        source!("noise.glsl"),
        source!("shading.glsl"),
    ];
    includes.iter().fold(Compiler::new(), |all, file| all.include_text(file.name(), file.text()))
}

pub struct Pipelines {
    pub surfaces: Pipeline,
    pub shadow: Pipeline,
    pub depth_pyramid: Pipeline,
    pub occlusion: Pipeline,
    pub occlusion_blur: Pipeline,
    pub lighting: Pipeline,
    pub sky: Pipeline,
    pub reflections: Pipeline,
    pub lamps: Pipeline,
    pub glass: Pipeline,
    pub temporal: Pipeline,
    pub bloom_down: Pipeline,
    pub bloom_up: Pipeline,
    pub exposure: Pipeline,
    pub tone_map: Pipeline,
}

impl Pipelines {
    pub fn compile() -> Result<Self, ShaderError> {
        let compiler = compiler();
        let layouts = [Vertex::layout(), Instance::layout()];
        let mesh = |vertex: Source, fragment: Source, state: RasterState| {
            compiler.raster(&vertex, &fragment).map(|program| Pipeline::raster(&program, state, &layouts))
        };
        let screen = |fragment: Source, state: RasterState| {
            compiler.fullscreen(&fragment).map(|program| Pipeline::raster(&program, state, &[]))
        };
        let kernel = |source: Source| {
            compiler.compute(&source.define("GROUP_SIDE", occlusion::GROUP_SIDE)).map(|program| Pipeline::new(&program))
        };

        let (plain, solid) = (RasterState::default(), RasterState::default().cull(Cull::Back));
        let in_front = solid.depth_test(Compare::Greater);
        let surfaces =
            source!("surfaces.frag").define("TILES", Pattern::Tiles as u8).define("STONE", Pattern::Stone as u8);
        Ok(Self {
            surfaces: mesh(source!("mesh.vert"), surfaces, solid.depth(Compare::Greater))?,
            shadow: mesh(
                source!("shadow.vert"),
                source!("shadow.frag"),
                solid.depth(Compare::Less).depth_bias(2.0, 2.5),
            )?,
            depth_pyramid: kernel(source!("depth_pyramid.comp"))?,
            occlusion: kernel(source!("occlusion.comp"))?,
            occlusion_blur: kernel(source!("occlusion_blur.comp"))?,
            // A full-screen triangle lies at depth 0, which is infinitely far: the test parts surfaces from sky.
            lighting: screen(source!("lighting.frag"), plain.depth_test(Compare::Less))?,
            sky: screen(source!("sky.frag"), plain.depth_test(Compare::Equal))?,
            reflections: screen(source!("reflections.frag"), plain)?,
            lamps: mesh(source!("mesh.vert"), source!("lamp.frag"), in_front)?,
            glass: mesh(source!("mesh.vert"), source!("glass.frag"), in_front.blend(Blend::PREMULTIPLIED))?,
            temporal: screen(source!("temporal.frag"), plain)?,
            bloom_down: screen(source!("bloom_down.frag"), plain)?,
            bloom_up: screen(source!("bloom_up.frag"), plain.blend(Blend::ALPHA))?,
            exposure: kernel(source!("exposure.comp"))?,
            tone_map: screen(source!("tone_map.frag"), plain)?,
        })
    }
}
