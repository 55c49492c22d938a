use framewright::Report;

use crate::support::deferred;

#[test]
fn a_screenshot_needs_no_display_and_its_memory_is_near_the_lower_bound() {
    let folder = tempfile::tempdir().unwrap();
    let output = (deferred().current_dir(&folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
        .args("--validate --size 320X180 --frames 2 --async-compute off --screenshot a.JPG --report a.json".split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(image::image_dimensions(folder.path().join("a.JPG")).unwrap(), (320, 180));
    let report: Report = serde_json::from_slice(&std::fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    assert!(report.bytes_allocated * 100 <= report.bytes_lower_bound * 105);
}

#[test]
fn bad_options_are_named_and_leave_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, named) in [
        ("--screenshot a.png --size 0x10", 2, "--size"),
        ("--screenshot a.png --frames 0", 2, "--frames"),
        ("--screenshot a.png --time nan", 2, "--time"),
        ("--screenshot a.png --size 65535x65535", 1, "65535"),
        ("--screenshot a.text", 1, "a.text"),
    ] {
        let output = deferred().current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(named), "{output:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
