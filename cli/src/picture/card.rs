//! The picture that stands in when none is given.

use framewright::{Format, TextureDesc};
use framewright_assets::Picture;

const WIDTH: u32 = 960;
const HEIGHT: u32 = 540;

/// Smooth colour with lights, rings and a grid, over colour bars and a grey ramp.
pub fn test_card() -> Picture {
    let pixel = |index: u32| {
        let [red, green, blue] = color(index % WIDTH, index / WIDTH).map(|level| (level * 255.0).round() as u8);
        [red, green, blue, 255]
    };
    Picture::new(TextureDesc::new(WIDTH, HEIGHT, Format::Rgba8Unorm), (0..WIDTH * HEIGHT).flat_map(pixel).collect())
}

fn color(column: u32, row: u32) -> [f32; 3] {
    let (u, v) = (column as f32 / WIDTH as f32, row as f32 / HEIGHT as f32);
    let from = |x: f32, y: f32| (column as f32 - x).hypot(row as f32 - y);
    let (from_centre, bar) = (from(480.0, 210.0), 7 - column * 8 / WIDTH);
    match row {
        480.. => [u; 3],
        420.. => [2, 4, 1].map(|bit| if bar & bit == 0 { 0.05 } else { 0.9 }),
        _ if from_centre < 150.0 => [0.5 + 0.5 * (from_centre * from_centre / 220.0).cos(); 3],
        _ if from(150.0, 210.0).min(from(810.0, 210.0)) < 22.0 => [1.0; 3],
        _ if column.is_multiple_of(60) || row.is_multiple_of(60) => [0.1; 3],
        _ => [0.15 + 0.7 * u, 0.15 + 0.6 * v, 0.8 - 0.6 * u],
    }
}
