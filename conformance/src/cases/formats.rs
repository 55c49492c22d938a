//! Every format, and conversions between them.

use framewright::program::Scalar;
use framewright::{
    Backend, Blend, Channels, Compare, Encoding, ErrorKind, Filter, Format, Load, PersistentTexture, RasterState,
    Result, Sampler, TextureDesc, Usage,
};

use super::picture::{BLACK, single, texels, unorm};
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::{compute, fetch, fullscreen, glsl, probe, quad, solid, type_prefix};
use crate::texel::{Texel, channel_bits, decode, encode};

/// An odd width shows any padding of rows.
fn small(format: Format) -> TextureDesc {
    TextureDesc::new(5, 3, format)
}

/// The uncompressed formats that the device offers for `usage`. It must offer the commonest.
fn offered<B: Backend>(rig: &Rig<B>, usage: Usage, is_wanted: impl Fn(Format) -> bool) -> Vec<Format> {
    let offers = |format| rig.renderer.facts().format(format).usage.contains(usage);
    assert!([Format::Rgba8Unorm, Format::Rgba16Float, Format::R32Uint, Format::Depth32Float].into_iter().all(offers));
    let plain = Format::ALL.iter().copied().filter(|format| !format.is_compressed());
    plain.filter(|&format| offers(format) && is_wanted(format)).collect()
}

/// Numbers that use the format's range, and differ in every channel and texel.
fn numbers(format: Format, x: u32, y: u32) -> Texel {
    [0, 1, 2, 3].map(|channel| {
        let fraction = f64::from((x * 7 + y * 23 + channel * 17 + 3) % 61) / 64.0;
        let count = f64::from(1 << channel_bits(format).nth(channel as usize).unwrap_or(8).min(24));
        match format.encoding() {
            Encoding::Uint => (fraction * count).floor(),
            Encoding::Sint => ((fraction - 0.5) * count).floor(),
            Encoding::Snorm => fraction * 2.0 - 1.0,
            Encoding::Float if format.channels() == 3 => fraction * 64.0,
            Encoding::Float => fraction * 64.0 - 20.0,
            _ => fraction,
        }
    })
}

fn as_stored(format: Format, texel: Texel) -> Texel {
    let mut bytes = vec![0; format.texel_bytes() as usize];
    encode(format, texel, &mut bytes);
    decode(format, &bytes)
}

/// A format that holds any value of `format` exactly.
fn wide(format: Format) -> Format {
    match Scalar::of(format) {
        Scalar::Uint => Format::Rgba32Uint,
        Scalar::Int => Format::Rgba32Sint,
        _ => Format::Rgba32Float,
    }
}

pub fn every_format_keeps_its_bytes_through_textures_and_buffers<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for format in offered(rig, Usage::COPY, |format| !format.has_stencil()) {
        let (desc, formula) = (small(format), |x, y| numbers(format, x, y));
        let picture = rig.render(|graph| {
            let (first, second, third) =
                (painted(graph, desc, formula), graph.texture("b", desc), graph.texture("c", desc));
            let second = graph.copy("copy", first, second);
            let bytes = graph.buffer("bytes", 512).slice(16..16 + desc.packed_bytes(desc.whole()));
            let mut pass = graph.transfer("to buffer");
            let bytes = pass.source(second).destination(bytes);
            pass.encode(move |encoder| _ = encoder.copy_to_buffer(second, bytes));
            let mut pass = graph.transfer("to texture");
            let third = pass.source(bytes).destination(third);
            pass.encode(move |encoder| _ = encoder.copy_to_texture(bytes, third));
            third
        })?;
        picture.expect_bytes("copies", &texels(desc, formula));
    }
    Ok(())
}

pub fn every_colour_format_is_sampled_as_its_numbers<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for format in offered(rig, Usage::SAMPLED, |format| !format.is_depth()) {
        let picture = rig.render(|graph| {
            let source = painted(graph, small(format), |x, y| numbers(format, x, y));
            drawn_from(graph, &fetch(format), source, small(wide(format)))
        })?;
        // Devices sample a channel of fewer than 8 bits by widening it to 8.
        let is_rough = format.encoding() == Encoding::Srgb || format.channel_bits()[0] < 8;
        let tolerance = if is_rough { 0.003 } else { 1e-5 };
        picture.expect_near(&format!("{format:?}"), tolerance, |x, y| as_stored(format, numbers(format, x, y)));
    }
    Ok(())
}

pub fn every_colour_format_is_drawn_blitted_and_cleared<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for format in offered(rig, Usage::ATTACHMENT, |format| !format.is_depth()) {
        let (formula, color) = (|x, y| numbers(format, x, y), numbers(format, 1, 1));
        let pictures = rig.render_all(|graph| {
            let source = painted(graph, small(wide(format)), formula);
            let [loaded, cleared, blitted] = ["a", "b", "c"].map(|name| graph.texture(name, small(format)));
            let blits = graph.facts().format(format).blits;
            let always = [
                graph.raster("load").color(loaded, Load::Clear(single(color))),
                graph.clear("clear", cleared, single(color)),
                drawn_from(graph, &fetch(format), source, small(format)),
            ];
            always.into_iter().chain(blits.then(|| graph.blit("blit", source, blitted, Filter::Nearest)))
        })?;
        pictures[0].expect_rounded("a clearing load", |_, _| color);
        pictures[1].expect_rounded("a clear", |_, _| color);
        pictures[2].expect_rounded("a draw", formula);
        pictures[3..].iter().for_each(|picture| picture.expect_rounded("a blit", formula));
    }
    Ok(())
}

pub fn every_storage_format_is_written_and_read<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let stores = |format: Format| rig.renderer.facts().format(format).usage.contains(Usage::STORAGE);
    let formats = offered(rig, Usage::COPY, |format| {
        format == Format::Rgba8Unorm || (stores(format) && format.image_qualifier().is_some())
    });
    for format in formats {
        let formula = |x, y| as_stored(format, numbers(format, x, y));
        let pictures = rig.render_all(|graph| {
            let mut source = painted(graph, small(wide(format)), formula);
            [format, wide(format)].map(|to| {
                let [read, written] = [source.desc().format, to].map(|of| of.image_qualifier().unwrap_or_default());
                let shader = glsl!("store.comp").define("IMAGE", format!("{}image2D", type_prefix(format)));
                let target = graph.texture("stored", small(to));
                let mut pass =
                    graph.kernel("store", &compute(shader.define("FROM", read).define("TO", written)), [5, 3, 1]);
                _ = pass.image("source", source);
                source = pass.image("target", target);
                source
            })
        })?;
        pictures[0].expect_rounded("written", formula);
        let written = |x, y| pictures[0].bytes.chunks(format.texel_bytes() as usize).nth((5 * y + x) as usize);
        pictures[1].expect_near(&format!("{format:?} read"), 1e-5, |x, y| decode(format, written(x, y).unwrap_or(&[])));
    }
    Ok(())
}

pub fn every_depth_format_is_cleared_tested_and_sampled<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let ramp = quad(glsl!("depth.frag"), RasterState::default().depth(Compare::Less));
    for format in offered(rig, Usage::ATTACHMENT | Usage::SAMPLED, Format::has_depth) {
        let pictures = rig.render_all(|graph| {
            [Load::Clear(0.6), Load::Keep].map(|load| {
                let mut depth = graph.texture("depth", small(format));
                if load == Load::Keep {
                    depth = graph.clear("clear", depth, [0.6, 0.0, 0.0, 0.0]);
                }
                let depth = graph.fullscreen("ramp", &ramp).set("depths", [0.0, 1.0]).depth(depth, load);
                let (shown, sampler) = (small(Format::Rgba32Float), Sampler::NEAREST.channels(Channels::Luminance));
                let shown = graph.texture("shown", shown);
                graph.fullscreen("show", &probe("sampler2D")).texture("source", depth, sampler).draw(shown)
            })
        })?;
        for picture in pictures {
            picture.expect_near(&format!("{format:?}"), 1e-4, |x, _| {
                let depth = ((f64::from(x) + 0.5) / 5.0).min(0.6);
                [depth, depth, depth, 1.0]
            });
        }
    }
    Ok(())
}

pub fn linear_half_is_188_in_srgb_with_and_without_effects<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (effect, scene) = (fullscreen(glsl!("effect.frag")), solid(RasterState::default()));
    for last in [Format::Rgba8Srgb, Format::Bgra8Srgb] {
        let pictures = rig.render_all(|graph| {
            [&[][..], &[Format::Rgba16Float], &[Format::Rgba8Srgb, Format::Rgba16Float, last]].map(|between| {
                let targets: Vec<_> =
                    between.iter().chain([&last]).map(|&of| graph.texture("step", small(of))).collect();
                let first = graph.fullscreen("scene", &scene).set("color", [0.5, 0.5, 0.5, 1.0]).draw(targets[0]);
                targets[1..].iter().fold(first, |source, &target| {
                    let mut pass = graph.fullscreen("effect", &effect);
                    pass.texture("source", source, Sampler::LINEAR)
                        .texture("other", source, Sampler::LINEAR)
                        .draw(target)
                })
            })
        })?;
        // 0.5 encodes as 187.52, which Mesa rounds down. A missed or doubled conversion gives 128 or 223.
        pictures.iter().for_each(|picture| picture.expect_rounded("grey", |_, _| [0.5, 0.5, 0.5, 1.0]));
    }
    Ok(())
}

pub fn srgb_is_blended_filtered_and_resolved_in_linear_colour<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let one = TextureDesc::new(1, 1, Format::Rgba8Srgb);
    let pictures = rig.render_all(|graph| {
        let [blended, blitted, sampled, resolved] = ["a", "b", "c", "d"].map(|name| graph.texture(name, one));
        let checks = painted(graph, one.sized(2, 2).all_mips(), |x, y| unorm([255 * (x ^ y), 255 * x, 255 * y, 255]));
        let mut pass = graph.fullscreen("blend", &solid(RasterState::default().blend(Blend::ALPHA)));
        let blended = pass.set("color", [1.0, 1.0, 1.0, 0.5]).color(blended, Load::Clear(single(BLACK)));
        let samples = graph.texture("samples", one.samples(4));
        let mut pass = graph.fullscreen("half", &solid(RasterState::default()));
        let samples = pass.set("bounds", [0.0, 0.0, 0.5, 1.0]).color(samples, Load::Clear(single(BLACK)));
        [
            blended,
            pass.resolve(samples, resolved),
            graph.blit("blit", checks, blitted, Filter::Linear),
            graph.fullscreen("sample", &probe("sampler2D")).texture("source", checks, Sampler::LINEAR).draw(sampled),
            graph.generate_mips("mips", checks.whole()).mip(1),
        ]
    })?;
    for (picture, what) in pictures.iter().zip(["a blend", "a resolve", "a blit", "a sampler", "a mip level"]) {
        picture.expect_near(what, 0.012, |_, _| [0.5, 0.5, 0.5, 1.0]);
    }
    Ok(())
}

pub fn blits_scale_by_their_filter<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let pictures = rig.render_all(|graph| {
        let source = painted(graph, rgba(2, 2), |x, y| unorm([200 * x, 120 * y, 0, 255]));
        [Filter::Nearest, Filter::Linear].map(|filter| {
            let target = graph.texture("large", rgba(8, 4));
            graph.blit("enlarge", source, target, filter)
        })
    })?;
    pictures[0].expect("nearest", |x, y| unorm([200 * (x / 4), 120 * (y / 2), 0, 255]));
    let ramp = |at: u32, scale: f64, top: f64| ((f64::from(at) + 0.5) / scale - 0.5).clamp(0.0, 1.0) * top / 255.0;
    pictures[1].expect_rounded("linear", |x, y| [ramp(x, 4.0, 200.0), ramp(y, 2.0, 120.0), 0.0, 1.0]);
    Ok(())
}

pub fn an_integer_clear_saturates<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (desc, value) = (TextureDesc::new(1, 1, Format::Rgba8Uint), [300.0, -1.0, 65536.0, 7.0]);
    let pictures = rig.render_all(|graph| {
        let [first, second] = ["first", "second"].map(|name| graph.texture(name, desc));
        [graph.clear("transfer", first, value), graph.raster("raster").color(second, Load::Clear(value))]
    })?;
    pictures.iter().for_each(|picture| picture.expect_bytes("the clear", &[255, 0, 255, 7]));
    Ok(())
}

pub fn any_integer_can_be_cleared_to_exactly<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for format in offered(rig, Usage::ATTACHMENT | Usage::COPY, |format| format.is_integer() && !format.is_depth()) {
        let bits = channel_bits(format).next().unwrap_or(32);
        let (least, greatest) = match format.encoding() {
            Encoding::Sint => (-1_i64 << (bits - 1), (1 << (bits - 1)) - 1),
            _ => (0, (1 << bits) - 1),
        };
        // No `f32` is any of the odd ones, in a format of 32 bits.
        for first in [greatest, least + 1, greatest / 128 + 2, least] {
            let value = [first, greatest - 2, least + 3, 1];
            let lasting = PersistentTexture::cleared_integer(small(format), value);
            let pictures = rig.render_all(|graph| {
                let [filled, attached] = ["filled", "attached"].map(|name| graph.texture(name, small(format)));
                [
                    graph.clear_integer("fill", filled, value),
                    graph.raster("attach").integer_color(attached, value),
                    graph.persistent("lasting", &lasting),
                ]
            })?;
            for picture in pictures {
                picture.expect(&format!("{value:?}"), |_, _| value.map(|part| part as f64));
            }
        }
        let too_great = rig.submit(|graph| {
            let target = graph.texture("target", small(format));
            [graph.clear_integer("fill", target, [greatest + 1; 4])]
        });
        assert_eq!(too_great.err().map(|error| error.kind()), Some(ErrorKind::Invalid));
    }
    Ok(())
}
