use framewright::program::{BindingKind, Dimension};

use crate::support::*;

#[test]
fn old_built_ins_and_names_that_became_keywords_keep_the_users_spelling() {
    let program = valid(try_raster(LEGACY));
    let interface = program.interface();
    let inputs: Vec<_> = interface.inputs.iter().map(|port| &*port.name).collect();
    assert_eq!(inputs, ["gl_Normal", "gl_MultiTexCoord0", "gl_Color", "gl_Vertex", "patch"]);
    assert_eq!(ports(&interface.outputs), [("gl_FragData[0]", 0), ("gl_FragData[2]", 2)]);
    let bindings: Vec<_> = interface.bindings.iter().map(|binding| &*binding.name).collect();
    assert_eq!(bindings, ["texture", "sampler", "ramp", "shadow", "sky"]);
    assert!(matches!(interface.bindings[2].kind, BindingKind::Sampled { dimension: Dimension::Flat, .. }));
    assert!(matches!(interface.bindings[3].kind, BindingKind::Sampled { compares: true, .. }));
    assert_eq!(default_floats(&program, "filter"), [0.5]);
    assert_eq!(default_floats(&program, "gl_ModelViewProjectionMatrix")[..2], [1.0, 0.0]);
    assert!(program.stages().iter().all(|code| code.glsl_330.is_some()));
}

#[test]
fn every_version_takes_the_old_style_and_sees_its_own_number() {
    for version in ["100", "110", "130", "150 compatibility", "300 es", "330 core", "420", "460"] {
        let program = fullscreen(&format!(
            "// A comment may come first.\n#version {version}\nprecision mediump float; uniform int version = __VERSION__;
             uniform lowp sampler2D s; varying highp vec2 uv; void main() {{ gl_FragColor = texture2D(s, uv); }}"
        ));
        assert_eq!(default_bits(&program, "version"), [version[..3].parse::<u32>().unwrap()]);
        assert!(!program.stages()[1].glsl_450.contains("mediump"));
    }
}

#[test]
fn a_users_function_may_overload_or_wrap_a_built_in_one() {
    let program = fullscreen(
        "#version 330\nuniform sampler2D s; in vec2 uv;
         float inverse(float x) { return 1.0 / x; }
         vec4 texture2D(sampler2D t, vec2 p) { return texture(t, p) * 7.0; }
         void main() { gl_FragColor = texture2D(s, inverse(mat2(inverse(uv.x))) * uv); }",
    );
    let text = &program.stages()[1].glsl_450;
    assert!(text.contains("* 7.0") && text.contains("1.0 / x") && text.contains(" inverse(mat2"), "{text}");
}

#[test]
fn a_1d_sampler_is_read_along_the_middle_of_a_2d_one() {
    let program = fullscreen(
        "uniform sampler1D ramp; uniform sampler2D picture; in vec2 uv;
         int rows(sampler2D ramp) { return textureSize(ramp, 0).y; }
         void main() {
             int width = textureSize(ramp, 0);
             gl_FragColor = texture(ramp, uv.x) + texelFetch(ramp, width - rows(picture), 0) + texture(picture, uv);
         }",
    );
    assert!(program.stages()[1].glsl_450.contains("vec2(x, 0.5)"));
}

#[test]
fn old_arrays_may_be_indexed_by_a_variable() {
    let program = valid(try_raster([
        "void main() { for (int i = 0; i < 2; ++i) gl_TexCoord[i] = gl_Vertex; gl_Position = gl_Vertex; }",
        "varying vec4 gl_TexCoord[2]; void main() { for (int i = 0; i < 2; ++i) gl_FragData[i] = gl_TexCoord[i]; }",
    ]));
    assert_eq!(ports(&program.interface().outputs)[1], ("gl_FragData[1]", 1));
}
