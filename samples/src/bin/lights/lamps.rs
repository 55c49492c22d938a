//! The moving lights.

use framewright_shader::automatic::Light;
use glam::{Vec3, Vec4, vec3};

const GOLDEN_ANGLE: f32 = 2.399_963;
const COLORS: [Vec3; 7] = [
    vec3(1.0, 0.55, 0.2),
    vec3(0.04, 0.35, 1.0),
    vec3(0.3, 0.35, 1.0),
    vec3(0.03, 0.45, 0.4),
    vec3(1.0, 0.06, 0.16),
    vec3(0.8, 0.5, 1.0),
    vec3(0.4, 1.0, 0.35),
];

/// One of `count` lights, which together stay about equally bright however many they are.
pub fn light(index: u16, count: u16, time: f32) -> Light {
    let color = COLORS[usize::from(index) % COLORS.len()] * (5.0 / f32::from(count)).min(1.5);
    let speed = [0.35, -0.5, 0.12, -0.27][usize::from(index % 4)];
    let (sine, cosine) = (f32::from(index) * GOLDEN_ANGLE - 0.9 + speed * time).sin_cos();
    let around = |radius: f32, height: f32| vec3(sine * radius, height, cosine * radius);
    let mut light = match index % 3 {
        0 => {
            let position = around(3.6, 5.2);
            Light::spot(position, vec3(0.0, 0.8, 0.0) - position, color * 3.0, 0.35, 0.85)
        }
        1 => Light::point(around(2.1, 1.7 + 0.4 * (time + f32::from(index)).sin()), color * 4.5),
        _ => Light::directional(-around(1.0, 0.7), color * 0.06),
    };
    let falloff = if index.is_multiple_of(3) { 0.03 } else { 0.8 };
    (light.attenuation, light.casts_shadows) = (Vec4::new(100.0, 1.0, 0.0, falloff), true);
    light
}
