//! The engine's window and context.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

use anyhow::{Context, Result};
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

pub struct Surface {
    context: PossiblyCurrentContext,
    surface: glutin::surface::Surface<WindowSurface>,
    window: Window,
}

impl Surface {
    /// Makes a context of OpenGL 3.3 or later current.
    pub fn new(window: Window) -> Result<Self> {
        let handle = window.window_handle()?.as_raw();
        #[cfg(not(target_vendor = "apple"))]
        let system = DisplayApiPreference::Egl;
        #[cfg(target_vendor = "apple")]
        let system = DisplayApiPreference::Cgl;
        let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_alpha_size(0);
        let context = ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        let [width, height] = area(&window).unwrap_or([NonZeroU32::MIN; 2]);
        let surface = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
        // SAFETY: the handles are the window's, which is dropped last.
        unsafe {
            let display = Display::new(window.display_handle()?.as_raw(), system)?;
            let config = display.find_configs(template.compatible_with_native_window(handle).build())?.next();
            let config = config.context("the window has no OpenGL")?;
            let surface = display.create_window_surface(&config, &surface)?;
            let context = display.create_context(&config, &context.build(Some(handle)))?.make_current(&surface)?;
            Ok(Self { context, surface, window })
        }
    }

    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    /// Follows the window's size, and returns it unless the window has no area.
    pub fn fit(&self) -> Option<[u32; 2]> {
        let [width, height] = area(&self.window)?;
        self.surface.resize(&self.context, width, height);
        Some([width.get(), height.get()])
    }

    pub fn present(&self) -> Result<()> {
        self.window.request_redraw();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

fn area(window: &Window) -> Option<[NonZeroU32; 2]> {
    let size = window.inner_size();
    Some([NonZeroU32::new(size.width)?, NonZeroU32::new(size.height)?])
}
