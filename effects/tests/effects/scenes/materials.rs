use framewright::{Backend, Blend, Compare, Fill, Renderer, SceneRequest};
use framewright_compositor::model::{Material, MaterialPass};
use framewright_effects::Effects;
use framewright_effects::materials::MeshMaterial;
use framewright_shader::automatic::Light;
use glam::{Mat4, Vec3, Vec4, vec3};

use super::stage::*;

on_both_back_ends!(
    queues_order_the_draws_and_requests_choose_among_them,
    translucent_objects_follow_the_opaque_ones_from_back_to_front,
    a_scheme_picks_its_technique_and_falls_back_to_the_usual_one,
    a_pass_with_no_programs_is_lit_at_its_vertices,
    wireframe_spares_a_pass_that_forbids_it,
    requests_choose_a_named_camera_or_a_cube_face,
);

fn flat(color: Vec3) -> MaterialPass {
    paint(color.extend(1.0))
}

fn one_pass(pass: MaterialPass) -> MeshMaterial {
    material(Material::new("one pass", [pass]))
}

fn middle<B: Backend>(
    renderer: &mut Renderer<B>,
    request: &SceneRequest<'_>,
    fill: impl FnOnce(&mut framewright::Graph<'_>, &mut Stage),
) -> framewright::Result<Vec3> {
    let pixels = try_pixels(renderer, |graph| {
        let mut scene = Stage::new(facing_plate());
        fill(graph, &mut scene);
        draw(graph, &mut scene, request)
    });
    Ok(pixels?[MIDDLE].truncate())
}

fn queues_order_the_draws_and_requests_choose_among_them<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let plate = Model::plate();
    let layers = [(Vec3::X, 70, 0b001), (Vec3::Y, 10, 0b010), (Vec3::Z, 50, 0b100)];
    let layers = layers.map(|(color, queue, bits)| (one_pass(flat(color).without_depth()), queue, bits));
    for (queues, mask, expected) in
        [(0..=255, 0b111, Vec3::X), (0..=69, 0b111, Vec3::Z), (0..=255, 0b010, Vec3::Y), (51..=69, 0b111, Vec3::ZERO)]
    {
        let mut request = SceneRequest::default();
        (request.queues, request.visibility_mask) = (queues, mask);
        let found = middle(renderer, &request, |graph, scene| {
            for (material, queue, bits) in &layers {
                scene.objects.push(plate.object(graph, material, Mat4::IDENTITY).queue(*queue).visibility(*bits));
            }
        });
        assert_eq!(found.unwrap(), expected, "{request:?}");
    }
}

fn translucent_objects_follow_the_opaque_ones_from_back_to_front<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, wall) = (Model::plate(), one_pass(flat(Vec3::Z)));
    let [red, green] = [Vec3::X, Vec3::Y].map(|color| {
        let mut pass = paint(color.extend(0.5)).blend(Blend::ALPHA);
        pass.state = pass.state.depth_test(Compare::LessOrEqual);
        one_pass(pass)
    });
    let found = middle(renderer, &SceneRequest::default(), |graph, scene| {
        for (material, z) in [(&red, 0.0), (&green, -3.0), (&green, -1.0), (&wall, -2.0)] {
            scene.objects.push(plate.object(graph, material, placed(Vec3::Z * z, 1.0)));
        }
    });
    assert_eq!(found.unwrap(), vec3(0.5, 0.25, 0.25));
}

fn a_scheme_picks_its_technique_and_falls_back_to_the_usual_one<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let schemes =
        Material::new("schemes", [flat(Vec3::X)]).scheme("Hot", [flat(Vec3::Y)]).scheme("Cold", [flat(Vec3::Z)]);
    let (plate, material) = (Model::plate(), material(schemes));
    for (asked, usual, expected) in [
        (None, None, Vec3::X),
        (Some("Hot"), None, Vec3::Y),
        (Some("Other"), None, Vec3::X),
        (None, Some("Cold"), Vec3::Z),
        (Some("Hot"), Some("Cold"), Vec3::Y),
    ] {
        let mut request = SceneRequest::default();
        request.material_scheme = asked;
        let found = middle(renderer, &request, |graph, scene| {
            scene.scheme = usual.map(String::from);
            scene.objects.push(plate.object(graph, &material, Mat4::IDENTITY));
        });
        assert_eq!(found.unwrap(), expected, "{asked:?} over {usual:?}");
    }
}

fn a_pass_with_no_programs_is_lit_at_its_vertices<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let mut pass = MaterialPass::default();
    (pass.surface.ambient, pass.surface.diffuse) = (Vec4::splat(0.5), Vec4::new(1.0, 0.5, 0.25, 1.0));
    let (plate, material) = (Model::plate(), one_pass(pass));
    let pixels = show(renderer, |graph, scene| {
        scene.ambient = Vec3::splat(0.2);
        let mut lamp = Light::point(Vec3::Z * 2.0_f32.sqrt(), Vec3::ONE);
        lamp.attenuation = Vec4::new(10.0, 0.0, 1.0, 0.5);
        let elsewhere = Light::spot(Vec3::Z, Vec3::Z, Vec3::ONE, 0.1, 0.2);
        scene.lights = vec![Light::directional(vec3(0.0, 0.8, -0.6), Vec3::ONE), lamp, elsewhere];
        scene.objects.push(plate.object(graph, &material, Mat4::IDENTITY));
    });
    // Each corner is 2 from the lamp, and sees it at 45 degrees.
    assert_colors(&pixels, 1.0, "plain", |_| Some(0.1 + (0.6 + 0.5_f32.sqrt() / 4.0) * vec3(1.0, 0.5, 0.25)));
}

fn wireframe_spares_a_pass_that_forbids_it<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let plate = Model::plate();
    let [lines, filled] = [true, false].map(|is_overrideable| {
        let mut pass = flat(Vec3::ONE);
        pass.fill_is_overrideable = is_overrideable;
        let pixels = show(renderer, |graph, scene| {
            scene.fill = Fill::Lines;
            scene.objects.push(plate.object(graph, &one_pass(pass), placed(Vec3::ZERO, 0.5)));
        });
        pixels.iter().filter(|pixel| pixel.x == 1.0).count()
    });
    assert!((90..150).contains(&lines) && filled == 24 * 24, "{lines} and {filled}");
}

fn requests_choose_a_named_camera_or_a_cube_face<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, red, green) = (Model::plate(), one_pass(flat(Vec3::X)), one_pass(flat(Vec3::Y)));
    let mut seen = |camera, face| {
        let mut request = SceneRequest::default();
        (request.camera, request.face) = (camera, face);
        middle(renderer, &request, |graph, scene| {
            scene.cameras.push(("mirror".into(), camera_at(Vec3::Z, Vec3::X, 0.1, 10.0)));
            let beside = placed(vec3(3.0, 0.0, 1.0), 1.0) * Mat4::from_rotation_y(-std::f32::consts::FRAC_PI_2);
            scene.objects.extend([plate.object(graph, &red, Mat4::IDENTITY), plate.object(graph, &green, beside)]);
        })
    };
    assert_eq!(seen(Some("mirror"), None).unwrap(), Vec3::Y);
    assert_eq!([0, 1, 4].map(|face| seen(None, Some(face)).unwrap()), [Vec3::Y, Vec3::ZERO, Vec3::X]);
    assert!(seen(Some("miror"), None).unwrap_err().to_string().contains("mirror"));
}
