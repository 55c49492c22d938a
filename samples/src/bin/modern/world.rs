//! What is drawn: a knot over a paved square, in a meadow full of stones and balls.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use framewright::{Buffer, Graph, Usage};
use framewright_samples::scene::{Geometry, Shape};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::materials::Material;

const COLUMNS: u32 = 8;
const SCATTERED: u32 = 180;
const GOLDEN_ANGLE: f32 = 2.399_963;
const PAINTS: [Vec3; 4] = [vec3(0.8, 0.16, 0.1), vec3(0.1, 0.35, 0.8), vec3(0.9, 0.6, 0.1), vec3(0.8, 0.78, 0.72)];

/// As in `objects.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    to_world: Mat4,
    previous_to_world: Mat4,
    center: Vec3,
    radius: f32,
    tint: Vec3,
    material: u32,
    pub first_index: u32,
    pub index_count: u32,
    shape: u32,
    tiling: f32,
}

/// The world's buffers in one frame.
#[derive(Clone, Copy)]
pub struct Buffers {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub objects: Buffer,
}

pub struct World {
    pub geometry: Geometry,
    pub objects: Vec<Object>,
}

impl World {
    pub fn new(is_traced: bool) -> Self {
        let mut geometry = Geometry::generate();
        if is_traced {
            geometry.vertices = geometry.vertices.usage(Usage::BUILD_INPUT);
            geometry.indices = geometry.indices.usage(Usage::BUILD_INPUT);
        }
        let mut world = Self { geometry, objects: Vec::new() };
        let upright = |size, place| Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, place);
        let stone = vec3(0.8, 0.76, 0.68);

        world.add(Shape::Knot, knot_at(0.0), Material::Stripes, vec3(0.95, 0.55, 0.12), 12.0);
        let ground = Mat4::from_scale(Vec3::splat(400.0));
        world.add(Shape::Plane, ground, Material::Lawn, vec3(0.1, 0.2, 0.04), 200.0);
        world.add(Shape::Box, upright(vec3(4.5, 0.12, 4.5), Vec3::ZERO), Material::Tiles, stone, 5.0);
        for index in 0..COLUMNS {
            let foot = Quat::from_rotation_y(TAU * (index as f32 + 0.5) / COLUMNS as f32) * Vec3::X * 3.9;
            world.add(Shape::Column, upright(vec3(0.24, 1.4, 0.24), foot.with_y(1.5)), Material::Marble, stone, 2.0);
            for height in [0.2, 2.95] {
                let slab = upright(vec3(0.36, 0.1, 0.36), foot.with_y(height));
                world.add(Shape::RoundedBox, slab, Material::Marble, stone, 1.0);
            }
        }
        for index in 0..SCATTERED {
            let turn = Quat::from_rotation_y(index as f32 * GOLDEN_ANGLE);
            let size = 0.3 + 0.4 * (index as f32 * 0.754_878).fract();
            let place = (turn * Vec3::X * (49.0 + 5.0 * index as f32).sqrt()).with_y(size);
            let to_world = Mat4::from_scale_rotation_translation(Vec3::splat(size), turn, place);
            let paint = PAINTS[index as usize % PAINTS.len()];
            match index % 3 {
                0 => world.add(Shape::Box, to_world, Material::Bricks, vec3(0.7, 0.3, 0.18), 1.0),
                1 => world.add(Shape::Sphere, to_world, Material::Stripes, paint, 3.0),
                _ => world.add(Shape::RoundedBox, to_world, Material::Marble, paint, 1.0),
            }
        }
        world
    }

    fn add(&mut self, shape: Shape, to_world: Mat4, material: Material, tint: Vec3, tiling: f32) {
        let indices = self.geometry.range(shape);
        let (size, _, center) = to_world.to_scale_rotation_translation();
        self.objects.push(Object {
            to_world,
            previous_to_world: to_world,
            center,
            radius: size.length(),
            tint,
            material: material as u32,
            first_index: indices.start,
            index_count: indices.len() as u32,
            shape: shape as u32,
            tiling,
        });
    }

    /// Turns the knot, which is the first object.
    pub fn animate(&mut self, time: f32, previous_time: f32) {
        self.objects[0].to_world = knot_at(time);
        self.objects[0].previous_to_world = knot_at(previous_time);
    }

    pub fn declare(&self, graph: &mut Graph<'_>) -> Buffers {
        let objects = graph.buffer("objects", size_of_val(&*self.objects) as u64);
        Buffers {
            vertices: graph.persistent_buffer("vertices", &self.geometry.vertices),
            indices: graph.persistent_buffer("indices", &self.geometry.indices),
            objects: graph.upload_buffer("upload objects", objects, &self.objects),
        }
    }
}

fn knot_at(time: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(1.4), Quat::from_rotation_y(0.5 * time), vec3(0.0, 1.9, 0.0))
}
