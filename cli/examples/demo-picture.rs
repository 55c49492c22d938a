//! Paints a picture to try effects on: a sunset over mountains and a lake, with pines and a boat.
//!
//! `cargo run -p framewright-cli --example demo-picture -- FILE`

use anyhow::{Context, Result};
use image::{Rgb, RgbImage};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
/// Positions are in picture heights, from the top left.
const PIXEL: f32 = 1.0 / HEIGHT as f32;
const WATERLINE: f32 = 0.64;
const SUN: [f32; 2] = [1.2, 0.36];

type Color = [f32; 3];

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("usage: demo-picture FILE")?;
    let mut picture = RgbImage::new(WIDTH, HEIGHT);
    let columns: Vec<_> = (0..WIDTH).map(|x| ridges(x as f32 * PIXEL)).collect();
    for (column, row, pixel) in picture.enumerate_pixels_mut() {
        let (x, y) = (column as f32 * PIXEL, row as f32 * PIXEL);
        let color = if y < WATERLINE { distance(x, y, &columns[column as usize]) } else { lake(x, y, &columns) };
        let color = shore(x, y, boat(x, y, color));
        *pixel = Rgb(color.map(|channel| (channel * 255.0).round() as u8));
    }
    picture.save(&path).with_context(|| format!("cannot write \"{}\"", path.display()))
}

/// The heights of four ranges, from the farthest.
fn ridges(x: f32) -> [f32; 4] {
    std::array::from_fn(|range| {
        let nearness = range as f32;
        let valley = 0.3 + 0.7 * ((x - SUN[0]).abs() * 1.3).min(1.0);
        WATERLINE
            - (0.52 - 0.125 * nearness) * valley * clouds(x * (2.6 + nearness), 7.0 + 11.0 * nearness, 7)
            - 0.03 * (3.0 - nearness)
    })
}

fn distance(x: f32, y: f32, ridges: &[f32; 4]) -> Color {
    const RANGES: [Color; 4] = [[0.62, 0.38, 0.52], [0.42, 0.27, 0.47], [0.25, 0.18, 0.38], [0.11, 0.11, 0.25]];
    let from_sun = (x - SUN[0]).hypot(y - SUN[1]);
    let mut color = sky(x, y, from_sun);
    for (ridge, rock) in ridges.iter().zip(RANGES).filter(|(ridge, _)| y > **ridge - PIXEL) {
        let misty = mix(rock, [0.85, 0.52, 0.55], (y - ridge) * 1.6);
        color = mix(color, mix(misty, [1.0, 0.62, 0.35], 0.6 * (-4.0 * from_sun).exp()), edge(y - ridge));
    }
    color
}

fn sky(x: f32, y: f32, from_sun: f32) -> Color {
    let dusk = mix(mix([0.09, 0.15, 0.4], [0.72, 0.38, 0.52], y / 0.3), [1.0, 0.68, 0.36], (y - 0.24) / 0.22);
    let glowing = mix(dusk, [1.0, 0.86, 0.55], (-5.0 * from_sun).exp());
    let cover = (clouds(x * 2.2 + y * 2.0, y * 15.0, 5) - 0.5) * 4.0;
    let clouded = mix(glowing, mix([1.0, 0.74, 0.5], [0.55, 0.36, 0.55], from_sun), cover.min(0.8));
    mix(clouded, [1.0, 0.98, 0.88], (0.05 - from_sun) / 0.006)
}

fn lake(x: f32, y: f32, columns: &[[f32; 4]]) -> Color {
    let depth = y - WATERLINE;
    let ripple = clouds(x * 9.0, 70.0 * (depth + 0.02).sqrt() * 2.0, 2) - 0.5;
    let x = x + ripple * depth * 0.3;
    let column = ((x / PIXEL) as usize).min(columns.len() - 1);
    let mirrored = distance(x, WATERLINE - depth * (1.15 + 0.3 * ripple), &columns[column]);
    mix(mirrored, [0.04, 0.17, 0.3], 0.18 + depth * 0.9)
}

fn boat(x: f32, y: f32, behind: Color) -> Color {
    let (x, y) = (x - 0.86, y - 0.77);
    let hull = (0.05 - x.abs() - y).min(y).min(0.013 - y);
    let mainsail = (-x).min(-0.006 - y).min(x + 0.42 * (y + 0.125));
    let jib = (x - 0.004).min(-0.006 - y).min(0.38 * (y + 0.105) - x);
    let sailed = mix(mix(behind, [0.86, 0.16, 0.12], edge(mainsail)), [1.0, 0.9, 0.76], edge(jib));
    mix(sailed, [0.07, 0.05, 0.1], edge(hull))
}

fn shore(x: f32, y: f32, behind: Color) -> Color {
    /// Each one's place across, its top, and how fast it widens.
    const PINES: [[f32; 3]; 5] =
        [[0.07, 0.3, 0.17], [0.19, 0.42, 0.18], [0.3, 0.6, 0.2], [0.39, 0.71, 0.22], [0.47, 0.8, 0.24]];
    if x > 0.9 {
        return behind;
    }
    let bank = y - (0.86 + 0.26 * x * x + 0.03 * clouds(x * 22.0, 3.0, 4));
    let pines = PINES.map(|[place, top, spread]| {
        let boughs = 0.5 + 0.5 * ((y - top) * 30.0 + 0.8 * noise(x * 120.0, y * 40.0)).rem_euclid(1.0);
        (y - top) * spread * boughs - (x - place).abs()
    });
    mix(behind, [0.02, 0.06, 0.08], edge(pines.into_iter().fold(bank, f32::max)))
}

/// How much of a pixel is covered, `inside` a shape by this much.
fn edge(inside: f32) -> f32 {
    0.5 + inside / PIXEL
}

fn mix(from: Color, to: Color, share: f32) -> Color {
    let share = share.clamp(0.0, 1.0);
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// Layers of noise, each twice as fine and half as strong.
fn clouds(x: f32, y: f32, layers: u8) -> f32 {
    (0..layers).map(|layer| f32::from(1_u8 << layer)).map(|scale| noise(x * scale, y * scale) * 0.5 / scale).sum()
}

/// Smooth, and from 0 to 1.
fn noise(x: f32, y: f32) -> f32 {
    let corner = |across: i32, down: i32| {
        let (column, row) = ((x.floor() as i32 + across) as u32, (y.floor() as i32 + down) as u32);
        let hash = column.wrapping_mul(0x9e37_79b1) ^ row.wrapping_mul(0x85eb_ca77);
        (hash ^ (hash >> 15)).wrapping_mul(0x2c1b_3c6d) as f32 / u32::MAX as f32
    };
    let glide = |from: f32, to: f32, at: f32| {
        let share = at - at.floor();
        from + (to - from) * share * share * (3.0 - 2.0 * share)
    };
    glide(glide(corner(0, 0), corner(1, 0), x), glide(corner(0, 1), corner(1, 1), x), y)
}
