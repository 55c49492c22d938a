//! The generated textures of `ascii` and `halftone`.

use std::f64::consts::TAU;

use framewright::{Format, PersistentTexture, TextureDesc};

/// Ten characters of 6x8, each with more ink than the one before.
const GLYPHS: [&str; 8] = [
    "                                    ##     ###   # #   ###  ",
    "                          #         ##  # #   #  # #  #   # ",
    "              #           #    ###     #  #   # ##### # ### ",
    "                  ##### ##### #   #   #    ###   # #  # # # ",
    "                          #   #   #  #    #   # ##### # ### ",
    "              #           #   #   # #  ## #   #  # #  #     ",
    "        #                      ###     ##  ###   # #   #### ",
    "                                                            ",
];

pub(crate) fn glyphs() -> PersistentTexture {
    let texels: Vec<u8> = GLYPHS.concat().bytes().map(|mark| if mark == b'#' { u8::MAX } else { 0 }).collect();
    let desc = TextureDesc::new(GLYPHS[0].len() as u32, GLYPHS.len() as u32, Format::R8Unorm);
    PersistentTexture::with_texels(desc, texels)
}

/// One cell of a printing screen at each of 64 levels. In slice `z`, a share of `z / 63` is bare paper.
pub(crate) fn halftone_screen() -> PersistentTexture {
    const SIDE: usize = 64;
    const AREA: usize = SIDE * SIDE;
    // Ink spreads as a round dot from the middle, until only round holes are left in the corners.
    let wave = |at: usize| (TAU * (at as f64 + 0.5) / SIDE as f64).cos();
    let nearness_to_corner = |texel: usize| wave(texel % SIDE) + wave(texel / SIDE);
    let mut order: Vec<usize> = (0..AREA).collect();
    order.sort_by(|&a, &b| nearness_to_corner(b).total_cmp(&nearness_to_corner(a)));

    let mut texels = vec![0; SIDE * AREA];
    for (level, slice) in texels.chunks_mut(AREA).enumerate() {
        for &texel in &order[..AREA * level / (SIDE - 1)] {
            slice[texel] = u8::MAX;
        }
    }
    let side = SIDE as u32;
    PersistentTexture::with_texels(TextureDesc::new(side, side, Format::R8Unorm).volume(side), texels)
}
