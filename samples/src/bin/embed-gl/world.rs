//! A ring of towers on a floor, in plain vectors. Up is +y.

use std::f32::consts::TAU;

use glam::Vec3;

const TOWERS: usize = 12;

/// One entry in each vector for each box. The first is the floor.
pub struct World {
    pub feet: Vec<Vec3>,
    pub sizes: Vec<Vec3>,
    pub colors: Vec<Vec3>,
    pub eye: Vec3,
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            feet: vec![Vec3::new(0.0, -0.1, 0.0)],
            sizes: vec![Vec3::new(60.0, 0.1, 60.0)],
            colors: vec![Vec3::new(0.25, 0.3, 0.25)],
            eye: Vec3::ZERO,
        };
        for tower in 0..TOWERS {
            let angle = TAU * tower as f32 / TOWERS as f32;
            world.feet.push(4.0 * Vec3::new(angle.cos(), 0.0, angle.sin()));
            world.sizes.push(Vec3::ONE);
            world.colors.push(0.6 + 0.4 * (Vec3::new(0.0, 1.0, 2.0) * TAU / 3.0 + angle).map(f32::cos));
        }
        world
    }

    pub fn advance_to(&mut self, seconds: f32) {
        self.eye = Vec3::new(11.0 * (0.2 * seconds).sin(), 4.5, 11.0 * (0.2 * seconds).cos());
        for (tower, size) in self.sizes.iter_mut().enumerate().skip(1) {
            size.y = 1.8 + (seconds + 1.3 * tower as f32).sin();
        }
    }
}
