//! Blits and resolves of sRGB textures before GL 4.4.
//!
//! There `glBlitFramebuffer` may decode its source or not, and encode its destination or not, as the driver likes. But
//! every version defines that sampling decodes, that a draw encodes under `GL_FRAMEBUFFER_SRGB`, and that pixel
//! transfers do neither. So a blit that converts becomes a draw, and one that must not goes through a pixel buffer.

use std::ffi::CStr;

use framewright::program::{Interface, Program, StageCode, Stages};
use framewright::{Channels, Filter, Rect, Result, Sampler, Subresources, TextureDesc};

use crate::api::{Api, Name, Slots, offset_pointer};
use crate::baseline::Dialect;
use crate::buffer::{self, Traffic};
use crate::device::Gl;
use crate::format::{Target, is_srgb};
use crate::image::Plane;
use crate::raster::{Masks, Raster};
use crate::sampler::SamplerKey;
use crate::shadow::{BufferTarget, Shadow};
use crate::texture::{self, Parameters, Sight};
use crate::transfer::Blit;
use crate::{pipeline, sys};

/// Both sRGB formats have four bytes in a texel.
const TEXEL_BYTES: u64 = 4;

#[derive(Clone, Copy)]
enum Shader {
    Blit,
    Resolve,
}

struct PixelBuffer {
    name: Name,
    bytes: u64,
    /// Whether the frame so far has used it.
    is_used: bool,
}

/// The objects that these blits need. Each is made when it is first wanted.
#[derive(Default)]
pub(crate) struct SrgbBlitter {
    programs: [Option<Name>; 2],
    buffer: Option<PixelBuffer>,
}

impl SrgbBlitter {
    /// Frees the pixel buffer if the last frame did without it.
    #[inline]
    pub fn begin_frame(&mut self, gl: &Api, shadow: &mut Shadow) {
        if let Some(idle) = self.buffer.take_if(|buffer| !std::mem::take(&mut buffer.is_used)) {
            buffer::delete(gl, idle.name);
            shadow.forget_buffers();
        }
    }

    pub fn destroy(&mut self, gl: &Api) {
        self.buffer.take().into_iter().for_each(|buffer| buffer::delete(gl, buffer.name));
        for program in std::mem::take(&mut self.programs).into_iter().flatten() {
            // SAFETY: the context is current.
            unsafe { gl.DeleteProgram(program) };
        }
    }

    fn pixel_buffer(&mut self, gl: &Api, shadow: &mut Shadow, bytes: u64) -> Result<Name> {
        if let Some(too_small) = self.buffer.take_if(|buffer| buffer.bytes < bytes) {
            buffer::delete(gl, too_small.name);
            shadow.forget_buffers();
        }
        let buffer = match &mut self.buffer {
            Some(buffer) => buffer,
            none => none.insert(PixelBuffer { name: buffer::create(gl, bytes, Traffic::Rare)?, bytes, is_used: true }),
        };
        buffer.is_used = true;
        Ok(buffer.name)
    }

    fn program(&mut self, gl: &Api, shader: Shader) -> Result<Name> {
        if let Some(program) = self.programs[shader as usize] {
            return Ok(program);
        }
        let stage = |stage, text: &str| {
            let mut code = StageCode::new(stage, Vec::new());
            code.glsl_330 = Some(text.to_owned());
            code
        };
        let fragment = match shader {
            Shader::Blit => include_str!("glsl/blit.frag"),
            Shader::Resolve => include_str!("glsl/resolve.frag"),
        };
        let stages = vec![stage(Stages::VERTEX, include_str!("glsl/blit.vert")), stage(Stages::FRAGMENT, fragment)];
        let program = pipeline::link(gl, &Program::new("sRGB blit", stages, Interface::default()), true)?;
        Ok(*self.programs[shader as usize].insert(program))
    }
}

fn whole(desc: &TextureDesc, mip: u8) -> Rect {
    let [width, height, _] = desc.extent(mip);
    Rect::new(0, 0, width, height)
}

impl Gl {
    /// Does what `glBlitFramebuffer` does from GL 4.4 on. One of the planes, at least, is sRGB.
    pub(crate) fn blit_srgb(&mut self, from: Plane, to: Plane, blit: Blit) -> Result<()> {
        let source = self.resources.images[from.image].desc;
        let destination = self.resources.images[to.image].desc;
        if source.samples > 1 && (destination.samples > 1 || self.is_window(from)) {
            // No shader of this age can reach these samples. Both sides are sRGB, so with conversion on, a driver
            // decodes and encodes, or does neither.
            return self.blit_framebuffers(from, to, Blit { converts: true, ..blit });
        }
        self.shadow.speak(&self.api, Dialect::Portable);
        let area = whole(&source, from.mip);
        let keeps_bytes = !blit.converts && !blit.flips && area == whole(&destination, to.mip);
        if keeps_bytes && source.samples == 1 && !self.is_window(to) {
            return self.copy_through_buffer(from, to, blit.area.unwrap_or(area));
        }
        let can_sample = matches!(Target::of(&source), Target::Flat | Target::Multisampled)
            && !self.is_window(from)
            && from.image != to.image;
        let from = if can_sample { from } else { self.flat_copy_of(from)? };
        self.draw_plane(from, to, blit)
    }

    /// It leaves the textures and the program bound, since it may come between the bindings of a draw.
    fn copy_through_buffer(&mut self, from: Plane, to: Plane, area: Rect) -> Result<()> {
        let (gl, shadow, images) = (&*self.api, &mut self.shadow, &mut self.resources.images);
        let buffer =
            self.srgb.pixel_buffer(gl, shadow, u64::from(area.width) * u64::from(area.height) * TEXEL_BYTES)?;
        shadow.read_framebuffer(gl, images.framebuffer(gl, &[from])?);
        shadow.encode_srgb(gl, false);
        shadow.buffer(gl, BufferTarget::Pack, buffer);
        shadow.buffer(gl, BufferTarget::Unpack, buffer);

        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|number| number as i32);
        let (order, component, start) = (sys::RGBA, sys::UNSIGNED_BYTE, offset_pointer(0));
        let (target, level, layer) = (images[to.image].target(), to.mip.into(), to.layer.into());
        // SAFETY: the context is current, and the pixel buffer that is bound both ways has room for the area.
        texture::while_bound(gl, target, images[to.image].name, || unsafe {
            gl.ReadPixels(x, y, width, height, order, component, start);
            match target.face(to.layer.into()) {
                Some(face) => gl.TexSubImage2D(face, level, x, y, width, height, order, component, start),
                None => gl.TexSubImage3D(target.raw(), level, x, y, layer, width, height, 1, order, component, start),
            }
        });
        Ok(())
    }

    fn flat_copy_of(&mut self, plane: Plane) -> Result<Plane> {
        let sight = Sight::new(Subresources { mip: plane.mip, ..Subresources::FIRST }, Target::Flat);
        let stand_in = self.resources.images.stand_in(&self.api, plane.image, sight)?;
        stand_in.filled = None;
        let copy = Plane { image: stand_in.image, mip: 0, layer: 0, more_layers: 0 };
        self.blit_planes(plane, copy, Blit::EXACT)?;
        Ok(copy)
    }

    fn draw_plane(&mut self, from: Plane, to: Plane, blit: Blit) -> Result<()> {
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.cover(&self.api, Slots { textures: 1, ..Slots::default() });
        }
        let source = self.resources.images[from.image].desc;
        let destination = self.resources.images[to.image].desc;
        let texture = self.set_parameters(0, from.image, Parameters::new(from.mip, 1, Channels::Stored));
        let sampler = if blit.filter == Filter::Linear { Sampler::LINEAR } else { Sampler::NEAREST };

        let (gl, shadow) = (&*self.api, &mut self.shadow);
        let program = self.srgb.program(gl, if source.samples > 1 { Shader::Resolve } else { Shader::Blit })?;
        self.geometry.prepare(gl)?;
        self.geometry.bind(gl, shadow, &[]);
        shadow.program(gl, program);
        shadow.texture(gl, 0, Target::of(&source), texture);
        shadow.sampler(gl, 0, self.samplers.get(gl, 0, SamplerKey::new(sampler, false, false))?);
        shadow.raster(gl, &Raster::DEFAULT);
        shadow.masks(gl, &Masks::ALL);
        shadow.draw_framebuffer(gl, self.resources.images.framebuffer(gl, &[to])?);
        shadow.viewport(gl, whole(&destination, to.mip));
        shadow.scissor(gl, blit.area);
        shadow.encode_srgb(gl, is_srgb(destination.format));
        // SAFETY: the context is current, and each name ends in a zero. GL ignores a uniform that the program lacks.
        unsafe {
            let set = |name: &CStr, value| gl.Uniform1i(gl.GetUniformLocation(program, name.as_ptr()), value);
            set(c"flips", blit.flips.into());
            set(c"samples", source.samples.into());
            gl.DrawArrays(sys::TRIANGLES, 0, 3);
        }
        Ok(())
    }
}
