//! Seeded random chains of generated shaders. Each picture carries a bound on how far a faithful rewrite may move it:
//! one step of each format on the way, times what later passes make of that.

use fastrand::Rng;
use framewright::report::{Fate, RewriteKind};
use framewright::{
    Address, Backend, Blend, Channels, Filter, Format, Graph, Load, Optimize, Pipeline, Promotion, RasterState,
    Sampler, Texture, TextureDesc,
};

use crate::formats::step;
use crate::rig::{AS_WRITTEN, COMPILER, DRAWN, PROMOTED, Rig, fragment, noise};

const FORMATS: [Format; 8] = [
    Format::Rgba8Unorm,
    Format::Rgba8Srgb,
    Format::Bgra8Unorm,
    Format::Rg8Unorm,
    Format::Rgba16Unorm,
    Format::Rgba16Float,
    Format::R16Float,
    Format::Rgba32Float,
];
const OWN_READS: [&str; 4] = [
    "texture(NAME, uv)",
    "texelFetch(NAME, ivec2(gl_FragCoord.xy), 0)",
    "textureLod(NAME, gl_FragCoord.xy / vec2(textureSize(NAME, 0)), 0.0)",
    "look(NAME, uv)",
];
/// All values lie between -1 and 2, and a sampler places itself only to 1/256 of a texel.
const SAMPLING_ERROR: f32 = 3.0 / 256.0;

enum Action {
    Draw { pipeline: Pipeline, sampler: Sampler, other: usize, gain: f32 },
    Filter(Vec<f32>),
    Copy,
    Convert,
}

/// A pass that reads the picture before it, and makes the next.
struct Link {
    action: Action,
    desc: TextureDesc,
    bound: f32,
    text: String,
}

/// What a pass makes of `a`, `b`, `uv` and `gain`, and by how much it can magnify an error in the first two.
fn formula(random: &mut Rng) -> (String, f32) {
    let (scale, offset) = (0.5 + random.f32(), random.f32() - 0.5);
    match random.u8(..7) {
        0 => (format!("color = a * {scale:?} + {offset:?};"), scale),
        1 => ("color = mix(a, b.gbar, gain);".into(), 1.0),
        2 => (format!("color = sin(a + {offset:?}) * vec4(uv, gain, 1.0);"), 1.0),
        3 => {
            ("color = vec4(0.0); for (int i = 0; i < 4; i++) color[i] = a[3 - i] * gain + 0.1 * float(i);".into(), 1.0)
        }
        4 => ("color = abs(a - 0.5); if (int(gl_FragCoord.x) % 3 == 0) return; color = b;".into(), 1.0),
        5 => ("color = vec4(vec3(dot(a.rgb, vec3(0.3, 0.6, 0.1))), b.a);".into(), 1.0),
        _ => ("color = a;".into(), 1.0),
    }
}

fn draw(random: &mut Rng, earlier: &[(TextureDesc, f32)], desc: &mut TextureDesc) -> (Action, f32, String) {
    let (source, other) = (earlier[earlier.len() - 1], random.usize(..earlier.len()));
    let mut read = |name: &str, from: TextureDesc, desc: &TextureDesc| match from.extent(0) == desc.extent(0) {
        true => (OWN_READS[random.usize(..OWN_READS.len())].replace("NAME", name), 0.0),
        false => (format!("texture({name}, uv)"), SAMPLING_ERROR),
    };
    let ((mut a, mut a_error), (b, b_error)) = (read("source", source.0, desc), read("other", earlier[other].0, desc));
    let ((mut body, magnifies), mut state) = (formula(random), RasterState::default());
    match random.u8(..12) {
        0 | 1 => (a, a_error) = (format!("look(source, uv * 1.3 + {:?})", random.f32() - 0.7), SAMPLING_ERROR),
        2 => a = format!("0.5 + 0.25 * (dFdxFine({a}) + dFdyFine({a}))"),
        3 => body.insert_str(0, "if (int(gl_FragCoord.y) % 4 == 1) discard; "),
        4 => state = state.blend(Blend::MULTIPLY),
        _ => {}
    }
    let text = format!("vec4 a = {a}; vec4 b = {b}; a = clamp(a, -0.3, 1.0); b = clamp(b, -0.3, 1.0); {body}");
    let program = COMPILER.fullscreen(&fragment("vec4 look(sampler2D s, vec2 p) { return texture(s, p); }", &text));
    let address = [Address::Clamp, Address::Repeat, Address::Mirror, Address::Border][random.usize(..4)];
    let channels = [Channels::Stored, Channels::Stored, Channels::Opaque, Channels::LuminanceAlpha][random.usize(..4)];
    let (pipeline, sampler) =
        (Pipeline::raster(&program.unwrap(), state, &[]), Sampler::LINEAR.address(address).channels(channels));
    let bound = magnifies * (source.1 + a_error).max(earlier[other].1 + b_error) + 1e-4;
    (Action::Draw { pipeline, sampler, other, gain: random.f32() }, bound, format!("{text} {sampler:?} other: {other}"))
}

fn chain(random: &mut Rng, first: TextureDesc) -> Vec<Link> {
    let (mut pictures, mut links) = (vec![(first, 0.0)], Vec::new());
    for _ in 0..random.usize(2..7) {
        let (before, bound) = pictures[pictures.len() - 1];
        let mut desc = before.format(FORMATS[random.usize(..FORMATS.len())]);
        let (action, bound, text) = match random.u8(..12) {
            0 => {
                let radius = random.usize(..4);
                (
                    Action::Filter(vec![1.0 / (2 * radius + 1) as f32; radius + 1]),
                    bound + 2e-3,
                    format!("filter {radius}"),
                )
            }
            1 => {
                desc = before;
                (Action::Copy, bound, "copy".into())
            }
            2 => (Action::Convert, bound, "blit".into()),
            choice => {
                if choice == 3 {
                    desc = desc.sized(random.u32(1..70), random.u32(1..70));
                }
                draw(random, &pictures, &mut desc)
            }
        };
        let bound = bound + step(desc.format, 0, if desc.format == Format::Rgba8Srgb { 1.0 } else { 2.0 });
        pictures.push((desc, bound));
        links.push(Link {
            action,
            desc,
            bound,
            text: format!("{text} -> {}x{} {:?}", desc.width, desc.height, desc.format),
        });
    }
    links
}

fn declare(graph: &mut Graph<'_>, first: Texture, links: &[Link]) -> Texture {
    let mut pictures = vec![first];
    for (index, link) in links.iter().enumerate() {
        let (name, source) = (&index.to_string(), pictures[index]);
        let target = graph.texture(name, link.desc);
        pictures.push(match &link.action {
            Action::Draw { pipeline, sampler, other, gain } => (graph.fullscreen(name, pipeline).set("gain", gain))
                .texture("source", source, *sampler)
                .texture("other", pictures[*other], *sampler)
                .color(target, Load::Clear([0.8, 0.6, 0.4, 1.0])),
            Action::Filter(weights) => graph.filter(name, source, target, weights, weights),
            Action::Copy => graph.copy(name, source, target),
            Action::Convert => graph.blit(name, source, target, Filter::Nearest),
        });
    }
    pictures[links.len()]
}

/// `FRAMEWRIGHT_RANDOM_CHAINS` says how many.
pub fn optimised_random_chains_give_the_picture_that_they_give_as_written<B: Backend>(rig: &mut Rig<B>) {
    let count = std::env::var("FRAMEWRIGHT_RANDOM_CHAINS").map_or(10, |count| count.parse().unwrap());
    let (mut fused, mut promoted) = (0, 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let picture = noise([random.u32(1..70), random.u32(1..70)]);
        let links = chain(random, picture.desc());
        let declare = |graph: &mut Graph<'_>| {
            let first = graph.persistent("first", &picture);
            declare(graph, first, &links)
        };
        let (expected, bound) = (rig.run(AS_WRITTEN, declare), links[links.len() - 1].bound);
        let texts: Vec<_> = links.iter().map(|link| &link.text).collect();
        let fast = (Optimize::Fast, if seed % 2 == 0 { Promotion::Always } else { Promotion::Never });
        for mode in [DRAWN, PROMOTED].into_iter().chain((seed % 3 == 0).then_some(fast)) {
            let outcome = rig.run(mode, declare);
            outcome.assert_near(&expected, bound, &format!("seed {seed}, {mode:?}, {texts:#?}"));
            fused += outcome.report.passes.iter().filter(|pass| pass.fate == Fate::Fused).count() as u64;
            promoted +=
                outcome.report.rewrites.iter().filter(|it| it.done && it.kind == RewriteKind::Promotion).count() as u64;
        }
    }
    println!("{count} chains: {fused} passes fused, {promoted} promoted");
    assert!(fused >= count && promoted >= count, "the chains are too seldom rewritten to test anything");
}
