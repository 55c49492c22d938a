//! Sets a message in a fixed-width font.

use framewright::{Format, PersistentTexture, TextureDesc};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const CELL: [usize; 2] = [get_raster_width(FontWeight::Regular, RasterHeight::Size16), RasterHeight::Size16.val()];
const MARGIN: usize = 6;

/// The text's coverage, as wide as `room` and as high as it needs, up to that. Long lines wrap.
pub fn set(text: &str, room: [u32; 2]) -> PersistentTexture {
    let [width, max_height] = room.map(|length| length.max(1) as usize);
    let [columns, rows] =
        [(width, 0), (max_height, 1)].map(|(length, axis)| length.saturating_sub(2 * MARGIN) / CELL[axis]);
    let lines: Vec<Vec<char>> = text.lines().map(|line| line.replace('\t', " ").chars().collect()).collect();
    let wrapped: Vec<_> =
        lines.iter().filter(|_| columns > 0).flat_map(|line| line.chunks(columns)).take(rows).collect();

    let height = (2 * MARGIN + wrapped.len() * CELL[1]).min(max_height);
    let mut coverage = vec![0; width * height];
    let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
    for (row, line) in wrapped.into_iter().enumerate() {
        for (column, &character) in line.iter().enumerate() {
            let corner = (MARGIN + row * CELL[1]) * width + MARGIN + column * CELL[0];
            for (y, levels) in glyph(character).or(glyph('?')).iter().flat_map(|glyph| glyph.rows()).enumerate() {
                coverage[corner + y * width..][..levels.len()].copy_from_slice(levels);
            }
        }
    }
    PersistentTexture::with_texels(TextureDesc::new(width as u32, height as u32, Format::R8Unorm), coverage)
}
