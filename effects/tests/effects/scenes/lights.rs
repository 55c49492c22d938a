use framewright::{
    Address, Backend, Compare, Cull, IndexFormat, PersistentTexture, Pipeline, RasterState, Renderer, Sampler,
};
use framewright_effects::Effects;
use framewright_effects::lights::Lit;
use framewright_effects::materials::MeshMaterial;
use framewright_shader::automatic::{Light, LightKind};
use framewright_shader::{Compiler, Source};
use glam::{Mat4, Vec3, Vec4, vec3};

use super::stage::*;

on_both_back_ends!(
    additive_passes_equal_one_pass_with_every_light,
    a_knot_that_overlaps_itself_is_opaque_even_with_no_ambient_light,
    mirrored_coordinates_and_transforms_light_as_their_relief_does,
);

fn lit(lit: Lit, albedo: &PersistentTexture, normals: &PersistentTexture) -> MeshMaterial {
    let library = library(|library| {
        library.add_texture("albedo", albedo.clone()).add_texture("normals", normals.clone());
        library.add_material(lit.albedo("albedo").normal_map("normals").material("lit"));
    });
    MeshMaterial::new(&library, "lit").unwrap()
}

fn mixed_light(index: usize, count: usize) -> Light {
    let (sine, cosine) = (index as f32 * 2.4).sin_cos();
    let position = vec3(1.5 * sine, 1.5 * cosine, 1.0 + 0.1 * index as f32);
    let color = vec3(0.6 + 0.4 * sine, 0.7, 0.6 + 0.4 * cosine) * (4.0 / count as f32).min(1.0);
    let mut light = match index % 3 {
        0 => Light::point(position, color * 2.0),
        1 => Light::directional(-position, color * 0.5),
        _ => Light::spot(position, -position, color * 2.0, 0.3, 0.9),
    };
    light.attenuation = Vec4::new(50.0, 1.0, 0.2, 0.3);
    light
}

fn additive_passes_equal_one_pass_with_every_light<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let albedo = texture(8, |x, y| vec3(x as f32 / 8.0, 0.6, y as f32 / 8.0));
    let normals = texture(8, |x, y| vec3((x as f32).sin() * 0.5, (y as f32).cos() * 0.5, 1.0).normalize() * 0.5 + 0.5);
    let (knot, material) = (Model::knot(), lit(Lit::new().specular(Vec3::splat(0.5), 20.0), &albedo, &normals));
    let [vertex, fragment] =
        [include_str!("reference.vert"), include_str!("reference.frag")].map(|text| Source::new("reference", text));
    let state = RasterState::default().depth(Compare::Less).cull(Cull::Back);
    let reference = Pipeline::raster(&Compiler::new().raster(&vertex, &fragment).unwrap(), state, &[layout()]);
    let (ambient, camera) = (vec3(0.1, 0.15, 0.2), camera_at(Vec3::Z * 1.4, Vec3::NEG_Z, 0.1, 10.0));

    for count in [0, 1, 3, 16] {
        let lights: Vec<_> = (0..count).map(|index| mixed_light(index, count)).collect();
        let fields = lights.iter().flat_map(|light| {
            let kind =
                [LightKind::Directional, LightKind::Point, LightKind::Spot].iter().position(|&kind| kind == light.kind);
            let origin = light.position.extend(kind.unwrap() as f32);
            [origin, light.direction.extend(light.cone.x), light.diffuse.extend(light.cone.y), light.attenuation]
        });
        let mut fields: Vec<_> = fields.map(|field| field.to_array()).collect();
        fields.resize(64, [0.0; 4]);
        let expected = pixels(renderer, |graph| {
            let [albedo, normals] = [&albedo, &normals].map(|texture| graph.persistent("texture", texture));
            let [vertices, indices] =
                [&knot.vertices, &knot.indices].map(|buffer| graph.persistent_buffer("knot", buffer));
            let (mut attachments, reference) = (attachments(graph), reference.clone());
            let mut pass = graph.raster("reference");
            attachments.attach(&mut pass);
            pass.sample(albedo).sample(normals).vertices(vertices).indices(indices);
            pass.encode(move |encoder| {
                let sampler = Sampler::LINEAR.address(Address::Repeat);
                encoder.pipeline(&reference).texture("albedo", albedo, sampler).texture("bumps", normals, sampler);
                encoder.set("view_projection", (camera.projection * camera.view).to_cols_array());
                encoder.set("ambient", ambient.to_array()).set("eye", camera.position().to_array());
                encoder.set("count", count as i32).set("lights", &fields[..]);
                encoder.vertices(&[vertices]).indices(indices, IndexFormat::U32);
                encoder.draw_indexed(0..indices.bytes() as u32 / 4, 0, 1);
            });
            attachments.colors()[0].0
        });
        let found = show(renderer, |graph, scene| {
            (scene.camera, scene.ambient, scene.lights) = (camera, ambient, lights);
            scene.objects.push(knot.object(graph, &material, Mat4::IDENTITY));
        });
        assert_colors(&found, 2.0, &format!("{count} lights"), |index| Some(expected[index].truncate()));
        let brightest = expected.iter().map(|pixel| pixel.y).fold(0.0, f32::max);
        assert!(brightest > if count == 0 { 0.08 } else { 0.3 }, "{count} lights reach only {brightest}");
        assert!(found.iter().all(|pixel| pixel.w == 1.0));
    }
}

fn a_knot_that_overlaps_itself_is_opaque_even_with_no_ambient_light<B: Backend>(
    renderer: &mut Renderer<B>,
    _: &Effects,
) {
    let mut three_passes = Lit::new().color(Vec3::splat(0.5)).material("lit");
    let knot = Model::knot();
    let mut brightest = |material: MeshMaterial| {
        let pixels = show(renderer, |graph, scene| {
            scene.camera = camera_at(Vec3::Z * 1.4, Vec3::NEG_Z, 0.1, 10.0);
            scene.lights.push(Light::directional(Vec3::NEG_Z, Vec3::ONE));
            scene.objects.push(knot.object(graph, &material, Mat4::IDENTITY));
        });
        pixels.iter().map(|pixel| pixel.x).fold(0.0, f32::max)
    };
    // One surface gives at most the light times the albedo.
    let opaque = brightest(material(three_passes.clone()));
    assert!((0.48..=0.501).contains(&opaque), "{opaque}");
    // With no depth from a first pass, the crossings add up: so this view does have some.
    three_passes.techniques[0].passes = vec![three_passes.techniques[0].passes[1].clone()];
    assert!(brightest(material(three_passes)) > 1.5);
}

fn mirrored_coordinates_and_transforms_light_as_their_relief_does<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let bump = vec3(0.48, 0.6, 0.64);
    let material = lit(Lit::new(), &texture(1, |_, _| Vec3::ONE), &texture(1, |_, _| bump * 0.5 + 0.5));
    let to_light = vec3(0.3, 0.5, 0.8).normalize();
    for [along_u, along_v] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let mirror = vec3(along_u, along_v, 1.0);
        let tangent = (Vec3::X * along_u).extend(along_u * along_v);
        let by_uv = Model::grid([1, 1], |uv| ((uv * 2.0 - 1.0).extend(0.0), Vec3::Z, tangent, uv * mirror.truncate()));
        for (model, world) in [(by_uv, Mat4::IDENTITY), (Model::plate(), Mat4::from_scale(mirror))] {
            let pixels = show(renderer, |graph, scene| {
                scene.lights.push(Light::directional(-to_light, Vec3::ONE));
                scene.objects.push(model.object(graph, &material, world));
            });
            assert_colors(&pixels, 2.0, &format!("{mirror}"), |_| Some(Vec3::splat((bump * mirror).dot(to_light))));
        }
    }
}
