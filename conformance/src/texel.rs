//! Every format's bytes, to and from the numbers that a shader sees.

use framewright::backend::ClearColor;
use framewright::{Encoding, Format};
use half::f16;

/// Red, green, blue and alpha: linear, or whole numbers in an integer format.
pub(crate) type Texel = [f64; 4];

pub(crate) fn cleared(color: ClearColor) -> Texel {
    match color {
        ClearColor::Float(value) => value.map(f64::from),
        ClearColor::Uint(value) => value.map(f64::from),
        ClearColor::Sint(value) => value.map(f64::from),
    }
}

/// The width in bits of each stored channel, from the lowest.
pub(crate) fn channel_bits(format: Format) -> impl Iterator<Item = u32> {
    let bits = match format {
        Format::Rgb10A2Unorm => [10, 10, 10, 2],
        Format::Rg11B10Float => [11, 11, 10, 0],
        Format::Depth24Stencil8 => [24, 8, 0, 0],
        _ => [8 * format.texel_bytes() / format.channels(); 4],
    };
    bits.into_iter().take(format.channels() as usize)
}

/// How one stored channel holds which of the shader's.
fn meaning(format: Format, stored: usize) -> (usize, Encoding) {
    let is_bgra = matches!(format, Format::Bgra8Unorm | Format::Bgra8Srgb);
    let encoding = match (format.encoding(), stored) {
        (Encoding::Srgb, 3) => Encoding::Unorm,
        (Encoding::DepthStencil, 1) => Encoding::Uint,
        _ if matches!(format, Format::Depth32Float | Format::Depth32FloatStencil8) => Encoding::Float,
        (encoding, _) => encoding,
    };
    (if is_bgra && stored < 3 { 2 - stored } else { stored }, encoding)
}

fn largest(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

/// Each stored channel's bits as a number.
pub(crate) fn codes(format: Format, bytes: &[u8]) -> impl Iterator<Item = u32> {
    let mut rest = bytes.iter().rev().fold(0_u128, |all, &byte| all << 8 | u128::from(byte));
    channel_bits(format).map(move |bits| {
        let code = rest as u32 & largest(bits);
        rest >>= bits;
        code
    })
}

pub(crate) fn decode(format: Format, bytes: &[u8]) -> Texel {
    let mut texel = [0.0, 0.0, 0.0, 1.0];
    for (stored, (code, bits)) in codes(format, bytes).zip(channel_bits(format)).enumerate() {
        let ((channel, encoding), fraction) = (meaning(format, stored), f64::from(code) / f64::from(largest(bits)));
        texel[channel] = match encoding {
            Encoding::Uint => code.into(),
            Encoding::Sint => code.cast_signed().into(),
            Encoding::Float if bits == 32 => f32::from_bits(code).into(),
            // The small floats are halves with no sign and a shorter mantissa.
            Encoding::Float => f16::from_bits((code << 15_u32.saturating_sub(bits)) as u16).into(),
            Encoding::Srgb if fraction <= 0.04045 => fraction / 12.92,
            Encoding::Srgb => ((fraction + 0.055) / 1.055).powf(2.4),
            _ => fraction,
        };
    }
    texel
}

pub(crate) fn encode(format: Format, texel: Texel, bytes: &mut [u8]) {
    let (mut packed, mut shift) = (0_u128, 0);
    for (stored, bits) in channel_bits(format).enumerate() {
        let (channel, encoding) = meaning(format, stored);
        let (value, steps) = (texel[channel], |value: f64| (value.clamp(0.0, 1.0) * f64::from(largest(bits))).round());
        let code = match encoding {
            Encoding::Uint => (value as u32).min(largest(bits)),
            Encoding::Sint => (value as i32).cast_unsigned(),
            Encoding::Float if bits == 32 => (value as f32).to_bits(),
            Encoding::Float if bits == 16 => f16::from_f64(value).to_bits().into(),
            Encoding::Float => u32::from(f16::from_f64(value.max(0.0)).to_bits()) >> (15 - bits),
            Encoding::Srgb if value <= 0.003_130_8 => steps(12.92 * value) as u32,
            Encoding::Srgb => steps(1.055 * value.powf(1.0 / 2.4) - 0.055) as u32,
            _ => steps(value) as u32,
        };
        packed |= u128::from(code) << shift;
        shift += bits;
    }
    bytes.copy_from_slice(&packed.to_le_bytes()[..bytes.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_texels_have_their_published_bytes() {
        let known: [(Format, Texel, &[u8]); 6] = [
            (Format::Bgra8Srgb, [0.5, 0.0, 1.0, 0.2], &[255, 0, 188, 51]),
            (Format::Rg16Float, [1.0, -2.0, 0.0, 1.0], &[0, 0x3c, 0, 0xc0]),
            (Format::Rgb10A2Unorm, [1.0, 0.0, 1.0, 1.0 / 3.0], &0x7ff0_03ff_u32.to_le_bytes()),
            (Format::Rg11B10Float, [1.0, 1.0, 1.0, 1.0], &0x781e_03c0_u32.to_le_bytes()),
            (Format::R32Sint, [-2.0, 0.0, 0.0, 1.0], &[254, 255, 255, 255]),
            (Format::Depth32Float, [0.5, 0.0, 0.0, 1.0], &[0, 0, 0, 0x3f]),
        ];
        for (format, texel, expected) in known {
            let mut bytes = vec![0; expected.len()];
            encode(format, texel, &mut bytes);
            assert_eq!(bytes, expected, "{format:?}");
            assert!(decode(format, expected).iter().zip(texel).all(|(a, b)| (a - b).abs() < 0.004), "{format:?}");
        }
    }
}
