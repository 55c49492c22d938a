//! A varying has the same bits in every form of a pass, and a sample at a texel's centre is that texel.

use framewright::report::RewriteKind::{Fusion, Promotion};
use framewright::{Address, Backend, Format, Graph, Pipeline, RasterState, Sampler, Texture, TextureDesc, Topology};
use framewright_shader::Source;

use crate::rig::{
    AS_WRITTEN, COMPILER, DRAWN, EVERY_MODE, PROMOTED, Rig, apply, draw_into, floats, fragment, noise, shader,
};

/// No reciprocal of these is exact.
const SIZES: [[u32; 2]; 2] = [[61, 37], [1021, 3]];

/// The pass "tested" and a pass that keeps its result.
fn then_kept(graph: &mut Graph<'_>, tested: &Pipeline, [width, height]: [u32; 2]) -> Texture {
    let target = graph.texture("tested", TextureDesc::new(width, height, Format::Rgba32Float));
    let drawn = graph.fullscreen("tested", tested).draw(target);
    apply(graph, "keep", &shader("color = gain * texture(source, uv);"), drawn)
}

pub fn uv_is_the_pixels_centre_times_the_size_of_a_texel<B: Backend>(rig: &mut Rig<B>) {
    let tested = shader("color = vec4(uv, uv.yx);");
    for size @ [width, height] in SIZES {
        let centre = |index: u32, side: u32| (index as f32 + 0.5) * (1.0 / f64::from(side)) as f32;
        let texel = |index| [centre(index % width, width), centre(index / width, height)];
        let wanted: Vec<_> = (0..width * height).map(texel).flat_map(|[u, v]| [u, v, v, u]).collect();
        for mode in EVERY_MODE {
            let outcome = rig.run(mode, |graph| then_kept(graph, &tested, size));
            assert!(outcome.values == wanted, "{size:?}, {mode:?}");
            if mode != AS_WRITTEN {
                outcome.assert_done(Fusion, &["tested", "keep"]);
            }
        }
    }
}

pub fn the_varyings_of_any_vertex_shader_keep_their_bits<B: Backend>(rig: &mut Rig<B>) {
    let vertex = Source::new("strip.vert", include_str!("glsl/strip.vert"));
    let inputs = "in vec2 slanted; in vec2 shifted[2]; in vec2 folded;";
    for body in ["color = vec4(slanted, folded);", "color = vec4(shifted[0], shifted[1]);"] {
        let program = COMPILER.raster(&vertex, &fragment(inputs, body)).unwrap();
        let tested = Pipeline::raster(&program, RasterState::default().topology(Topology::TriangleStrip), &[]);
        for mode in [DRAWN, PROMOTED] {
            let outcome = rig.check(mode, 0.0, |graph| then_kept(graph, &tested, SIZES[0]));
            outcome.assert_done(Fusion, &["tested", "keep"]);
        }

        // A discard leaves the pass to the rasteriser, which must give the same but for the last bits.
        let program = COMPILER.raster(&vertex, &fragment(inputs, &format!("{body} if (gain < 0.0) discard;"))).unwrap();
        let rasterised = Pipeline::raster(&program, *tested.state(), &[]);
        let [ours, theirs] =
            [tested, rasterised].map(|pass| rig.run(AS_WRITTEN, |graph| then_kept(graph, &pass, SIZES[0])));
        ours.assert_near(&theirs, 1e-5, body);
    }
}

const GRAIN: &str = "color = vec4(fract(sin(uv * 78.233) * 43758.5453), step(0.5, fract(uv * vec2(61.0, 37.0))));";

pub fn hashes_and_scan_lines_stay<B: Backend>(rig: &mut Rig<B>) {
    let (picture, grain) = (noise(SIZES[0]), shader(GRAIN));
    rig.check(DRAWN, 0.0, |graph| then_kept(graph, &grain, SIZES[0]));
    rig.check(PROMOTED, 0.0, |graph| then_kept(graph, &grain, SIZES[0])).assert_done(Promotion, &["tested"]);

    // Each of these samples lies exactly between two texels.
    let between = shader("color = texture(source, uv + 0.5 / vec2(61.0, 37.0));");
    let outcome = rig.check(PROMOTED, 0.0, |graph| {
        let (source, target) = (graph.persistent("source", &picture), graph.texture("target", picture.desc()));
        graph.fullscreen("between", &between).texture("source", source, Sampler::NEAREST).draw(target)
    });
    outcome.assert_done(Promotion, &["between"]);
}

pub fn a_hash_is_the_same_while_its_kernel_is_being_built<B: Backend>(rig: &mut Rig<B>) {
    let grain = shader(GRAIN);
    rig.renderer.options().waits_for_kernels = false;
    let first = rig.run(DRAWN, |graph| then_kept(graph, &grain, SIZES[0]));
    first.assert_refused(Fusion, &["tested", "keep"], "still being built");
    rig.renderer.options().waits_for_kernels = true;
    let fused = rig.run(DRAWN, |graph| then_kept(graph, &grain, SIZES[0]));
    fused.assert_done(Fusion, &["tested", "keep"]);
    first.assert_near(&fused, 0.0, "the first frame");
}

pub fn a_linear_sample_at_a_centre_is_that_texel<B: Backend>(rig: &mut Rig<B>) {
    let [width, height] = SIZES[0];
    // The least trace of a neighbour would show.
    let value = |x: u32, y: u32| if (x + y).is_multiple_of(2) { 1e30 } else { (x + y * width) as f32 };
    let shifted = |[across, down]: [u32; 2]| -> Vec<f32> {
        let texel = |index: u32| [value((index % width + across) % width, (index / width + down) % height); 4];
        (0..width * height).flat_map(texel).collect()
    };
    let picture = floats(SIZES[0], &shifted([0, 0]));
    for (read, shift) in [
        ("texture(source, uv)", [0, 0]),
        ("texture(source, uv + vec2(3.0, 2.0) / vec2(textureSize(source, 0)))", [3, 2]),
        ("textureLodOffset(source, uv, 0.0, ivec2(1, 4))", [1, 4]),
    ] {
        let tested = shader(&format!("color = gain * {read};"));
        for mode in [AS_WRITTEN, DRAWN, PROMOTED] {
            let outcome = rig.run(mode, |graph| {
                let (source, target) = (graph.persistent("source", &picture), graph.texture("target", picture.desc()));
                let sampler = Sampler::LINEAR.address(Address::Repeat);
                graph.fullscreen("tested", &tested).texture("source", source, sampler).draw(target)
            });
            assert!(outcome.values == shifted(shift), "{read}, {mode:?}");
        }
    }
}

#[test]
fn a_pass_that_only_reads_its_own_texel_needs_no_kernel() {
    let (rig, picture) = (&mut crate::vulkan(), noise([5, 3]));
    let mut has_kernel = |body: &str| {
        let outcome = rig.run(DRAWN, |graph| {
            let source = graph.persistent("source", &picture);
            draw_into(graph, "tested", &shader(body), source, Format::Rgba8Unorm)
        });
        outcome.assert_refused(Promotion, &["tested"], "host");
        let passes = outcome.report.passes.iter().filter(|pass| pass.name == "tested");
        passes.flat_map(|pass| &pass.reasons).any(|reason| reason.contains("one draw"))
    };
    assert!(!has_kernel("color = 1.0 - texture(source, uv);"));
    assert!(has_kernel("color = uv.x * texture(source, uv);"));
    assert!(has_kernel("color = texture(source, uv); if (uv.x < 0.5) color = vec4(0.0);"));
}
