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
        Format::Rgb10A2Unorm | Format::Rgb10A2Uint | Format::Bgr10A2Unorm => [10, 10, 10, 2],
        Format::B5G6R5Unorm => [5, 6, 5, 0],
        Format::Bgr5A1Unorm => [5, 5, 5, 1],
        Format::Rgb9E5Float => [9, 9, 9, 0],
        Format::Rg11B10Float => [11, 11, 10, 0],
        Format::Depth24Stencil8 => [24, 8, 0, 0],
        _ => [8 * format.texel_bytes() / format.channels(); 4],
    };
    bits.into_iter().take(format.channels() as usize)
}

/// How one stored channel holds which of the shader's.
fn meaning(format: Format, stored: usize) -> (usize, Encoding) {
    let order = match format {
        Format::Bgra8Unorm | Format::Bgra8Srgb | Format::Bgr10A2Unorm => [2, 1, 0, 3],
        Format::B5G6R5Unorm | Format::Bgr5A1Unorm => [2, 1, 0, 3],
        Format::Abgr4Unorm => [3, 2, 1, 0],
        _ => [0, 1, 2, 3],
    };
    let encoding = match (format.encoding(), stored) {
        (Encoding::Srgb, 3) => Encoding::Unorm,
        (Encoding::DepthStencil, 1) | (Encoding::Stencil, _) => Encoding::Uint,
        _ if matches!(format, Format::Depth32Float | Format::Depth32FloatStencil8) => Encoding::Float,
        (encoding, _) => encoding,
    };
    (order[stored], encoding)
}

fn largest(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

/// What the two's complement `code` of `bits` bits stands for.
fn signed(code: u32, bits: u32) -> f64 {
    f64::from((code << (32 - bits)).cast_signed() >> (32 - bits))
}

/// The step between mantissas of `Rgb9E5Float`, whose top five bits are an exponent for all three.
fn shared_step(exponent: u8) -> f64 {
    (f64::from(exponent) - 24.0).exp2()
}

fn encode_shared_exponent(texel: Texel) -> u32 {
    let channels = [texel[0], texel[1], texel[2]];
    let fits = |&exponent: &u8| channels.iter().all(|value| (value / shared_step(exponent)).round() < 512.0);
    let exponent = (0..31).find(fits).unwrap_or(31);
    let [red, green, blue] = channels.map(|value| ((value / shared_step(exponent)).round() as u32).min(511));
    red | green << 9 | blue << 18 | u32::from(exponent) << 27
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
            Encoding::Sint => signed(code, bits),
            Encoding::Snorm => (signed(code, bits) / f64::from(largest(bits - 1))).max(-1.0),
            Encoding::Float if format == Format::Rgb9E5Float => f64::from(code) * shared_step(bytes[3] >> 3),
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
    if format == Format::Rgb9E5Float {
        return bytes.copy_from_slice(&encode_shared_exponent(texel).to_le_bytes());
    }
    let (mut packed, mut shift) = (0_u128, 0);
    for (stored, bits) in channel_bits(format).enumerate() {
        let (channel, encoding) = meaning(format, stored);
        let (value, steps) = (texel[channel], |value: f64| (value.clamp(0.0, 1.0) * f64::from(largest(bits))).round());
        let code = match encoding {
            Encoding::Uint => (value as u32).min(largest(bits)),
            Encoding::Sint => {
                let greatest = f64::from(largest(bits - 1));
                (value.clamp(-greatest - 1.0, greatest) as i32).cast_unsigned() & largest(bits)
            }
            Encoding::Snorm => {
                let steps = (value.clamp(-1.0, 1.0) * f64::from(largest(bits - 1))).round();
                (steps as i32).cast_unsigned() & largest(bits)
            }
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
        let known: [(Format, Texel, &[u8]); 11] = [
            (Format::Rg8Snorm, [-1.0, 1.0, 0.0, 1.0], &[0x81, 0x7f]),
            (Format::Rg8Sint, [-2.0, 3.0, 0.0, 1.0], &[254, 3]),
            (Format::B5G6R5Unorm, [1.0, 0.0, 0.0, 1.0], &[0, 0xf8]),
            (Format::Abgr4Unorm, [1.0, 0.0, 0.0, 0.2], &[3, 0xf0]),
            (Format::Rgb9E5Float, [1.0, 0.0, 0.0, 1.0], &0x8000_0100_u32.to_le_bytes()),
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
