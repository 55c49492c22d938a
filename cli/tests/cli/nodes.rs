use std::process::Command;

use framewright::program::Bundle;
use image::{Rgba, RgbaImage};

use crate::support::{BACK_ENDS, Folder, assert_fails, busy, without_drivers};

const SCREEN: &str = include_str!("glsl/nodes/Screen.frag");
const ADD: &str = include_str!("glsl/nodes/Add.glsl");

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("r/Screen.frag", SCREEN);
    folder.write("r/Add.glsl", ADD);
    folder.write("r/Scale.glsl", ADD.replace("rgb + amount", "rgb * amount").replace("0.2", "0.5"));
    folder.write("r/Probe.glsl", include_str!("glsl/nodes/Probe.glsl"));
    RgbaImage::from_pixel(2, 2, Rgba([0, 77, 0, 255])).save(folder.path("r/swatch.png")).unwrap();
    folder
}

#[track_caller]
fn assert_shows(folder: &Folder, arguments: &str, input: [u8; 3], expected: [u8; 4]) {
    RgbaImage::from_pixel(9, 4, Rgba([input[0], input[1], input[2], 255])).save(folder.path("flat.png")).unwrap();
    folder.run(&format!("apply flat.png -o out.png -r r {arguments}"));
    for found in folder.picture("out.png").into_rgba8().pixels() {
        assert!(found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{arguments}: {found:?}");
    }
}

#[test]
fn yuv_81_90_240_is_red() {
    for back_end in BACK_ENDS {
        assert_shows(&folder(), &format!("-e Screen<Bt601Limited> {back_end}"), [81, 90, 240], [255, 0, 0, 255]);
    }
}

#[test]
fn nodes_with_the_same_names_run_in_order_and_are_set_apart() {
    let folder = folder();
    let cases = [
        ("-e Screen<Scale,Add>", 102 / 2 + 51),
        ("-e Screen<Add,Scale,Add> --set Scale.amount=1 --set Screen<Add,Scale,Add>.Add.amount=0.1", 153),
        ("-e Screen<Add,Scale> --set Screen.Add.amount=0.4 --set Screen.fade=0.5", 51),
    ];
    for ((arguments, level), back_end) in cases.into_iter().zip(BACK_ENDS.iter().cycle()) {
        assert_shows(&folder, &format!("{arguments} {back_end}"), [102; 3], [level, level, level, 255]);
    }
    folder.run("apply in.png -o out.png -r r -e Screen --backend gl");
    assert_eq!(folder.picture("out.png").to_rgb8(), image::DynamicImage::from(busy(0)).to_rgb8());
}

#[test]
fn tables_set_values_in_each_frame_and_supply_textures_unless_the_user_does() {
    let folder = folder();
    RgbaImage::from_pixel(7, 1, Rgba([0, 200, 0, 255])).save(folder.path("other.png")).unwrap();
    let [vulkan, gl] = BACK_ENDS.map(|back_end| format!("-e Screen<Probe> --frames 3 --time 0.2 --dt 0.1 {back_end}"));
    assert_shows(&folder, &vulkan, [0; 3], [102, 77, 9 + 64 + 3, 128]);
    let overridden = gl + " --set Probe.clock=1 --texture Probe.loaded=other.png";
    assert_shows(&folder, &overridden, [0; 3], [255, 200, 9 + 7 + 3, 128]);
    std::fs::remove_file(folder.path("r/swatch.png")).unwrap();
    assert_fails(&mut folder.command("apply in.png -o out.png -r r -e Screen<Probe>"), 1, "Probe.glsl:8:9");
}

#[test]
fn a_script_can_name_a_combination_as_its_source() {
    let folder = folder();
    folder.write("r/Shown.frag", SCREEN.replace(" uv", " surface_uv"));
    folder.write("r/nodes.material", include_str!("glsl/nodes/nodes.material"));
    folder.write("r/nodes.compositor", include_str!("glsl/nodes/nodes.compositor"));
    assert_eq!(folder.run("check r"), "0 errors, 0 warnings\n");
    for back_end in BACK_ENDS {
        assert_shows(&folder, &format!("-e Probed --time 0.4 {back_end}"), [0; 3], [102, 77, 9 + 64 + 3, 128]);
    }
    folder.write("r/nodes.material", include_str!("glsl/nodes/nodes.material").replace("Probe, Add", "Add"));
    folder.run("apply in.png -o out.png -r r -e Probed --backend gl");
    assert_eq!(folder.picture("out.png").to_rgb8(), image::DynamicImage::from(busy(0)).to_rgb8());
    folder.write("r/Add.glsl", ADD.replace("rgb + amount", "rgb + amuont"));
    assert_fails(&mut folder.command("check r"), 1, "Add.glsl:13:18");
}

#[test]
fn shader_prints_glsl_that_glslang_accepts_with_no_gpu() {
    let folder = folder();
    let output = without_drivers(&mut folder.command("shader Screen<Add,Scale> -r r")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Scale_run(Add_color0_1)"), "{output:?}");
    folder.write("printed.frag", output.stdout);
    assert!(Command::new("glslangValidator").arg(folder.path("printed.frag")).output().unwrap().status.success());
    assert_fails(&mut folder.command("shader Screen<Ad> -r r"), 1, "did you mean \"Add\"");
}

#[test]
fn a_bundle_holds_each_listed_combination_or_is_not_written() {
    let folder = folder();
    let listed = folder.run("shader SimpleTrans<Skin?>+Surface<Fog?> Screen<Add> -r r --list --bundle game.shaders");
    let bundle = Bundle::from_bytes(&folder.read("game.shaders")).unwrap();
    assert_eq!((listed.lines().count(), bundle.names().count()), (5, 5));
    assert!(listed.lines().all(|name| bundle.get(name).unwrap().name() == name));
    assert_fails(&mut folder.command("shader Screen<Skin?> -r r --bundle other.shaders"), 1, "Screen<Skin>");
    assert!(!folder.path("other.shaders").exists());
}

#[test]
fn a_misspelt_skeleton_node_or_uniform_gets_the_nearest_name() {
    let folder = folder();
    for (arguments, nearest) in [
        ("apply in.png -o out.png -e Scren", "Screen"),
        ("apply in.png -o out.png -e Screen<Add> --set Add.amuont=1", "Add.amount"),
        ("apply in.png -o out.png -e Screen<Scale> --set Scael.amount=1", "Scale"),
        ("shader Screen<Scael?> --list", "Scale"),
        ("shader SimpleTrans+Surfase --list", "Surface"),
    ] {
        assert_fails(&mut folder.command(&format!("{arguments} -r r")), 1, &format!("did you mean \"{nearest}\""));
    }
}

#[test]
fn check_compiles_a_node_that_no_script_uses() {
    let folder = folder();
    folder.write("r/include.glsl", "float uses_what_its_includer_declares() { return level; }");
    for path in ["r", "r/Add.glsl"] {
        assert_eq!(folder.run(&format!("check {path}")), "0 errors, 0 warnings\n");
    }
    folder.write("r/Stray.glsl", ADD.replace("COLOR0", "ELSEWHERE"));
    assert_eq!(folder.command("check r").output().unwrap().stdout, b"0 errors, 1 warning\n");
    std::fs::remove_file(folder.path("r/Stray.glsl")).unwrap();
    folder.write("r/Add.glsl", ADD.replace("rgb + amount", "rgb + amuont"));
    for path in ["r", "r/Add.glsl"] {
        assert_fails(&mut folder.command(&format!("check {path}")), 1, "Add.glsl:13:18");
    }
    folder.write("r/Add.glsl", ADD.replacen("///}}", "", 1));
    assert_fails(&mut folder.command("check r"), 1, "never closed");
}
