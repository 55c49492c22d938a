//! A script's textures, views, framebuffers and buffers. They go with the context.

use std::collections::HashMap;
use std::ffi::c_void;

use anyhow::{Error, Result, ensure};
use framewright_gl::glow::{self, HasContext};

use super::engine::{Engine, internal_format};
use crate::cpu::workload::{Part, Use, Workload};

/// `glTextureView`, which glow lacks.
type TextureView = unsafe extern "system" fn(u32, u32, u32, u32, u32, u32, u32, u32);

pub struct Objects<'a> {
    engine: &'a Engine,
    textures: Vec<glow::Texture>,
    pub buffers: Vec<glow::Buffer>,
    views: HashMap<Part, glow::Texture>,
    framebuffers: HashMap<Vec<Part>, glow::Framebuffer>,
}

impl<'a> Objects<'a> {
    pub fn new(engine: &'a Engine, workload: &Workload) -> Result<Self> {
        let (gl, mut textures, mut buffers) = (&engine.gl, Vec::new(), Vec::new());
        // SAFETY: the context is current.
        unsafe {
            for desc in workload.script.images.iter().map(|(image, _)| image.desc) {
                let (mips, format, width, height) =
                    (desc.mips.into(), internal_format(desc.format), desc.width as i32, desc.height as i32);
                let target = if desc.layers > 1 { glow::TEXTURE_2D_ARRAY } else { glow::TEXTURE_2D };
                let texture = gl.create_named_texture(target).map_err(Error::msg)?;
                match desc.layers {
                    1 => gl.texture_storage_2d(texture, mips, format, width, height),
                    layers => gl.texture_storage_3d(texture, mips, format, width, height, layers as i32),
                }
                textures.push(texture);
            }
            for buffer in &workload.outline.buffers {
                let name = gl.create_named_buffer().map_err(Error::msg)?;
                gl.named_buffer_data_size(name, buffer.bytes().len() as i32, glow::DYNAMIC_DRAW);
                buffers.push(name);
            }
        }
        Ok(Self { engine, textures, buffers, views: HashMap::new(), framebuffers: HashMap::new() })
    }

    /// A texture that is just `part`: all of an image, or one flat level.
    pub fn texture(&mut self, part: Part) -> Result<glow::Texture> {
        let whole = self.textures[part.image.0];
        if let Some(&texture) = (part.range == part.whole.whole()).then_some(&whole).or(self.views.get(&part)) {
            return Ok(texture);
        }
        let (address, format) =
            (self.engine.context.proc_address(c"glTextureView"), internal_format(part.whole.format));
        ensure!(!address.is_null(), "the context has no texture views");
        // SAFETY: the context is current, and the function has this type.
        unsafe {
            let (view, Part { range, .. }) = (self.engine.gl.create_texture().map_err(Error::msg)?, part);
            let make = std::mem::transmute::<*const c_void, TextureView>(address);
            make(view.0.get(), glow::TEXTURE_2D, whole.0.get(), format, range.mip.into(), 1, range.layer.into(), 1);
            Ok(*self.views.entry(part).or_insert(view))
        }
    }

    pub fn framebuffer(&mut self, attachments: &[Use]) -> Result<glow::Framebuffer> {
        let (gl, parts) = (&self.engine.gl, Vec::from_iter(attachments.iter().map(|target| target.part)));
        if let Some(&framebuffer) = self.framebuffers.get(&parts) {
            return Ok(framebuffer);
        }
        let mut colors = Vec::new();
        // SAFETY: the context is current.
        unsafe {
            let framebuffer = gl.create_named_framebuffer().map_err(Error::msg)?;
            for (color, &part) in (glow::COLOR_ATTACHMENT0..).zip(&parts) {
                let point = if part.whole.format.is_depth() { glow::DEPTH_ATTACHMENT } else { color };
                colors.extend((point == color).then_some(color));
                gl.named_framebuffer_texture(Some(framebuffer), point, Some(self.texture(part)?), 0);
            }
            gl.named_framebuffer_draw_buffers(Some(framebuffer), &colors);
            Ok(*self.framebuffers.entry(parts).or_insert(framebuffer))
        }
    }
}
