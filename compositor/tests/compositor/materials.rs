//! Render state, parameters and GLSL.

use framewright::{Backend, Clock, Renderer, Stages};
use framewright_compositor::model::{Material, MaterialPass, ProgramDef, TextureUnit};
use framewright_compositor::{Library, MeshSetup, View};
use framewright_shader::Source;
use framewright_shader::automatic::{Automatic, Camera, Context, Light};
use glam::{Mat4, Vec2, Vec3};

use crate::support::*;

on_both_back_ends!(
    blending_follows_its_factors_and_operation,
    a_material_draws_each_pass_as_often_as_it_says,
    automatic_values_follow_the_clock_and_the_target,
    a_quad_sees_the_views_lights_and_is_drawn_once,
    matrices_are_written_and_set_row_by_row,
    a_replaced_program_hands_on_its_values,
    a_pass_with_no_programs_shows_its_texture,
    old_built_ins_work_and_a_vertex_shader_may_move_the_quad,
    unified_programs_headers_attached_shaders_and_defines_work_together,
    varyings_of_other_names_link_by_slot_with_a_warning,
);

const OVER_THE_SCENE: &str =
    "compositor Test { technique { target_output { input previous; pass render_quad { material Test } } } };";

fn blending_follows_its_factors_and_operation<B: Backend>(renderer: &mut Renderer<B>) {
    // The paint is 0.4 in each channel, with an alpha of 0.25.
    let cases: [(&str, Formula, u8); 7] = [
        ("scene_blend add", |below| below + 0.4, 255),
        ("scene_blend modulate", |below| below * 0.4, 64),
        ("scene_blend alpha_blend", |below| below * 0.75 + 0.1, 207),
        ("scene_blend one one; scene_blend_op reverse_subtract", |below| below - 0.4, 191),
        ("scene_blend one one; scene_blend_op max", |below| below.max(0.4), 255),
        ("separate_scene_blend one_minus_dest_colour zero zero one", |below| (1.0 - below) * 0.4, 255),
        ("colour_write off off off on", |below| below, 64),
    ];
    for (state, formula, alpha) in cases {
        let material =
            format!("material Test : Red {{ set $paint \"0.4 0.4 0.4 0.25\"; technique {{ pass {{ {state} }} }} }}");
        let expected = Picture::busy(0).graded(formula).map(|[red, green, blue, _]| [red, green, blue, alpha]);
        draw(renderer, &library(&(OVER_THE_SCENE.to_owned() + &material))).assert_is(&expected, state);
    }
}

fn a_material_draws_each_pass_as_often_as_it_says<B: Backend>(renderer: &mut Renderer<B>) {
    let material = "material Test : Red { set $paint \"0.2 0 0 1\"; technique {
        pass {}
        pass : Flat { scene_blend add; iteration 3; fragment_program_ref Paint { param_named paint float4 0 0.2 0 0 } } } }";
    assert_eq!(draw(renderer, &library(&(OVER_THE_SCENE.to_owned() + material))), Picture::flat([51, 153, 0, 255]));
}

fn painted_with(automatic: &str, state: &str) -> String {
    let paint = format!("fragment_program_ref Paint {{ param_named_auto paint {automatic} }}");
    format!("{OVER_THE_SCENE} material Test {{ technique {{ pass : Flat {{ {state}; {paint} }} }} }}")
}

fn automatic_values_follow_the_clock_and_the_target<B: Backend>(renderer: &mut Renderer<B>) {
    let cases = [
        ("time 0.1", 0.55),
        ("time_0_x 5", 0.5),
        ("time_0_1 4", 0.375),
        ("sintime_0_x 5", 0.5_f64.sin()),
        ("frame_time", 0.25),
        ("inverse_viewport_height", 0.125),
    ];
    for (automatic, red) in cases {
        let mut chain = chain_of(&library(&painted_with(automatic, "")), &["Test"]);
        chain.set_clock(Clock::new(5.5, 0.25));
        let shown = apply(renderer, &mut chain, &Picture::busy(0));
        shown.assert_is(&Picture::flat([(red * 255.0).round() as u8, 0, 0, 0]), automatic);
    }
}

fn a_quad_sees_the_views_lights_and_is_drawn_once<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&painted_with("light_diffuse_colour 1", "scene_blend add; iteration once_per_light"));
    let mut chain = chain_of(&library, &["Test"]);
    View::of(&mut chain).lights = vec![Light::point(Vec3::ONE, Vec3::X), Light::directional(Vec3::Y, Vec3::Y * 0.2)];
    assert_eq!(apply(renderer, &mut chain, &Picture::flat(BLACK)), Picture::flat([0, 51, 0, 255]));
}

fn matrices_are_written_and_set_row_by_row<B: Backend>(renderer: &mut Renderer<B>) {
    let rotated = Picture::busy(0).map(|[red, green, blue, alpha]| [green, blue, red, alpha]);
    let library = |option: &str, rows: &str| {
        library(&format!(
            "{THROUGH_TEST_MATERIAL}
            fragment_program Matrix glsl {{ source matrix.frag; {option}; default_params {{ param_named mixer {rows} }} }}
            material Test {{ technique {{ pass : OneTexture {{ fragment_program_ref Matrix {{}} }} }} }}"
        ))
    };
    assert_eq!(draw(renderer, &library("", "matrix3x3 0 1 0  0 0 1  1 0 0")), rotated);
    assert_eq!(draw(renderer, &library("", "float9 0 1 0  0 0 1  1 0 0")), rotated);
    assert_eq!(draw(renderer, &library("column_major_matrices off", "float9 0 0 1  1 0 0  0 1 0")), rotated);
    let (mut chain, rows) = (chain_of(&library("", "float9"), &["Test"]), [0, 1, 0, 0, 0, 1, 1, 0, 0].map(f64::from));
    chain.set("Test.mixer", &rows).unwrap();
    assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), rotated);
    assert_eq!(chain.effects().next().unwrap().1.parameters()[0].value, rows);
}

fn a_replaced_program_hands_on_its_values<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&format!(
        "{THROUGH_TEST_MATERIAL}
        fragment_program Other glsl {{ source tint.frag; default_params {{ param_named zoom float 3 }} }}
        material Test : Darken {{ technique {{ pass {{ fragment_program_ref Other {{}} }} }} }}"
    ));
    draw(renderer, &library).assert_is(&Picture::busy(0).graded(|level| level * 0.4), "the parent's gain and zoom");
}

fn a_pass_with_no_programs_shows_its_texture<B: Backend>(renderer: &mut Renderer<B>) {
    let scene = Picture::busy(0);
    let cases = [
        ("texture_unit { colour_op replace }", scene.clone()),
        ("lighting off; texture_unit { scroll 0.25 0 }", Picture::new(|x, y| scene.at((x + 4) % 16, y))),
        ("lighting off; alpha_rejection less 128; texture_unit {}", Picture::flat(BLACK)),
    ];
    for (pass, expected) in cases {
        let script = format!("{THROUGH_TEST_MATERIAL} material Test {{ technique {{ pass {{ {pass} }} }} }}");
        draw(renderer, &library(&script)).assert_is(&expected, pass);
    }
}

fn old_built_ins_work_and_a_vertex_shader_may_move_the_quad<B: Backend>(renderer: &mut Renderer<B>) {
    let material = "vertex_program OldVertex glsl { source built-ins.vert }
        fragment_program OldFragment glsl { source built-ins.frag }
        material Test { technique { pass {
            vertex_program_ref OldVertex {}
            fragment_program_ref OldFragment { param_named corners float8 1 0 0 1  0 0 1 1 } } } }";
    let expected = Picture::new(|x, y| match (x, y) {
        (8.., 0..2) => RED,
        (8.., 2..4) => BLUE,
        _ => Picture::busy(0).at(x, y),
    });
    assert_eq!(draw(renderer, &library(&(OVER_THE_SCENE.to_owned() + material))), expected);
}

fn unified_programs_headers_attached_shaders_and_defines_work_together<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&format!(
        "fragment_program Swapped glsl {{ source swapped.glsl; preprocessor_defines UNUSED,ORDER=gbr }}
        fragment_program InGlsl glsl {{ source unified.frag; attach Swapped; default_params {{ param_named gain float 2 }} }}
        fragment_program Either unified {{ delegate OnlyHlsl; delegate Missing; delegate InGlsl }}
        material Test {{ technique {{ pass : OneTexture {{ fragment_program_ref Either {{}}; texture_unit second {{}} }} }} }}
        {}",
        technique(
            "texture scene 0 0 PF_BYTE_RGBA; target scene { input previous }
            target_output { pass render_quad { material Test; input 1 scene } }"
        )
    ));
    let expected =
        Picture::busy(0).map(|[red, green, blue, alpha]| [green, blue, red, alpha]).graded(|level| level * 2.0);
    draw(renderer, &library).assert_is(&expected, "swapped and doubled");
}

fn varyings_of_other_names_link_by_slot_with_a_warning<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&format!(
        "{THROUGH_TEST_MATERIAL}
        fragment_program Renamed glsl {{ source mix.frag; preprocessor_defines uv=place }}
        material Test {{ technique {{ pass : OneTexture {{ fragment_program_ref Renamed {{}} }} }} }}"
    ));
    assert_eq!(draw(renderer, &library), Picture::busy(0));
    assert_says(&library.instantiate("Test").unwrap().problems()[0], "\"place\"");
}

/// The uniforms `own` and `gl_ModelViewMatrix` of a mesh at x = 5, whose one unit is scrolled by a quarter.
fn mesh_matrices(own: Automatic, column_major: bool) -> [Vec<f64>; 2] {
    let text = "uniform mat4 own; void main() { gl_FragColor = own * gl_ModelViewMatrix[0]; }";
    let mut program = ProgramDef::new("P", Stages::FRAGMENT, Source::new("p.frag", text)).automatic("own", own);
    program.column_major = column_major;
    let mut pass = MaterialPass::showing(TextureUnit::new());
    (pass.fragment, pass.units[0].transform.scroll) = (Some("P".into()), Vec2::X * 0.25);
    let mut library = Library::new();
    library.add_program(program).add_material(Material::new("M", [pass]));

    let camera = Camera::default();
    let mut context = Context::new(&camera, [1, 1], Clock::default());
    context.world = Mat4::from_translation(Vec3::X * 5.0);
    let uniforms = library.link_for_mesh("M", MeshSetup::new(&[])).unwrap()[0].uniforms(&context).unwrap();
    ["own", "gl_ModelViewMatrix"].map(|name| uniforms.get(name).unwrap())
}

#[test]
fn a_row_major_program_has_all_its_own_automatic_matrices_transposed_and_no_built_in_one() {
    for (name, shift) in [("world_matrix", 5.0), ("texture_worldviewproj_matrix", 5.0), ("texture_matrix", 0.25)] {
        for (column_major, place_of_shift) in [(true, 12), (false, 3)] {
            let [own, built_in] = mesh_matrices(Automatic::named(name, None).unwrap(), column_major);
            assert_eq!((own[place_of_shift], built_in[12]), (shift, 5.0), "{name}, {column_major}");
        }
    }
}

#[test]
fn a_unit_far_past_the_last_has_no_transform() {
    let [own, _] = mesh_matrices(Automatic::named("texture_matrix", Some(1e30)).unwrap(), true);
    assert_eq!(own, Mat4::IDENTITY.to_cols_array().map(f64::from));
}

#[test]
fn a_material_built_in_rust_is_held_to_the_limit_on_iterations() {
    let link = |count| {
        let (mut pass, mut library) = (MaterialPass::showing(TextureUnit::new()), Library::new());
        pass.iteration.count = count;
        library.add_material(Material::new("M", [pass]));
        library.link_for_mesh("M", MeshSetup::new(&[])).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(link(1024), Ok(()));
    assert!(link(1025).unwrap_err().contains("more than 1024 times"));
}
