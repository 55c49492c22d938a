//! The chain in hand-written glow, alone and inside native passes. All contenders share one context.

use std::rc::Rc;

use anyhow::{Error, Result, ensure};
use framewright::{Native, Program, Stages};
use framewright_gl::glow::{self, HasContext};
use framewright_gl::{Gl, HeadlessContext, HostState, RawTexture, Settings};

use super::ours::{DrawCode, Form, Ours};
use super::{Chain, Contender, Entry, Link, Programs, Role, SEED, SIDE, Slot, Work};

const SIZE: i32 = SIDE as i32;

/// An engine's context and programs. Its objects go with the context, which stays current on this thread.
struct Engine {
    gl: glow::Context,
    compute: [glow::Program; 2],
    raster: [glow::Program; 2],
    vertices: glow::VertexArray,
    context: HeadlessContext,
}

pub(super) fn entries(programs: &Programs) -> Result<Vec<Entry>> {
    let engine = Rc::new(Engine::new(programs)?);
    let guest = |form, host_state, keeps_state| {
        let settings = Settings::new().host_state(host_state);
        // SAFETY: the context stays current, and the draw code keeps it alive for as long as the renderer.
        let renderer = unsafe { Gl::borrow(|name| engine.context.proc_address(name), &settings) }?;
        Ok(Ours::new(renderer, Guest { engine: engine.clone(), keeps_state }, programs, form))
    };
    let mut entries = vec![Entry::new("glow", Role::ByHand, ByHand::new(engine.clone())?)];
    entries.extend(Ours::entries(|form| guest(form, HostState::Reset, true))?);
    entries.extend([
        Entry::new("Framewright native, no `keep_state`", Role::Cached, guest(Form::Native, HostState::Reset, false)?),
        Entry::new("Framewright portable, `Restore`", Role::Cached, guest(Form::Portable, HostState::Restore, true)?),
    ]);
    Ok(entries)
}

impl Engine {
    fn new(programs: &Programs) -> Result<Self> {
        let context = HeadlessContext::new([SIDE; 2], &Settings::new())?;
        // SAFETY: the context is current.
        unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.proc_address(name));
            let compute = [link(&gl, &programs.compute[0])?, link(&gl, &programs.compute[1])?];
            let raster = [link(&gl, &programs.raster[0])?, link(&gl, &programs.raster[1])?];
            let vertices = gl.create_vertex_array().map_err(Error::msg)?;
            Ok(Self { gl, compute, raster, vertices, context })
        }
    }

    /// A pass without its barrier. For raster work, the framebuffer and the vertex array are bound.
    #[inline]
    fn record(&self, work: Work, link: Link, [from, to]: [glow::Texture; 2]) {
        let (gl, flat) = (&self.gl, glow::TEXTURE_2D);
        // SAFETY: the context is current, and no call reads through a pointer.
        unsafe {
            match work {
                Work::Compute => {
                    gl.use_program(Some(self.compute[link.program]));
                    gl.bind_image_texture(0, Some(from), 0, false, 0, glow::READ_ONLY, glow::RGBA8);
                    gl.bind_image_texture(1, Some(to), 0, false, 0, glow::WRITE_ONLY, glow::RGBA8);
                    gl.dispatch_compute(1, 1, 1);
                }
                Work::Copy => gl.copy_image_sub_data(from, flat, 0, 0, 0, 0, to, flat, 0, 0, 0, 0, SIZE, SIZE, 1),
                Work::Raster => {
                    gl.use_program(Some(self.raster[link.program]));
                    gl.bind_texture(flat, Some(from));
                    gl.draw_arrays(glow::TRIANGLES, 0, 3);
                }
            }
        }
    }
}

/// Links a program, with each binding at the unit of its own number.
///
/// # Safety
/// The context is current.
unsafe fn link(gl: &glow::Context, program: &Program) -> Result<glow::Program> {
    // SAFETY: the caller's promise is all that these need.
    unsafe {
        let linked = gl.create_program().map_err(Error::msg)?;
        for code in program.stages() {
            let stage = match code.stage {
                Stages::VERTEX => glow::VERTEX_SHADER,
                Stages::FRAGMENT => glow::FRAGMENT_SHADER,
                _ => glow::COMPUTE_SHADER,
            };
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, &code.glsl_450);
            gl.compile_shader(shader);
            gl.attach_shader(linked, shader);
        }
        gl.link_program(linked);
        ensure!(gl.get_program_link_status(linked), "{}", gl.get_program_info_log(linked));
        gl.use_program(Some(linked));
        for unit in 0..program.interface().bindings.len() as i32 {
            gl.uniform_1_i32(gl.get_uniform_location(linked, &format!("fw_binding_{unit}")).as_ref(), unit);
        }
        Ok(linked)
    }
}

/// The engine's draw code inside native passes.
struct Guest {
    engine: Rc<Engine>,
    keeps_state: bool,
}

impl DrawCode<Gl> for Guest {
    #[inline]
    fn record(&self, gpu: &Native<'_, Gl>, work: Work, link: Link, from: RawTexture, to: RawTexture) {
        // SAFETY: the context is current, and the pass changes only the program, the vertex array and bindings.
        unsafe {
            if self.keeps_state {
                gpu.keep_state();
            }
            if work == Work::Raster {
                gpu.bind_vertex_array(Some(self.engine.vertices));
            }
        }
        self.engine.record(work, link, [from, to].map(|raw| raw.texture.expect("neither is framebuffer 0")));
    }
}

struct ByHand {
    engine: Rc<Engine>,
    /// For each [`Slot`].
    targets: Vec<(glow::Texture, glow::Framebuffer)>,
}

impl ByHand {
    fn new(engine: Rc<Engine>) -> Result<Self> {
        let (gl, flat) = (&engine.gl, glow::TEXTURE_2D);
        // SAFETY: the context is current, and a colour has four numbers.
        let make = |slot| unsafe {
            let (texture, framebuffer) = (gl.create_texture()?, gl.create_framebuffer()?);
            gl.bind_texture(flat, Some(texture));
            gl.tex_storage_2d(flat, 1, glow::RGBA8, SIZE, SIZE);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, flat, Some(texture), 0);
            let red = if slot == Slot::Source { f32::from(SEED) / 255.0 } else { 0.0 };
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[red, 0.0, 0.0, 1.0]);
            Ok((texture, framebuffer))
        };
        let targets = Slot::ALL.into_iter().map(make).collect::<Result<_, String>>().map_err(Error::msg)?;
        Ok(Self { engine, targets })
    }
}

impl Contender for ByHand {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let gl = &self.engine.gl;
        // SAFETY: the context is current, and no call reads through a pointer.
        unsafe {
            gl.viewport(0, 0, SIZE, SIZE);
            gl.bind_vertex_array(Some(self.engine.vertices));
            for link in chain.links() {
                let [(from, _), (to, framebuffer)] = [link.from, link.to].map(|slot| self.targets[slot as usize]);
                match chain.work {
                    Work::Compute => gl.memory_barrier(glow::SHADER_IMAGE_ACCESS_BARRIER_BIT),
                    Work::Copy => {}
                    Work::Raster => gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer)),
                }
                self.engine.record(chain.work, link, [from, to]);
            }
            gl.flush();
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        // SAFETY: the context is current.
        unsafe { self.engine.gl.finish() };
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        let (gl, mut texel) = (&self.engine.gl, [0; 4]);
        // SAFETY: the context is current, and one texel takes four bytes.
        unsafe {
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.targets[Slot::Result as usize].1));
            gl.read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, glow::PixelPackData::Slice(Some(&mut texel)));
        }
        Ok(Some(texel[0]))
    }
}
