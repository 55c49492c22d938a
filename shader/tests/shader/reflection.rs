use std::collections::BTreeSet;

use framewright::Format;
use framewright::program::{BindingKind, Dimension, Scalar, Stages};
use rspirv::dr::Operand;
use rspirv::spirv::Decoration;

use crate::support::*;

#[test]
fn uniforms_of_both_stages_share_one_std140_block_in_source_order() {
    let program = valid(try_raster(MODERN));
    let places: Vec<_> = program.interface().uniforms.iter().map(|uniform| (&*uniform.name, uniform.offset)).collect();
    let expected = [
        ("transform", 0),
        ("wave.height", 64),
        ("wave.direction", 72),
        ("clock", 80),
        ("gain", 84),
        ("bias", 88),
        ("lights[0].color", 96),
        ("lights[0].power", 108),
        ("lights[0].on", 112),
        ("lights[1].color", 128),
        ("lights[1].power", 140),
        ("lights[1].on", 144),
        ("weights", 160),
        ("skew", 208),
        ("unused", 256),
    ];
    assert_eq!(places, expected);
    assert_eq!(program.interface().defaults.len(), 272);

    for code in program.stages() {
        let module = rspirv::dr::load_words(&code.spirv).unwrap();
        let block =
            &module.debug_names.iter().find(|name| name.operands[1] == "fw_uniforms".into()).unwrap().operands[0];
        let notes = module.annotations.iter().map(|note| &note.operands);
        let offsets = notes.filter(|note| note[0] == *block && note.contains(&Operand::Decoration(Decoration::Offset)));
        let offsets: Vec<_> = offsets.map(|note| note[3].unwrap_literal_bit32()).collect();
        assert_eq!(offsets, [0, 64, 80, 84, 88, 96, 160, 208, 256]);
    }
}

#[test]
fn initialisers_are_folded_into_defaults() {
    let program = valid(try_raster(MODERN));
    assert_eq!(default_floats(&program, "transform")[..6], [2.0, 0.0, 0.0, 0.0, 0.0, 2.0]);
    assert_eq!(default_floats(&program, "gain"), [2.25]);
    assert_eq!(default_floats(&program, "bias"), [0.0]);
    assert_eq!(default_floats(&program, "clock"), [4.0]);
    assert_eq!(default_floats(&program, "lights[0].color"), [1.0, 2.0, 3.0]);
    assert_eq!(default_bits(&program, "lights[0].on"), [1]);
    assert_eq!(default_floats(&program, "lights[1].power"), [6.0]);
    assert_eq!(default_floats(&program, "weights"), [0.25, 0.5, -1.0]);
    assert_eq!(default_floats(&program, "skew"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(default_bits(&program, "unused"), [u32::MAX, 2]);
}

#[test]
fn nested_arrays_and_unnamed_structs_are_listed_by_element() {
    let program = fullscreen(
        "uniform float grid[][2] = {{1, 2}, {3, 4}}; uniform struct { bvec2 on; } flags;
         void main() { gl_FragColor = vec4(grid[1][0], flags.on, 0); }",
    );
    assert_eq!(default_floats(&program, "grid[1]"), [3.0, 4.0]);
    assert_eq!(default_bits(&program, "flags.on"), [0, 0]);
}

#[test]
fn bindings_are_numbered_by_name_and_know_their_stages() {
    let program = valid(try_raster(MODERN));
    let sampled = |dimension, scalar| BindingKind::Sampled { dimension, scalar, compares: false };
    let found: Vec<_> =
        program.interface().bindings.iter().map(|found| (&*found.name, found.kind, found.stages)).collect();
    let expected = [
        ("heights", sampled(Dimension::Flat, Scalar::Float), Stages::VERTEX | Stages::FRAGMENT),
        ("Camera", BindingKind::UniformBuffer { bytes: 80 }, Stages::VERTEX),
        ("sky", sampled(Dimension::Cube, Scalar::Float), Stages::empty()),
        ("ids", sampled(Dimension::Array, Scalar::Uint), Stages::FRAGMENT),
    ];
    assert_eq!(found, expected);

    let [vertex, fragment] = program.stages() else { panic!("two stages") };
    assert!(vertex.glsl_450.contains("uniform fw_binding_1\n") && vertex.glsl_450.contains("uniform fw_uniforms\n"));
    assert!(fragment.glsl_330.as_ref().unwrap().contains("usampler2DArray fw_binding_3;"));
    let module = rspirv::dr::load_words(&fragment.spirv).unwrap();
    let numbers = module.annotations.iter().filter(|note| note.operands[1] == Operand::Decoration(Decoration::Binding));
    assert_eq!(numbers.map(|note| note.operands[2].unwrap_literal_bit32()).collect::<BTreeSet<_>>(), [0, 1, 4].into());
}

#[test]
fn stated_locations_are_kept_and_the_rest_fill_the_gaps() {
    let program = valid(try_raster(MODERN));
    let inputs = [("coordinates", 0), ("position", 1), ("twist[0]", 2), ("twist[1]", 3), ("id", 5)];
    assert_eq!(ports(&program.interface().inputs), inputs);
    assert_eq!(ports(&program.interface().outputs), [("picked", 0), ("color", 1)]);
    assert_eq!(program.interface().outputs[0].scalar, Scalar::Uint);
}

#[test]
fn a_compute_shader_reports_its_group_memory_and_access() {
    let program = valid(try_compute(COMPUTE));
    let interface = program.interface();
    assert_eq!((interface.group_size, interface.shared_bytes), ([16, 4, 1], 32 * 16 + 5 * 4));
    let expected = [
        BindingKind::StorageImage {
            dimension: Dimension::Flat,
            format: Format::Rgba16Float,
            reads: false,
            writes: true,
        },
        BindingKind::StorageImage { dimension: Dimension::Volume, format: Format::R32Uint, reads: true, writes: true },
        BindingKind::StorageBuffer { bytes: 20, reads: true, writes: false },
        BindingKind::StorageBuffer { bytes: 16, reads: true, writes: true },
    ];
    assert_eq!(interface.bindings.iter().map(|binding| binding.kind).collect::<Vec<_>>(), expected);
    assert_eq!(program.stages()[0].glsl_330, None);
}

#[test]
fn glsl_330_is_offered_only_where_it_can_express_the_stage() {
    let has_330 = |value: &str| {
        let program = fullscreen(&format!(
            "#version 450\nuniform sampler2D s; in vec2 uv; out vec4 c; void main() {{ c = vec4({value}); }}"
        ));
        program.stages()[1].glsl_330.is_some()
    };
    assert!(has_330("texelFetch(s, ivec2(gl_FragCoord.xy), 0)"));
    for late in ["textureGather(s, uv)", "bitCount(int(uv.x))", "packHalf2x16(uv)", "gl_SampleID", "dFdxFine(uv.x)"] {
        assert!(!has_330(late), "{late}");
    }
    // Whichever way SPIRV-Cross writes these, the text must link.
    has_330("mix(ivec2(uv), ivec2(1), lessThan(uv, uv.yx)), fma(uv, uv, uv)");
}

#[test]
fn a_shader_discards_only_if_it_can_reach_a_discard() {
    let discards = |body: &str| {
        let cut = "void cut() { if (uv.x < 0.5) discard; }";
        fullscreen(&format!("in vec2 uv; out vec4 c; {cut} void main() {{ {body} c = uv.xyxy; }}")).interface().discards
    };
    assert!(discards("if (uv.y < 0.5) discard;"));
    assert!(discards("cut();"));
    assert!(!discards(""));
}
