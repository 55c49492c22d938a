//! What a value would have become had it been stored in a texture and read again. The functions are in `stored.glsl`.

use framewright::{Channels, Encoding, Format};

/// `color` as `format` would keep it. With no rounding it is still clamped, and still loses channels.
pub(super) fn through(format: Format, color: &str, rounds: bool, has_half_packing: bool) -> String {
    let channel_bytes = format.texel_bytes() / format.channels();
    let kept = match (format, format.encoding(), rounds) {
        (_, Encoding::Unorm | Encoding::Srgb, false) => format!("clamp({color}, 0.0, 1.0)"),
        (_, Encoding::Srgb, true) => format!("from_srgb(as_unorm(to_srgb({color}), vec4(255.0)))"),
        (Format::Rgb10A2Unorm, ..) => format!("as_unorm({color}, vec4(1023.0, 1023.0, 1023.0, 3.0))"),
        (_, Encoding::Unorm, true) => format!("as_unorm({color}, vec4({}.0))", (1_u32 << (8 * channel_bytes)) - 1),
        (Format::Rg11B10Float, _, false) => format!("as_unsigned({color})"),
        (Format::Rg11B10Float, _, true) => {
            format!("as_short_float(as_unsigned({color}), vec4(64.0, 64.0, 32.0, 32.0))")
        }
        _ if !rounds || channel_bytes == 4 => color.to_owned(),
        _ if has_half_packing => format!("as_half({color})"),
        _ => format!("as_short_float({color}, vec4(1024.0))"),
    };
    padded(&format!("({kept}).{}", &"rgba"[..format.channels() as usize]), format.channels())
}

/// A value of `components` components as a colour, with what a texture gives for the rest.
pub(super) fn padded(value: &str, components: u32) -> String {
    let rest = [", 0.0", ", 0.0", ", 1.0"][components as usize - 1..].concat();
    format!("vec4({value}{rest})")
}

/// The variable `color` as a sampler with these channels gives it.
pub(super) fn swizzled(color: &str, channels: Channels) -> String {
    match channels {
        Channels::Opaque => format!("vec4({color}.rgb, 1.0)"),
        Channels::Luminance => format!("vec4({color}.rrr, 1.0)"),
        Channels::LuminanceAlpha => format!("{color}.rrrg"),
        Channels::Alpha => format!("vec4(0.0, 0.0, 0.0, {color}.r)"),
        _ => color.to_owned(),
    }
}
