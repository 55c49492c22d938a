use framewright::{Backend, Compare, Format, PersistentTexture, Renderer, Sampler, SceneRequest, TextureDesc};
use framewright_compositor::model::{Material, MaterialPass, TextureUnit};
use framewright_effects::Effects;
use framewright_effects::lights::Lit;
use framewright_effects::materials::{MeshMaterial, Shadows};
use framewright_shader::automatic::{Light, LightKind};
use glam::{Mat4, Quat, Vec3, Vec4, vec3};

use super::stage::*;

on_both_back_ends!(
    a_shadowed_pixel_is_ambient_times_albedo_and_a_lit_one_is_unchanged,
    a_point_light_casts_through_all_six_faces,
    edges_are_filtered,
    a_caster_that_cuts_holes_lets_light_through_them,
    a_grazing_light_leaves_no_acne,
    shadow_memory_does_not_grow_with_the_lights,
    shadows_can_be_switched_off_at_every_level,
    a_bad_shadow_setting_is_named,
);

const AMBIENT: Vec3 = vec3(0.1, 0.2, 0.3);
const ALBEDO: Vec3 = vec3(0.9, 0.5, 0.7);
/// A square of this reach hangs above the plate, behind the camera.
const BLOCKER: (Vec3, f32) = (vec3(0.1, -0.15, 1.5), 0.2);

fn casting(mut light: Light) -> Light {
    light.casts_shadows = true;
    light
}

fn each_kind() -> [Light; 4] {
    let (position, color) = (vec3(0.3, 0.1, 3.0), Vec3::splat(0.6));
    let spot = |outer| Light::spot(position, Vec3::NEG_Z, color, 1.0, outer);
    [Light::directional(vec3(-0.2, 0.1, -1.0), color), Light::point(position, color), spot(1.2), spot(3.0)].map(casting)
}

struct Room {
    plate: Model,
    material: MeshMaterial,
}

impl Room {
    fn new() -> Self {
        Self { plate: Model::plate(), material: material(Lit::new().color(ALBEDO).material("lit")) }
    }

    /// All of it is turned by `turn`, so the picture stays the same.
    fn fill(&self, graph: &mut framewright::Graph<'_>, scene: &mut Stage, lights: &[Light], turn: Quat) {
        let world = Mat4::from_quat(turn);
        scene.camera.view *= world.inverse();
        (scene.ambient, scene.shadows) = (AMBIENT, Some(Shadows::default().size(384)));
        scene.lights.extend(lights.iter().copied().map(|mut light| {
            (light.position, light.direction) = (turn * light.position, turn * light.direction);
            light
        }));
        scene.objects.push(self.plate.object(graph, &self.material, world));
        scene.objects.push(self.plate.object(graph, &self.material, world * placed(BLOCKER.0, BLOCKER.1)));
    }

    fn show<B: Backend>(&self, renderer: &mut Renderer<B>, lights: &[Light], turn: Quat) -> Vec<Vec4> {
        show(renderer, |graph, scene| self.fill(graph, scene, lights, turn))
    }

    #[track_caller]
    fn check<B: Backend>(&self, renderer: &mut Renderer<B>, light: Light, turn: Quat) {
        let pixels = self.show(renderer, &[light], turn);
        let case = format!("{:?} turned by {turn}", light.kind);
        let to_light = |index: usize| {
            let (light, point) = (light.homogeneous_position(), ray(index) + Vec3::Z);
            (point, (light.truncate() - point * light.w).normalize())
        };
        let beyond_edge = |index: usize| {
            let (point, along) = to_light(index);
            (point + along * (BLOCKER.0.z / along.z) - BLOCKER.0).abs().max_element() - BLOCKER.1
        };
        let shadowed =
            assert_colors(&pixels, 0.3, &case, |index| (beyond_edge(index) < -0.09).then_some(AMBIENT * ALBEDO));
        let lit = assert_colors(&pixels, 1.0, &case, |index| {
            let is_in_cone = light.kind != LightKind::Spot || to_light(index).1.z > 0.5_f32.cos();
            (beyond_edge(index) > 0.09 && is_in_cone).then(|| (AMBIENT + light.diffuse * to_light(index).1.z) * ALBEDO)
        });
        assert!(shadowed > 20 && lit > 1000, "{case}: {shadowed} shadowed and {lit} lit");
    }
}

fn a_shadowed_pixel_is_ambient_times_albedo_and_a_lit_one_is_unchanged<B: Backend>(
    renderer: &mut Renderer<B>,
    _: &Effects,
) {
    let room = Room::new();
    for light in each_kind() {
        room.check(renderer, light, Quat::from_rotation_y(0.4));
    }
    // Each light has a map of its own.
    let alone = each_kind().map(|light| room.show(renderer, &[light], Quat::IDENTITY));
    assert_colors(&room.show(renderer, &each_kind(), Quat::IDENTITY), 2.0, "together", |index| {
        Some(alone.iter().map(|pixels| pixels[index].truncate()).sum::<Vec3>() - 3.0 * AMBIENT * ALBEDO)
    });
}

fn a_point_light_casts_through_all_six_faces<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (room, axes) = (Room::new(), [Vec3::X, Vec3::Y, Vec3::Z]);
    // Along a diagonal, the shadow lies across the corner where three faces meet.
    for toward in axes.into_iter().chain([Vec3::ONE.normalize()]).flat_map(|axis| [axis, -axis]) {
        room.check(renderer, each_kind()[1], Quat::from_rotation_arc(Vec3::Z, toward));
    }
}

fn edges_are_filtered<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let room = Room::new();
    for light in each_kind() {
        let coarse = |lights: &[Light], renderer: &mut Renderer<B>| {
            show(renderer, |graph, scene| {
                room.fill(graph, scene, lights, Quat::IDENTITY);
                scene.shadows = Some(Shadows::default().size(96));
            })
        };
        let mut unshadowed = light;
        unshadowed.casts_shadows = false;
        let (shadowed, full, dark) =
            (coarse(&[light], renderer), coarse(&[unshadowed], renderer), AMBIENT.x * ALBEDO.x);
        let shares = shadowed.iter().zip(full).map(|(shadowed, full)| (shadowed.x - dark) / (full.x - dark));
        assert!(shares.filter(|share| (0.1..0.9).contains(share)).count() > 20, "{:?}", light.kind);
    }
}

fn shadow_memory_does_not_grow_with_the_lights<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let room = Room::new();
    let reports = [1, 3, 16].map(|count| {
        let lights: Vec<_> = each_kind().into_iter().cycle().take(count).collect();
        room.show(renderer, &lights, Quat::IDENTITY);
        let report = renderer.report().unwrap();
        assert_eq!(report.resources.iter().filter(|resource| resource.name == "shadow map").count(), count);
        report
    });
    assert!(reports.iter().all(|report| report.bytes_allocated == reports[0].bytes_allocated));
    assert!(reports[2].bytes_unaliased >= 16 * 384 * 384 * 4 && reports[2].bytes_allocated < 2 * 384 * 384 * 4);
}

fn shadows_can_be_switched_off_at_every_level<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (room, mut unreceptive) = (Room::new(), Lit::new().color(ALBEDO).material("lit"));
    unreceptive.receives_shadows = false;
    let (unreceptive, light) = (material(unreceptive), each_kind()[0]);
    type Switch<'a> = &'a dyn Fn(&mut Stage, &mut SceneRequest<'_>);
    let switches: [Switch<'_>; 6] = [
        &|scene, _| scene.shadows = None,
        &|_, request| request.shadows = false,
        &|scene, _| scene.lights[0].casts_shadows = false,
        &|scene, _| scene.objects[1].casts_shadows = false,
        &|scene, _| scene.objects[1].visibility = 0,
        &|scene, _| scene.objects[0].material = unreceptive.clone(),
    ];
    for (case, switch) in switches.into_iter().enumerate() {
        let pixels = pixels(renderer, |graph| {
            let (mut scene, mut request) = (Stage::new(facing_plate()), SceneRequest::default());
            room.fill(graph, &mut scene, &[light], Quat::IDENTITY);
            switch(&mut scene, &mut request);
            draw(graph, &mut scene, &request)
        });
        assert_colors(&pixels, 1.0, &format!("switch {case}"), |_| {
            Some((AMBIENT - light.diffuse * light.direction.z) * ALBEDO)
        });
    }
}

fn a_bad_shadow_setting_is_named<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (room, usual) = (Room::new(), Shadows::default());
    for (shadows, named) in
        [(usual.size(0), "not 0"), (usual.size(1 << 20), "shadow map"), (usual.distance(f32::NAN), "NaN")]
    {
        let outcome = try_pixels(renderer, |graph| {
            let mut scene = Stage::new(facing_plate());
            room.fill(graph, &mut scene, &each_kind(), Quat::IDENTITY);
            scene.shadows = Some(shadows);
            draw(graph, &mut scene, &SceneRequest::default())
        });
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}

fn a_caster_that_cuts_holes_lets_light_through_them<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let left_half =
        PersistentTexture::with_texels(TextureDesc::new(2, 1, Format::Rgba8Unorm), [0, 0, 0, 255, 0, 0, 0, 0]);
    let mut pass = MaterialPass::showing(TextureUnit::named("left half").sampler(Sampler::NEAREST));
    (pass.alpha_test, pass.surface.alpha_reference) = (Compare::Greater, 0.5);
    let library =
        library(|library| _ = library.add_texture("left half", left_half).add_material(Material::new("cut", [pass])));
    let (room, cut) = (Room::new(), MeshMaterial::new(&library, "cut").unwrap());
    let pixels = show(renderer, |graph, scene| {
        room.fill(graph, scene, &[casting(Light::directional(Vec3::NEG_Z, Vec3::ONE))], Quat::IDENTITY);
        scene.objects[1] = room.plate.object(graph, &cut, placed(Vec3::Z * 1.5, 1.2));
    });
    assert_colors(&pixels, 1.0, "cut", |index| {
        Some((AMBIENT + f32::from(ray(index).x > 0.0)) * ALBEDO).filter(|_| ray(index).x.abs() > 0.05)
    });
}

fn a_grazing_light_leaves_no_acne<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (room, position) = (Room::new(), vec3(2.5, 1.0, 0.4));
    for light in [
        Light::directional(-position, Vec3::ONE),
        Light::point(position, Vec3::ONE),
        Light::spot(position, -position, Vec3::ONE, 1.2, 1.5),
    ] {
        let [plain, shadowed] = [light, casting(light)].map(|light| room.show(renderer, &[light], Quat::IDENTITY));
        assert_colors(&shadowed, 0.3, &format!("{:?}", light.kind), |index| Some(plain[index].truncate()));
    }
}
