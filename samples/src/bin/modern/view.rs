//! The camera, the resolution and the constants of one frame.

use bytemuck::{Pod, Zeroable};
use framewright::{Buffer, Format, Graph, TextureDesc};
use framewright_samples::scene::Camera;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

const MIN_SCALE: f32 = 0.6;
/// The new frame's share of the picture, once there is enough of a past.
const MIN_NEW_SHARE: f32 = 0.1;
/// The steps of the R2 sequence, which spreads any number of samples evenly over a pixel.
const JITTER_STEP: Vec2 = vec2(0.754_877_7, 0.569_840_3);
const JITTER_PERIOD: u32 = 64;

/// As in `constants.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    previous_world_to_clip: Mat4,
    eye: Vec3,
    time: f32,
    sun: Vec3,
    previous_time: f32,
    size: Vec2,
    jitter: Vec2,
    new_share: f32,
    phase: u32,
    padding: Vec2,
}

/// When a frame is drawn.
#[derive(Clone, Copy)]
pub struct Moment {
    /// How many frames came before.
    pub index: u32,
    pub time: f32,
    pub previous_time: f32,
}

#[derive(Clone, Copy)]
pub struct View {
    /// A picture of this frame's size, which is dynamic up to the screen's.
    pub picture: TextureDesc,
    pub constants: Buffer,
}

impl View {
    pub fn declare(graph: &mut Graph<'_>, screen: [u32; 2], moment: Moment) -> Self {
        // A game would follow its GPU times. A wave gives a new size in nearly every frame, and the same in every run.
        let scale = MIN_SCALE + (1.0 - MIN_SCALE) * (0.5 + 0.5 * (moment.index as f32 * 0.2).cos());
        let [width, height] = screen.map(|side| ((side as f32 * scale).round() as u32).clamp(1, side));
        let size = vec2(width as f32, height as f32);

        let aspect = screen[0] as f32 / screen[1] as f32;
        let to_clip = |camera: Camera| camera.reversed_projection(aspect) * camera.view();
        let camera = camera_at(moment.time);
        let phase = moment.index % JITTER_PERIOD;
        let jitter = ((0.5 + JITTER_STEP * phase as f32).fract() - 0.5) * 2.0 / size;
        let world_to_clip = Mat4::from_translation(jitter.extend(0.0)) * to_clip(camera);
        let constants = Constants {
            world_to_clip,
            clip_to_world: world_to_clip.inverse(),
            previous_world_to_clip: to_clip(camera_at(moment.previous_time)),
            eye: camera.eye,
            time: moment.time,
            sun: vec3(-0.62, 0.55, 0.35).normalize(),
            previous_time: moment.previous_time,
            size,
            jitter,
            new_share: (moment.index as f32 + 1.0).recip().max(MIN_NEW_SHARE),
            phase,
            padding: Vec2::ZERO,
        };
        let buffer = graph.buffer("constants", size_of::<Constants>() as u64);
        Self {
            picture: TextureDesc::new(width, height, Format::Rgba16Float).up_to(screen[0], screen[1]),
            constants: graph.upload_buffer("upload constants", buffer, &[constants]),
        }
    }

    /// How many groups of 8 by 8 threads cover the picture.
    pub fn groups(&self) -> [u32; 3] {
        [self.picture.width.div_ceil(8), self.picture.height.div_ceil(8), 1]
    }
}

fn camera_at(time: f32) -> Camera {
    let eye = Quat::from_rotation_y(0.08 * time) * vec3(0.0, 3.6, 11.5);
    Camera { eye, focus: vec3(0.0, 1.6, 0.0), field_of_view: 0.75, near: 0.1 }
}
