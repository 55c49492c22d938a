//! Grass with no vertices: a task shader chooses the plots in view, and a mesh shader grows their blades.

use std::sync::Arc;

use framewright::{Frame, Load, Stages};
use framewright_vulkan::Vulkan;

use crate::bindings::{Binding, Layout};
use crate::device::Gpu;
use crate::glsl::shader;
use crate::pipeline::NativePipeline;
use crate::surfaces::Surfaces;
use crate::view::View;

/// The meadow's side, in plots of one square metre.
const PLOTS: u32 = 48;

pub struct Grass {
    pipeline: NativePipeline,
    gpu: Arc<Gpu>,
}

impl Grass {
    pub fn new(layout: &Arc<Layout>) -> anyhow::Result<Self> {
        let files = [shader!("grass.task"), shader!("grass.mesh"), shader!("grass.frag")];
        Ok(Self { pipeline: NativePipeline::raster(layout, &files, &[])?, gpu: layout.gpu.clone() })
    }

    pub fn declare<'f>(&'f self, frame: &mut Frame<'f, Vulkan>, view: View, surfaces: Surfaces) -> Surfaces {
        let mut pass = frame.raster("grass");
        let surfaces = Surfaces {
            albedo: pass.color(surfaces.albedo, Load::Keep),
            normal: pass.color(surfaces.normal, Load::Keep),
            motion: pass.color(surfaces.motion, Load::Keep),
            depth: pass.depth(surfaces.depth, Load::Keep),
        };
        pass.stages(Stages::TASK | Stages::MESH | Stages::FRAGMENT).uniform(view.constants);
        pass.native(move |pass, _| {
            // SAFETY: the pass has declared the constants, and the device has mesh shaders on.
            unsafe {
                self.pipeline.bind::<u32>(pass, &[Binding::Constants(pass.buffer(view.constants)?)], &[]);
                self.gpu.mesh_shaders.cmd_draw_mesh_tasks(pass.command_buffer(), PLOTS, PLOTS, 1);
            }
            Ok(())
        });
        surfaces
    }
}
