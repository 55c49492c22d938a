use std::path::{Path, PathBuf};

use framewright::{Backend, Renderer, SceneRequest};
use framewright_effects::Effects;
use framewright_effects::materials::{MeshMaterial, Shadows};
use framewright_shader::automatic::Light;
use glam::{Mat4, Vec3, Vec4, vec3};

use super::stage::*;

on_both_back_ends!(
    iteration_counts_the_lights_that_a_script_asks_for,
    a_bump_mapping_script_in_ogres_style_follows_its_formula,
    one_pass_can_take_the_shadow_maps_of_two_lights,
    a_material_samples_what_a_compositor_drew,
    a_fault_names_its_place_in_the_script,
);

fn scripted(name: &str) -> MeshMaterial {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/effects/scenes/scripts");
    let library = library(|library| {
        library.load([folder]).unwrap();
        library.add_texture("bumps", texture(1, |_, _| BUMP * 0.5 + 0.5));
        library.add_texture("decal", texture(1, |_, _| DECAL));
    });
    MeshMaterial::new(&library, name).unwrap()
}

const BUMP: Vec3 = vec3(0.36, 0.48, 0.8);
const DECAL: Vec3 = vec3(0.8, 0.6, 0.4);

fn iteration_counts_the_lights_that_a_script_asks_for<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    // Each light's red is a bit of its own. In the order in which an object sees them, they are 1, 2, 4, 8 and 16.
    let point = |distance: f32, bit: f32| Light::point(Vec3::Z * distance, Vec3::X * bit);
    let mut out_of_range = point(9.0, 32.0);
    out_of_range.attenuation.x = 5.0;
    let spot = Light::spot(Vec3::Z * 3.0, Vec3::NEG_Z, Vec3::X * 8.0, 0.5, 0.6);
    let lights = [
        point(4.0, 16.0),
        spot,
        out_of_range,
        point(1.0, 2.0),
        Light::directional(Vec3::NEG_Z, Vec3::X),
        point(2.0, 4.0),
    ];
    let plate = Model::plate();
    // The shader adds its first two lights' red, 1 for each draw, and its repeat's number.
    for (name, expected) in [
        ("Count/Once", [3.0, 1.0, 0.0]),
        ("Count/EachLight", [31.0, 5.0, 0.0]),
        ("Count/EachPoint", [22.0, 3.0, 0.0]),
        ("Count/ThriceEachSpot", [24.0, 3.0, 3.0]),
        ("Count/Pairs", [31.0, 3.0, 0.0]),
        ("Count/Window", [6.0, 2.0, 0.0]),
    ] {
        let pixels = show(renderer, |graph, scene| {
            scene.lights = lights.to_vec();
            scene.objects.push(plate.object(graph, &scripted(name), Mat4::IDENTITY));
        });
        assert_eq!(pixels[MIDDLE].truncate().to_array(), expected, "{name}");
    }
}

/// With `FRAMEWRIGHT_OGRE_MEDIA` set to the folder of Ogre 1.10's sample media, Ogre's own material is checked too.
fn ogres_own(bump: Option<Vec3>) -> Option<MeshMaterial> {
    let materials = PathBuf::from(std::env::var_os("FRAMEWRIGHT_OGRE_MEDIA")?).join("materials");
    let folders = ["programs/GLSL150", "programs/GLSL400", "programs/GLSL120", "programs/GLSL", "scripts", "textures"];
    let library = library(|library| {
        library.load(folders.map(|folder| materials.join(folder))).unwrap();
        if let Some(bump) = bump {
            library.add_texture("NMBumpsOut.png", texture(1, |_, _| bump * 0.5 + 0.5));
        }
    });
    Some(MeshMaterial::new(&library, "Examples/BumpMapping/MultiLight").unwrap())
}

fn a_bump_mapping_script_in_ogres_style_follows_its_formula<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let lights = [
        Light::point(vec3(0.5, 0.8, 2.0), vec3(0.6, 0.3, 0.1)),
        Light::directional(vec3(0.3, -0.2, -1.0), vec3(0.1, 0.3, 0.5)),
    ];
    let (plate, turn, ambient) = (Model::plate(), Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2), Vec3::splat(0.1));
    // In the GLSL of Ogre's material the last pass shows white, and never samples its decal.
    for (material, decal) in
        [(scripted("Bumpy"), DECAL)].into_iter().chain(ogres_own(Some(BUMP)).map(|own| (own, Vec3::ONE)))
    {
        let pixels = show(renderer, |graph, scene| {
            (scene.lights, scene.ambient) = (lights.to_vec(), ambient);
            scene.objects.push(plate.object(graph, &material, turn));
        });
        assert_colors(&pixels, 2.0, material.name(), |index| {
            let share = |light: &Light| {
                let (position, point) = (light.homogeneous_position(), ray(index) + Vec3::Z);
                light.diffuse * turn.transform_vector3(BUMP).dot((position.truncate() - point * position.w).normalize())
            };
            Some((ambient + lights.iter().map(share).sum::<Vec3>()) * decal)
        });
    }
    if let Some(material) = ogres_own(None) {
        let pixels = show(renderer, |graph, scene| {
            scene.lights.push(Light::directional(vec3(-1.0, 0.0, -1.0), Vec3::ONE));
            scene.objects.push(plate.object(graph, &material, placed(Vec3::ZERO, 2.0)));
        });
        // A flat plate would be 0.707 all over. Its own normal map turns some of it to the light, and some away.
        assert!(pixels.iter().any(|pixel| pixel.x > 0.8) && pixels.iter().any(|pixel| pixel.x < 0.6));
    }
}

fn one_pass_can_take_the_shadow_maps_of_two_lights<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, material) = (Model::plate(), scripted("TwoShadows"));
    let pixels = show(renderer, |graph, scene| {
        scene.shadows = Some(Shadows::default().size(256));
        for slope in [0.25, -0.25] {
            let mut light = Light::directional(vec3(slope, 0.0, -1.0), Vec3::ONE);
            light.casts_shadows = true;
            scene.lights.push(light);
        }
        scene
            .objects
            .extend([Mat4::IDENTITY, placed(Vec3::Z * 2.0, 0.3)].map(|world| plate.object(graph, &material, world)));
    });
    assert_colors(&pixels, 0.0, "two maps", |index| {
        let beyond =
            [0.5, -0.5].map(|center| (ray(index).truncate() - glam::vec2(center, 0.0)).abs().max_element() - 0.3);
        beyond
            .iter()
            .all(|beyond| beyond.abs() > 0.06)
            .then(|| vec3(f32::from(beyond[0] > 0.0), f32::from(beyond[1] > 0.0), 0.0))
    });
}

fn a_material_samples_what_a_compositor_drew<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/effects/scenes/scripts");
    let (library, plate) = (library(|library| library.load([folder]).unwrap()), Model::plate());
    let (material, mut chain) = (MeshMaterial::new(&library, "Screen").unwrap(), effects.chain());
    let mut run = |chain: &mut framewright::Chain| {
        try_pixels(renderer, |graph| {
            let (mut scene, target) = (Stage::new(facing_plate()), target(graph));
            scene.objects.push(plate.object(graph, &material, Mat4::IDENTITY));
            chain.render(graph, &mut scene, target)
        })
    };
    assert!(run(&mut chain).unwrap_err().to_string().contains("no \"picture\" of \"Painter\""));
    chain.push(library.instantiate("Painter").unwrap());
    assert_eq!(run(&mut chain).unwrap()[MIDDLE], Vec4::new(0.0, 1.0, 1.0, 1.0));
}

fn a_fault_names_its_place_in_the_script<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let script = "material Lost\n{\n technique\n {\n  pass\n  {\n   texture_unit\n   {\n    texture lost.png\n   }\n  }\n }\n}\n";
    let (library, plate) = (library(|library| library.load_text("lost.material", script)), Model::plate());
    assert!(MeshMaterial::new(&library, "Lsot").err().unwrap().to_string().contains("Lost"));
    let outcome = try_pixels(renderer, |graph| {
        let mut scene = Stage::new(facing_plate());
        scene.objects.push(plate.object(graph, &MeshMaterial::new(&library, "Lost").unwrap(), Mat4::IDENTITY));
        draw(graph, &mut scene, &SceneRequest::default())
    });
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains("lost.png") && error.contains("lost.material:9:13"), "{error}");
}
