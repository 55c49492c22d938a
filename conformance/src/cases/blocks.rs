//! Compressed formats.

use framewright::{Backend, ErrorKind, Format, Load, Result, TextureDesc, Usage};

use super::rig::{Rig, drawn_from, rgba};
use super::shaders::fetch;

fn is_offered<B: Backend>(rig: &Rig<B>, format: Format, usage: Usage) -> bool {
    rig.renderer.facts().format(format).usage.contains(usage)
}

/// Three blocks by two, of which the last across and the last down stick out of the picture.
fn ragged(format: Format) -> TextureDesc {
    let [width, height] = format.block_size();
    TextureDesc::new(3 * width - 1, 2 * height - 2, format)
}

/// Which of red, green and blue are on in a block.
fn channels_of(block: u32) -> [bool; 3] {
    [1, 2, 4].map(|bit| (block + 1) & bit != 0)
}

/// A block of one opaque colour, by its format's specification, for the formats in which that is simple.
fn solid_block(format: Format, channels: [bool; 3]) -> Option<Vec<u8>> {
    let [red, green, blue] = channels.map(u8::from);
    let endpoint = u16::from(red) * 0xf800 + u16::from(green) * 0x07e0 + u16::from(blue) * 0x001f;
    let bc1 = u64::from(endpoint).to_le_bytes();
    let bc4 = |value: u8| [value, value, 0, 0, 0, 0, 0, 0];
    Some(match format {
        Format::Bc1Unorm | Format::Bc1Srgb => bc1.into(),
        Format::Bc2Unorm | Format::Bc2Srgb => [[255; 8], bc1].concat(),
        Format::Bc3Unorm | Format::Bc3Srgb => [bc4(255), bc1].concat(),
        Format::Bc4Unorm => bc4(255 * red).into(),
        Format::Bc4Snorm => bc4(127 * red).into(),
        Format::Bc5Unorm => [bc4(255 * red), bc4(255 * green)].concat(),
        Format::Bc5Snorm => [bc4(127 * red), bc4(127 * green)].concat(),
        Format::Bc7Unorm | Format::Bc7Srgb => {
            // Mode 6: two ends of seven bits for each channel, then the low bit of each end.
            let ends = [red, green, blue, 1].into_iter().zip([7, 21, 35, 49]);
            let ends: u128 = ends.map(|(on, shift)| (u128::from(on) * 0x3fff) << shift).sum();
            (0x40 | ends | 3 << 63).to_le_bytes().into()
        }
        Format::Etc2Rgb8Unorm | Format::Etc2Rgb8Srgb => vec![255 * red, 255 * green, 255 * blue, 0, 0, 0, 0, 0],
        _ if format > Format::EacRg11Snorm => {
            // ASTC's void extent, then four channels of 16 bits.
            let color = [red, green, blue, 1].into_iter().flat_map(|on| [255 * on; 2]);
            [0xfc, 0xfd].into_iter().chain([255; 6]).chain(color).collect()
        }
        _ => return None,
    })
}

pub fn compressed_blocks_are_sampled_where_they_lie<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for &format in Format::ALL.iter().filter(|format| format.is_compressed()) {
        let blocks: Option<Vec<_>> = (0..6).map(|block| solid_block(format, channels_of(block))).collect();
        let Some(blocks) = blocks else { continue };
        let desc = ragged(format);
        let picture = rig.render(|graph| {
            let source = graph.texture("blocks", desc);
            let source = graph.upload("upload", source, blocks.concat());
            drawn_from(graph, &fetch(format), source, desc.format(Format::Rgba32Float))
        });
        if !is_offered(rig, format, Usage::SAMPLED) {
            assert_eq!(picture.err().map(|error| error.kind()), Some(ErrorKind::UnsupportedFormat), "{format:?}");
            continue;
        }
        let [width, height] = format.block_size();
        picture?.expect_near(&format!("{format:?}"), 0.01, |x, y| {
            let channels = channels_of(y / height * 3 + x / width);
            let value = |channel: usize| f64::from(channels[channel] && channel < format.channels() as usize);
            [value(0), value(1), value(2), 1.0]
        });
    }
    Ok(())
}

pub fn compressed_levels_keep_their_blocks_through_copies<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let formats =
        Format::ALL.iter().copied().filter(|&format| format.is_compressed() && is_offered(rig, format, Usage::COPY));
    for format in formats.collect::<Vec<_>>() {
        let desc = ragged(format).all_mips();
        // The third level is smaller than a block.
        for (mip, blocks) in [(0, 6), (1, 2), (2, 1)] {
            let bytes: Vec<u8> = (0..blocks * format.texel_bytes()).map(|index| (index * 37 + 11) as u8).collect();
            let picture = rig.render(|graph| {
                let [first, second] = ["first", "second"].map(|name| graph.texture(name, desc).mip(mip));
                let first = graph.upload("upload", first, bytes.clone());
                graph.copy("copy", first, second)
            })?;
            assert_eq!(picture.bytes, bytes, "level {mip} of {format:?}");
        }
    }
    Ok(())
}

pub fn a_compressed_texture_is_never_drawn_to<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let refused = rig.submit(|graph| {
        let target = graph.texture("bricks", rgba(8, 8).format(Format::Bc1Unorm));
        [graph.raster("paint").color(target, Load::Clear([0.0; 4]))]
    });
    let message = refused.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains("bricks"), "{message}");
    Ok(())
}
