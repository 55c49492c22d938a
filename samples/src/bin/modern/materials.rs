//! Generated textures, compressed to BC1.

use std::f32::consts::TAU;

use framewright::{Format, PersistentTexture, TextureDesc};
use glam::{Vec2, Vec3, vec2, vec3};

const SIDE: usize = 128;
const BLOCK_SIDE: usize = 4;

#[derive(Clone, Copy)]
pub enum Material {
    Lawn,
    Tiles,
    Bricks,
    Marble,
    Stripes,
}

impl Material {
    /// `material as usize` is its index here.
    pub const ALL: [Self; 5] = [Self::Lawn, Self::Tiles, Self::Bricks, Self::Marble, Self::Stripes];

    pub fn name(self) -> &'static str {
        ["lawn", "tiles", "bricks", "marble", "stripes"][self as usize]
    }

    /// With the mip levels down to one block.
    pub fn texture(self) -> PersistentTexture {
        let place = |index: usize| (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        let mut texels: Vec<_> = (0..SIDE * SIDE).map(|index| self.color(place(index))).collect();
        let mips = (SIDE / BLOCK_SIDE).ilog2() as u8 + 1;
        let mut bytes = Vec::new();
        for side in (0..mips).map(|mip| SIDE >> mip) {
            let blocks = side / BLOCK_SIDE;
            for block in 0..blocks * blocks {
                let corner = (block / blocks * side + block % blocks) * BLOCK_SIDE;
                let texel = |index| texels[corner + index / BLOCK_SIDE * side + index % BLOCK_SIDE];
                bytes.extend(encode_block(std::array::from_fn(texel)));
            }
            texels = halve(&texels, side);
        }
        PersistentTexture::with_texels(TextureDesc::new(SIDE as u32, SIDE as u32, Format::Bc1Srgb).mips(mips), bytes)
    }

    /// In sRGB. Each pattern repeats seamlessly.
    fn color(self, uv: Vec2) -> Vec3 {
        let wave = |x: f32, y: f32| (TAU * (uv.x * x + uv.y * y)).sin();
        let is_joint = |cell: Vec2, width: Vec2| cell.fract().cmplt(width).any();
        match self {
            Self::Lawn => Vec3::splat(0.85 + 0.08 * wave(3.0, 5.0) * wave(7.0, -2.0) + 0.06 * wave(13.0, 17.0)),
            Self::Tiles if is_joint(uv * 2.0, Vec2::splat(0.04)) => Vec3::splat(0.35),
            Self::Tiles if (uv.x < 0.5) == (uv.y < 0.5) => vec3(0.98, 0.95, 0.88),
            Self::Tiles => vec3(0.62, 0.68, 0.74),
            Self::Bricks => {
                let row = (uv.y * 4.0).floor();
                let cell = vec2(uv.x * 2.0 + row * 0.5, uv.y * 4.0);
                let brick = Vec3::splat(0.9 + 0.08 * (row * 2.4).sin());
                if is_joint(cell, vec2(0.05, 0.1)) { Vec3::splat(0.5) } else { brick }
            }
            Self::Marble => {
                let vein = (TAU * (uv.x + uv.y) + 1.3 * wave(2.0, -1.0) + 0.5 * wave(3.0, 5.0)).sin().abs();
                vec3(0.62, 0.6, 0.62).lerp(Vec3::ONE, vein.sqrt())
            }
            Self::Stripes => Vec3::splat(if wave(2.0, 0.0) > 0.0 { 1.0 } else { 0.55 }),
        }
    }
}

fn halve(texels: &[Vec3], side: usize) -> Vec<Vec3> {
    let half = side / 2;
    let mean = |index: usize| {
        let corner = (index / half * side + index % half) * 2;
        [0, 1, side, side + 1].iter().map(|offset| texels[corner + offset]).sum::<Vec3>() / 4.0
    };
    (0..half * half).map(mean).collect()
}

/// The ends of the palette are the corners of the box around the block's colours.
fn encode_block(texels: [Vec3; 16]) -> [u8; 8] {
    let light = texels.into_iter().fold(Vec3::ZERO, Vec3::max);
    let dark = texels.into_iter().fold(Vec3::ONE, Vec3::min);
    let [first, second] = [light, dark].map(|color| {
        let steps = (color.min(Vec3::ONE) * vec3(31.0, 63.0, 31.0)).round().as_uvec3();
        u64::from(steps.x << 11 | steps.y << 5 | steps.z)
    });
    let mut block = first | second << 16;
    // Equal ends would choose the mode in which one code is transparent, so such a block keeps to code 0.
    if first != second {
        let palette = [light, dark, light.lerp(dark, 1.0 / 3.0), light.lerp(dark, 2.0 / 3.0)];
        for (index, texel) in texels.into_iter().enumerate() {
            let distance = |code: &usize| palette[*code].distance_squared(texel);
            let code = (0..palette.len()).min_by(|one, other| distance(one).total_cmp(&distance(other)));
            block |= (code.unwrap_or(0) as u64) << (32 + 2 * index);
        }
    }
    block.to_le_bytes()
}
