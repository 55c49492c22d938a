//! Runs the sample `embed-gl`, which fails if the driver's debug output says anything.

use std::process::Command;

const SAMPLE: &str = env!("CARGO_BIN_EXE_embed-gl");

fn run(command: &mut Command) {
    let output = command.arg("--validate").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_screenshot_has_an_upright_blurred_scene_under_a_sharp_chart_on_4_5_and_3_3() {
    for environment in [&[][..], &[("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_GLSL_VERSION_OVERRIDE", "330")]] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shot.png");
        run(Command::new(SAMPLE)
            .arg("--screenshot")
            .arg(&path)
            .envs(environment.iter().copied())
            .env_remove("DISPLAY"));
        let picture = image::open(path).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (960, 540));
        let is_near = |x, y, color: [f32; 3]| {
            picture[(x, y)].0.into_iter().zip(color).all(|(byte, value)| (f32::from(byte) - 255.0 * value).abs() < 2.0)
        };
        let (sky, floor) = ([0.4, 0.6, 0.8], [0.25, 0.3, 0.25]);
        assert!(is_near(959, 0, sky) && is_near(959, 539, floor));

        // A blur of sigma 3 spreads the horizon over about a dozen rows.
        let horizon = (0..540).filter(|&y| !is_near(900, y, sky) && !is_near(900, y, floor)).count();
        assert!((10..=16).contains(&horizon), "{horizon}");

        // The chart has a sharp bar, 14 pixels wide, for each of the 12 towers that the other pass drew.
        for x in 0..300 {
            let is_bar = (13..253).contains(&x) && (x - 13) % 20 < 14;
            assert_eq!(is_near(x, 520, floor), !is_bar, "column {x}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn frames_in_flight_reach_a_window_with_the_driver_silent() {
    run(Command::new("xvfb-run").args(["--auto-servernum", SAMPLE, "--frames", "12"]));
}
