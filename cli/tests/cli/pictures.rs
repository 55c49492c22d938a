use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageBuffer, ImageEncoder, Luma, Rgb, RgbImage, Rgba, Rgba32FImage};

use crate::support::*;

#[test]
fn inputs_keep_their_depth_and_their_values() {
    let folder = Folder::new();
    let deep =
        ImageBuffer::from_fn(19, 7, |x, y| Rgba([x * 3001 + 1, y * 9001, 65535 - x, 40000 + y].map(|v| v as u16)));
    let bright = Rgba32FImage::from_fn(19, 7, |x, y| Rgba([x as f32 * 100.001, -0.25, y as f32 * 1e-6, 0.5]));
    let cases = [("deep.png", deep.into()), ("bright.exr", bright.into()), ("plain.tga", DynamicImage::from(busy(0)))];
    for (name, picture) in cases {
        picture.save(folder.path(name)).unwrap();
        let output = format!("out-{name}").to_uppercase();
        for back_end in BACK_ENDS {
            folder.run(&format!("apply {name} -o {output} {back_end}"));
            assert!(folder.picture(&output) == picture, "{name} {back_end}");
        }
    }
}

#[test]
fn grey_and_palette_pictures_become_rgba() {
    let folder = Folder::new();
    ImageBuffer::from_fn(2, 1, |x, _| Luma([1000 + x as u16])).save(folder.path("grey.png")).unwrap();
    folder.run("apply grey.png -o out.png --backend gl");
    assert_eq!(*folder.picture("out.png").into_rgba16(), [1000, 1000, 1000, 65535, 1001, 1001, 1001, 65535]);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![10, 20, 30, 40, 50, 60]);
    encoder.set_trns(vec![70, 80]);
    encoder.write_header().unwrap().write_image_data(&[1, 0]).unwrap();
    // The content decides, and not the name.
    folder.write("palette.jpg", file);
    folder.run("apply palette.jpg -o out.png --backend gl");
    assert_eq!(*folder.picture("out.png").into_rgba8(), [40, 50, 60, 80, 10, 20, 30, 70]);
}

#[test]
fn a_jpeg_is_turned_upright_by_its_tag() {
    /// A little-endian TIFF block with one entry: orientation 6, to be turned a quarter clockwise.
    const EXIF: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
    encoder.set_exif_metadata(EXIF.to_vec()).unwrap();
    let stored = RgbImage::from_fn(32, 16, |x, y| Rgb([if x < 8 && y < 8 { 255 } else { 0 }; 3]));
    stored.write_with_encoder(encoder).unwrap();

    let folder = Folder::new();
    folder.write("photo.jpg", file);
    folder.run("apply photo.jpg -o out.JPEG --backend vulkan");
    let upright = folder.picture("out.JPEG").into_luma8();
    assert_eq!(upright.dimensions(), (16, 32));
    assert_eq!([(2, 2), (13, 2), (2, 29), (13, 29)].map(|at| upright[at][0] > 128), [false, true, false, false]);
}

#[test]
fn a_picture_that_is_cut_short_is_refused_in_every_format_wherever_it_is_named() {
    let folder = Folder::new();
    let picture = DynamicImage::from(busy(0));
    let [bytes, floats] = [DynamicImage::from(picture.to_rgb8()), picture.to_rgb32f().into()];
    for (name, picture) in [("cut.png", &bytes), ("cut.jpg", &bytes), ("cut.tga", &bytes), ("cut.exr", &floats)] {
        picture.save(folder.path(name)).unwrap();
        let whole = folder.read(name);
        for length in [0, 10, whole.len() * 9 / 10] {
            folder.write(name, &whole[..length]);
            let mut command = folder.command(&format!("apply {name} -o out.png --backend gl"));
            assert_fails(&mut command, 1, &format!("cannot read picture \"{name}\""));
        }

        let material = format!("material M {{ technique {{ pass {{ texture_unit {{ texture {name} }} }} }} }}");
        let compositor = "compositor Script { technique { target_output { pass render_quad { material M } } } }";
        folder.write("script.compositor", format!("{material}\n{compositor}"));
        let table = format!("/*\n///{{{{ParamTable\ntexture own : <file=\"{name}\"/>;\n///}}}}\n*/\n");
        let shader = "uniform sampler2D own; in vec2 uv; out vec4 color; void main() { color = texture(own, uv); }";
        folder.write("Described.frag", table + shader);
        for effect in [&format!("heat-vision --texture noise={name}"), "Script", "Described"] {
            let mut command = folder.command(&format!("apply in.png -o out.png -r . -e {effect} --backend gl"));
            let output = command.output().unwrap();
            let text = messages(&output);
            let error = text.lines().find(|line| line.starts_with("error: ")).unwrap_or_default();
            assert!(output.status.code() == Some(1) && error.contains(&format!("{name}\": ")), "{effect}: {text}");
        }
    }
}

#[test]
fn a_picture_too_large_for_the_device_is_refused_from_its_header() {
    let folder = Folder::new();
    // A TGA header for 65535x65535, and no pixels.
    folder.write("huge.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8]);
    for back_end in BACK_ENDS {
        for arguments in ["huge.tga", "in.png -e heat-vision --texture noise=huge.tga"] {
            let mut command = folder.command(&format!("apply {arguments} -o out.png {back_end}"));
            assert_fails(&mut command, 1, "\"huge.tga\" is 65535x65535, but");
        }
    }
}
