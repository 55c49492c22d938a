//! The device, the renderer and the passes, in the order in which they must be dropped.

use std::sync::Arc;

use anyhow::Result;
use framewright::{Optimize, Renderer};
use framewright_samples::harness::Switch;
use framewright_vulkan::Vulkan;
use winit::raw_window_handle::RawDisplayHandle;

use crate::device::Gpu;
use crate::instance::Instance;
use crate::passes::Passes;
use crate::{Arguments, DebugSwitch};

pub struct Engine {
    pub renderer: Renderer<Vulkan>,
    pub passes: Passes,
    pub gpu: Arc<Gpu>,
}

impl Engine {
    pub fn new(arguments: &Arguments, display: Option<RawDisplayHandle>) -> Result<Self> {
        let window_extensions = display.map(ash_window::enumerate_required_extensions).transpose()?;
        let instance = Instance::new(arguments.options.validate, window_extensions.unwrap_or_default())?;
        // SAFETY: the renderer is dropped first, both as the later variable here and as the earlier field.
        let (gpu, mut renderer) = unsafe { Gpu::start(instance, &arguments.without, display.is_some()) }?;

        let options = renderer.options();
        options.async_compute = arguments.options.async_compute == Switch::On;
        for switch in &arguments.debug {
            match switch {
                DebugSwitch::NoAliasing => options.debugging.no_aliasing = true,
                DebugSwitch::FullBarriers => options.debugging.full_barriers = true,
                DebugSwitch::RandomOrder => options.debugging.random_order = Some(arguments.seed),
                DebugSwitch::Poison => options.debugging.poison = true,
                DebugSwitch::NoOptimizer => options.optimize = Optimize::None,
            }
        }
        let passes = Passes::new(&gpu, renderer.backend())?;
        Ok(Self { renderer, passes, gpu })
    }
}
