//! The engine's draw code: plain OpenGL, with y up and clip depth from -1 to 1.

use anyhow::{Error, Result, ensure};
use framewright_gl::glow::{self, HasContext};
use glam::camera::rh::{proj::opengl, view};
use glam::{Mat4, Vec3};

use crate::world::World;

const FRAMES_IN_FLIGHT: usize = 2;
const MAX_BOXES: usize = 64;
const CUBE_VERTICES: i32 = 36;

/// A box's foot, size and colour.
type Instance = [Vec3; 3];

/// What one frame in flight writes to.
struct Slot {
    instances: glow::Buffer,
    fence: Option<glow::Fence>,
}

/// Its methods need its context to be current, which whoever makes it promises. Its objects go with that context.
pub struct Painter {
    program: glow::Program,
    view_projection: Option<glow::UniformLocation>,
    vertex_array: glow::VertexArray,
    slots: Vec<Slot>,
    /// The boxes drawn so far in this frame. The chart reads the scene's, and adds its own.
    drawn: Vec<Instance>,
}

impl Painter {
    /// # Safety
    /// The context is current now, and whenever the painter is used.
    pub unsafe fn new(gl: &glow::Context) -> Result<Self> {
        // SAFETY: the caller has made the context current.
        unsafe {
            let program = gl.create_program().map_err(Error::msg)?;
            let stages =
                [(glow::VERTEX_SHADER, include_str!("box.vert")), (glow::FRAGMENT_SHADER, include_str!("box.frag"))];
            for (kind, text) in stages {
                let shader = gl.create_shader(kind).map_err(Error::msg)?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            ensure!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));

            let mut slots = Vec::new();
            for _ in 0..FRAMES_IN_FLIGHT {
                let instances = gl.create_buffer().map_err(Error::msg)?;
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(instances));
                gl.buffer_data_size(glow::ARRAY_BUFFER, size_of::<[Instance; MAX_BOXES]>() as i32, glow::DYNAMIC_DRAW);
                slots.push(Slot { instances, fence: None });
            }

            let vertex_array = gl.create_vertex_array().map_err(Error::msg)?;
            gl.bind_vertex_array(Some(vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer().map_err(Error::msg)?));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&cube()), glow::STATIC_DRAW);
            gl.vertex_attrib_pointer_f32(0, 3, glow::FLOAT, false, 24, 0);
            gl.vertex_attrib_pointer_f32(1, 3, glow::FLOAT, false, 24, 12);
            (0..5).for_each(|location| gl.enable_vertex_attrib_array(location));
            (2..5).for_each(|location| gl.vertex_attrib_divisor(location, 1));
            let view_projection = gl.get_uniform_location(program, "view_projection");
            Ok(Self { program, view_projection, vertex_array, slots, drawn: Vec::new() })
        }
    }

    /// Waits until the GPU is done with the frame before last, whose buffer this one takes.
    pub fn begin_frame(&mut self, gl: &glow::Context) {
        self.drawn.clear();
        self.slots.rotate_left(1);
        if let Some(fence) = self.slots[0].fence.take() {
            // SAFETY: the context is current, and the fence is alive.
            unsafe {
                while gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX) == glow::TIMEOUT_EXPIRED {}
                gl.delete_sync(fence);
            }
        }
    }

    pub fn end_frame(&mut self, gl: &glow::Context) {
        // SAFETY: the context is current.
        self.slots[0].fence = unsafe { gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.ok();
    }

    pub fn draw_scene(&mut self, gl: &glow::Context, world: &World, [width, height]: [u32; 2]) {
        let projection = opengl::perspective(0.8, width as f32 / height as f32, 0.5, 100.0);
        let boxes = (0..world.feet.len()).map(|index| [world.feet[index], world.sizes[index], world.colors[index]]);
        // SAFETY: the context is current.
        unsafe {
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
        }
        self.draw_boxes(gl, projection * view::look_at_mat4(world.eye, Vec3::Y, Vec3::Y), boxes.collect());
    }

    /// Draws a bar for each tower that the scene drew, in the bottom left corner.
    pub fn draw_chart(&mut self, gl: &glow::Context, [width, height]: [u32; 2]) {
        let bar = |(index, &[_, size, color]): (usize, &Instance)| {
            [Vec3::new(20.0 * index as f32, 12.0, 0.0), Vec3::new(14.0, 24.0 * size.y, 1.0), color]
        };
        let bars = self.drawn.iter().enumerate().skip(1).map(bar).collect();
        // SAFETY: the context is current.
        unsafe {
            gl.disable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
        }
        self.draw_boxes(gl, opengl::orthographic(0.0, width as f32, 0.0, height as f32, -1.0, 1.0), bars);
    }

    fn draw_boxes(&mut self, gl: &glow::Context, view_projection: Mat4, mut boxes: Vec<Instance>) {
        boxes.truncate(MAX_BOXES - self.drawn.len());
        let (offset, stride) = (size_of_val(&self.drawn[..]) as i32, size_of::<Instance>() as i32);
        // SAFETY: the context is current, and the boxes fit in the buffer.
        unsafe {
            gl.use_program(Some(self.program));
            gl.uniform_matrix_4_f32_slice(self.view_projection.as_ref(), false, view_projection.as_ref());
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.slots[0].instances));
            gl.buffer_sub_data_u8_slice(glow::ARRAY_BUFFER, offset, bytemuck::cast_slice(&boxes));
            for (location, field) in (2..5).zip(0..) {
                gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, stride, offset + 12 * field);
            }
            gl.draw_arrays_instanced(glow::TRIANGLES, 0, CUBE_VERTICES, boxes.len() as i32);
        }
        self.drawn.append(&mut boxes);
    }
}

/// The corners and normals of a unit cube that stands on the origin, counter-clockwise from outside.
fn cube() -> Vec<[Vec3; 2]> {
    let face = |normal: Vec3| {
        let across = Vec3::new(normal.z, normal.x, normal.y);
        let up = normal.cross(across);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        corners.map(|(x, y): (f32, f32)| [0.5 * (normal + x * across + y * up + Vec3::Y), normal])
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect()
}
