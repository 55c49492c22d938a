//! A deferred renderer made of portable and declarative passes, so it runs on any back end with compute.

mod cascades;
mod chained;
mod constants;
mod instances;
mod lighting;
mod occlusion;
mod pipelines;
mod post;
mod surfaces;

use framewright::{Buffer, Format, Graph, History, Texture, TextureDesc};
use framewright_shader::ShaderError;

pub use self::chained::{Chained, ChainedScene};
use self::constants::{Constants, Moment};
use self::instances::{Drawable, Instances};
use self::pipelines::Pipelines;
use crate::harness::Sample;
use crate::scene::{Geometry, Scene};

/// The format of light before tone mapping.
const HDR: Format = Format::Rgba16Float;

/// The renderer, with the demo scene. Declaring a frame like the one before makes no heap allocation.
pub struct Deferred {
    scene: Scene,
    geometry: Geometry,
    instances: Instances,
    pipelines: Pipelines,
    picture_history: History,
    exposure_history: History,
    last: Option<Moment>,
}

/// What the passes of one frame share.
struct Shared<'f> {
    pipelines: &'f Pipelines,
    drawable: Drawable<'f>,
    constants: Buffer,
    screen: TextureDesc,
    picture_history: &'f History,
    exposure_history: &'f History,
    /// How many frames of this size came just before.
    age: u32,
    dt: f32,
}

impl Deferred {
    /// Generates the scene and compiles the shaders. It needs no device.
    pub fn new() -> Result<Self, ShaderError> {
        let scene = Scene::at(0.0);
        Ok(Self {
            geometry: Geometry::generate(),
            instances: Instances::new(&scene),
            pipelines: Pipelines::compile()?,
            picture_history: History::new(),
            exposure_history: History::new(),
            last: None,
            scene,
        })
    }

    /// Declares the frame at `time`, in seconds, and returns the written target.
    pub fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        if target.desc().is_empty() {
            return target;
        }
        let shared = self.begin(graph, target.size(), time);
        let (smooth, _) = shared.draw_light(graph);
        let (bloom, thumbnail) = shared.bloom(graph, smooth);
        let exposure = shared.adapt_exposure(graph, shared.exposure_history, thumbnail, shared.dt);
        shared.tone_map(graph, smooth, bloom, exposure, target)
    }

    /// Moves the scene to `time`, and uploads it.
    fn begin<'f>(&'f mut self, graph: &mut Graph<'f>, size: [u32; 2], time: f32) -> Shared<'f> {
        self.scene.animate(time);
        self.instances.update(&self.scene, self.last.is_some());
        let now = Moment::new(&self.scene.camera, size, time, self.last);
        let before = self.last.replace(now).unwrap_or(now);

        let constants = graph.buffer("constants", size_of::<Constants>() as u64);
        Shared {
            pipelines: &self.pipelines,
            drawable: self.instances.upload(graph, &self.geometry),
            constants: graph.upload_buffer("upload constants", constants, &[Constants::new(&self.scene, now, before)]),
            screen: TextureDesc::new(size[0], size[1], HDR),
            picture_history: &self.picture_history,
            exposure_history: &self.exposure_history,
            age: now.age,
            dt: now.time - before.time,
        }
    }
}

impl<'f> Shared<'f> {
    /// Gives the light before any tone curve, and the depth buffer.
    fn draw_light(&self, graph: &mut Graph<'f>) -> (Texture, Texture) {
        let surfaces = self.draw_surfaces(graph);
        let pyramid = self.build_depth_pyramid(graph, surfaces.depth);
        // The shadows need nothing of the occlusion, so a second queue can work on it meanwhile.
        let occlusion = self.find_occlusion(graph, pyramid, surfaces.normal);
        let shadows = self.draw_shadows(graph);
        let lit = self.light(graph, &surfaces, occlusion, shadows);
        let lit = self.draw_sky(graph, lit, surfaces.depth);
        let lit = self.reflect(graph, &surfaces, occlusion, lit);
        let lit = self.draw_lamps_and_glass(graph, lit, surfaces.depth);
        (self.accumulate(graph, self.picture_history, &surfaces, lit, self.age), surfaces.depth)
    }
}

impl Sample for Deferred {
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        Self::declare(self, graph, target, time)
    }
}
