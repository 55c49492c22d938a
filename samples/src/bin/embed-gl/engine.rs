//! The engine's frame loop, with the renderer as a guest in its context.

use std::ffi::{CStr, c_void};

use anyhow::{Result, ensure};
use framewright::{Format, Renderer, TextureDesc};
use framewright_gl::glow::{self, HasContext};
use framewright_gl::{Gl, Settings, TextureImport};
use image::RgbImage;

use crate::draw::Painter;
use crate::passes::{Host, Passes};
use crate::world::World;

pub struct Engine {
    gl: glow::Context,
    host: Host,
    passes: Passes,
    renderer: Renderer<Gl>,
    screen: Option<TextureImport>,
}

impl Engine {
    /// # Safety
    /// `loader` is of a context with 8-bit colour that stays current for as long as the engine lives.
    pub unsafe fn new(loader: impl Fn(&CStr) -> *const c_void, settings: &Settings) -> Result<Self> {
        // SAFETY: the caller keeps the context current, and the engine begins no queries.
        unsafe {
            let renderer = Gl::borrow(&loader, settings)?;
            let gl = glow::Context::from_loader_function_cstr(&loader);
            let host = Host { world: World::new(), painter: Painter::new(&gl)? };
            Ok(Self { gl, host, passes: Passes::new()?, renderer, screen: None })
        }
    }

    /// Draws into framebuffer 0, which has this size.
    pub fn draw(&mut self, [width, height]: [u32; 2], seconds: f32) -> Result<()> {
        let desc = TextureDesc::new(width, height, Format::Rgba8Unorm);
        self.screen.take_if(|screen| screen.desc() != desc);
        // SAFETY: framebuffer 0 has this size and format.
        let screen = self.screen.get_or_insert_with(|| unsafe { TextureImport::default_framebuffer(desc) });

        self.host.world.advance_to(seconds);
        self.host.painter.begin_frame(&self.gl);
        let mut frame = self.renderer.frame();
        let screen = frame.import("screen", screen);
        let _ = self.passes.declare(&mut frame, screen);
        frame.submit(&mut self.host)?;
        self.host.painter.end_frame(&self.gl);

        let messages = self.renderer.take_messages();
        ensure!(messages.is_empty(), "the driver reports:\n{}", messages.join("\n"));
        Ok(())
    }

    pub fn read_screen(&self, [width, height]: [u32; 2]) -> RgbImage {
        let mut picture = RgbImage::new(width, height);
        let room = glow::PixelPackData::Slice(Some(&mut picture));
        // SAFETY: the context is current, and the picture has room for these tightly packed rows.
        unsafe {
            self.gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            self.gl.read_pixels(0, 0, width as i32, height as i32, glow::RGB, glow::UNSIGNED_BYTE, room);
        }
        image::imageops::flip_vertical(&picture)
    }
}
