//! Slices that the host draws with its own GPU calls.

use framewright::{Backend, Convention, Frame, Native, Renderer, Scene, SceneRequest};
use framewright_effects::layers::{DepthMode, Layers, Slice};
use framewright_gl::glow::{self, HasContext};
use framewright_vulkan::ash::vk;
use glam::{Vec3, Vec4};

use super::stage::{SIDE, attachments, camera_at};
use crate::support;

/// Three bands lie at these distances, each in another slice. All start at the top, and the farthest is the tallest.
const DISTANCES: [f32; 3] = [1.0, 1e3, 1e6];

/// Rows from the top, in one grey and at one depth.
#[derive(Clone, Copy)]
struct Band {
    rows: u32,
    grey: f32,
    depth: f32,
}

fn band(slice: &Slice) -> Band {
    let index = slice.index();
    let depth = slice.camera().projection.project_point3(Vec3::NEG_Z * DISTANCES[index]).z;
    Band { rows: (index as u32 + 1) * SIDE / 4, grey: (index + 1) as f32 / 4.0, depth }
}

fn assert_bands<B: Backend>(
    mut renderer: Renderer<B>,
    convention: Convention,
    fill: fn(&Native<'_, B>, Band, Convention),
) {
    let (layers, camera) = (Layers::new(DepthMode::Sliced).unwrap(), camera_at(Vec3::ZERO, Vec3::NEG_Z, 0.01, 1e7));
    let mut scene = layers.scene(&camera, |frame: &mut Frame<'_, B>, slice, _, attachments| {
        let (band, mut pass) = (band(slice), frame.raster("band"));
        pass.convention(convention);
        attachments.attach(&mut pass);
        pass.native(move |gpu, _| fill(gpu, band, convention));
    });
    let mut frame = renderer.frame();
    let mut attachments = attachments(&mut frame);
    scene.draw(&mut frame, &SceneRequest::default(), &mut attachments);
    let colors = frame.read_back("colours", attachments.colors()[0].0);
    let distances = frame.read_back("distances", attachments.named_input("depth").unwrap());
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    assert_eq!(renderer.take_messages(), [""; 0]);

    let colors = bytemuck::pod_collect_to_vec::<_, [half::f16; 4]>(&colors.take().unwrap().bytes);
    let distances = bytemuck::pod_collect_to_vec::<_, f32>(&distances.take().unwrap().bytes);
    for (index, (color, distance)) in colors.into_iter().zip(distances).enumerate() {
        let quarter = index * 4 / (SIDE * SIDE) as usize;
        let (grey, expected) = DISTANCES.get(quarter).map_or((0.0, 1e7), |&at| ((quarter + 1) as f32 / 4.0, at));
        assert_eq!(f32::from(color[0]), grey, "{convention:?}: pixel {index}");
        assert!((distance / expected - 1.0).abs() < 1e-3, "{convention:?}: pixel {index} is at {distance}");
    }
}

#[test]
fn native_vulkan_slices_keep_their_colours_and_give_one_linear_depth() {
    assert_bands(support::vulkan(), Convention::TopDown, |gpu, Band { rows, grey, depth }, _| {
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: Vec4::splat(grey).into() } };
        let depth = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } };
        let clears = [(vk::ImageAspectFlags::COLOR, color), (vk::ImageAspectFlags::DEPTH, depth)]
            .map(|(aspect, value)| vk::ClearAttachment::default().aspect_mask(aspect).clear_value(value));
        let area = vk::ClearRect::default().rect(vk::Extent2D { width: SIDE, height: rows }.into()).layer_count(1);
        // SAFETY: the pass's rendering is open, with these two attachments, and the area lies within it.
        unsafe { gpu.device().cmd_clear_attachments(gpu.command_buffer(), &clears, &[area]) };
    });
}

#[test]
fn native_gl_slices_do_so_either_way_up() {
    for convention in [Convention::TopDown, Convention::BottomUp] {
        assert_bands(support::gl(), convention, |gl, Band { rows, grey, depth }, convention| {
            let first_row = if convention == Convention::BottomUp { SIDE - rows } else { 0 };
            // SAFETY: the context is current, and a native pass may leave any state behind.
            unsafe {
                gl.enable(glow::SCISSOR_TEST);
                gl.scissor(0, first_row as i32, SIDE as i32, rows as i32);
                gl.clear_buffer_f32_slice(glow::COLOR, 0, &[grey; 4]);
                gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[depth]);
            }
        });
    }
}
