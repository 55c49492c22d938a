//! What GLSL leaves to each driver has one result, by a formula on the CPU, in every form of a pass.

use framewright::report::RewriteKind::Fusion;
use framewright::{Backend, Format, Pipeline};

use crate::rig::{AS_WRITTEN, COMPILER, DRAWN, PROMOTED, Rig, apply, draw_into, floats, fragment, shader};

const SIZE: [i32; 2] = [12, 6];

/// Runs `body` between two other passes. Its `source` is 1 everywhere.
#[track_caller]
fn check<B: Backend>(rig: &mut Rig<B>, declarations: &str, body: &str, formula: impl Fn(i32, i32) -> [f32; 4]) {
    let [width, height] = SIZE;
    let wanted: Vec<_> = (0..width * height).flat_map(|index| formula(index % width, index / width)).collect();
    let ones = floats(SIZE.map(i32::cast_unsigned), &vec![1.0; wanted.len()]);
    let tested = Pipeline::new(&COMPILER.fullscreen(&fragment(declarations, body)).unwrap());
    let keep = shader("color = gain * texture(source, uv);");
    for mode in [AS_WRITTEN, DRAWN, PROMOTED] {
        let outcome = rig.run(mode, |graph| {
            let source = graph.persistent("ones", &ones);
            let first = apply(graph, "first", &keep, source);
            let result = draw_into(graph, "tested", &tested, first, Format::Rgba32Float);
            apply(graph, "last", &keep, result)
        });
        assert_eq!(outcome.values, wanted, "{declarations} {body}, {mode:?}");
        if mode != AS_WRITTEN {
            ["first", "tested", "last"].windows(2).for_each(|pair| outcome.assert_done(Fusion, pair));
        }
    }
}

pub fn frag_coord_follows_its_layout<B: Backend>(rig: &mut Rig<B>) {
    for (layout, centre) in
        [("pixel_center_integer", 0.0), ("origin_upper_left", 0.5), ("origin_upper_left, pixel_center_integer", 0.0)]
    {
        let declarations = format!("layout({layout}) in vec4 gl_FragCoord; float row() {{ return gl_FragCoord[1]; }}");
        let body =
            "color = vec4(gl_FragCoord.x, row(), gl_FragCoord.w, texelFetch(source, ivec2(gl_FragCoord.xy), 0));";
        check(rig, &declarations, body, |x, y| [x as f32 + centre, y as f32 + centre, 1.0, 1.0]);
    }
}

pub fn a_remainder_has_the_sign_of_its_dividend<B: Backend>(rig: &mut Rig<B>) {
    let body = "ivec2 p = ivec2(gl_FragCoord.xy) - ivec2(8, 3); int rest = p.x; rest %= p.y * 2 + 1; \
        color = vec4(p % ivec2(3, -2), rest, (-7 % 4) * (p % 5).x) * texture(source, uv);";
    check(rig, "", body, |x, y| {
        let (x, y) = (x - 8, y - 3);
        [x % 3, y % -2, x % (y * 2 + 1), (-7 % 4) * (x % 5)].map(|rest| rest as f32)
    });
}

pub fn every_derivative_is_fine<B: Backend>(rig: &mut Rig<B>) {
    for form in ["", "Coarse", "Fine"] {
        let body = format!(
            "float area = floor(gl_FragCoord.x) * floor(gl_FragCoord.y); \
             color = vec4(dFdx{form}(area), dFdy{form}(area), fwidth{form}(area), texture(source, uv));"
        );
        check(rig, "", &body, |x, y| [y, x, x + y, 1].map(|slope| slope as f32));
    }
}

/// OpenGL 3.3 has only plain derivatives, and a slope that is the same everywhere has one value.
pub fn a_plain_derivative_fuses<B: Backend>(rig: &mut Rig<B>) {
    let body = "vec2 p = 3.0 * gl_FragCoord.xy; color = vec4(dFdx(p.x), dFdy(p.y), fwidth(p.x), texture(source, uv));";
    check(rig, "", body, |_, _| [3.0, 3.0, 3.0, 1.0]);
}
