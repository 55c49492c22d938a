//! Runs the sample `modern` under the validation layer, where any message fails the run.
//!
//! `./dev test` names a lavapipe that has every feature in `FRAMEWRIGHT_CURRENT_LAVAPIPE`. Without one, the tests use
//! the system's driver with what that has.

use std::ffi::OsString;
use std::process::Command;
use std::sync::LazyLock;

use framewright::Report;
use framewright::report::Work;
use image::RgbImage;

const SAMPLE: &str = env!("CARGO_BIN_EXE_modern");
/// The first frame builds the shapes, the second has a past, and the third follows a frame of another size.
const SMALL: [&str; 6] = ["--size", "320x180", "--frames", "4", "--dt", "0.05"];
/// Each feature's name in messages, and a pass that runs only with it.
const FEATURES: [(&str, &str); 3] =
    [("GPU culling", "cull"), ("mesh-shader grass", "grass"), ("ray-queried shadows", "shadows")];

static PLAIN: LazyLock<Run> = LazyLock::new(|| Run::new(current_driver(), &SMALL));

fn current_driver() -> Option<OsString> {
    std::env::var_os("FRAMEWRIGHT_CURRENT_LAVAPIPE")
}

fn succeed(command: &mut Command, driver: Option<OsString>) -> String {
    command.arg("--validate").envs(driver.map(|driver| ("VK_ICD_FILENAMES", driver)));
    // Without this the layer sees no hazard in what shaders read and write.
    command.env("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true");
    let output = command.env_remove("WAYLAND_DISPLAY").output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {messages}");
    messages
}

struct Run {
    picture: RgbImage,
    report: Report,
    messages: String,
}

impl Run {
    fn new(driver: Option<OsString>, arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [picture, report] = ["shot.png", "report.json"].map(|name| folder.path().join(name));
        let mut command = Command::new(SAMPLE);
        command.args(arguments).arg("--screenshot").arg(&picture).arg("--report").arg(&report);
        Self {
            messages: succeed(command.env_remove("DISPLAY"), driver),
            picture: image::open(picture).unwrap().into_rgb8(),
            report: serde_json::from_slice(&std::fs::read(report).unwrap()).unwrap(),
        }
    }

    fn small(arguments: &[&str]) -> Self {
        Self::new(current_driver(), &[&SMALL, arguments].concat())
    }

    fn work_of(&self, name: &str) -> Option<Work> {
        self.report.passes.iter().find(|pass| pass.name == name).map(|pass| pass.work)
    }

    fn left_out(&self, name: &str) -> bool {
        self.messages.contains(&format!("left out {name}"))
    }

    fn number_after(&self, words: &str) -> u32 {
        let (_, rest) = self.messages.split_once(words).unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// The share of pixels that differ from `other`'s by more than `steps`.
    fn difference(&self, other: &Self, steps: u8) -> f32 {
        let pairs = self.picture.pixels().zip(other.picture.pixels());
        let differing = pairs.filter(|(one, other)| (0..3).any(|index| one[index].abs_diff(other[index]) > steps));
        differing.count() as f32 / self.picture.pixels().len() as f32
    }
}

#[test]
fn a_current_driver_runs_the_whole_frame() {
    assert_eq!(PLAIN.work_of("occlusion"), Some(Work::AsyncCompute));
    if current_driver().is_some() {
        assert!(!PLAIN.messages.contains("left out"), "{}", PLAIN.messages);
        assert_eq!(PLAIN.work_of("build world"), Some(Work::AsyncCompute));
    }
}

#[test]
fn any_driver_draws_the_scene_and_says_what_it_left_out() {
    for run in [&PLAIN, &Run::new(None, &SMALL)] {
        for (name, pass) in FEATURES {
            assert_eq!(run.left_out(name), run.work_of(pass).is_none(), "{name}: {}", run.messages);
        }
        let [red, _, blue] = run.picture[(160, 0)].0;
        assert!(blue > red, "the sky is not blue");
        let [red, green, blue] = run.picture[(40, 178)].0;
        assert!(green > red && green > blue, "the meadow is not green");
    }
}

#[test]
fn each_visible_feature_changes_the_picture() {
    for (feature, name) in [("textures", "bindless"), ("grass", "mesh-shader"), ("shadows", "ray-queried")] {
        if !PLAIN.left_out(name) {
            let run = Run::small(&["--without", feature]);
            let share = run.difference(&PLAIN, 12);
            assert!(run.left_out(name) && (0.02..0.6).contains(&share), "{feature} changes {share} of the pixels");
        }
    }
}

#[test]
fn culling_drops_objects_and_keeps_the_picture() {
    if !PLAIN.left_out("GPU culling") {
        assert!((30..120).contains(&PLAIN.number_after("culling kept")), "{}", PLAIN.messages);
        assert_eq!(Run::small(&["--without", "culling"]).difference(&PLAIN, 0), 0.0);
    }
}

#[test]
fn no_debugging_switch_changes_the_picture() {
    let switches: [&[&str]; 7] = [
        &["--debug", "no-aliasing"],
        &["--debug", "full-barriers"],
        &["--debug", "poison"],
        &["--debug", "no-optimizer"],
        &["--debug", "random-order", "--seed", "1"],
        &["--debug", "random-order,poison", "--seed", "2"],
        &["--async-compute", "off"],
    ];
    for arguments in switches {
        assert_eq!(Run::small(arguments).difference(&PLAIN, 0), 0.0, "{arguments:?}");
    }
}

#[test]
fn transients_take_at_most_5_percent_more_than_is_live_at_once() {
    let Report { bytes_allocated, bytes_lower_bound, .. } = Run::new(current_driver(), &["--frames", "3"]).report;
    assert!(bytes_allocated * 100 <= bytes_lower_bound * 105, "{bytes_allocated} for {bytes_lower_bound}");
}

#[test]
fn new_resolutions_take_no_new_plan_or_memory() {
    let long = Run::new(current_driver(), &["--size", "320x180", "--frames", "20"]);
    assert_eq!(long.number_after("plans:"), PLAIN.number_after("plans:"));
    assert!(long.report.bytes_allocated <= PLAIN.report.bytes_allocated);
}

#[test]
#[cfg(target_os = "linux")]
fn frames_in_flight_reach_a_window() {
    let mut command = Command::new("xvfb-run");
    succeed(command.args(["--auto-servernum", SAMPLE, "--size", "320x180", "--frames", "6"]), current_driver());
}
