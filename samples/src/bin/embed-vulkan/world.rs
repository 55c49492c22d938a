//! The engine's world: a sun and its planets, in hecs.

use std::f32::consts::TAU;

use glam::Vec3;
use hecs::World;

/// Something to draw.
pub struct Body {
    pub position: Vec3,
    pub radius: f32,
    pub color: Vec3,
    pub glow: f32,
}

struct Orbit {
    radius: f32,
    phase: f32,
}

pub fn create() -> World {
    const PLANETS: u8 = 12;
    let mut world = World::new();
    world.spawn((Body { position: Vec3::ZERO, radius: 0.24, color: Vec3::new(1.0, 0.7, 0.2), glow: 0.8 },));
    for index in (0..PLANETS).map(f32::from) {
        let share = index / f32::from(PLANETS);
        let color = (Vec3::new(0.0, 1.0, 2.0) / 3.0 + share).map(|turn| 0.5 + 0.45 * (turn * TAU).cos());
        let body = Body { position: Vec3::ZERO, radius: 0.07 + 0.02 * (index % 3.0), color, glow: 0.0 };
        world.spawn((body, Orbit { radius: 0.45 + 0.9 * share, phase: index * 2.4 }));
    }
    world
}

/// Puts each planet where it is after `seconds`.
pub fn advance(world: &mut World, seconds: f32) {
    for (body, orbit) in world.query_mut::<(&mut Body, &Orbit)>() {
        let (sine, cosine) = (orbit.phase + 0.4 * seconds / orbit.radius.powf(1.5)).sin_cos();
        body.position = orbit.radius * Vec3::new(cosine, 0.5 * sine, -sine);
    }
}
