//! Loops that run to their end as written do so in every kernel. Each test's passes count their own turns.

use framewright::report::RewriteKind::{Fusion, Promotion};
use framewright::{Backend, Format, Pipeline};
use framewright_shader::Source;

use crate::rig::{AS_WRITTEN, COMPILER, DRAWN, Mode, Outcome, PROMOTED, Rig, draw_into, floats, fragment};

/// No compiler can find `total` without going through the turns, for a step could be less than 1.
const TURN: &str = "float total = 0.0; void turn() { total += min(total + gain, 1.0); }";
const TOO_MANY: &str = "more turns";

fn counting(functions: &str, body: &str) -> Pipeline {
    let body = format!("{body} color = texture(source, uv) + total;");
    Pipeline::new(&COMPILER.fullscreen(&fragment(&format!("{TURN} {functions}"), &body)).unwrap())
}

/// Runs the passes "0", "1" and so on, and holds every pixel to `turns` in all.
#[track_caller]
fn count<B: Backend>(rig: &mut Rig<B>, mode: Mode, passes: &[&Pipeline], turns: u32) -> Outcome {
    let zeroes = floats([3, 5], &[0.0; 60]);
    let outcome = rig.run(mode, |graph| {
        let mut picture = graph.persistent("zeroes", &zeroes);
        for (index, pass) in passes.iter().enumerate() {
            picture = draw_into(graph, &index.to_string(), pass, picture, Format::Rgba32Float);
        }
        picture
    });
    assert_eq!(outcome.values, [turns as f32; 60], "{mode:?}: {:#?}", outcome.report.rewrites);
    outcome
}

pub fn long_loops_run_to_their_end<B: Backend>(rig: &mut Rig<B>) {
    let is_software = rig.renderer.facts().is_software;
    for (functions, body) in [
        ("", "for (int i = 0; i < 40000; i++) turn();"),
        ("uniform int steps = 40000;", "for (int i = 0; i < steps; i++) turn();"),
        ("", "for (int i = 0; i < 200; i++) for (float x = 100.0; x > 0.0; x -= 0.5) turn();"),
        ("void some() { for (uint i = 1u; i <= 400u; ++i) turn(); }", "for (int i = 0; i < 100; i++) some();"),
        ("void many() { for (int i = 0; i < 20000; i++) turn(); }", "many(); if (gain > 0.0) many();"),
        ("", "do turn(); while (total < 40000.0);"),
        ("", "for (int i = 0; i < 2; i++) { turn(); if (total < 40000.0) i = 0; }"),
        ("void undo(inout int i) { i -= int(total < 40000.0); }", "for (int i = 0; i < 1; i++) { turn(); undo(i); }"),
        ("", "int steps = 2; if (gain > 0.0) steps = 40000; for (int i = 0; i < steps; i++) turn();"),
    ] {
        let pass = counting(functions, body);
        for mode in [AS_WRITTEN, DRAWN, PROMOTED] {
            let outcome = count(rig, mode, &[&pass, &pass], 80_000);
            match mode {
                AS_WRITTEN => {}
                _ if is_software => outcome.assert_refused(Fusion, &["0", "1"], TOO_MANY),
                _ => outcome.assert_done(Fusion, &["0", "1"]),
            }
            if mode == PROMOTED {
                outcome.assert_done(Promotion, &["1"]);
            }
        }
    }
}

pub fn loops_that_fit_together_still_fuse<B: Backend>(rig: &mut Rig<B>) {
    let unbounded = counting("uniform int steps = 60000;", "for (int i = 0; i < steps; i++) turn();");
    let plain = counting("", "turn();");
    let early = counting("", "int most = 100; for (int i = 0; i < most && total < 50.0; i++) turn();");
    let nested = counting("", "for (int i = -4; i <= 4; i++) for (int j = 8; j != 0; j -= 2) turn();");
    // Two of these fit one pixel's turns, but not those of four.
    let middling = counting("", "for (int i = 0; i < 20000; i++) turn();");
    let cases = [([&unbounded, &plain], 60_001), ([&early, &nested], 86), ([&middling, &middling], 40_000)];
    for (passes, turns) in cases {
        count(rig, DRAWN, &passes, turns).assert_done(Fusion, &["0", "1"]);
        let promoted = count(rig, PROMOTED, &passes, turns);
        promoted.assert_done(Fusion, &["0", "1"]);
        promoted.assert_done(Promotion, &["1"]);
    }
}

pub fn what_a_kernel_runs_again_counts_again<B: Backend>(rig: &mut Rig<B>) {
    // A quad runs the loop in four lanes, and once more in each for the derivative.
    let derived = counting("", "for (int i = 0; i < 9000; i++) turn(); total += dFdx(total);");
    // A kernel runs this for each corner.
    let vertex = "#version 330
        uniform float step = 1.0;
        out vec2 uv;
        out float total;
        void main() {
            uv = vec2(gl_VertexID << 1 & 2, gl_VertexID & 2);
            for (int i = 0; i < 30000; i++) total += min(total + step, 1.0);
            gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
        }";
    let shaded = fragment("in float total;", "color = texture(source, uv) + round(total);");
    let cornered = Pipeline::new(&COMPILER.raster(&Source::new("slow.vert", vertex), &shaded).unwrap());
    for (pass, turns) in [(derived, 9000), (cornered, 30_000)] {
        count(rig, AS_WRITTEN, &[&pass], turns);
        let outcome = count(rig, PROMOTED, &[&pass], turns);
        match rig.renderer.facts().is_software {
            true => outcome.assert_refused(Promotion, &["0"], TOO_MANY),
            false => outcome.assert_done(Promotion, &["0"]),
        }
    }
}
