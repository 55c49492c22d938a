//! Seeded random chains of generated shaders. Each picture carries a bound on how far a faithful rewrite may move it:
//! one step of each format on the way, times what later passes make of that.
//!
//! Some passes also hash `uv`, take remainders of negative numbers, run long loops, or make values that their format
//! cannot hold. None of that may move a picture at all, so it adds nothing to the bound.

use fastrand::Rng;
use framewright::report::{Fate, RewriteKind};
use framewright::{
    Address, Backend, Blend, Channels, Filter, Format, Graph, Load, Pipeline, RasterState, Sampler, Texture,
    TextureDesc,
};

use crate::formats::step;
use crate::rig::{AS_WRITTEN, COMPILER, DRAWN, FAST, FAST_PROMOTED, PROMOTED, Rig, fragment, noise};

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
/// Each treats what it cannot hold in its own way.
const WILD_FORMATS: [Format; 5] =
    [Format::Rgba8Unorm, Format::Rgba8Srgb, Format::Rgba16Float, Format::Rg11B10Float, Format::Rgba32Float];
const OWN_READS: [&str; 4] = [
    "texture(NAME, uv)",
    "texelFetch(NAME, ivec2(gl_FragCoord.xy), 0)",
    "textureLod(NAME, CENTRE / vec2(textureSize(NAME, 0)), 0.0)",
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
    picture: Picture,
    text: String,
}

#[derive(Clone, Copy)]
struct Picture {
    desc: TextureDesc,
    bound: f32,
    /// Whether it has NaN, infinity or overflow. Only the next pass reads it then, texel by texel, and tames it.
    is_wild: bool,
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

/// A term that depends on no picture, and that a rewrite must keep exactly.
fn hazard(random: &mut Rng) -> Option<&'static str> {
    match random.u8(..10) {
        0 | 1 => Some("hash(uv)"),
        2 => Some("remainders(ivec2(gl_FragCoord.xy))"),
        3 => Some("fract(gl_FragCoord.xyxy * 0.25)"),
        4 | 5 => Some("vec4(march())"),
        _ => None,
    }
}

/// An expression for the picture `name`, and how far off its sampling may be.
fn read(random: &mut Rng, name: &str, from: TextureDesc, to: TextureDesc, centre: &str) -> (String, f32) {
    if from.extent(0) != to.extent(0) {
        return (format!("texture({name}, uv)"), SAMPLING_ERROR);
    }
    (OWN_READS[random.usize(..OWN_READS.len())].replace("NAME", name).replace("CENTRE", centre), 0.0)
}

fn draw(random: &mut Rng, earlier: &[Picture], desc: TextureDesc, is_wild: bool) -> Link {
    let source = earlier[earlier.len() - 1];
    let tame: Vec<_> = (0..earlier.len()).filter(|&index| !earlier[index].is_wild).collect();
    let other = tame[random.usize(..tame.len())];
    let (layout, centre) = match random.u8(..6) {
        0 => ("layout(pixel_center_integer) in vec4 gl_FragCoord;", "(gl_FragCoord.xy + 0.5)"),
        1 => ("layout(origin_upper_left) in vec4 gl_FragCoord;", "gl_FragCoord.xy"),
        _ => ("", "gl_FragCoord.xy"),
    };
    let (mut a, mut a_error) = read(random, "source", source.desc, desc, centre);
    let (b, b_error) = read(random, "other", earlier[other].desc, desc, centre);
    let ((mut body, magnifies), mut state) = (formula(random), RasterState::default());
    let form = ["", "Fine", "Coarse"][random.usize(..3)];
    match random.u8(..12) {
        _ if source.is_wild => a = format!("tame({a})"),
        0 | 1 => (a, a_error) = (format!("look(source, uv * 1.3 + {:?})", random.f32() - 0.7), SAMPLING_ERROR),
        2 | 3 => a = format!("0.5 + 0.25 * (dFdx{form}({a}) + dFdy{form}({a}))"),
        4 => body.insert_str(0, "if (int(gl_FragCoord.y) % 4 == 1) discard; "),
        5 => state = state.blend(Blend::MULTIPLY),
        _ => {}
    }
    let reads = format!("vec4 a = {a}; vec4 b = {b}; a = clamp(a, -0.3, 1.0); b = clamp(b, -0.3, 1.0);");
    let shade = format!("void shade() {{ {reads} {body} }}");
    let mut main = "shade();".to_owned();
    main.extend(hazard(random).map(|term| format!("color = mix(color, {term}, 0.5);")));
    if is_wild {
        main += "color = wild(color, ivec2(gl_FragCoord.xy));";
    }
    // Four pixels of any but the shortest pass Mesa's limit, and so do two passes of the longest.
    let steps = ["steps", "20000", "40000", "7"][random.usize(..4)];
    let functions = format!("{layout}\n{}\n{shade}", include_str!("glsl/hazards.glsl"));
    let program = COMPILER.fullscreen(&fragment(&functions, &main).define("STEPS", steps)).unwrap();

    let address = [Address::Clamp, Address::Repeat, Address::Mirror, Address::Border][random.usize(..4)];
    let channels = [Channels::Stored, Channels::Stored, Channels::Opaque, Channels::LuminanceAlpha][random.usize(..4)];
    let pipeline = Pipeline::raster(&program, state, &[]);
    let sampler = Sampler::LINEAR.address(address).channels(channels);
    let bound = magnifies * (source.bound + a_error).max(earlier[other].bound + b_error) + 1e-4;
    Link {
        action: Action::Draw { pipeline, sampler, other, gain: random.f32() },
        picture: Picture { desc, bound, is_wild },
        text: format!("{layout} {shade} {main} steps: {steps} {sampler:?} other: {other}"),
    }
}

fn link(random: &mut Rng, earlier: &[Picture]) -> Link {
    let before = earlier[earlier.len() - 1];
    let desc = before.desc.format(FORMATS[random.usize(..FORMATS.len())]);
    let plain = |action, desc, error: f32, text: String| Link {
        action,
        picture: Picture { desc, bound: before.bound + error, is_wild: false },
        text,
    };
    match random.u8(..12) {
        0 | 1 => {
            let format = WILD_FORMATS[random.usize(..WILD_FORMATS.len())];
            draw(random, earlier, desc.format(format), true)
        }
        _ if before.is_wild => draw(random, earlier, desc, false),
        2 => {
            let radius = random.usize(..4);
            let weights = vec![1.0 / (2 * radius + 1) as f32; radius + 1];
            plain(Action::Filter(weights), desc, 2e-3, format!("filter {radius}"))
        }
        3 => plain(Action::Copy, before.desc, 0.0, "copy".into()),
        4 => plain(Action::Convert, desc, 0.0, "blit".into()),
        5 => {
            let [width, height] = size(random);
            draw(random, earlier, desc.sized(width, height), false)
        }
        _ => draw(random, earlier, desc, false),
    }
}

/// It may span several work groups either way, and is small enough for long loops.
fn size(random: &mut Rng) -> [u32; 2] {
    let (long, short) = (random.u32(1..70), random.u32(1..12));
    if random.bool() { [long, short] } else { [short, long] }
}

fn chain(random: &mut Rng, first: TextureDesc) -> Vec<Link> {
    let mut pictures = vec![Picture { desc: first, bound: 0.0, is_wild: false }];
    let mut links = Vec::new();
    for _ in 0..random.usize(2..7) {
        let mut link = link(random, &pictures);
        let TextureDesc { width, height, format, .. } = link.picture.desc;
        // Blue is the coarsest channel.
        link.picture.bound += step(format, 2, if format == Format::Rgba8Srgb { 1.0 } else { 2.0 });
        link.text += &format!(" -> {width}x{height} {format:?}");
        pictures.push(link.picture);
        links.push(link);
    }
    links
}

fn declare(graph: &mut Graph<'_>, first: Texture, links: &[Link]) -> Texture {
    let mut pictures = vec![first];
    for (index, link) in links.iter().enumerate() {
        let (name, source) = (&index.to_string(), pictures[index]);
        let target = graph.texture(name, link.picture.desc);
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
    let count = std::env::var("FRAMEWRIGHT_RANDOM_CHAINS").map_or(100, |count| count.parse().unwrap());
    let (mut fused, mut promoted) = (0, 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let picture = noise(size(random));
        let links = chain(random, picture.desc());
        let declare = |graph: &mut Graph<'_>| {
            let first = graph.persistent("first", &picture);
            declare(graph, first, &links)
        };
        let (expected, bound) = (rig.run(AS_WRITTEN, declare), links[links.len() - 1].picture.bound);
        let texts: Vec<_> = links.iter().map(|link| &link.text).collect();
        // Compiling sets the time, so each chain tries one form.
        let mode = [DRAWN, PROMOTED, FAST, PROMOTED, DRAWN, FAST_PROMOTED][seed as usize % 6];
        let outcome = rig.run(mode, declare);
        outcome.assert_near(&expected, bound, &format!("seed {seed}, {mode:?}, {texts:#?}"));
        fused += outcome.report.passes.iter().filter(|pass| pass.fate == Fate::Fused).count() as u64;
        promoted +=
            outcome.report.rewrites.iter().filter(|it| it.done && it.kind == RewriteKind::Promotion).count() as u64;
    }
    println!("{count} chains: {fused} passes fused, {promoted} promoted");
    assert!(fused >= count && promoted >= count, "the chains are too seldom rewritten to test anything");
}
