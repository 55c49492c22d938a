//! NaN, infinity and overflow: what each format holds of them, by a formula on the CPU, in every form of a pass.

use framewright::report::RewriteKind::{Fusion, Promotion};
use framewright::{
    Backend, Encoding, Filter, Format, Graph, PersistentTexture, Pipeline, Sampler, Texture, TextureDesc, Usage,
};

use crate::formats::step;
use crate::rig::{AS_WRITTEN, DRAWN, EVERY_MODE, FAST, Mode, Outcome, PROMOTED, Rig, draw_into, floats, shader};

const MAX_HALF: f32 = 65504.0;
const EXTREMES: [f32; 16] = [
    f32::NAN,
    0.25,
    f32::INFINITY,
    1.0,
    f32::NEG_INFINITY,
    0.0,
    -f32::NAN,
    70_000.0,
    -70_000.0,
    MAX_HALF,
    65_520.0,
    65_200.0,
    3e38,
    -3e38,
    -1.0,
    2.0,
];
/// One of each way to store a value.
const FORMATS: [Format; 9] = [
    Format::Rgba8Unorm,
    Format::Rgba8Srgb,
    Format::Bgra8Unorm,
    Format::Rgba16Unorm,
    Format::Rgb10A2Unorm,
    Format::R16Float,
    Format::Rgba16Float,
    Format::Rg11B10Float,
    Format::Rgba32Float,
];
const SCALE: &str = "color = gain * texture(source, uv);";

/// What a channel of `format` gives back for `value`, but for rounding.
fn stored(format: Format, channel: usize, value: f32) -> f32 {
    let up_to = |largest: f32| if value.is_finite() { value.clamp(-largest, largest) } else { value };
    match (format, format.encoding()) {
        _ if channel >= format.channels() as usize => [0.0, 0.0, 0.0, 1.0][channel],
        (_, Encoding::Unorm | Encoding::Srgb) if value.is_nan() => 0.0,
        (_, Encoding::Unorm | Encoding::Srgb) => value.clamp(0.0, 1.0),
        (Format::Rg11B10Float, _) if value < 0.0 => 0.0,
        (Format::Rg11B10Float, _) => up_to([65_024.0, 65_024.0, 64_512.0][channel]),
        (Format::R16Float | Format::Rgba16Float, _) => up_to(MAX_HALF),
        _ => value,
    }
}

/// Holds a picture to what `format` makes of `values`, which repeat.
#[track_caller]
fn assert_stored(outcome: &Outcome, format: Format, values: &[f32], what: &str) {
    for (index, (&found, &given)) in outcome.values.iter().zip(values.iter().cycle()).enumerate() {
        let (channel, wanted) = (index % 4, stored(format, index % 4, given));
        let is_rounded = wanted == given && wanted.is_finite();
        let tolerance = if is_rounded { step(format, channel, wanted).max(1e-6 * wanted.abs()) } else { 1e-6 };
        let is_right = found == wanted || (found.is_nan() && wanted.is_nan()) || (found - wanted).abs() <= tolerance;
        assert!(is_right, "{what}: channel {channel} of {format:?} holds {given} as {found}, not {wanted}");
    }
}

/// Each extreme in each channel, beside other extremes.
fn table() -> Vec<f32> {
    let texel = |index: usize| [0, 5, 10, 15].map(|shift| EXTREMES[(index + shift) % EXTREMES.len()]);
    (0..EXTREMES.len()).flat_map(texel).collect()
}

fn offered<B: Backend>(rig: &Rig<B>) -> Vec<Format> {
    let is_offered =
        |format: &Format| rig.renderer.facts().format(*format).usage.contains(Usage::ATTACHMENT | Usage::SAMPLED);
    FORMATS.into_iter().filter(is_offered).collect()
}

/// A shader that only passes its values on, and one from which a compiler can tell that none is negative.
fn writers() -> [(Pipeline, Vec<f32>); 2] {
    let magnitudes = table().into_iter().map(f32::abs).collect();
    [(shader(SCALE), table()), (shader("color = abs(gain * texture(source, uv));"), magnitudes)]
}

pub fn an_intermediate_holds_extremes_as_its_format_does<B: Backend>(rig: &mut Rig<B>) {
    let (picture, reader) = (floats([4, 4], &table()), shader(SCALE));
    for (writer, values) in writers() {
        for format in offered(rig) {
            for mode in EVERY_MODE {
                let outcome = rig.run(mode, |graph| {
                    let source = graph.persistent("source", &picture);
                    let between = draw_into(graph, "writer", &writer, source, format);
                    draw_into(graph, "reader", &reader, between, Format::Rgba32Float)
                });
                assert_stored(&outcome, format, &values, &format!("{mode:?}"));
                if mode != AS_WRITTEN {
                    outcome.assert_done(Fusion, &["writer", "reader"]);
                }
            }
        }
    }
}

pub fn a_target_holds_extremes_as_its_format_does<B: Backend>(rig: &mut Rig<B>) {
    let (picture, has_compute) = (floats([4, 4], &table()), rig.renderer.facts().compute);
    for format in offered(rig) {
        for mode in [AS_WRITTEN, PROMOTED] {
            for (writer, values) in writers() {
                let outcome = rig.run(mode, |graph| {
                    let source = graph.persistent("source", &picture);
                    draw_into(graph, "writer", &writer, source, format)
                });
                assert_stored(&outcome, format, &values, &format!("a draw, {mode:?}"));
                let is_storable = rig.renderer.facts().format(format).usage.contains(Usage::STORAGE);
                if mode == PROMOTED && has_compute && is_storable {
                    outcome.assert_done(Promotion, &["writer"]);
                }
            }
            if !rig.renderer.facts().format(format).blits {
                continue;
            }
            let outcome = rig.run(mode, |graph| {
                let source = graph.persistent("source", &picture);
                let target = graph.texture("target", picture.desc().format(format));
                graph.blit("blit", source, target, Filter::Nearest)
            });
            assert_stored(&outcome, format, &table(), &format!("a blit, {mode:?}"));
        }
    }
}

pub fn a_clear_holds_extremes_as_its_format_does<B: Backend>(rig: &mut Rig<B>) {
    let (color, reader) = ([70_000.0, f32::NAN, f32::INFINITY, -70_000.0], shader(SCALE));
    for format in offered(rig) {
        for mode in [AS_WRITTEN, DRAWN, PROMOTED] {
            let outcome = rig.run(mode, |graph| {
                let target = graph.texture("cleared", TextureDesc::new(2, 2, format));
                let cleared = graph.clear("clear", target, color);
                draw_into(graph, "reader", &reader, cleared, Format::Rgba32Float)
            });
            assert_stored(&outcome, format, &color, &format!("{mode:?}"));
        }
    }
}

pub fn a_channel_that_is_passed_on_keeps_what_each_format_made_of_it<B: Backend>(rig: &mut Rig<B>) {
    let (picture, scale) = (floats([4, 4], &table()), shader(SCALE));
    let pass_on = shader("vec4 texel = texture(source, uv); color = vec4(gain * texel.rg, texel.ba);");
    for formats @ [_, last] in [
        [Format::Rgba16Float, Format::Rgba16Float],
        [Format::Rgba32Float, Format::Rgba16Float],
        [Format::Rgba16Float, Format::Rgba8Unorm],
    ] {
        let outcome = rig.run(DRAWN, |graph| {
            let source = graph.persistent("source", &picture);
            let first = draw_into(graph, "first", &scale, source, formats[0]);
            let second = draw_into(graph, "second", &pass_on, first, last);
            draw_into(graph, "reader", &scale, second, Format::Rgba32Float)
        });
        ["first", "second", "reader"].windows(2).for_each(|pair| outcome.assert_done(Fusion, pair));
        assert_stored(&outcome, last, &table(), &format!("{formats:?}"));
    }
}

pub fn a_compiler_does_not_cancel_one_pass_against_the_next<B: Backend>(rig: &mut Rig<B>) {
    let picture = floats([1, 1], &[1e20, 1.0, f32::INFINITY, 1.0]);
    let writer = shader("vec4 c = texture(source, uv); color = vec4(c.r * 1e20, c.g + 1e10, c.b, 0.0);");
    let reader = shader("vec4 c = texture(source, uv); color = vec4(c.r * 1e-20, c.g - 1e10, c.b * c.a, 1.0);");
    for mode in EVERY_MODE {
        let outcome = rig.run(mode, |graph| {
            let source = graph.persistent("source", &picture);
            let between = draw_into(graph, "writer", &writer, source, Format::Rgba32Float);
            draw_into(graph, "reader", &reader, between, Format::Rgba32Float)
        });
        assert_stored(&outcome, Format::Rgba32Float, &[f32::INFINITY, 0.0, f32::NAN, 1.0], &format!("{mode:?}"));
    }
}

fn soften(graph: &mut Graph<'_>, source: Texture, format: Format, weights: &[f32]) -> Texture {
    let target = graph.texture("soft", source.desc().format(format));
    graph.filter("filter", source, target, weights, weights)
}

/// Each picture is of one colour, and each list of weights sums to 1.
pub fn a_filter_holds_extremes_as_its_format_does<B: Backend>(rig: &mut Rig<B>) {
    let color = [70_000.0, f32::NAN, f32::INFINITY, -70_000.0];
    let (picture, scale) = (floats([3, 2], &color.repeat(6)), shader(SCALE));
    let formats = [Format::Rgba8Unorm, Format::Bgra8Srgb, Format::Rgba16Float, Format::Rg11B10Float];
    let check = |rig: &mut Rig<B>, mode: Mode, weights: &[f32]| {
        for format in formats {
            let outcome = rig.run(mode, |graph| {
                let source = graph.persistent("source", &picture);
                let soft = soften(graph, source, format, weights);
                draw_into(graph, "reader", &scale, soft, Format::Rgba32Float)
            });
            assert_stored(&outcome, format, &color, &format!("{mode:?}, {weights:?}"));
        }
    };
    check(rig, AS_WRITTEN, &[1.0]);
    for is_software in [true, false] {
        rig.pretend(|facts| facts.is_software = is_software);
        for mode in [AS_WRITTEN, DRAWN, FAST] {
            check(rig, mode, &[0.5, 0.25]);
        }
    }
    rig.pretend(|facts| facts.compute = false);
    check(rig, AS_WRITTEN, &[0.5, 0.25]);
}

/// A GPU's tiles look for overflow only afterwards, so one bright texel must be found among dim ones.
pub fn one_pixel_that_overflows_after_a_filter_stops_at_the_greatest_half<B: Backend>(rig: &mut Rig<B>) {
    let [width, height] = [19, 131];
    let is_bright = |index: usize| index.is_multiple_of(613);
    let values: Vec<f32> = (0..4 * width * height).map(|index| if is_bright(index) { 9.0 } else { 0.5 }).collect();
    let picture: PersistentTexture = floats([width as u32, height as u32], &values);
    let brighten = shader("vec4 c = texture(source, uv); color = mix(c, 1e4 * c, greaterThan(c, vec4(1.0)));");
    let dim = shader("color = texture(source, uv) / 4.0;");
    let wanted: Vec<_> = (0..values.len()).map(|index| if is_bright(index) { MAX_HALF / 4.0 } else { 0.125 }).collect();
    rig.pretend(|facts| facts.is_software = false);
    for mode in [AS_WRITTEN, DRAWN, FAST] {
        let outcome = rig.run(mode, |graph| {
            let source = graph.persistent("source", &picture);
            let soft = soften(graph, source, Format::Rgba16Float, &[1.0, 0.0]);
            let bright = draw_into(graph, "brighten", &brighten, soft, Format::Rgba16Float);
            let target = graph.texture("target", bright.desc());
            graph.fullscreen("dim", &dim).texture("source", bright, Sampler::NEAREST).draw(target)
        });
        assert!(outcome.values == wanted, "{mode:?}");
        if mode != AS_WRITTEN {
            ["filter", "brighten", "dim"].windows(2).for_each(|pair| outcome.assert_done(Fusion, pair));
        }
    }
}
