//! Programs that were put together by hand, and wrongly.

use std::process::Command;

use framewright::program::{Binding, BindingKind, Dimension, Interface, Port, Scalar, StageCode};
use framewright::{ErrorKind, Pipeline, Program, Result, Sampler, SpirvStage, Stages};

use crate::common::{Kit, SMALL, Validated, fullscreen, run};

#[test]
fn code_that_does_not_fit_its_program_never_reaches_the_driver() {
    let (mut renderer, good) = (Validated::new(), fullscreen(include_str!("invert.frag")));
    let [vertex, fragment] = good.program().stages() else { panic!("a raster program has two stages") };
    let words = &fragment.spirv;
    let with_fragment = |words: &[u32]| vec![vertex.clone(), StageCode::new(Stages::FRAGMENT, words.into())];
    for (stages, cause) in [
        (Vec::new(), "must be a compute shader"),
        (vec![vertex.clone(); 2], "must be a compute shader"),
        (with_fragment(&[]), "no SPIR-V"),
        (with_fragment(&words[1..]), "is damaged"),
        (with_fragment(&words[..6]), "is damaged"),
        (with_fragment(&[words, &[0][..]].concat()), "is damaged"),
        (with_fragment(&vertex.spirv), "no entry point"),
        (with_fragment(words), "binding 1, which the interface lacks"),
    ] {
        let pipeline = Pipeline::new(&Program::new("by hand", stages, Interface::default()));
        let mut frame = renderer.frame();
        let target = frame.texture("target", SMALL);
        let _ = frame.fullscreen("bad", &pipeline).side_effect().draw(target);
        let error = frame.submit(&mut ()).unwrap_err();
        assert!(error.kind() == ErrorKind::Shader && error.to_string().contains(cause), "{error}");
    }
}

/// A fragment shader as another compiler makes it. Its colour is `value`.
fn foreign_spirv(declarations: &str, value: &str) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let (source, output) = (folder.path().join("own.frag"), folder.path().join("own.spv"));
    let text =
        format!("#version 450\nlayout(location = 0) out vec4 color; {declarations} void main() {{ color = {value}; }}");
    std::fs::write(&source, text).unwrap();
    let compiled = Command::new("glslangValidator").arg("-V").arg(&source).arg("-o").arg(&output).output();
    let compiled = compiled.expect("glslangValidator is installed");
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
    bytemuck::pod_collect_to_vec(&std::fs::read(output).unwrap())
}

/// Draws with an interface that has one 2D texture and one output.
fn draw_with(renderer: &mut Validated, fragment: Vec<u32>) -> Result<Vec<u8>> {
    let mut interface = Interface::default();
    interface.outputs.push(Port::new("color", 0, Scalar::Float));
    let kind = BindingKind::Sampled { dimension: Dimension::Flat, scalar: Scalar::Float, compares: false };
    interface.bindings.push(Binding::new("source", kind, Stages::FRAGMENT));
    let vertex = fullscreen(include_str!("invert.frag")).program().stages()[0].clone();
    let program = Program::new("own", vec![vertex, StageCode::new(Stages::FRAGMENT, fragment)], interface);

    let mut frame = renderer.frame();
    let (source, target) = (Kit::upload(&mut frame), frame.texture("target", SMALL));
    let target =
        frame.fullscreen("own", &Pipeline::new(&program)).texture("source", source, Sampler::NEAREST).draw(target);
    let readback = frame.read_back("result", target);
    frame.submit(&mut ())?;
    Ok(renderer.receive(readback)?.bytes)
}

#[test]
fn another_compilers_spirv_runs_only_if_it_fits_its_interface() {
    let mut renderer = Validated::new();
    let fetch = |texture| format!("texelFetch({texture}, ivec2(gl_FragCoord.xy), 0)");
    let fitting = foreign_spirv("layout(binding = 1) uniform sampler2D t;", &fetch("t"));
    assert_eq!(draw_with(&mut renderer, fitting).unwrap(), Kit::picture());

    for (declarations, value, cause) in [
        ("layout(binding = 1) uniform sampler2D t[64];", fetch("t[40]").as_str(), "array"),
        ("layout(set = 1, binding = 1) uniform sampler2D t;", &fetch("t"), "of set 1"),
        ("layout(binding = 2) uniform sampler2D t;", &fetch("t"), "binding 2, which the interface lacks"),
        ("layout(binding = 0) uniform sampler2D t;", &fetch("t"), "for the block of loose uniforms"),
        ("layout(push_constant) uniform P { vec4 tint; };", "tint", "push constants"),
        ("layout(binding = 1) uniform U { vec4 tint; };", "tint", "a uniform block"),
        ("layout(binding = 1) readonly buffer B { vec4 tint; };", "tint", "a storage block"),
        ("layout(binding = 1, rgba8) readonly uniform image2D t;", "imageLoad(t, ivec2(0))", "storage image"),
        ("layout(binding = 1) uniform sampler2DShadow t;", "vec4(texture(t, vec3(0.5)))", "shadow sampler"),
        ("layout(location = 5) in vec4 tint;", "tint", "location 5"),
    ] {
        let error = draw_with(&mut renderer, foreign_spirv(declarations, value)).expect_err(cause);
        assert!(error.kind() == ErrorKind::Shader && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn another_compilers_spirv_is_reflected_and_bound_by_name() {
    let declarations = "layout(location = 0) in vec2 uv;
        layout(constant_id = 7) const float SIGN = 1.0;
        layout(push_constant) uniform Pushed { float unused; vec4 lift; };
        layout(set = 0, binding = 0) uniform sampler2D pair[2];
        layout(set = 3, binding = 5) uniform texture2D lone;
        layout(set = 1, binding = 0) uniform sampler nearest;";
    let value =
        "lift + SIGN * texture(sampler2D(lone, nearest), uv) + texture(pair[1], uv) - texture(pair[0], uv).aaaa";
    let module = foreign_spirv(declarations, value);
    let stage = SpirvStage::from_bytes(bytemuck::cast_slice(&module)).constant(7, -1.0_f32);
    let pipeline = Pipeline::new(&Program::from_spirv("foreign", &[stage]).unwrap());

    let inverted = run(&mut Validated::new(), |graph| {
        let [first, second, target] = ["first", "second", "target"].map(|name| graph.texture(name, SMALL));
        let first = graph.clear("clear", first, [0.0, 0.0, 0.0, 0.2]);
        let second = graph.clear("clear", second, [0.6; 4]);
        let picture = Kit::upload(graph);
        let mut pass = graph.fullscreen("foreign", &pipeline);
        pass.texture("pair[0]", first, Sampler::NEAREST).texture("pair[1]", second, Sampler::NEAREST);
        pass.separate_texture("lone", picture).sampler("nearest", Sampler::NEAREST);
        let target = pass.set("lift", [0.6; 4]).draw(target);
        graph.read_back("result", target)
    });
    assert_eq!(inverted, Kit::picture().into_iter().map(|byte| !byte).collect::<Vec<_>>());
}

#[test]
fn reflection_refuses_what_is_cut_short_or_is_not_there() {
    let module = foreign_spirv("layout(binding = 1) uniform sampler2D t;", "texture(t, vec2(0.5))");
    let bytes: &[u8] = bytemuck::cast_slice(&module);
    let whole = || SpirvStage::from_bytes(bytes);
    let cuts = (0..bytes.len()).step_by(3).map(|length| SpirvStage::from_bytes(&bytes[..length]));
    for (index, stage) in [whole().entry("absent"), whole().constant(9, 1)].into_iter().chain(cuts).enumerate() {
        let error = Program::from_spirv("sky", &[stage]).err().unwrap_or_else(|| panic!("stage {index} was taken"));
        assert!(error.to_string().contains("sky"), "{error}");
    }
}
