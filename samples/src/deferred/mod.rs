//! A deferred renderer made of portable and declarative passes, so it runs on any back end with compute.

mod cascades;
mod constants;
mod instances;
mod lighting;
mod occlusion;
mod pipelines;
mod post;
mod surfaces;

use framewright::{Buffer, Format, Graph, History, Texture, TextureDesc};
use framewright_shader::ShaderError;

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
        self.scene.animate(time);
        self.instances.update(&self.scene, self.last.is_some());
        let now = Moment::new(&self.scene.camera, target.size(), time, self.last);
        let before = self.last.replace(now).unwrap_or(now);

        let [width, height] = target.size();
        let constants = graph.buffer("constants", size_of::<Constants>() as u64);
        let shared = Shared {
            pipelines: &self.pipelines,
            drawable: self.instances.upload(graph, &self.geometry),
            constants: graph.upload_buffer("upload constants", constants, &[Constants::new(&self.scene, now, before)]),
            screen: TextureDesc::new(width, height, HDR),
        };

        let surfaces = shared.draw_surfaces(graph);
        let pyramid = shared.build_depth_pyramid(graph, surfaces.depth);
        // The shadows need nothing of the occlusion, so a second queue can work on it meanwhile.
        let occlusion = shared.find_occlusion(graph, pyramid, surfaces.normal);
        let shadows = shared.draw_shadows(graph);
        let lit = shared.light(graph, &surfaces, occlusion, shadows);
        let lit = shared.draw_sky(graph, lit, surfaces.depth);
        let lit = shared.reflect(graph, &surfaces, occlusion, lit);
        let lit = shared.draw_lamps_and_glass(graph, lit, surfaces.depth);
        let smooth = shared.accumulate(graph, &self.picture_history, &surfaces, lit, now.age);
        let (bloom, thumbnail) = shared.bloom(graph, smooth);
        let exposure = shared.adapt_exposure(graph, &self.exposure_history, thumbnail, now.time - before.time);
        shared.tone_map(graph, smooth, bloom, exposure, target)
    }
}

impl Sample for Deferred {
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        Self::declare(self, graph, target, time)
    }
}
