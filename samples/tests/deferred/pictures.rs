use framewright::report::{Fate, Work};
use framewright::{Backend, Optimize, Options, Renderer};
use framewright_samples::harness::Shot;
use framewright_samples::scene::{Finish, Scene, Shape};

use crate::support::{SHOT, difference, draw, gl, vulkan};

#[test]
fn the_back_ends_agree() {
    let difference = difference(&draw(&mut vulkan(), SHOT).picture, &draw(&mut gl(), SHOT).picture);
    assert!(difference < 1.0, "{difference}");
}

#[test]
fn red_spheres_appear_where_the_camera_puts_them() {
    let (picture, scene) = (draw(&mut vulkan(), Shot { dt: 0.0, ..SHOT }).picture, Scene::at(SHOT.time));
    let [width, height] = SHOT.size.map(|side| side as f32);
    let forward = (scene.camera.focus - scene.camera.eye).normalize();
    let right = forward.cross(glam::Vec3::Y).normalize();
    let focal_length = height / 2.0 / (scene.camera.field_of_view / 2.0).tan();
    let red_spheres: Vec<_> = (scene.objects.iter())
        .filter(|object| object.shape == Shape::Sphere && object.material.finish == Finish::Opaque)
        .filter(|object| object.material.color.x > 10.0 * object.material.color.y)
        .collect();
    assert_eq!(red_spheres.len(), 2);
    for sphere in red_spheres {
        let offset = sphere.transform.w_axis.truncate() - scene.camera.eye;
        let offset = offset * focal_length / offset.dot(forward);
        let (x, y) = (width / 2.0 + offset.dot(right), height / 2.0 - offset.dot(right.cross(forward)));
        let [red, green, blue] = picture.get_pixel(x as u32, y as u32).0;
        assert!(red > 60 && red / 2 > green.max(blue), "{red} {green} {blue} at {x}, {y}");
    }
}

fn check_switches(mut renderer: Renderer<impl Backend>) {
    type Change = fn(&mut Options);
    let changes: [Change; 7] = [
        |options| options.optimize = Optimize::None,
        |options| options.async_compute = false,
        |options| options.debugging.no_aliasing = true,
        |options| options.debugging.full_barriers = true,
        |options| options.debugging.poison = true,
        |options| options.debugging.random_order = Some(1),
        |options| (options.debugging.random_order, options.debugging.poison) = (Some(2), true),
    ];
    let expected = draw(&mut renderer, SHOT).picture;
    for change in changes {
        *renderer.options() = Options::default();
        change(renderer.options());
        let picture = draw(&mut renderer, SHOT).picture;
        assert_eq!(difference(&picture, &expected), 0.0, "{:?}", renderer.options());
    }
}

#[test]
fn no_switch_changes_the_picture_on_vulkan() {
    check_switches(vulkan());
}

#[test]
fn no_switch_changes_the_picture_on_gl() {
    check_switches(gl());
}

#[test]
fn thirty_passes_draw_or_dispatch_and_some_merge_or_run_async() {
    let report = draw(&mut vulkan(), SHOT).report;
    assert_eq!(report.passes_run, report.passes_declared);
    assert!(report.passes.iter().filter(|pass| pass.work != Work::Copy).count() >= 30);
    let pass = |name| report.passes.iter().find(|pass| pass.name == name).unwrap();
    for name in ["sky", "lamps", "glass"] {
        assert_eq!(pass(name).fate, Fate::Merged, "{name}: {:?}", pass(name).reasons);
    }
    for name in ["ssao", "ssao blur x", "ssao blur y"] {
        assert_eq!(pass(name).work, Work::AsyncCompute, "{name}");
    }
}

#[test]
fn the_history_brings_a_still_picture_closer_to_a_supersampled_one() {
    let (mut renderer, [width, height]) = (vulkan(), [160, 90]);
    let mut still = |size, frames| draw(&mut renderer, Shot { size, frames, time: 0.0, dt: 0.0 }).picture;
    let reference = image::imageops::thumbnail(&still([width * 4, height * 4], 1), width, height);
    let [first, later] = [1, 12].map(|frames| difference(&still([width, height], frames), &reference));
    assert!(later < 0.85 * first, "{later} after {first}");
}

#[test]
fn a_picture_too_small_for_the_pyramids_is_still_drawn() {
    for size in [[1, 1], [37, 2]] {
        let shot = Shot { size, ..SHOT };
        for picture in [draw(&mut vulkan(), shot).picture, draw(&mut gl(), shot).picture] {
            assert!(picture.iter().any(|&channel| channel > 40), "{size:?}");
        }
    }
}
