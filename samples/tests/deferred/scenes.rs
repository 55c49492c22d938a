//! The samples `layers` and `lights`, as screenshots and in a window.

use std::process::Command;

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;

use crate::support::difference;
use crate::window::{Process, grab, start_xvfb, wait_for};

const LAYERS: &str = env!("CARGO_BIN_EXE_layers");
const LIGHTS: &str = env!("CARGO_BIN_EXE_lights");

fn screenshot(sample: &str, arguments: &str) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(sample);
    command.current_dir(&folder).args(["--validate", "--screenshot", "shot.png"]).args(arguments.split(' '));
    let output = command.env_remove("DISPLAY").output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    image::open(folder.path().join("shot.png")).unwrap().into_rgb8()
}

/// The pure red pixels, and the pure green ones in each ninth of the width.
fn plates(picture: &RgbImage) -> (usize, [usize; 9]) {
    let mut green = [0; 9];
    for (x, _, _) in picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == [0, 255, 0]) {
        green[(x * 9 / picture.width()) as usize] += 1;
    }
    (picture.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count(), green)
}

#[test]
fn the_test_pattern_shows_red_only_with_a_single_range() {
    for backend in ["vulkan", "gl"] {
        let pattern =
            |mode| screenshot(LAYERS, &format!("--test-pattern --size 180x60 --backend {backend} --mode {mode}"));
        assert!(plates(&pattern("single")).0 > 0);
        for mode in ["sliced", "reversed", "log"] {
            // A plate is 0.8 of its ninth wide, and twice as high.
            assert_eq!(plates(&pattern(mode)), (0, [16 * 32; 9]), "{mode} on {backend}");
        }
    }
}

#[test]
fn bad_options_are_named() {
    for (sample, option, value) in [
        (LAYERS, "--mode", "double"),
        (LIGHTS, "--lights", "257"),
        (LIGHTS, "--passes", "ambient,glow"),
        (LIGHTS, "--shadows", "soft"),
    ] {
        let output = Command::new(sample).args([option, value]).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(option),
            "{output:?}"
        );
    }
}

/// Xdotool's commands, the window's size after them, and what it must then show.
type Step<'a> = (&'a str, [u32; 2], &'a dyn Fn(&RgbImage) -> bool);

/// Whether a window shows what a screenshot on Vulkan does.
fn like(sample: &str, arguments: &str) -> impl Fn(&RgbImage) -> bool + use<> {
    let expected = screenshot(sample, arguments);
    move |seen| seen.dimensions() == expected.dimensions() && difference(seen, &expected) < 0.5
}

/// Takes the window through the steps, and then checks that a drag and the wheel each move the camera.
fn drive(sample: &str, arguments: &str, steps: &[Step<'_>]) {
    for backend in ["vulkan", "gl"] {
        let (_xvfb, display) = start_xvfb();
        let (server, screen) = x11rb::connect(Some(&display)).unwrap();
        let mut command = Command::new(sample);
        command.args(["--backend", backend, "--validate", "--dt", "0"]).args(arguments.split(' '));
        let mut process = Process(command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        let act = |window: u32, commands: &str| {
            let commands = format!("windowfocus --sync WINDOW {commands}").replace("WINDOW", &window.to_string());
            let status = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &display).status();
            assert!(status.expect("xdotool runs").success(), "{commands}");
        };
        let mut see = |what: &str, size, test: &dyn Fn(&RgbImage) -> bool| {
            wait_for(&format!("\"{what}\" on {backend}"), || {
                assert_eq!(process.0.try_wait().unwrap(), None, "the sample ended early");
                let windows = server.query_tree(server.setup().roots[screen].root).unwrap().reply().unwrap().children;
                windows.into_iter().find_map(|window| Some((window, grab(&server, window, size).filter(test)?)))
            })
        };

        let mut last: Option<(u32, RgbImage)> = None;
        for &(commands, size, expected) in steps {
            if let Some((window, before)) = &last {
                assert!(!expected(before), "\"{commands}\" would change nothing");
                act(*window, commands);
            }
            last = Some(see(commands, size, expected));
        }
        let (window, mut before) = last.unwrap();
        let drag = "mousemove --window WINDOW 10 10 mousedown 1 mousemove --window WINDOW 80 40 mouseup 1";
        for commands in [drag, "click --repeat 6 --delay 1 4"] {
            act(window, commands);
            before = see(commands, before.dimensions().into(), &|seen| difference(seen, &before) > 2.0).1;
        }
        act(window, "key Escape");
        assert!(wait_for("Escape to close the window", || process.0.try_wait().unwrap()).success());
    }
}

#[test]
fn the_layers_window_follows_keys_mouse_and_size_alike_on_both_back_ends() {
    let [flight, pattern] = ["--size 96x54", "--size 126x70 --test-pattern"].map(|arguments| like(LAYERS, arguments));
    let steps: [Step<'_>; 4] = [
        ("", [96, 54], &flight),
        ("key t windowsize WINDOW 126 70", [126, 70], &pattern),
        // Where depths fight, each driver rounds in its own way.
        ("key 1", [126, 70], &|seen| plates(seen).0 > 0),
        // Reversed depth draws the same flight as slices do.
        ("key 3 t windowsize WINDOW 96 54", [96, 54], &flight),
    ];
    drive(LAYERS, "--size 96x54", &steps);
}

#[test]
fn the_lights_window_follows_keys_mouse_and_size_alike_on_both_back_ends() {
    let [shadowed, more, undecorated] = [
        "--size 96x54 --lights 1",
        "--size 126x70 --lights 2 --shadows off",
        "--size 126x70 --lights 2 --shadows off --passes light",
    ]
    .map(|arguments| like(LIGHTS, arguments));
    let unlit = like(LIGHTS, "--size 126x70 --lights 0");
    let steps: [Step<'_>; 5] = [
        ("", [96, 54], &shadowed),
        ("key s plus windowsize WINDOW 126 70", [126, 70], &more),
        ("key a d", [126, 70], &undecorated),
        ("key a d l", [126, 70], &unlit),
        ("key l", [126, 70], &more),
    ];
    drive(LIGHTS, "--size 96x54 --lights 1", &steps);
}
