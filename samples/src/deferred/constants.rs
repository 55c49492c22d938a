//! What every shader knows about the frame.

use std::array;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4, vec2};

use super::cascades::{self, Cascade};
use crate::scene::{Camera, Scene};

const JITTER_PERIOD: u32 = 16;

/// What the next frame needs to know about this one.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: f32,
    /// How many frames of this size came just before.
    pub age: u32,
    size: [u32; 2],
    world_to_clip: Mat4,
}

impl Moment {
    pub fn new(camera: &Camera, size: [u32; 2], time: f32, before: Option<Self>) -> Self {
        let age = before.filter(|before| before.size == size).map_or(0, |before| before.age.wrapping_add(1));
        let world_to_clip = camera.reversed_projection(size[0] as f32 / size[1] as f32) * camera.view();
        Self { time, age, size, world_to_clip }
    }

    /// The frame's offset in pixels. Steps by powers of the plastic number cover a square evenly.
    fn jitter(&self) -> Vec2 {
        (vec2(0.754_877_7, 0.569_840_3) * (self.age % JITTER_PERIOD) as f32 + 0.5).fract() - 0.5
    }
}

/// The block in `constants.glsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Constants {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    previous_world_to_clip: Mat4,
    world_to_shadow: [Mat4; cascades::COUNT],
    cascade_ends: [f32; cascades::COUNT],
    cascade_texels: [f32; cascades::COUNT],
    light_places: [Vec4; Scene::LIGHTS],
    light_colors: [Vec4; Scene::LIGHTS],
    eye: Vec3,
    near: f32,
    sun_direction: Vec3,
    time: f32,
    sun_color: Vec3,
    focal_length: f32,
    jitter: Vec2,
    screen_size: Vec2,
}

impl Constants {
    pub fn new(scene: &Scene, now: Moment, before: Moment) -> Self {
        let screen_size = Vec2::from(now.size.map(|side| side as f32));
        let jitter = now.jitter() * 2.0 / screen_size;
        let world_to_clip = Mat4::from_translation(jitter.extend(0.0)) * now.world_to_clip;
        let fitted: [_; cascades::COUNT] = array::from_fn(|index| Cascade::fit(index, scene, now.size));
        Self {
            world_to_clip,
            clip_to_world: world_to_clip.inverse(),
            previous_world_to_clip: before.world_to_clip,
            world_to_shadow: fitted.each_ref().map(|cascade| cascade.world_to_clip),
            cascade_ends: cascades::ENDS,
            cascade_texels: fitted.each_ref().map(|cascade| cascade.texel),
            light_places: scene.lights.map(|light| light.position.extend(light.range)),
            light_colors: scene.lights.map(|light| light.color.extend(0.0)),
            eye: scene.camera.eye,
            near: scene.camera.near,
            sun_direction: scene.sun.direction,
            time: now.time,
            sun_color: scene.sun.color,
            focal_length: 0.5 / (scene.camera.field_of_view / 2.0).tan(),
            jitter,
            screen_size,
        }
    }
}
