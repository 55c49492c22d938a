use std::fs;

use framewright::{Program, Stages};
use framewright_shader::nodes::Composer;
use framewright_shader::{Compiler, Source};

use super::{BUSY, GAIN, PAINT, composer, printable};
use crate::support::{default_floats, valid};

fn uniforms(program: &Program) -> Vec<&str> {
    program.interface().uniforms.iter().map(|uniform| &*uniform.name).collect()
}

#[test]
fn nodes_run_left_to_right_on_the_latest_value_in_place_of_the_default_code() {
    let expected = "\
#version 450

// Paint<Gain, Gain as Again>

uniform sampler2D source;
uniform float clock;
in vec2 uv;
out vec4 color;

// Node Gain
uniform float Gain_amount = 2.0;
vec4 Gain_run(vec4 color);

float Gain_helper() {
    return Gain_amount;
}

vec4 Gain_run(vec4 color) {
    return color * Gain_helper();
}

// Node Again
uniform float Again_amount = 2.0;
vec4 Again_run(vec4 color);

float Again_helper() {
    return Again_amount;
}

vec4 Again_run(vec4 color) {
    return color * Again_helper();
}

// Skeleton
void main() {
    vec3 picked = texture(source, uv).rgb;
    // Grade: Gain, Again
    vec4 Gain_color0_1 = Gain_run(vec4(picked, 1.0));
    vec4 Again_color0_2 = Again_run(Gain_color0_1);
    vec4 graded = Again_color0_2;
    color = graded;
}
";
    let shaders = composer(&[]);
    assert_eq!(printable(&shaders, " Paint < Gain,Gain  as Again > ").glsl(), expected);
    for alone in ["Paint", "Paint<>", "Paint.frag"] {
        assert!(printable(&shaders, alone).glsl().contains("vec4 graded = vec4(picked, clock);"));
    }
}

#[test]
fn every_kind_of_global_is_private_and_members_keep_their_names() {
    let shaders = composer(&[]);
    let glsl = printable(&shaders, "Paint<Busy, Gain, Busy>").glsl().to_owned();
    assert!(glsl.contains("float Busy_calls = 0.0;") && glsl.contains("float Busy_calls_3 = 0.0;"), "{glsl}");
    let program = valid(shaders.program("Paint<Busy, Gain, Busy>"));
    let busy =
        ["lamp.color", "lamp.amount", "lamp.x", "amount", "x", "step", "phase"].map(|name| format!("Busy.{name}"));
    assert_eq!(uniforms(&program)[1..8], busy);
    assert_eq!(uniforms(&program)[8..], ["Gain.amount"]);
    assert_eq!([default_floats(&program, "Busy.amount"), default_floats(&program, "Gain.amount")], [[0.5], [2.0]]);
    let bindings = Vec::from_iter(program.interface().bindings.iter().map(|binding| &*binding.name));
    assert_eq!(bindings, ["source", "Busy.source", "Busy.blank", "Busy.Loose", "Busy.Named"]);
}

#[test]
fn a_printed_name_never_takes_one_of_the_skeleton() {
    let shaders = composer(&[("Paint.frag", &PAINT.replace("clock", "Gain_amount"))]);
    assert!(printable(&shaders, "Paint<Gain>").glsl().contains("uniform float Gain_amount_2 = 2.0;"));
}

#[test]
fn parameter_tables_reach_the_interface() {
    let program = composer(&[]).program("Paint<Busy>").unwrap();
    let interface = program.interface();
    let automatics = Vec::from_iter(interface.automatics.iter().map(|row| (&*row.uniform, &*row.value)));
    assert_eq!(automatics, [("clock", "time"), ("Busy.phase", "time_0_x 10")]);
    let described = interface.described.iter().map(|row| (&*row.binding, row.file.as_deref(), row.size, row.color));
    let expected =
        [("Busy.source", Some("art/grain.png"), Some([64, 32]), [0; 4]), ("Busy.blank", None, None, [16, 32, 48, 64])];
    assert_eq!(Vec::from_iter(described), expected);
    assert_eq!(interface.described[0].described_at, "Busy.glsl:8:9");
}

#[test]
fn a_socket_can_be_chosen_and_one_with_no_node_passes_its_input_on() {
    let shaders = composer(&[]);
    let glsl = printable(&shaders, "Count<add-1@After>").glsl().to_owned();
    assert!(glsl.contains("ivec4 second = ivec4(first, 0, 1);"), "{glsl}");
    assert!(glsl.contains("    add_1_add(add_1_number_1);\n    second = add_1_number_1;"), "{glsl}");
    let program = valid(shaders.program("Count<add-1@After, add-1@Before>"));
    assert!(program.is_compute());
    assert_eq!(uniforms(&program), ["add-1.by"]);
}

#[test]
fn an_output_that_the_skeleton_declares_is_assigned_and_not_hidden() {
    let direct = PAINT.replace("color = graded;", "").replace("vec4 graded =", "color =").replace("graded", "color");
    let glsl = printable(&composer(&[("Paint.frag", &direct)]), "Paint<Gain>").glsl().to_owned();
    assert!(glsl.contains("\n    color = Gain_color0_1;"), "{glsl}");
}

#[test]
fn a_node_may_take_what_only_an_earlier_node_gives() {
    let glsl = printable(&composer(&[]), "VideoPlanes<Bt709Full, Gain>").glsl().to_owned();
    assert!(glsl.contains("Gain_run(vec4(Bt709Full_color0_1, 1.0))"), "{glsl}");
}

#[test]
fn a_composed_source_takes_defines_and_suits_any_compiler() {
    let shaders = Composer::new();
    let vertex = shaders.load("SimpleTrans<Skin>").unwrap().source().clone().define("MOST_BONES", 3);
    let program = valid(Compiler::new().raster(&vertex, shaders.load("Surface").unwrap().source()));
    let bones = program.interface().uniforms.iter().find(|uniform| uniform.name == "Skin.bones");
    assert_eq!(bones.unwrap().elements, 3);
    assert!(program.interface().inputs.iter().any(|input| input.name == "bone_weights"));
}

#[test]
fn the_library_is_valid_with_all_nodes_and_its_skeletons_as_they_stand() {
    let shaders = Composer::new();
    let [vertex, fragment] =
        ["SimpleTrans<Skin, Morph, Instancing, LogDepth>", "Surface<NormalMap, Fog, AlphaTest, LogDepthWrite>"];
    for name in [vertex, fragment, "VideoPlanes<Bt601Limited>", "VideoEncode<ToBt709Full>"] {
        printable(&shaders, name);
    }
    let program = valid(shaders.program(&format!("{vertex} + {fragment}")));
    assert!(program.stages().iter().all(|stage| stage.glsl_330.is_some()));
    for name in ["Surface", "VideoPlanes", "VideoEncode"] {
        let plain = Source::new(name, shaders.load(name).unwrap().source().text());
        Compiler::new().check(Stages::FRAGMENT, &plain).unwrap();
    }
}

#[test]
fn files_as_people_save_them_give_the_same_shader() {
    let build = |change: &dyn Fn(&str) -> String| {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("Paint.FRAG", PAINT), ("Gain.glsl", GAIN), ("Busy.Glsl", BUSY)] {
            fs::write(folder.path().join(name), change(text)).unwrap();
        }
        let shaders = Composer::new().folder(folder.path()).unwrap();
        let name = "Paint<Busy, Gain>";
        (shaders.load(name).unwrap().glsl().to_owned(), shaders.program(name).unwrap().stages().to_vec())
    };
    let clean = build(&str::to_owned);
    assert_eq!(build(&|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), clean);
    assert_eq!(build(&|text| text.replace("    ", "\t").replace(" = ", "\t=\t").replace("///", "\t///")), clean);
    assert_eq!(build(&|text| text.trim_end().replace('\n', " // größer, 日本語 \n")), clean);
}

#[test]
fn the_first_folder_wins_and_a_combination_is_read_once() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let write = |index: usize, name: &str, text: &str| fs::write(folders[index].path().join(name), text).unwrap();
    write(0, "Fog.glsl", &GAIN.replace("uniform float amount = 2.0;", "#include \"amount.h\""));
    write(1, "amount.h", "uniform float amount = 3.0;");
    write(1, "Fog.glsl", GAIN);
    write(1, "Paint.frag", PAINT);
    write(1, "Paint.comp", super::COUNT);
    let shaders = folders.iter().try_fold(Composer::new(), Composer::folder).unwrap();
    let (first, program) = (shaders.load("Paint<Fog>").unwrap(), shaders.program("Paint<Fog>").unwrap());
    assert_eq!((default_floats(&program, "Fog.amount"), first.files().len()), (vec![3.0], 3));

    drop(folders);
    assert!(std::ptr::eq(shaders.load("Paint< Fog >").unwrap().glsl(), first.glsl()));
    assert!(std::ptr::eq(shaders.program("Paint< Fog >").unwrap().interface(), program.interface()));
}
