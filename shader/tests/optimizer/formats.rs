//! What formats do to values, with and without a texture to do it.

use framewright::report::{RewriteKind, Work};
use framewright::{Backend, Encoding, Filter, Format, Graph, Optimize, Promotion, Sampler, Usage};

use crate::rig::{AS_WRITTEN, DRAWN, PROMOTED, Rig, apply, noise, shader};

/// The distance from `value` to the next that a channel of `format` holds.
pub fn step(format: Format, channel: usize, value: f32) -> f32 {
    let float = |steps: f32| value.abs().max(1.0 / 16384.0).log2().floor().exp2() / steps;
    let bits = format.channel_bits()[channel.min(format.channels() as usize - 1)];
    match (format, format.encoding(), format.texel_bytes() / format.channels()) {
        (Format::Rg11B10Float, ..) => float([64.0, 64.0, 32.0, 32.0][channel]),
        (_, Encoding::Srgb, _) if channel < 3 => {
            (2.4 / 1.055 * value.max(0.0).powf(1.4 / 2.4)).max(1.0 / 12.92) * 1.1 / 255.0
        }
        (_, Encoding::Float, 2) => float(1024.0),
        (_, Encoding::Float, _) => 2e-6,
        (_, Encoding::Snorm, _) => 1.0 / ((1 << (bits - 1)) - 1) as f32,
        _ => 1.0 / ((1 << bits) - 1) as f32,
    }
}

pub fn an_intermediate_is_rounded_clamped_and_cut_as_its_format_would<B: Backend>(rig: &mut Rig<B>) {
    let (stretch, copy) =
        (shader("color = texture(source, uv) * 1.737 - 0.311;"), shader("color = texture(source, uv);"));
    let picture = noise([16, 16]);
    for &format in Format::ALL.iter().filter(|format| !format.is_depth() && !format.is_integer()) {
        if !rig.renderer.facts().format(format).usage.contains(Usage::ATTACHMENT | Usage::SAMPLED) {
            continue;
        }
        let declare = |graph: &mut Graph<'_>| {
            let source = graph.persistent("source", &picture);
            let between = graph.texture("between", source.desc().format(format));
            let between =
                graph.fullscreen("stretch", &stretch).texture("source", source, Sampler::NEAREST).draw(between);
            let target = graph.texture("target", source.desc().format(Format::Rgba32Float));
            graph
                .fullscreen("widen", &shader("color = texture(source, uv) * gain;"))
                .texture("source", between, Sampler::NEAREST)
                .draw(target)
        };
        let (expected, fused) = (rig.run(AS_WRITTEN, declare), rig.run(DRAWN, declare));
        fused.assert_done(RewriteKind::Fusion, &["stretch", "widen"]);

        // A value that the format holds comes through it unchanged.
        let bytes: Vec<_> = fused.values.iter().flat_map(|value| (value * (1.0 + 1e-6)).to_ne_bytes()).collect();
        let again = rig.run(AS_WRITTEN, |graph| {
            let source = graph.texture("source", picture.desc().format(Format::Rgba32Float));
            let source = graph.upload("upload", source, bytes);
            let target = graph.texture("target", picture.desc().format(format));
            graph.fullscreen("store", &copy).texture("source", source, Sampler::NEAREST).draw(target)
        });
        for (index, ((&found, &wanted), &stored)) in
            fused.values.iter().zip(&expected.values).zip(&again.values).enumerate()
        {
            let step = step(format, index % 4, found.abs().max(wanted.abs()));
            // Drivers decode sRGB only roughly.
            let slack = if format.encoding() == Encoding::Srgb { 0.35 * step } else { 0.02 * step + 2e-6 };
            // Devices sample a channel of fewer than 8 bits by widening it to 8.
            let slack = if format.channel_bits()[0] < 8 { 1.0 / 255.0 } else { slack };
            assert!((found - wanted).abs() <= step + slack, "{format:?} gives {wanted}, but fused it gives {found}");
            let is_held =
                (found - stored).abs() <= slack || format.encoding() == Encoding::Srgb && is_srgb_level(found, index);
            assert!(is_held, "{format:?} holds {stored}, and not {found}");
        }

        if [Format::Rg8Unorm, Format::Rgba16Float].contains(&format) {
            let fast = rig.run((Optimize::Fast, Promotion::Never), declare);
            fast.assert_near(&expected, 1.0 / 255.0, "fast still clamps, and drops channels");
            assert_ne!(fast.values, fused.values, "fast skips the rounding");
        }
    }
}

fn is_srgb_level(value: f32, index: usize) -> bool {
    let curved = if value < 0.0031308 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    let level = 255.0 * if index % 4 == 3 { value } else { curved };
    (level - level.round()).abs() < 0.01
}

pub fn clears_and_copies_are_promoted_srgb_included<B: Backend>(rig: &mut Rig<B>) {
    let (picture, shift) = (noise([37, 21]), shader("color = texture(source, uv + 0.25);"));
    for format in [Format::Rgba8Unorm, Format::Rgba8Srgb, Format::Rgba16Float] {
        let (desc, tolerance) = (picture.desc().format(format), 2.0 * step(format, 0, 1.0) + 1.0 / 255.0);
        let cleared = rig.check(PROMOTED, tolerance, |graph| {
            let target = graph.texture("target", desc);
            graph.clear("tested", target, [0.1, 0.5, 0.9, 0.3])
        });
        let blitted = rig.check(PROMOTED, tolerance, |graph| {
            let (source, target) = (graph.persistent("source", &picture), graph.texture("target", desc.sized(74, 21)));
            graph.blit("tested", source, target, Filter::Linear)
        });
        let kept = framewright::PersistentTexture::new(desc);
        let copied = rig.check(PROMOTED, tolerance, |graph| {
            let (source, first) = (graph.persistent("source", &picture), graph.texture("first", desc));
            let first = graph.blit("convert", source, first, Filter::Nearest);
            let (shifted, kept) = (apply(graph, "shift", &shift, first), graph.persistent("kept", &kept));
            graph.copy("tested", shifted, kept)
        });
        for outcome in [cleared, blitted, copied] {
            let runs = outcome
                .report
                .passes
                .iter()
                .filter(|pass| pass.name == "tested" && !pass.reasons.iter().any(|why| why.contains("poison")));
            assert_eq!(runs.map(|pass| pass.work).collect::<Vec<_>>(), [Work::Compute], "{format:?}");
        }
    }
}
