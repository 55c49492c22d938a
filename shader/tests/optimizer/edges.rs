//! Shaders and graphs at the edge of what GLSL and the planner define.

use framewright::report::RewriteKind::{Copy, Fusion, Promotion};
use framewright::{Backend, Convention, Format, Pipeline, Sampler};
use framewright_shader::Source;

use crate::rig::{AS_WRITTEN, COMPILER, DRAWN, PROMOTED, Rig, apply, fragment, noise, shader};

const LEVEL: f32 = 1.01 / 255.0;

pub fn a_variable_that_is_never_set_is_zero_in_every_form<B: Backend>(rig: &mut Rig<B>) {
    let functions = "vec2 total; struct Sums { float of[2]; }; void add(float more) { total.x += more; }";
    let body = "Sums sums; float rare; if (gl_FragCoord.y < 1.0) rare = gain; add(0.25 * gain); \
        for (int i = 0; i < 2; i++) { sums.of[i] += 0.5 * gain; color.r += 0.375 * gain; } \
        color.g = total.x + total.y; color.b = sums.of[1] + 0.25 * rare; if (gl_FragCoord.y < 2.0) color.a = gain;";
    let sums = Pipeline::new(&COMPILER.fullscreen(&fragment(functions, body)).unwrap());
    let (picture, invert) = (noise([1, 4]), shader("color = 1.0 - texture(source, uv);"));
    for mode in [AS_WRITTEN, DRAWN, PROMOTED] {
        let outcome = rig.run(mode, |graph| {
            let target = graph.texture("sums", picture.desc().format(Format::Rgba16Float));
            let summed = graph.fullscreen("sums", &sums).draw(target);
            apply(graph, "invert", &invert, summed)
        });
        let rows = [[0.25, 0.75, 0.25, 0.0], [0.25, 0.75, 0.5, 0.0], [0.25, 0.75, 0.5, 1.0], [0.25, 0.75, 0.5, 1.0]];
        assert_eq!(outcome.values, rows.as_flattened(), "{mode:?}");
        if mode != AS_WRITTEN {
            outcome.assert_done(Fusion, &["sums", "invert"]);
        }
    }
}

#[test]
fn an_output_that_lacks_some_of_its_targets_channels_is_left_to_the_driver() {
    let (rig, picture, scale) = (&mut crate::vulkan(), noise([5, 3]), shader("color = 0.5 * texture(source, uv);"));
    let source = Source::new("pair.frag", "#version 330\nin vec2 uv; out vec2 color; void main() { color = uv; }");
    let pair = Pipeline::new(&COMPILER.fullscreen(&source).unwrap());
    let mut run = |format| {
        rig.run(PROMOTED, |graph| {
            let target = graph.texture("pair", picture.desc().format(format));
            let drawn = graph.fullscreen("pair", &pair).draw(target);
            apply(graph, "scale", &scale, drawn)
        })
    };
    run(Format::Rg8Unorm).assert_done(Fusion, &["pair", "scale"]);
    let outcome = run(Format::Rgba8Unorm);
    outcome.assert_refused(Fusion, &["pair", "scale"], "fewer channels");
    outcome.assert_refused(Promotion, &["pair"], "fewer channels");
}

pub fn a_reader_meets_the_extremes_of_an_intermediate<B: Backend>(rig: &mut Rig<B>) {
    let picture = noise([4, 1]);
    let extremes = shader(
        "float zero = gain - 1.0; \
         color = vec4(float[](sqrt(zero - 1.0), 1.0 / zero, -1.0 / zero, gain)[int(gl_FragCoord.x)]);",
    );
    let classify = shader(
        "float found = texture(source, uv).r; \
         color = vec4(isnan(found), isinf(found), 1.0 - found == 0.0, found == 0.0);",
    );
    for format in [Format::Rgba8Unorm, Format::Rgba8Srgb, Format::Rgba16Float, Format::Rg11B10Float] {
        let outcome = rig.check(DRAWN, 0.0, |graph| {
            let between = graph.texture("between", picture.desc().format(format));
            let between = graph.fullscreen("extremes", &extremes).draw(between);
            let (name, target) = (format!("{format:?}"), graph.texture("target", picture.desc()));
            graph.fullscreen(&name, &classify).texture("source", between, Sampler::NEAREST).draw(target)
        });
        outcome.assert_done(Fusion, &["extremes", &format!("{format:?}")]);
    }
}

#[test]
fn a_copy_stays_if_its_reader_is_bottom_up() {
    let (rig, picture, fade) = (&mut crate::vulkan(), noise([5, 5]), shader("color = texture(source, uv) * uv.y;"));
    let outcome = rig.check(DRAWN, LEVEL, |graph| {
        let (source, cube) = (graph.persistent("source", &picture), graph.texture("cube", picture.desc().cube()));
        let [flat, target] = ["flat", "target"].map(|name| graph.texture(name, picture.desc()));
        let face = graph.copy("fill", source, cube.layer(2));
        let copied = graph.copy("copy", face, flat);
        let mut pass = graph.fullscreen("fade", &fade);
        pass.convention(Convention::BottomUp).texture("source", copied, Sampler::NEAREST).draw(target)
    });
    outcome.assert_refused(Copy, &["copy"], "other way up");
}

#[test]
fn a_pass_that_leaves_a_kernel_no_room_for_its_uniforms_stays_a_draw() {
    let (rig, picture) = (&mut crate::vulkan(), noise([5, 3]));
    let source = fragment("uniform vec4 table[4095];", "color = 0.5 * texture(source, uv) + table[int(gain)];");
    let full = Pipeline::new(&COMPILER.fullscreen(&source).unwrap());
    let outcome = rig.check(PROMOTED, LEVEL, |graph| {
        let source = graph.persistent("source", &picture);
        apply(graph, "full", &full, source)
    });
    outcome.assert_refused(Promotion, &["full"], "more uniforms");
}

#[test]
fn no_read_moves_past_a_write_that_is_culled() {
    let (rig, picture) = (&mut crate::vulkan(), noise([5, 3]));
    let (invert, turn) = (shader("color = 1.0 - texture(source, uv);"), shader("color = texture(source, 1.0 - uv);"));
    for (middle, last) in [(&invert, &invert), (&shader("color = texture(source, uv);"), &turn)] {
        rig.check(DRAWN, LEVEL, |graph| {
            let source = graph.persistent("source", &picture);
            let first = apply(graph, "first", &turn, source);
            let second = apply(graph, "middle", middle, first);
            let _ = graph.clear("unread", first, [0.5; 4]);
            apply(graph, "last", last, second)
        });
    }
}
