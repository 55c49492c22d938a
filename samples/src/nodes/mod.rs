//! An animated mesh drawn plain, skinned, morphed and both, from one skeleton shader.

mod stalk;

use anyhow::Result;
use framewright::program::Bundle;
use framewright::{
    Address, Clock, Compare, Cull, Format, Graph, IndexFormat, Load, Pipeline, RasterState, Sampler, Texture, Uniforms,
};
use framewright_shader::automatic::{Automatics, Camera, Context, Light};
use framewright_shader::nodes::Composer;
use glam::camera::rh::view;
use glam::{Mat4, Vec3, Vec4, vec3, vec4};

use self::stalk::Stalk;
use crate::harness::Sample;

const SURFACE: &str = "Surface<NormalMap, Fog>";
const SKY: Vec4 = vec4(0.035, 0.045, 0.07, 1.0);

/// How a figure moves, and its colour.
#[derive(Clone, Copy)]
struct Kind {
    vertex: &'static str,
    is_skinned: bool,
    is_morphed: bool,
    color: Vec3,
}

/// Targets are modelled in the rest pose, so morphing comes before skinning.
const KINDS: [Kind; 4] = [
    Kind { vertex: "SimpleTrans", is_skinned: false, is_morphed: false, color: vec3(0.75, 0.72, 0.66) },
    Kind { vertex: "SimpleTrans<Skin>", is_skinned: true, is_morphed: false, color: vec3(0.1, 0.42, 0.9) },
    Kind { vertex: "SimpleTrans<Morph>", is_skinned: false, is_morphed: true, color: vec3(0.95, 0.6, 0.08) },
    Kind { vertex: "SimpleTrans<Morph, Skin>", is_skinned: true, is_morphed: true, color: vec3(0.15, 0.7, 0.25) },
];

struct Figure {
    kind: Kind,
    pipeline: Pipeline,
    automatics: Automatics,
    uniforms: Uniforms,
}

/// The sample.
pub struct Nodes {
    figures: Vec<Figure>,
    stalk: Stalk,
}

impl Nodes {
    /// Builds the four programs.
    pub fn compose() -> Result<Bundle> {
        let shaders = Composer::new();
        for kind in KINDS {
            shaders.program(&format!("{} + {SURFACE}", kind.vertex))?;
        }
        Ok(shaders.bundle())
    }

    /// The sample, with programs that were built just now or ahead of time.
    pub fn new(programs: &Bundle) -> Result<Self> {
        let state = RasterState::default().cull(Cull::Back).depth(Compare::Less);
        let figures = KINDS.iter().map(|&kind| {
            let program = programs.get(&format!("{} + {SURFACE}", kind.vertex))?;
            // Each program takes the attributes that it has use for.
            let pipeline = Pipeline::raster(program, state, &Stalk::layouts());
            Ok(Figure { kind, pipeline, automatics: Automatics::of(program)?, uniforms: Uniforms::new(program) })
        });
        Ok(Self { figures: figures.collect::<Result<_>>()?, stalk: Stalk::generate() })
    }

    fn animate(&mut self, size: [u32; 2], time: f32) -> framewright::Result<()> {
        let aspect = size[0] as f32 / size[1] as f32;
        let distance = (14.0 / aspect).max(7.0);
        let view = view::look_at_mat4(vec3(0.0, 0.8, distance), Vec3::ZERO, Vec3::Y);
        let camera = Camera::perspective(view, 0.62, aspect, 0.1, 2.0 * distance);
        let lights = [Light::directional(vec3(0.5, -0.5, -0.7), vec3(1.0, 0.96, 0.9))];
        let mut context = Context::new(&camera, size, Clock::new(time.into(), 0.0));
        (context.lights, context.ambient) = (&lights, vec4(0.1, 0.12, 0.17, 1.0));
        (context.fog_color, context.fog) = (SKY, vec4(0.0, distance - 0.5, distance + 3.5, 0.25));

        for (place, Figure { kind, automatics, uniforms, .. }) in self.figures.iter_mut().enumerate() {
            context.world = Mat4::from_translation(Vec3::X * 2.0 * (place as f32 - 1.5));
            context.surface.diffuse = kind.color.extend(1.0);
            automatics.write(&context, uniforms)?;
            if kind.is_skinned {
                uniforms.set("Skin.bones", Stalk::pose(time).map(|bone| bone.to_cols_array()))?;
            }
            if kind.is_morphed {
                uniforms.set("Morph.weights", [1.3, 0.8].map(|speed: f32| 0.5 + 0.5 * (speed * time + 0.6).sin()))?;
            }
        }
        Ok(())
    }
}

impl Sample for Nodes {
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        if target.desc().is_empty() {
            return target;
        }
        if let Err(error) = self.animate(target.size(), time) {
            graph.fail(error);
        }
        let Self { figures, stalk } = &*self;
        let vertices = stalk.vertices.each_ref().map(|buffer| graph.persistent_buffer("vertices", buffer));
        let indices = graph.persistent_buffer("indices", &stalk.indices);
        let (albedo, normals) =
            (graph.persistent("albedo", &stalk.albedo), graph.persistent("normals", &stalk.normals));
        let smooth = graph.texture("multisampled", target.desc().samples(4));
        let depth = graph.texture("depth", smooth.desc().format(Format::Depth32Float));

        let mut pass = graph.raster("figures");
        let smooth = pass.color(smooth, Load::Clear(SKY.into()));
        let _ = pass.depth(depth, Load::Clear(1.0));
        let target = pass.resolve(smooth, target);
        pass.vertices(vertices[0]).vertices(vertices[1]).indices(indices).sample(albedo).sample(normals);
        pass.encode(move |encoder| {
            let tiled = Sampler::LINEAR.address(Address::Repeat);
            for Figure { pipeline, uniforms, .. } in figures {
                encoder.pipeline(pipeline).uniforms(uniforms).vertices(&vertices).indices(indices, IndexFormat::U32);
                encoder.texture("albedo_map", albedo, tiled).texture("NormalMap.map", normals, tiled);
                encoder.draw_indexed(0..stalk.index_count, 0, 1);
            }
        });
        target
    }
}
