//! Runs the sample `embed-vulkan` under the validation layer, which prints what it finds.

use std::process::Command;

const SAMPLE: &str = env!("CARGO_BIN_EXE_embed-vulkan");

fn run_silently(command: &mut Command) {
    let validation = [
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
        // With NVIDIA's driver the layer warns of a lookup of a video function, which the sample never makes.
        ("VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER", "0x22b1fbac"),
    ];
    let output = command.envs(validation).env_remove("WAYLAND_DISPLAY").output().unwrap();
    let text = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&text);
    assert!(output.status.success() && !text.contains("Validation"), "{text}");
}

fn srgb(linear: f32) -> u8 {
    (255.0 * (1.055 * linear.powf(1.0 / 2.4) - 0.055)).round() as u8
}

#[test]
fn the_screenshot_has_a_blurred_scene_under_a_sharp_legend() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    run_silently(Command::new(SAMPLE).arg("--screenshot").arg(&path).env_remove("DISPLAY"));
    let picture = image::open(path).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (960, 540));
    let is_near =
        |x, y, linear: [f32; 3]| (0..3).all(|index| picture[(x, y)][index].abs_diff(srgb(linear[index])) <= 2);
    let (night, sun) = ([0.01, 0.012, 0.03], [1.0, 0.7, 0.2]);

    assert!(is_near(959, 539, night));
    // The sun faces us at the centre, where 0.61 of the light falls on the fifth of it that does not glow.
    assert!(is_near(480, 270, sun.map(|channel| channel * (0.8 + 0.2 * (0.05 + 0.95 * 0.609)))));
    // Its radius is 64.8 pixels, and the blur spreads its edge over several.
    let edge: Vec<_> = (200..211).map(|y| picture[(480, y)][0]).collect();
    assert!(edge.is_sorted_by(|outer, inner| outer < inner), "{edge:?}");

    // The legend has one sharp swatch for each of the 13 bodies that the other pass drew.
    let row: Vec<_> = (0..480).map(|x| is_near(x, 21, night)).collect();
    assert_eq!(row.windows(2).filter(|pair| pair == &[true, false]).count(), 13);
    assert!(is_near(10, 21, night) && is_near(11, 21, sun.map(|channel| channel * 0.85)));
}

#[test]
#[cfg(target_os = "linux")]
fn frames_in_flight_reach_a_window_with_validation_silent() {
    run_silently(Command::new("xvfb-run").args(["--auto-servernum", SAMPLE, "--frames", "12"]));
}
