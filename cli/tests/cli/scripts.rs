//! Ogre's scripts.

use image::{Rgba, RgbaImage};

use crate::support::*;

const SCRIPT: &str = include_str!("ogre/fade.compositor");
const SHADER: &str = include_str!("ogre/fade.frag");

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("resources.cfg", "[General]\nFileSystem=scripts\nFileSystem=programs\n");
    folder.write("scripts/fade.compositor", SCRIPT);
    folder.write("programs/fade.frag", SHADER);
    // A 1x1x2 volume: a red texel, and a green one behind it.
    let header = [0x2053_4444, 124, 0x0080_100f, 1, 1, 4, 2].into_iter().chain([0; 12]);
    let format = [32, 0x41, 0, 32, 0xff, 0xff00, 0x00ff_0000, 0xff00_0000, 0x1000, 1 << 21, 0, 0, 0];
    let words = header.chain(format).chain([0xff00_00ff, 0xff00_ff00]);
    folder.write("volume.dds", words.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
    folder
}

#[test]
fn a_compositor_is_an_effect_that_takes_parameters_and_textures() {
    let folder = folder();
    for back_end in BACK_ENDS {
        let run = |setting: &str| {
            let options = format!("apply in.png -o out.png -r resources.cfg --texture Generated=volume.dds {back_end}");
            let output = folder.command(&options).args(["-e", "Fade v1.5", "--set", setting]).output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{}", messages(&output));
            folder.picture("out.png").into_rgba8()
        };
        assert_eq!(run("Fade v1.5.amount=1"), RgbaImage::from_pixel(37, 22, Rgba([0, 255, 0, 255])));
        assert_eq!(run("Fade v1.5.amount=0"), busy(0));
    }
}

#[test]
fn what_a_compositor_lacks_is_said_before_the_gpu_starts() {
    let folder = folder();
    folder.write("broken/fade.compositor", b"compositor");
    for (options, words) in [
        ("-r resources.cfg", "add --texture Generated=FILE"),
        ("-r scripts", "no resource folder holds the shader \"fade.frag\""),
        ("-r broken", "fade.compositor:1:"),
    ] {
        let mut command = folder.command(&format!("apply in.png -o out.png {options}"));
        assert_fails(without_drivers(&mut command).args(["-e", "Fade v1.5"]), 1, words);
    }
}

#[test]
fn a_users_compositor_comes_before_a_built_in_effect_of_its_name() {
    let folder = Folder::new();
    folder.write("own.compositor", "compositor gaussian-blur { technique { target_output { input previous } } }");
    folder.run("apply in.png -o out.png -r . -e gaussian-blur --backend gl");
    assert_eq!(folder.picture("out.png").into_rgba8(), busy(0));
}

#[test]
fn list_shows_compositors_and_not_their_shaders() {
    let text = folder().run("list -r resources.cfg");
    assert!(text.ends_with("Fade v1.5: a compositor, needs --texture Generated=FILE\n    amount=1\n"), "{text}");
}

#[test]
fn check_reports_the_errors_of_scripts_and_shaders_in_one_run_with_no_gpu() {
    let folder = folder();
    let check = |arguments: &str| {
        let output = without_drivers(&mut folder.command(&format!("check {arguments}"))).output().unwrap();
        (output.status.code().unwrap(), messages(&output))
    };
    assert_eq!(check("invert.frag programs/fade.frag"), (0, String::new()));
    let (status, text) = check("resources.cfg");
    assert!(status == 1 && text.starts_with("error: no resource folder holds the texture \"Generated\""), "{text}");
    let (status, text) = check("--syntax-only scripts/fade.compositor");
    assert!(status == 0 && text.starts_with("warning: no resource folder holds the shader"), "{text}");

    folder.write("scripts/fade.compositor", SCRIPT.replace("0 scene", "0 sceen").replace("previous", "last"));
    folder.write("programs/fade.frag", SHADER.replace("amount);", "amuont);"));
    folder.write("programs/alone.vert", "void main() { gl_Position = 1; }");
    let (status, text) = check("--syntax-only scripts programs");
    let places = [
        "fade.compositor:29:30",
        "fade.compositor:35:25\n   |                 input 0 sceen",
        "fade.frag:6:",
        "alone.vert:1:",
    ];
    assert!(
        status == 1 && places.iter().all(|place| text.contains(place)) && text.contains("found 4 errors"),
        "{text}"
    );
    assert_fails(&mut folder.command("check nowhere"), 1, "cannot read \"nowhere\"");
    assert_fails(&mut folder.command("check in.png"), 1, "is no script");
}

#[test]
fn check_fails_on_a_folder_with_nothing_to_check_unless_it_serves_what_is_checked() {
    let folder = Folder::new();
    folder.write("media/scripts/a.material", "material A { technique { pass { texture_unit { texture t.png } } } }");
    folder.write("media/notes.txt", "");
    folder.write("media/.hidden.material", "");
    folder.write("textures/t.png", folder.read("in.png"));
    folder.write("includes/common.glsl", "float half_of(float x) { return x / 2.0; }");
    folder.write("resources.cfg", "FileSystem=media");
    folder.write("nothing.cfg", "");
    let idle = ["media", "--syntax-only media", "textures", "includes", "resources.cfg", "nothing.cfg"];
    for arguments in idle.into_iter().chain(["media -r media/scripts", "invert.frag media"]) {
        assert_fails(&mut folder.command(&format!("check {arguments}")), 1, "not searched recursively");
    }
    assert_eq!(folder.run("check media/scripts textures"), "0 errors, 0 warnings\n");
}
