//! Each mistake is a typed error that names its pass and resource.

use framewright::*;

use crate::log::{Log, renderer};
use crate::support::*;

#[track_caller]
fn refuses(kind: ErrorKind, resource: Option<&str>, declare: impl FnOnce(&mut Frame<'_, Log>, Texture)) -> String {
    let error = try_frame(declare).err().expect("the frame is refused");
    assert_eq!((error.kind(), error.pass(), error.resource()), (kind, Some("bad"), resource), "{error}");
    error.to_string()
}

#[test]
fn reading_what_nothing_wrote_says_where_the_pass_was_declared() {
    let message = refuses(ErrorKind::UnwrittenRead, Some("bloom"), |frame, screen| {
        let bloom = frame.texture("bloom", PICTURE);
        _ = frame.raster("bad").sample(bloom).color(screen, BLACK);
    });
    assert!(message.contains(&format!("declared at {}:", file!())), "{message}");
    refuses(ErrorKind::UnwrittenRead, Some("screen"), |frame, screen| {
        _ = frame.raster("bad").color(screen, Load::Keep)
    });
    refuses(ErrorKind::UnwrittenRead, Some("pyramid"), |frame, screen| {
        let pyramid = frame.texture("pyramid", PICTURE.mips(2));
        let base = draw_into(frame, "base", pyramid.mip(0), &[]);
        draw_into(frame, "bad", screen, &[base.whole()]);
    });
}

#[test]
fn a_stale_handle_names_the_pass_that_replaced_it() {
    let message = refuses(ErrorKind::StaleHandle, Some("scene"), |frame, screen| {
        let old = draw(frame, "scene", PICTURE, &[]);
        draw_into(frame, "overlay", old, &[]);
        draw_into(frame, "bad", screen, &[old]);
    });
    assert!(message.contains("\"overlay\""), "{message}");
}

#[test]
fn a_handle_of_another_frame_is_refused_wherever_it_is_used() {
    let foreign = renderer().frame::<()>().texture("foreign", PICTURE);
    let pipeline = Pipeline::new(&program());
    refuses(ErrorKind::ForeignHandle, None, |frame, screen| _ = draw_into(frame, "bad", screen, &[foreign]));
    refuses(ErrorKind::ForeignHandle, None, |frame, screen| _ = frame.copy("bad", foreign, screen));
    refuses(ErrorKind::ForeignHandle, None, |frame, screen| {
        _ = frame.fullscreen("bad", &pipeline).texture("source", foreign, Sampler::LINEAR).draw(screen)
    });
    refuses(ErrorKind::ForeignHandle, None, |frame, screen| {
        let mut pass = frame.raster("bad");
        _ = pass.color(screen, BLACK);
        pass.native(move |gpu, ()| gpu.texture(foreign).map(drop));
    });
}

#[test]
fn an_undeclared_resource_fails_the_frame_even_if_the_closure_ignores_it() {
    refuses(ErrorKind::Undeclared, Some("hidden"), |frame, screen| {
        let hidden = draw(frame, "hidden", PICTURE, &[]);
        let mut pass = frame.raster("bad");
        _ = pass.color(screen, BLACK);
        pass.native(move |gpu, ()| _ = gpu.texture(hidden));
    });
    refuses(ErrorKind::Undeclared, Some("hidden"), |frame, screen| {
        let hidden = draw(frame, "hidden", PICTURE, &[]);
        let mut pass = frame.raster("bad");
        _ = pass.stages(Stages::VERTEX).sample(hidden).color(screen, BLACK);
        pass.encode(move |encoder| {
            _ = encoder.pipeline(&Pipeline::new(&program())).texture("source", hidden, Sampler::LINEAR)
        });
    });
}

#[test]
fn attachments_must_agree_in_size_and_samples() {
    for desc in [DEPTH.scaled(0.5), DEPTH.samples(4)] {
        refuses(ErrorKind::SizeMismatch, Some("depth"), |frame, screen| {
            let depth = frame.texture("depth", desc);
            let mut pass = frame.raster("bad");
            _ = (pass.color(screen, BLACK), pass.depth(depth, Load::Clear(1.0)));
        });
    }
}

#[test]
fn a_format_or_usage_that_is_lacking_is_refused() {
    refuses(ErrorKind::UnsupportedFormat, Some("depth"), |frame, _| {
        let depth = frame.texture("depth", PICTURE.format(Format::Depth24Stencil8));
        _ = frame.raster("bad").depth(depth, Load::Clear(1.0));
    });
    refuses(ErrorKind::UnsupportedFormat, Some("srgb"), |frame, _| {
        let srgb = frame.texture("srgb", PICTURE.format(Format::Rgba8Srgb));
        _ = frame.compute("bad").write_storage(srgb);
    });
    refuses(ErrorKind::MissingUsage, Some("screen"), |frame, screen| _ = frame.compute("bad").write_storage(screen));
}

#[test]
fn a_pass_cannot_sample_what_it_draws_into() {
    refuses(ErrorKind::Conflict, Some("scene"), |frame, _| {
        let scene = draw(frame, "scene", PICTURE, &[]);
        draw_into(frame, "bad", scene, &[scene]);
    });
}

#[test]
fn impossible_descriptions_and_ranges_are_refused() {
    let mut many_mips = PICTURE;
    many_mips.mips = 200;
    let cases = [
        (ErrorKind::Limit, PICTURE.sized(u32::MAX, u32::MAX)),
        (ErrorKind::Limit, PICTURE.array(u32::MAX)),
        (ErrorKind::Invalid, PICTURE.array(0)),
        (ErrorKind::Invalid, PICTURE.sized(4, 8).cube()),
        (ErrorKind::Invalid, many_mips),
        (ErrorKind::UnsupportedFormat, PICTURE.samples(3)),
        (ErrorKind::UnsupportedFormat, PICTURE.samples(0)),
    ];
    for (kind, desc) in cases {
        refuses(kind, Some("odd"), |frame, _| {
            let odd = frame.texture("odd", desc);
            _ = frame.clear("bad", odd, [0.0; 4]);
        });
    }
    let parts: [fn(Texture) -> Texture; 4] =
        [|all| all.mip(1), |all| all.mip(255), |all| all.layer(u16::MAX), |all| all.mips(0..0)];
    for part in parts {
        refuses(ErrorKind::Invalid, Some("screen"), |frame, screen| _ = draw_into(frame, "bad", part(screen), &[]));
    }
    refuses(ErrorKind::Invalid, Some("screen"), |frame, screen| {
        _ = frame.raster("bad").viewport(Rect::new(u32::MAX, 0, 2, 2)).color(screen, BLACK)
    });
    refuses(ErrorKind::Invalid, Some("words"), |frame, _| {
        let words = frame.buffer("words", 16);
        _ = frame.fill("bad", words.slice(8..u64::MAX - 3), 0);
    });
    refuses(ErrorKind::SizeMismatch, Some("screen"), |frame, screen| _ = frame.upload("bad", screen, vec![0; 3]));
}

#[test]
fn a_misspelt_uniform_gets_the_nearest_name_and_a_missing_texture_is_named() {
    let pipeline = Pipeline::new(&program());
    let message = refuses(ErrorKind::UnknownName, None, |frame, screen| {
        _ = frame.fullscreen("bad", &pipeline).set("gian", 1.0).draw(screen)
    });
    assert!(message.contains("did you mean \"gain\""), "{message}");
    let message =
        refuses(ErrorKind::Binding, None, |frame, screen| _ = frame.fullscreen("bad", &pipeline).draw(screen));
    assert!(message.contains("\"source\""), "{message}");
}

#[test]
fn a_draw_cannot_read_past_its_indices() {
    refuses(ErrorKind::Invalid, None, |frame, screen| {
        let indices = frame.persistent_buffer("indices", &PersistentBuffer::with_contents(&[0_u16; 6]));
        let mut pass = frame.raster("bad");
        _ = pass.indices(indices).color(screen, BLACK);
        pass.encode(move |encoder| {
            _ = encoder.pipeline(&Pipeline::new(&program())).indices(indices, IndexFormat::U16).draw_indexed(0..9, 0, 1)
        });
    });
}

#[test]
fn a_draw_cannot_count_further_than_every_api() {
    for (vertices, instances) in [(0..u32::MAX, 1), (0..3, u32::MAX)] {
        refuses(ErrorKind::Limit, None, |frame, screen| {
            let mut pass = frame.raster("bad");
            _ = pass.color(screen, BLACK);
            pass.encode(move |encoder| _ = encoder.pipeline(&Pipeline::new(&program())).draw(vertices, instances));
        });
    }
}

#[test]
fn uploaded_depth_runs_from_zero_to_one() {
    for depth in [-0.5, 1.5, f32::NAN] {
        refuses(ErrorKind::Invalid, Some("depth"), |frame, _| {
            let texture = frame.texture("depth", TextureDesc::new(2, 1, Format::Depth32Float));
            _ = frame.upload("bad", texture, [1.0, depth].map(f32::to_ne_bytes).concat());
        });
    }
}
