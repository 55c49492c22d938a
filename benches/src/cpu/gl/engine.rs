//! An engine's context and draw code: the calls inside one pass.

use anyhow::{Error, Result, ensure};
use framewright::{Format, Program, Stages};
use framewright_gl::glow::{self, HasContext};
use framewright_gl::{HeadlessContext, Settings};

use crate::cpu::workload::{Access, Amount, Buffers, Launch, Meshes, Run, ShaderId, Use, Workload};

const AMOUNT_UNIT: u32 = 0;
const CONSTANTS_UNIT: u32 = 1;

/// Its objects go with the context, which stays current on this thread.
pub struct Engine {
    pub(super) gl: glow::Context,
    shaders: Vec<Shader>,
    no_vertices: glow::VertexArray,
    meshes: glow::VertexArray,
    amounts: glow::Buffer,
    amount_bytes: Vec<u8>,
    pub(super) context: HeadlessContext,
}

#[derive(Clone, Copy)]
struct Shader {
    program: glow::Program,
    switches: Switches,
}

/// The default is that of a new context. The depth mask is left to whoever binds the framebuffer.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Switches {
    blends: bool,
    depth_function: Option<u32>,
}

/// What is bound, so that it is not bound again. The default knows only that the switches are off.
#[derive(Default)]
pub(super) struct Bound {
    shader: Option<ShaderId>,
    switches: Switches,
    vertices: Option<glow::VertexArray>,
    constants: Option<glow::Buffer>,
    geometry: Option<[glow::Buffer; 3]>,
}

#[inline]
pub(super) fn internal_format(format: Format) -> u32 {
    match format {
        Format::R8Unorm => glow::R8,
        Format::Rgba8Unorm => glow::RGBA8,
        Format::Rgba8Srgb => glow::SRGB8_ALPHA8,
        Format::Rg16Float => glow::RG16F,
        Format::Rgba16Float => glow::RGBA16F,
        Format::R32Float => glow::R32F,
        Format::Depth16Unorm => glow::DEPTH_COMPONENT16,
        Format::Depth32Float => glow::DEPTH_COMPONENT32F,
        _ => unreachable!("no workload has {format:?}"),
    }
}

impl Engine {
    pub fn new(Workload { outline, programs, .. }: &Workload) -> Result<Self> {
        let context = HeadlessContext::new([1; 2], &Settings::new())?;
        let mut amount_bytes = vec![0; outline.amount_bytes as usize];
        for amount in outline.passes.iter().filter_map(|pass| pass.job.run()?.amount) {
            amount_bytes[amount.offset() as usize..][..4].copy_from_slice(&amount.0.to_ne_bytes());
        }
        // SAFETY: the context is current.
        unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.proc_address(name));
            let shaders = outline.shaders.iter().zip(programs).map(|(run, program)| {
                let depth_function = run.depth().map(|it| if it.access.writes() { glow::ALWAYS } else { glow::GEQUAL });
                Ok(Shader {
                    program: link(&gl, run, program)?,
                    switches: Switches { blends: run.blends(), depth_function },
                })
            });
            let shaders = shaders.collect::<Result<_>>()?;
            let no_vertices = gl.create_vertex_array().map_err(Error::msg)?;
            let meshes = gl.create_vertex_array().map_err(Error::msg)?;
            gl.bind_vertex_array(Some(meshes));
            gl.vertex_attrib_format_f32(0, 2, glow::FLOAT, false, 0);
            gl.vertex_attrib_format_i32(1, 1, glow::UNSIGNED_INT, 0);
            gl.vertex_binding_divisor(1, 1);
            (0..2).for_each(|location| gl.enable_vertex_attrib_array(location));
            let amounts = gl.create_named_buffer().map_err(Error::msg)?;
            gl.named_buffer_data_size(amounts, amount_bytes.len() as i32, glow::DYNAMIC_DRAW);
            Ok(Self { gl, shaders, no_vertices, meshes, amounts, amount_bytes, context })
        }
    }

    /// Draws or dispatches, with no barrier. For a draw, the framebuffer is bound.
    #[inline]
    pub(super) fn run(
        &self,
        bound: &mut Bound,
        run: &Run,
        textures: impl Iterator<Item = glow::Texture>,
        buffers: &Buffers<glow::Buffer>,
    ) {
        let gl = &self.gl;
        // SAFETY: the context is current, and the draws stay within the buffers.
        unsafe {
            if bound.shader.replace(run.shader) != Some(run.shader) {
                gl.use_program(Some(self.shaders[run.shader.0].program));
            }
            for ((unit, Use { part, access }), texture) in (0..).zip(&run.images).zip(textures) {
                match access {
                    Access::Sample => gl.bind_texture_unit(unit, Some(texture)),
                    _ => {
                        let way = if access.writes() { glow::WRITE_ONLY } else { glow::READ_ONLY };
                        gl.bind_image_texture(
                            unit,
                            Some(texture),
                            0,
                            false,
                            0,
                            way,
                            internal_format(part.whole.format),
                        );
                    }
                }
            }
            if buffers.constants.is_some()
                && std::mem::replace(&mut bound.constants, buffers.constants) != buffers.constants
            {
                gl.bind_buffer_base(glow::UNIFORM_BUFFER, CONSTANTS_UNIT, buffers.constants);
            }
            if let Some(amount) = run.amount {
                // One upload carries the amounts of the whole frame.
                if amount == Amount(0) {
                    gl.named_buffer_sub_data_u8_slice(self.amounts, 0, &self.amount_bytes);
                }
                let (offset, bytes) = (amount.offset() as i32, Amount::BYTES as i32);
                gl.bind_buffer_range(glow::UNIFORM_BUFFER, AMOUNT_UNIT, Some(self.amounts), offset, bytes);
            }
            match run.launch {
                Launch::Dispatch([across, down, deep]) => gl.dispatch_compute(across, down, deep),
                Launch::Screen => {
                    self.prepare_draw(bound, run, self.no_vertices);
                    gl.draw_arrays(glow::TRIANGLES, 0, 3);
                }
                Launch::Meshes(Meshes { draws, .. }) => {
                    self.prepare_draw(bound, run, self.meshes);
                    if let Some([vertices, instances, indices]) =
                        buffers.geometry.filter(|&it| bound.geometry != Some(it))
                    {
                        gl.bind_vertex_buffer(0, Some(vertices), 0, Meshes::VERTEX_STRIDE as i32);
                        gl.bind_vertex_buffer(1, Some(instances), 0, Meshes::INSTANCE_STRIDE as i32);
                        gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices));
                        bound.geometry = buffers.geometry;
                    }
                    for draw in 0..draws {
                        gl.draw_elements_instanced_base_vertex_base_instance(
                            glow::TRIANGLES,
                            3,
                            glow::UNSIGNED_INT,
                            0,
                            1,
                            0,
                            draw,
                        );
                    }
                }
            }
        }
    }

    #[inline]
    pub(super) fn copy(&self, [from, to]: [glow::Texture; 2], size: [u32; 2]) {
        let (flat, [width, height]) = (glow::TEXTURE_2D, size.map(|side| side as i32));
        // SAFETY: the context is current.
        unsafe { self.gl.copy_image_sub_data(from, flat, 0, 0, 0, 0, to, flat, 0, 0, 0, 0, width, height, 1) }
    }

    #[inline]
    pub(super) fn switch(&self, bound: &mut Bound, wanted: Switches) {
        let (gl, was) = (&self.gl, std::mem::replace(&mut bound.switches, wanted));
        // SAFETY: the context is current.
        unsafe {
            let set = |switch, is_on| if is_on { gl.enable(switch) } else { gl.disable(switch) };
            if wanted.blends != was.blends {
                set(glow::BLEND, wanted.blends);
                gl.blend_func(glow::ONE, if wanted.blends { glow::ONE } else { glow::ZERO });
            }
            if wanted.depth_function != was.depth_function {
                set(glow::DEPTH_TEST, wanted.depth_function.is_some());
                gl.depth_func(wanted.depth_function.unwrap_or(glow::LESS));
            }
        }
    }

    #[inline]
    fn prepare_draw(&self, bound: &mut Bound, run: &Run, vertices: glow::VertexArray) {
        self.switch(bound, self.shaders[run.shader.0].switches);
        if bound.vertices.replace(vertices) != Some(vertices) {
            // SAFETY: the context is current.
            unsafe { self.gl.bind_vertex_array(Some(vertices)) };
        }
    }
}

/// Links a run's program, with each image at the unit of its own number.
///
/// # Safety
/// The context is current.
unsafe fn link(gl: &glow::Context, run: &Run, program: &Program) -> Result<glow::Program> {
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
        let binding = |number: usize| format!("fw_binding_{number}");
        for unit in 0..run.images.len() {
            gl.uniform_1_i32(gl.get_uniform_location(linked, &binding(unit)).as_ref(), unit as i32);
        }
        for (name, unit) in [("fw_uniforms", AMOUNT_UNIT), (&binding(run.images.len()), CONSTANTS_UNIT)] {
            if let Some(block) = gl.get_uniform_block_index(linked, name) {
                gl.uniform_block_binding(linked, block, unit);
            }
        }
        Ok(linked)
    }
}
