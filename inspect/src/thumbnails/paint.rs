//! Turns a texture's sums into a picture and its figures.

use base64::prelude::{BASE64_STANDARD, Engine};
use framewright::{Encoding, Format, Readback, Shape};

use super::reduce::{Reduced, colors};
use crate::Thumbnail;

const NAN_MARK: [u8; 3] = [255, 0, 255];
const INFINITY_MARK: [u8; 3] = [0, 255, 255];

/// What `reduce.frag` found under one pixel.
#[derive(Clone, Copy)]
struct Findings {
    nans: f32,
    infinities: f32,
    least: f32,
    greatest: f32,
}

/// How values become levels from 0 to 1.
#[derive(Clone, Copy)]
enum Mapping {
    Stored,
    Srgb,
    Compressed,
    Stretched([f32; 2]),
}

impl Mapping {
    fn of(format: Format, range: Option<[f32; 2]>) -> Self {
        let range @ [least, greatest] = range.unwrap_or_default();
        let is_bounded = least >= 0.0 && greatest <= 1.0;
        match format.encoding() {
            Encoding::Srgb => Self::Srgb,
            _ if least == greatest => Self::Stored,
            _ if format.is_depth() || format.is_integer() => Self::Stretched(range),
            Encoding::Float if colors(format) < 3 => Self::Stretched(range),
            _ if is_bounded => Self::Stored,
            _ if least > -0.25 => Self::Compressed,
            _ => Self::Stretched(range),
        }
    }

    fn level(self, value: f32) -> u8 {
        let srgb =
            |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
        let level = match self {
            Self::Stored => value,
            Self::Srgb => srgb(value),
            Self::Compressed => srgb(value / (1.0 + value)),
            // Halving keeps the widest range finite.
            Self::Stretched([least, greatest]) => (value / 2.0 - least / 2.0) / (greatest / 2.0 - least / 2.0),
        };
        (level * 255.0).round() as u8
    }

    fn words(self) -> &'static str {
        match self {
            Self::Stored | Self::Srgb => "shown as stored",
            Self::Compressed => "shown as x / (1 + x), in sRGB",
            Self::Stretched(_) => "stretched from its least value to its greatest",
        }
    }
}

/// `blank` with its picture and figures, or `None` if its passes were skipped.
pub(super) fn paint(reduced: &Reduced, blank: Thumbnail) -> Option<Thumbnail> {
    let floats = |readback: &Readback| Some(bytemuck::pod_collect_to_vec::<u8, [f32; 4]>(&readback.take()?.bytes));
    let finding = |[nans, infinities, least, greatest]: [f32; 4]| Findings { nans, infinities, least, greatest };
    let findings: Vec<_> = floats(&reduced.findings)?.into_iter().map(finding).collect();
    let finite = findings.iter().filter(|found| found.least <= found.greatest);
    let range = finite.map(|found| [found.least, found.greatest]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);

    let (format, mapping) = (reduced.source.format, Mapping::of(reduced.source.format, range));
    let color = |mean: [f32; 4]| match [mean[0], mean[1], mean[2]].map(|value| mapping.level(value)) {
        [grey, ..] if colors(format) == 1 => [grey; 3],
        [red, green, _] if colors(format) == 2 => [red, green, 0],
        color => color,
    };
    let mut pixels: Vec<_> = floats(&reduced.means)?.into_iter().map(color).collect();
    mark(&mut pixels, &findings, reduced.size);

    let slice = if reduced.source.shape == Shape::Volume { "the middle slice, " } else { "" };
    Some(Thumbnail {
        picture: Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(encode(&pixels, reduced.size).ok()?))),
        note: format!("{slice}{}", mapping.words()),
        nans: findings.iter().map(|found| found.nans as u64).sum(),
        infinities: findings.iter().map(|found| found.infinities as u64).sum(),
        range,
        ..blank
    })
}

/// Each mark spreads to the pixels around it, so that one bad texel still shows when the page shrinks the picture.
fn mark(pixels: &mut [[u8; 3]], findings: &[Findings], size: [u32; 2]) {
    let [width, height] = size.map(|length| length as usize);
    for reach in [width.max(height) / 64, 0] {
        for (index, found) in findings.iter().enumerate().filter(|(_, found)| found.nans + found.infinities > 0.0) {
            let around = |at: usize, length: usize| at.saturating_sub(reach)..(at + reach + 1).min(length);
            for row in around(index / width, height) {
                pixels[row * width..][around(index % width, width)].fill(match found.nans > 0.0 {
                    true => NAN_MARK,
                    false => INFINITY_MARK,
                });
            }
        }
    }
}

fn encode(pixels: &[[u8; 3]], [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
