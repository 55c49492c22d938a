use std::process::Command;

use image::RgbImage;

use crate::support::difference;

pub fn compositor(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_compositor"));
    command.arg("--validate").args(arguments.split(' '));
    command
}

/// The picture, or the message of a run that failed.
pub fn screenshot(arguments: &str) -> Result<RgbImage, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shot.png");
    let output = compositor(arguments).arg("--screenshot").arg(&path).output().unwrap();
    assert!(matches!((output.status.code(), path.exists()), (Some(0), true) | (Some(1), false)), "{output:?}");
    image::open(&path).map(Into::into).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn the_back_ends_agree_on_the_lit_scene_under_a_chain() {
    let arguments = "--panel off --size 161x91 --frames 2 --dt 0.05 -e depth-of-field -e bloom -e hdr -e lut --backend";
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| screenshot(&format!("{arguments} {backend}")).unwrap());
    assert!(difference(&vulkan, &gl) < 1.0, "{}", difference(&vulkan, &gl));
    assert!(difference(&vulkan, &RgbImage::new(161, 91)) > 80.0);
}

#[test]
fn under_heat_vision_a_warm_object_casts_n_dot_v_and_a_cold_one_half() {
    let arguments = ["--backend", "gl", "--panel", "off", "--size", "320x180", "--show", "scene"].join(" ");
    let heat = screenshot(&format!("{arguments} -e bloom -e heat-vision")).unwrap();
    let hottest = |left: u32, top: u32| (0..400).map(|at| heat[(left + at % 20, top + at / 20)][0]).max().unwrap();
    // The red sphere and the sphere of glass each have a point that faces the camera. The sky casts nothing.
    assert!(hottest(59, 115) >= 253 && (125..=128).contains(&hottest(60, 48)) && hottest(200, 0) == 0);
}

#[test]
fn a_name_that_is_unknown_is_refused_with_the_nearest() {
    for (arguments, nearest) in [("-e blom", "bloom"), ("--set bloom.spred=1", "spread"), ("--show albdo", "albedo")] {
        let message = screenshot(&format!("--backend gl --size 8x8 {arguments}")).unwrap_err();
        assert!(message.contains(&format!("did you mean \"{nearest}\"")), "{message}");
    }
}
