//! Fits the sun's shadow maps to slices of the view.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use crate::scene::Scene;

pub const COUNT: usize = 4;
/// How far from the camera each cascade reaches.
pub const ENDS: [f32; COUNT] = [6.0, 11.0, 22.0, 60.0];
/// How far towards the sun a caster may be from a cascade.
const CASTER_REACH: f32 = 30.0;

/// The side of each shadow map, for a picture of this height.
pub fn resolution(height: u32) -> u32 {
    (height.clamp(128, 1024) * 2).next_power_of_two()
}

pub struct Cascade {
    pub world_to_clip: Mat4,
    /// The side of a texel, in metres.
    pub texel: f32,
}

impl Cascade {
    pub fn fit(index: usize, Scene { camera, sun, .. }: &Scene, [width, height]: [u32; 2]) -> Self {
        let (start, end) = (index.checked_sub(1).map_or(0.0, |nearer| ENDS[nearer]), ENDS[index]);
        let spread = (camera.field_of_view / 2.0).tan() * (width as f32 / height as f32).hypot(1.0);
        // A sphere around the slice, moved in whole texels, keeps edges from crawling as the camera moves.
        let middle = ((start + end) / 2.0 * (1.0 + spread * spread)).min(end);
        let radius = (end - middle).hypot(end * spread) * 1.03;
        let texel = 2.0 * radius / resolution(height) as f32;
        let to_sun = view::look_at_mat4(Vec3::ZERO, -sun.direction, Vec3::Y);
        let centre = to_sun.transform_point3(camera.eye + (camera.focus - camera.eye).normalize() * middle);
        let centred = Mat4::from_translation(-(centre / texel).round() * texel) * to_sun;
        let projection = proj::vulkan::orthographic(-radius, radius, -radius, radius, -radius - CASTER_REACH, radius);
        Self { world_to_clip: projection * centred, texel }
    }
}
