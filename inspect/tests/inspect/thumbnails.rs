use base64::prelude::{BASE64_STANDARD, Engine};
use framewright::{Backend, Convention, Format, Graph, Load, PersistentTexture, Renderer, TextureDesc, Timing, Usage};
use framewright_inspect::{Inspection, Inspector, Thumbnail};
use image::RgbImage;

use crate::support::*;

macro_rules! on_both_back_ends {
    ($($test:ident),* $(,)?) => {
        mod vulkan { $(#[test] fn $test() { super::$test(&mut crate::support::vulkan()) })* }
        mod gl { $(#[test] fn $test() { super::$test(&mut crate::support::gl()) })* }
    };
}

on_both_back_ends!(
    one_bad_texel_among_many_is_counted_and_marked_where_it_lies,
    each_write_is_shown_upright_as_its_pass_left_it,
    every_kind_of_texture_has_a_picture,
    the_report_is_of_the_frame_as_it_runs_unwatched,
);

fn picture(thumbnail: &Thumbnail) -> RgbImage {
    let text = thumbnail.picture.as_ref().unwrap().strip_prefix("data:image/png;base64,").unwrap();
    image::load_from_memory(&BASE64_STANDARD.decode(text).unwrap()).unwrap().into_rgb8()
}

fn after<'a>(inspection: &'a Inspection, pass: &str) -> Vec<&'a Thumbnail> {
    let is_its = |found: &&Thumbnail| found.pass.is_some_and(|index| inspection.report.passes[index].name == pass);
    inspection.thumbnails.iter().filter(is_its).collect()
}

fn one_bad_texel_among_many_is_counted_and_marked_where_it_lies(renderer: &mut Renderer<impl Backend>) {
    let mut texels = vec![[0.2_f32, 0.4, 0.6, 1.0]; 1023 * 100];
    texels[1023 * 10 + 101][3] = f32::NAN;
    texels[1023 * 99 + 1022][1] = f32::NEG_INFINITY;
    texels[1023 * 50 + 500] = [f32::INFINITY, 0.9, 0.1, 7.0];
    let texture = PersistentTexture::new(TextureDesc::new(1023, 100, Format::Rgba32Float));
    let inspection = inspect(renderer, |graph| {
        let texture = graph.persistent("light", &texture);
        _ = graph.upload("upload", texture, bytemuck::cast_slice(&texels).to_vec());
    });
    let [thumbnail] = &inspection.thumbnails[..] else { panic!("{}", inspection.thumbnails.len()) };
    assert_eq!((thumbnail.nans, thumbnail.infinities, thumbnail.range), (1, 2, Some([0.1, 0.9])));
    let picture = picture(thumbnail);
    assert_eq!(picture.dimensions(), (256, 25));
    let seen = [(25, 2), (255, 24), (125, 12), (60, 20)].map(|at| picture[at].0);
    assert_eq!(seen, [[255, 0, 255], [0, 255, 255], [0, 255, 255], [51, 102, 153]]);
}

fn each_write_is_shown_upright_as_its_pass_left_it(renderer: &mut Renderer<impl Backend>) {
    let drawn = RgbImage::from_fn(8, 6, |x, y| [x as u8 * 30, y as u8 * 40, 7].into());
    let texels: Vec<_> = drawn.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    let screen = PersistentTexture::new(SMALL).usage(Usage::ATTACHMENT);
    let inspection = inspect(renderer, |graph| {
        let (canvas, screen) = (graph.texture("canvas", SMALL), graph.persistent("screen", &screen));
        let canvas = graph.upload("upload", canvas, texels.clone());
        let canvas = graph.raster("bottom-up").convention(Convention::BottomUp).color(canvas, Load::Keep);
        _ = graph.copy("show", canvas, screen);
        let canvas = graph.clear("wipe", canvas, [1.0, 0.0, 0.0, 1.0]);
        _ = graph.read_back("read", canvas);
    });
    for pass in ["upload", "bottom-up", "show"] {
        assert_eq!(picture(after(&inspection, pass)[0]), drawn, "{pass}");
    }
    assert_eq!(picture(after(&inspection, "wipe")[0])[(3, 3)].0, [255, 0, 0]);
}

fn every_kind_of_texture_has_a_picture(renderer: &mut Renderer<impl Backend>) {
    let square = SMALL.sized(8, 8);
    let kinds = [
        ("cube", square.cube(), 1.0, 6),
        ("array", square.array(3).all_mips(), 1.0, 3),
        ("volume", square.volume(4), 1.0, 1),
        ("samples", square.samples(4), 1.0, 1),
        ("srgb", square.format(Format::Rgba8Srgb), 1.0, 1),
        ("packed", square.format(Format::Rg11B10Float), 8.0, 1),
        ("unsigned", square.format(Format::R32Uint), 70000.0, 1),
        ("signed", square.format(Format::R32Sint), -5.0, 1),
        ("depth", square.format(Format::Depth32FloatStencil8), 0.25, 1),
    ];
    let textures = kinds.map(|kind| PersistentTexture::new(kind.1));
    let inspection = inspect(renderer, |graph| {
        for ((name, _, value, _), texture) in kinds.iter().zip(&textures) {
            let texture = graph.persistent(name, texture);
            _ = graph.clear(name, texture, [*value; 4]);
        }
    });
    for (name, _, value, layers) in kinds {
        let found: Vec<_> = after(&inspection, name).iter().map(|found| (found.layer, found.range)).collect();
        assert_eq!(found, (0..layers).map(|layer| (layer, Some([value; 2]))).collect::<Vec<_>>(), "{name}");
    }
}

fn the_report_is_of_the_frame_as_it_runs_unwatched(renderer: &mut Renderer<impl Backend>) {
    let screen = PersistentTexture::new(SMALL);
    let declare = |graph: &mut Graph<'_>| {
        let (unread, screen) = (graph.texture("unread", SMALL), graph.persistent("screen", &screen));
        let mut pass = graph.raster("culled");
        _ = pass.color(unread, Load::Overwrite);
        pass.encode(|_| panic!("an inspection must not make a culled pass run"));
        let screen = graph.raster("first").color(screen, Load::Clear([0.0; 4]));
        _ = graph.raster("merged").color(screen, Load::Keep);
    };
    for _ in 0..2 {
        let mut frame = renderer.frame();
        declare(&mut frame);
        frame.submit(&mut ()).unwrap();
    }
    let unwatched = renderer.report().unwrap();
    renderer.options().timing = Timing::Frame;

    let mut inspection = inspect(renderer, declare);
    assert_eq!((inspection.thumbnails.len(), renderer.options().timing), (2, Timing::Frame));
    let timed: Vec<_> = inspection.report.passes.iter_mut().map(|pass| pass.gpu_ms.take().is_some()).collect();
    assert_eq!((timed, inspection.report.gpu_ms.take().is_some()), (vec![true, true, false], true));
    assert_eq!(inspection.report, unwatched);
}

#[test]
fn an_import_that_cannot_be_read_gets_a_note_and_its_native_pass_still_runs() {
    let (mut renderer, mut inspector, mut runs) = (vulkan(), Inspector::new(), 0);
    let image = renderer.backend().allocate_texture(SMALL, Usage::ATTACHMENT).unwrap();
    inspector.request(&mut renderer);
    let [_, inspection] = [(); 2].map(|()| {
        let mut frame = renderer.frame();
        let screen = frame.import("screen", &image);
        let mut pass = frame.raster("native");
        _ = pass.color(screen, Load::Clear([0.0; 4]));
        pass.native(|_, runs: &mut u32| *runs += 1);
        inspector.attach(&mut frame);
        frame.submit(&mut runs).unwrap();
        renderer.finish().unwrap();
        inspector.poll(&mut renderer)
    });
    let thumbnail = &inspection.unwrap().thumbnails[0];
    assert_eq!((runs, &thumbnail.picture, &*thumbnail.note), (2, &None, "it can be neither sampled nor copied"));
}

#[test]
fn pictures_find_their_passes_when_the_second_frame_has_others_before_them() {
    let (screen, mut frames) = (PersistentTexture::new(SMALL), 0);
    let inspection = inspect(&mut gl(), |graph| {
        frames += 1;
        if frames > 1 {
            let extra = graph.texture("extra", SMALL);
            _ = graph.clear("extra", extra, [0.0; 4]);
        }
        let screen = graph.persistent("screen", &screen);
        _ = graph.clear("white", screen, [1.0; 4]);
    });
    let found: Vec<_> = inspection.thumbnails.iter().map(|found| (found.pass, found.resource, found.range)).collect();
    assert_eq!(found, [(Some(0), 0, Some([1.0; 2]))]);
}

#[test]
fn a_first_frame_that_fails_is_tried_again_and_a_second_costs_only_the_pictures() {
    let (mut renderer, mut inspector, screen) = (gl(), Inspector::new(), PersistentTexture::new(SMALL));
    inspector.request(&mut renderer);
    let results = [true, false, true].map(|fails| {
        let mut frame = renderer.frame();
        let (blank, screen) = (frame.texture("blank", SMALL), frame.persistent("screen", &screen));
        _ = if fails { frame.copy("bad", blank, screen) } else { frame.clear("good", screen, [0.0; 4]) };
        inspector.attach(&mut frame);
        assert_eq!(frame.submit(&mut ()).is_err(), fails);
        inspector.poll(&mut renderer).map(|found| (found.report.passes[0].name.clone(), found.thumbnails.len()))
    });
    assert_eq!(results, [None, None, Some(("good".to_owned(), 0))]);
    assert_eq!(renderer.options().timing, Timing::Off);
}
