//! Textures, targets and the kinds of pass.

use framewright::{Backend, Renderer};
use framewright_compositor::View;
use framewright_shader::automatic::Camera;
use glam::{Mat4, Vec3};

use crate::support::*;

on_both_back_ends!(
    a_texture_starts_as_zeros_and_is_never_cleared_unasked,
    an_output_that_draws_nothing_shows_the_background,
    formats_keep_only_their_channels,
    eight_bit_targets_clamp_and_float_ones_do_not,
    a_scaled_size_truncates_to_at_least_one,
    several_formats_make_several_attachments,
    a_stencil_mark_reaches_the_targets_of_its_pool,
    depth_is_shared_within_a_pool_only,
    a_depth_texture_reads_as_grey,
    outputs_and_attachments_need_not_be_as_many,
    a_pass_may_sample_its_own_target,
    a_compute_pass_writes_its_input,
    cube_faces_and_array_layers_are_targets,
    a_multisampled_texture_is_resolved_for_its_readers,
    quad_normals_are_the_far_corners,
);

const SCENE: &str = "texture scene 0 0 PF_BYTE_RGBA; target scene { input previous };";

fn showing(texture: &str) -> String {
    format!("target_output {{ pass render_quad {{ material Copy; input 0 {texture} }} }};")
}

fn a_texture_starts_as_zeros_and_is_never_cleared_unasked<B: Backend>(renderer: &mut Renderer<B>) {
    let passes = "texture sum 0 0 PF_R8G8B8; target sum { input none; pass render_quad { material AddTenth } };";
    let mut chain = chain_of(&library(&technique(&(passes.to_owned() + &showing("sum")))), &["Test"]);
    let mut level = 0;
    for frame in 0..3 {
        let shown = apply(renderer, &mut chain, &Picture::busy(0));
        shown.assert_is(&Picture::flat([level + 26, level + 26, level + 26, 255]), &format!("frame {frame}"));
        level = shown.at(0, 0)[0];
    }
}

fn an_output_that_draws_nothing_shows_the_background<B: Backend>(renderer: &mut Renderer<B>) {
    assert_eq!(draw(renderer, &library(&technique(SCENE))), Picture::flat(BLACK));
    let half = library(&technique("target_output { pass render_quad { material RedOnRight } }"));
    assert_eq!(draw(renderer, &half), Picture::new(|x, _| if x < 8 { BLACK } else { RED }));
}

fn formats_keep_only_their_channels<B: Backend>(renderer: &mut Renderer<B>) {
    let cases = [
        ("PF_A8R8G8B8", [51, 102, 153, 204]),
        ("PF_BYTE_RGBA gamma", [51, 102, 153, 204]),
        ("PF_R8G8B8", [51, 102, 153, 255]),
        ("PF_FLOAT16_RGB", [51, 102, 153, 255]),
        ("PF_L8", [51, 51, 51, 255]),
        ("PF_FLOAT32_R", [51, 0, 0, 255]),
        ("PF_FLOAT16_GR", [51, 102, 0, 255]),
    ];
    for (format, expected) in cases {
        let library = library(&format!("compositor Test : Copy {{ set $format \"{format}\" }}"));
        let shown = apply(renderer, &mut chain_of(&library, &["Test"]), &Picture::flat([51, 102, 153, 204]));
        shown.assert_is(&Picture::flat(expected), format);
    }
}

fn eight_bit_targets_clamp_and_float_ones_do_not<B: Backend>(renderer: &mut Renderer<B>) {
    for (format, most) in [("PF_BYTE_RGBA", 1.0), ("PF_FLOAT16_RGBA", f64::MAX)] {
        let library = library(&format!("compositor Test : Darken {{ set $format {format} }}"));
        let shown = apply(renderer, &mut chain_of(&library, &["Lift", "Test"]), &Picture::busy(0));
        shown.assert_is(&Picture::busy(0).graded(|level| (level + 0.2).min(most) * 0.4), format);
    }
}

fn a_scaled_size_truncates_to_at_least_one<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(
        "material Test : Red { technique { pass {
            texture_unit {}; fragment_program_ref Paint { param_named_auto paint inverse_texture_size 0 } } } }
        compositor Test : Filter { set $material Test; set $size \"target_width_scaled 0.37 target_height_scaled 0.01\" }",
    );
    assert_eq!(draw(renderer, &library).at(0, 0)[..2], [255 / 5, 255]);
}

fn several_formats_make_several_attachments<B: Backend>(renderer: &mut Renderer<B>) {
    let pair = "texture pair 0 0 PF_BYTE_RGBA PF_FLOAT16_RGB; target pair { pass render_quad { material Spread; input 0 scene } };";
    for (input, expected) in [("pair", Picture::busy(0)), ("pair 1", Picture::busy(0).graded(|level| 1.0 - level))] {
        draw(renderer, &library(&technique(&[SCENE, pair, &showing(input)].concat()))).assert_is(&expected, input);
    }
}

fn a_stencil_mark_reaches_the_targets_of_its_pool<B: Backend>(renderer: &mut Renderer<B>) {
    let passes = "texture unread 0 0 PF_L8; texture masked 0 0 PF_BYTE_RGBA
        target unread {
            pass clear { buffers stencil; stencil_value 1 }
            pass stencil { check on; comp_func always_pass; pass_op increment }
            pass render_quad { material RedOnRight }
            pass stencil { check on; comp_func equal; ref_value 2 } }
        target masked {
            pass clear { buffers colour; colour_value 0 0 1 }
            pass render_quad { material Copy; input 0 scene }
            pass stencil { check off } };";
    let shown = draw(renderer, &library(&technique(&[SCENE, passes, &showing("masked")].concat())));
    assert_eq!(shown, Picture::new(|x, y| if x < 8 { BLUE } else { Picture::busy(0).at(x, y) }));
}

fn depth_is_shared_within_a_pool_only<B: Backend>(renderer: &mut Renderer<B>) {
    let materials = "fragment_program Sloped glsl { source paint.frag; preprocessor_defines DEPTH=uv.x }
        fragment_program Halfway glsl { source paint.frag; preprocessor_defines DEPTH=0.5 }
        material Sloped { technique { pass : Flat { depth_check on; fragment_program_ref Sloped {} } } }
        material Halfway { technique { pass : Flat {
            depth_check on; fragment_program_ref Halfway { param_named paint float4 1 0 0 1 } } } };";
    for (pool, first_red) in [(2, 8), (3, 0), (0, 0)] {
        let passes = format!(
            "texture slope 0 0 PF_FLOAT16_R depth_pool 2; texture tested 0 0 PF_BYTE_RGBA depth_pool {pool}
            target slope {{ pass clear {{}}; pass render_quad {{ material Sloped }} }}
            target tested {{ pass clear {{ buffers colour; colour_value 0 0 1 }}; pass render_quad {{ material Halfway }} }};"
        );
        let shown = draw(renderer, &library(&(materials.to_owned() + &technique(&(passes + &showing("tested"))))));
        assert_eq!(shown, Picture::new(|x, _| if x < first_red { BLUE } else { RED }), "pool {pool}");
    }
}

fn a_depth_texture_reads_as_grey<B: Backend>(renderer: &mut Renderer<B>) {
    let material = "fragment_program Sloped glsl { source paint.frag; preprocessor_defines DEPTH=uv.x }
        material Sloped { technique { pass : Flat { depth_check on; fragment_program_ref Sloped {} } } };";
    let passes = "texture depth 0 0 PF_DEPTH16; target depth { pass clear {}; pass render_quad { material Sloped } };";
    let shown = draw(renderer, &library(&(material.to_owned() + &technique(&(passes.to_owned() + &showing("depth"))))));
    let level = |x: u32| ((f64::from(x) + 0.5) / 16.0 * 255.0).round() as u8;
    shown.assert_is(&Picture::new(|x, _| [level(x), level(x), level(x), 255]), "slope");
}

fn outputs_and_attachments_need_not_be_as_many<B: Backend>(renderer: &mut Renderer<B>) {
    let two_into_one = library("compositor Test : Filter { set $material Spread }");
    let one_into_two = library("compositor Test : Copy { set $format \"PF_BYTE_RGBA PF_BYTE_RGBA\" }");
    assert_eq!([draw(renderer, &two_into_one), draw(renderer, &one_into_two)], [0, 0].map(Picture::busy));
}

fn a_pass_may_sample_its_own_target<B: Backend>(renderer: &mut Renderer<B>) {
    let again = "target scene { pass render_quad { material Invert; input 0 scene } };";
    let shown = draw(renderer, &library(&technique(&[SCENE, again, &showing("scene")].concat())));
    shown.assert_is(&Picture::busy(0).graded(|level| 1.0 - level), "inverted in place");
}

fn a_compute_pass_writes_its_input<B: Backend>(renderer: &mut Renderer<B>) {
    let material = "compute_program Ramp glsl { source ramp.comp }
        material Ramp { technique { pass { compute_program_ref Ramp {}; texture_unit { unordered_access_mip 0 } } } };";
    let passes = "texture ramp 0 0 PF_BYTE_RGBA; target ramp { pass compute { material Ramp; input 0 ramp; thread_groups 2 1 1 } };";
    let shown = draw(renderer, &library(&(material.to_owned() + &technique(&(passes.to_owned() + &showing("ramp"))))));
    assert_eq!(shown, Picture::new(|x, y| [x as u8 * 8, y as u8 * 8, 0, 255]));
}

fn cube_faces_and_array_layers_are_targets<B: Backend>(renderer: &mut Renderer<B>) {
    for (shape, sampler, place) in [
        ("PF_BYTE_RGBA cubic", "samplerCube", "vec3(0.5-uv.x)*mat3(vec3(1.0),vec3(0.0),vec3(0.0))"),
        ("2 PF_BYTE_RGBA 2d_array", "sampler2DArray", "vec3(uv.x)"),
    ] {
        let passes = format!(
            "texture layers 4 4 {shape}
            target layers 0 {{ pass clear {{ colour_value 0 1 0 }} }}
            target layers 1 {{ pass render_quad {{ material Red }} }}
            target_output {{ pass render_quad {{ material Lookup; input 0 layers }} }}"
        );
        let mut library = library(&technique(&passes));
        add_lookup(&mut library, sampler, place, "");
        assert_eq!(draw(renderer, &library), Picture::new(|x, _| if x < 8 { GREEN } else { RED }), "{shape}");
    }
}

fn a_multisampled_texture_is_resolved_for_its_readers<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library("compositor Test : Invert { set $format \"PF_BYTE_RGBA fsaa 4\" }");
    draw(renderer, &library).assert_is(&Picture::busy(0).graded(|level| 1.0 - level), "resolved");
}

fn quad_normals_are_the_far_corners<B: Backend>(renderer: &mut Renderer<B>) {
    for (space, shift) in [("view", 0.0), ("world", 2.0)] {
        let library = library(&format!(
            "vertex_program CornersVertex glsl {{
                source corners.vert; default_params {{ param_named_auto world_view_projection worldviewproj_matrix }} }}
            fragment_program CornersFragment glsl {{ source corners.frag }}
            material Corners {{ technique {{ pass {{
                vertex_program_ref CornersVertex {{}}; fragment_program_ref CornersFragment {{}} }} }} }}
            {}",
            technique(&format!(
                "target_output {{ pass render_quad {{ material Corners; quad_normals camera_far_corners_{space}_space }} }}"
            ))
        ));
        let mut chain = chain_of(&library, &["Test"]);
        let view = Mat4::from_translation(Vec3::X * -2.0);
        View::of(&mut chain).camera = Camera::perspective(view, std::f32::consts::FRAC_PI_2, 2.0, 1.0, 4.0);
        // The far plane is 16 by 8, so a pixel is one unit.
        let level = |units: f64| ((units / 20.0 + 0.5) * 255.0).round() as u8;
        let expected =
            Picture::new(|x, y| [level(f64::from(x) - 7.5 + shift), level(3.5 - f64::from(y)), level(-4.0), 255]);
        apply(renderer, &mut chain, &Picture::busy(0)).assert_is(&expected, space);
    }
}
