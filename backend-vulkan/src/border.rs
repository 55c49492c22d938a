//! Border colours. Every device has three, and only extensions give the others.

use ash::vk;
use framewright::{Channels, Format, Result, Sampler};

use crate::error::ensure;
use crate::gpu::Extensions;

/// In 255ths.
type Color = [u8; 4];

const TRANSPARENT_BLACK: Color = [0; 4];
const OPAQUE_BLACK: Color = [0, 0, 0, u8::MAX];
const WHITE: Color = [u8::MAX; 4];

/// How a device gives one sampler's border.
#[derive(Clone, Copy, Default)]
pub(crate) struct Border {
    pub kind: vk::BorderColor,
    /// The colour, unless `kind` names it.
    pub custom: Option<vk::ClearColorValue>,
}

impl Border {
    /// A border that shows in a texture of `format` just as the sampler's does.
    pub fn choose(sampler: &Sampler, format: Format, extensions: Extensions) -> Result<Self> {
        use vk::BorderColor as Kind;
        let pick = |float, integer| if format.is_integer() { integer } else { float };
        let seen = |color| swizzled(stored(color, format), sampler.channels);
        // Vulkan defines only transparent black and white for a view that swizzles.
        let can_swizzle = sampler.channels == Channels::Stored || extensions.border_color_swizzle;
        let fixed = [
            (TRANSPARENT_BLACK, pick(Kind::FLOAT_TRANSPARENT_BLACK, Kind::INT_TRANSPARENT_BLACK), true),
            (WHITE, pick(Kind::FLOAT_OPAQUE_WHITE, Kind::INT_OPAQUE_WHITE), true),
            (OPAQUE_BLACK, pick(Kind::FLOAT_OPAQUE_BLACK, Kind::INT_OPAQUE_BLACK), can_swizzle),
        ];
        for (color, kind, is_defined) in fixed {
            if is_defined && seen(color) == seen(sampler.border) {
                return Ok(Self { kind, custom: None });
            }
        }

        let wanted = sampler.border;
        ensure!(
            can_swizzle,
            Unsupported,
            "the border colour {wanted:?} with Channels::{:?} needs VK_EXT_border_color_swizzle; transparent black and \
             white do not",
            sampler.channels
        );
        ensure!(
            extensions.custom_border_colors,
            Unsupported,
            "the border colour {wanted:?} needs VK_EXT_custom_border_color; transparent black, opaque black and white \
             do not"
        );
        let color = stored(wanted, format);
        let custom = match format.is_integer() {
            true => vk::ClearColorValue { uint32: color.map(|part| u32::from(part / u8::MAX)) },
            false => vk::ClearColorValue { float32: color.map(|part| f32::from(part) / 255.0) },
        };
        Ok(Self { kind: pick(Kind::FLOAT_CUSTOM_EXT, Kind::INT_CUSTOM_EXT), custom: Some(custom) })
    }
}

/// The colour as a texel of `format`, with the channels that it lacks filled in.
fn stored(color: Color, format: Format) -> Color {
    let channels = if format.is_depth() { 1 } else { format.channels() as usize };
    std::array::from_fn(|channel| if channel < channels { color[channel] } else { OPAQUE_BLACK[channel] })
}

fn swizzled([r, g, b, a]: Color, channels: Channels) -> Color {
    match channels {
        Channels::Stored => [r, g, b, a],
        Channels::Opaque => [r, g, b, u8::MAX],
        Channels::Luminance => [r, r, r, u8::MAX],
        Channels::LuminanceAlpha => [r, r, r, g],
        Channels::Alpha => [0, 0, 0, r],
    }
}
