//! What stands where.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Mat4, Quat, Vec3, vec3};

use super::{Camera, Finish, Material, Object, Pattern, PointLight, Scene, Shape, Sun};

const fn paint(color: Vec3, roughness: f32) -> Material {
    Material { color, roughness, metallic: 0.0, pattern: Pattern::Plain, finish: Finish::Opaque }
}

const fn metal(color: Vec3, roughness: f32) -> Material {
    Material { metallic: 1.0, ..paint(color, roughness) }
}

const FLOOR: Material = Material { pattern: Pattern::Tiles, ..paint(vec3(0.44, 0.41, 0.38), 0.14) };
const STONE: Material = Material { pattern: Pattern::Stone, ..paint(vec3(0.70, 0.62, 0.52), 0.8) };
const GLASS: Material = Material { finish: Finish::Glass, ..paint(vec3(0.75, 0.9, 1.0), 0.05) };
const GOLD: Material = metal(vec3(1.0, 0.62, 0.2), 0.3);
const CHROME: Material = metal(vec3(0.9, 0.92, 0.95), 0.1);
const COPPER: Material = metal(vec3(0.95, 0.5, 0.36), 0.32);
const RED: Material = paint(vec3(0.62, 0.025, 0.02), 0.18);
const TEAL: Material = paint(vec3(0.01, 0.33, 0.36), 0.25);
const BLUE: Material = paint(vec3(0.03, 0.10, 0.52), 0.2);
const IVORY: Material = paint(vec3(0.85, 0.82, 0.76), 0.45);

pub(super) fn arrange(scene: &mut Scene, time: f32) {
    let eye = on_circle(0.35 * (time * 0.15).sin(), 8.2, 1.75);
    scene.camera = Camera { eye, focus: vec3(0.0, 1.55, 0.0), field_of_view: 0.72, near: 0.1 };
    scene.sun = Sun { direction: vec3(-0.9, 0.36, 0.16).normalize(), color: vec3(8.5, 5.6, 3.2) };
    scene.objects.clear();
    place(scene, Shape::Plane, Vec3::ZERO, 0.0, vec3(300.0, 1.0, 300.0), FLOOR);
    add_colonnade(scene);
    add_centrepiece(scene, time);
    add_ornaments(scene, time);
    add_lamps(scene, time);
}

fn on_circle(angle: f32, radius: f32, height: f32) -> Vec3 {
    vec3(angle.sin() * radius, height, angle.cos() * radius)
}

fn place(scene: &mut Scene, shape: Shape, centre: Vec3, turn: f32, reach: Vec3, material: Material) {
    let transform = Mat4::from_scale_rotation_translation(reach, Quat::from_rotation_y(turn), centre);
    scene.objects.push(Object { shape, transform, material });
}

fn add_colonnade(scene: &mut Scene) {
    const COLUMNS: u32 = 12;
    const RADIUS: f32 = 11.0;
    let step = TAU / 22.0;
    for index in 0..COLUMNS {
        let angle = PI + (index as f32 - (COLUMNS - 1) as f32 / 2.0) * step;
        let at = |height| on_circle(angle, RADIUS, height);
        place(scene, Shape::Box, at(0.11), angle, vec3(0.6, 0.11, 0.6), STONE);
        place(scene, Shape::RoundedBox, at(0.3), angle, vec3(0.48, 0.09, 0.48), STONE);
        place(scene, Shape::Column, at(2.5), angle, vec3(0.4, 2.15, 0.4), STONE);
        place(scene, Shape::RoundedBox, at(4.74), angle, vec3(0.48, 0.12, 0.48), STONE);
        if index + 1 == COLUMNS {
            break;
        }
        let between = angle + step / 2.0;
        let span = |height| on_circle(between, RADIUS * (step / 2.0).cos(), height);
        place(scene, Shape::Box, span(5.1), between, vec3(1.61, 0.25, 0.36), STONE);
        place(scene, Shape::Box, span(5.42), between, vec3(1.64, 0.07, 0.52), STONE);
    }
}

fn add_centrepiece(scene: &mut Scene, time: f32) {
    for (height, reach) in [(0.08, 1.25), (0.24, 0.95), (0.40, 0.65)] {
        place(scene, Shape::Box, Vec3::Y * height, FRAC_PI_4 - 0.2, vec3(reach, 0.08, reach), STONE);
    }
    let rotation = Quat::from_rotation_y(time * 0.4 - 0.45) * Quat::from_rotation_z(TAU / 4.0);
    let centre = Vec3::Y * (2.0 + 0.06 * time.sin());
    let transform = Mat4::from_scale_rotation_translation(Vec3::splat(1.4), rotation, centre);
    scene.objects.push(Object { shape: Shape::Knot, transform, material: GOLD });
}

fn add_ornaments(scene: &mut Scene, time: f32) {
    for (x, z, radius, material) in [
        (-2.5, 1.6, 0.62, RED),
        (2.35, 2.0, 0.55, CHROME),
        (-1.35, 2.9, 0.26, IVORY),
        (1.25, 3.1, 0.2, BLUE),
        (-4.6, -2.6, 0.8, COPPER),
        (3.7, -5.2, 0.6, RED),
    ] {
        place(scene, Shape::Sphere, vec3(x, radius, z), 0.0, Vec3::splat(radius), material);
    }
    for (centre, turn, reach, material) in [
        (vec3(3.9, 0.6, -0.6), 0.9, 0.6, TEAL),
        (vec3(3.85, 1.54, -0.6), 0.4, 0.34, IVORY),
        (vec3(-4.3, 0.36, 0.3), 0.5, 0.36, BLUE),
        (vec3(-2.9, 0.45, -6.4), 1.0, 0.45, TEAL),
    ] {
        place(scene, Shape::RoundedBox, centre, turn, Vec3::splat(reach), material);
    }
    // From the farthest to the nearest, as blending needs.
    for (centre, radius) in [(vec3(2.7, 3.0, -1.0), 0.3), (vec3(-2.9, 2.6, 0.4), 0.46), (vec3(-2.0, 3.1, 1.4), 0.2)] {
        let drift = Vec3::Y * 0.15 * (time * 0.7 + centre.x).sin();
        place(scene, Shape::Sphere, centre + drift, 0.0, Vec3::splat(radius), GLASS);
    }
}

fn add_lamps(scene: &mut Scene, time: f32) {
    let colors = [vec3(0.04, 0.4, 1.0), vec3(1.0, 0.05, 0.3), vec3(1.0, 0.3, 0.04)];
    for index in 0..Scene::LIGHTS {
        let (phase, color) = (index as f32 / Scene::LIGHTS as f32 * TAU, colors[index % colors.len()]);
        let position = on_circle(phase + 0.62 + time * 0.3, 1.95, 0.75 + 0.3 * (time * 0.8 + phase * 2.0).sin());
        scene.lights[index] = PointLight { position, color: color * 2.2, range: 5.0 };
        let glow = Material { finish: Finish::Emissive, ..paint(color * 22.0, 1.0) };
        place(scene, Shape::Sphere, position, 0.0, Vec3::splat(0.065), glow);
    }
}
