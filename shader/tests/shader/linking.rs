use framewright_shader::{ClipDepth, Compiled, Compiler, ErrorKind, Shaders, Source};

use crate::support::*;

fn link(vertex: &str, fragment: &str) -> Compiled {
    let shaders = Shaders::Raster(&Source::new("a.vert", vertex), &Source::new("a.frag", fragment));
    let compiled = Compiler::new().compile(shaders).unwrap_or_else(|error| panic!("{error}"));
    valid(Ok(compiled.program.clone()));
    compiled
}

/// The constant that the vertex shader writes to the one varying that the fragment shader reads.
fn received(compiled: &Compiled) -> &str {
    let [vertex, fragment] = compiled.program.stages() else { panic!("two stages") };
    let name = &fragment.glsl_450[fragment.glsl_450.rfind("fw_varying_").unwrap()..][.."fw_varying_0".len()];
    let (_, value) = vertex.glsl_450.split_once(&format!("{name} = ")).unwrap();
    value.split_once(';').unwrap().0
}

const TWO_OUTPUTS: &str = "layout(location = 0) out float a; layout(location = 1) out float b;
    void main() { a = 1.0; b = 2.0; gl_Position = vec4(0.0); }";

#[test]
fn varyings_link_by_stated_location_then_name_then_slot() {
    for (declarations, read, value, warnings) in [
        ("in float b; in float a;", "b", "2.0", 0),
        ("layout(location = 1) in float a;", "a", "2.0", 0),
        ("in float a; in float other;", "other", "2.0", 1),
        ("flat in float other;", "other", "1.0", 1),
    ] {
        let compiled = link(TWO_OUTPUTS, &format!("{declarations} void main() {{ gl_FragColor = vec4({read}); }}"));
        assert_eq!((received(&compiled), compiled.warnings.len()), (value, warnings), "{declarations}");
    }
}

#[test]
fn a_varying_of_another_width_is_cut_or_padded() {
    let program = fullscreen("void main() { gl_FragColor = gl_TexCoord[0]; }");
    assert!(program.stages()[1].glsl_450.contains("vec4(fw_varying_0, 0.0, 1.0)"));
    let narrow =
        link("out vec4 uv; void main() { uv = vec4(3.0); }", "in vec2 uv; void main() { gl_FragColor = uv.xyxy; }");
    assert_eq!(received(&narrow), "vec4(3.0)");
}

#[test]
fn an_input_that_nothing_feeds_is_an_error_only_if_it_is_read() {
    fullscreen("in vec2 uv; in vec3 normal; void main() { gl_FragColor = uv.xyxy; }");
    let error = try_fullscreen("in vec2 uv;\nin vec3 normal; void main() { gl_FragColor = normal.xyzz; }").unwrap_err();
    assert_eq!((error.kind(), error.position().unwrap().to_string()), (ErrorKind::Link, "a.frag:2:9".into()));
}

#[test]
fn stages_that_disagree_do_not_link() {
    for [vertex, fragment] in [
        ["uniform float x;", "uniform int x;"],
        ["uniform float x = 1.0;", "uniform float x = 2.0;"],
        ["uniform sampler2D x;", "uniform sampler3D x;"],
        ["uniform B { float x; };", "uniform B { int y; };"],
        ["out mat2 x;", "in mat3 x;"],
    ] {
        let error =
            try_raster([&format!("{vertex} void main() {{}}"), &format!("{fragment} void main() {{}}")]).unwrap_err();
        assert_eq!((error.kind(), &*error.position().unwrap().file), (ErrorKind::Link, "a.frag"), "{error}");
    }
}

#[test]
fn clip_depth_is_remapped_only_when_declared_and_y_is_never_flipped() {
    let text = "out gl_PerVertex { vec4 gl_Position; }; in vec4 p; void main() { gl_Position = p; }";
    for (depth, remaps) in [(ClipDepth::ZeroToOne, false), (ClipDepth::MinusOneToOne, true)] {
        let fragment = Source::new("a.frag", "void main() { gl_FragColor = gl_FragCoord; }");
        let program = valid(Compiler::new().raster(&Source::new("a.vert", text).clip_depth(depth), &fragment));
        let [vertex, fragment] = program.stages() else { panic!("two stages") };
        assert_eq!(vertex.glsl_450.contains("gl_Position.z = 0.5 * (gl_Position.z + gl_Position.w)"), remaps);
        let to_old_range = "gl_Position.z = 2.0 * gl_Position.z - gl_Position.w";
        assert!(vertex.glsl_330.as_ref().unwrap().contains(to_old_range) && !vertex.glsl_450.contains(to_old_range));
        assert!(vertex.glsl_450.contains("gl_PointSize = 1.0"));
        assert!(!vertex.glsl_450.contains("gl_Position.y") && !fragment.glsl_450.contains("origin_upper_left"));
    }
}
