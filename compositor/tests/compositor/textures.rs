//! Texture files, the host's textures, and samplers.

use std::io::Cursor;

use framewright::{Backend, Clock, PersistentTexture, Renderer};
use framewright_compositor::Library;
use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::support::*;

on_both_back_ends!(
    png_jpeg_tga_and_dds_files_load_upright,
    a_dds_volume_is_sampled_in_three_dimensions,
    files_get_mip_levels_unless_the_script_says_none,
    address_modes_decide_what_lies_outside,
    an_animation_follows_the_clock,
    the_host_supplies_what_no_file_does,
);

const LOOK_UP: &str = "compositor Test { technique { target_output { pass render_quad { material Lookup } } } }";

fn encoded(picture: &Picture, format: ImageFormat) -> Vec<u8> {
    let image = RgbaImage::from_raw(picture.width, picture.height, picture.pixels.concat()).unwrap();
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(image).into_rgb8().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Uncompressed RGBA. Several slices make a volume.
fn dds(slices: &[Picture]) -> Vec<u8> {
    let (is_volume, Picture { width, height, .. }) = (u32::from(slices.len() > 1), &slices[0]);
    let mut words = vec![u32::from_le_bytes(*b"DDS "), 124, 0x100f | is_volume << 23, *height, *width, width * 4];
    words.extend([slices.len() as u32, 0].into_iter().chain([0; 11]));
    words.extend([32, 0x41, 0, 32, 0xff, 0xff00, 0x00ff_0000, 0xff00_0000, 0x1000, is_volume << 21, 0, 0, 0]);
    let texels = slices.iter().flat_map(|slice| slice.pixels.concat());
    words.into_iter().flat_map(u32::to_le_bytes).chain(texels).collect()
}

/// The library reads the files only when they are needed, so the folder comes along.
fn looking_up(files: &[(&str, &[u8])], sampler: &str, place: &str, unit: &str) -> (Library, tempfile::TempDir) {
    let (mut library, folder) = (library(LOOK_UP), folder(files));
    library.load([&folder]).unwrap();
    add_lookup(&mut library, sampler, place, unit);
    (library, folder)
}

fn png_jpeg_tga_and_dds_files_load_upright<B: Backend>(renderer: &mut Renderer<B>) {
    let (busy, greys) =
        (Picture::busy(0), Picture::new(|x, _| if x < 8 { [40, 40, 40, 255] } else { [200, 200, 200, 255] }));
    let cases = [
        ("busy.png", encoded(&busy, ImageFormat::Png), &busy),
        ("busy.tga", encoded(&busy, ImageFormat::Tga), &busy),
        ("busy.dds", dds(std::slice::from_ref(&busy)), &busy),
        ("greys.jpg", encoded(&greys, ImageFormat::Jpeg), &greys),
    ];
    for (name, file, expected) in cases {
        let unit = format!("texture {}", name.to_uppercase());
        draw(renderer, &looking_up(&[(name, &file)], "sampler2D", "uv", &unit).0).assert_is(expected, name);
    }
}

fn a_dds_volume_is_sampled_in_three_dimensions<B: Backend>(renderer: &mut Renderer<B>) {
    let file = dds(&[Picture::busy(0), Picture::busy(1)]);
    let (library, _folder) = looking_up(&[("v.dds", &file)], "sampler3D", "uv.xyx", "texture v.dds; filtering none");
    assert_eq!(draw(renderer, &library), Picture::new(|x, y| Picture::busy(x / 8).at(x, y)));
}

fn files_get_mip_levels_unless_the_script_says_none<B: Backend>(renderer: &mut Renderer<B>) {
    let file = encoded(&Picture::new(|x, _| if x % 2 == 0 { RED } else { BLUE }), ImageFormat::Png);
    // Each pixel falls on the middle of an even texel, 16 texels after the one before.
    for (mips, expected) in [("", [128, 0, 128, 255]), ("0", RED)] {
        let unit = format!("texture stripes.png 2d {mips}; filtering trilinear");
        let (library, _folder) = looking_up(&[("stripes.png", &file)], "sampler2D", "uv * 16.0 + 1.0 / 32.0", &unit);
        draw(renderer, &library).assert_is(&Picture::flat(expected), &unit);
    }
}

fn address_modes_decide_what_lies_outside<B: Backend>(renderer: &mut Renderer<B>) {
    let busy = Picture::busy(0);
    let cases = [
        ("", busy.clone()),
        ("tex_address_mode mirror", Picture::new(|x, y| busy.at(15 - x, 7 - y))),
        ("tex_address_mode wrap clamp", Picture::new(|x, _| busy.at(x, 7))),
        ("tex_address_mode border; tex_border_colour 0 1 0", Picture::flat(GREEN)),
    ];
    for (mode, expected) in cases {
        let (mut library, _folder) = looking_up(&[], "sampler2D", "uv + 1.0", &format!("texture host; {mode}"));
        library.add_texture("host", PersistentTexture::with_texels(busy.desc(), busy.pixels.concat()));
        draw(renderer, &library).assert_is(&expected, mode);
    }
}

fn an_animation_follows_the_clock<B: Backend>(renderer: &mut Renderer<B>) {
    let [red, blue] = [RED, BLUE].map(|color| encoded(&Picture::flat(color), ImageFormat::Png));
    let files = [("lamp_0.png", &red[..]), ("lamp_1.png", &blue)];
    let (library, _folder) = looking_up(&files, "sampler2D", "uv", "anim_texture lamp.png 2 4");
    let mut chain = chain_of(&library, &["Test"]);
    for (time, color) in [(1.0, RED), (3.0, BLUE), (5.0, RED)] {
        chain.set_clock(Clock::new(time, 0.0));
        assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), Picture::flat(color), "at {time}");
    }
}

#[test]
fn only_a_regular_file_is_opened_as_a_texture() {
    assert_says(framewright_assets::load_texture(MEDIA).unwrap_err(), "not a regular file");
}

fn the_host_supplies_what_no_file_does<B: Backend>(renderer: &mut Renderer<B>) {
    let (library, _folder) = looking_up(&[], "sampler2D", "uv", "texture Generated");
    assert_eq!(framewright::Effect::missing_textures(&library.instantiate("Test").unwrap()), ["Generated"]);
    let (mut chain, busy) = (chain_of(&library, &["Test"]), Picture::busy(1));
    let failed = try_render(renderer, |graph| apply_in(graph, &mut chain, &busy));
    assert_says(failed.unwrap_err(), "no resource folder holds the texture \"Generated\"");
    assert!(chain.set_texture("Generated", &PersistentTexture::with_texels(busy.desc(), busy.pixels.concat())));
    assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), busy);
}
