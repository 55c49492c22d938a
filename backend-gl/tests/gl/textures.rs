//! Views, and what stands in for them on GL 3.3.

use framewright::{Channels, Filter, Format, Load, Sampler, TextureDesc, Usage};

use crate::common::{Effects, SMALL, Validated, fullscreen, picture, upload};

#[test]
fn every_format_keeps_its_bytes_while_sharing_storage_with_the_others() {
    let mut renderer = Validated::headless();
    let copies = |format: &Format| renderer.facts().format(*format).usage.contains(Usage::COPY);
    let formats: Vec<_> = Format::ALL.iter().copied().filter(copies).collect();
    let formats = formats.into_iter().filter(|format| !format.has_stencil() && !format.is_compressed());
    let mut frame = renderer.frame();
    let results: Vec<_> = formats
        .map(|format| {
            // Odd rows, and bytes that make an ordinary number between 0 and 1 in every float format.
            let desc = TextureDesc::new(3, 3, format);
            let bytes: Vec<u8> = (0..9 * format.texel_bytes()).map(|index| 0x21 + (index * 5 % 23) as u8).collect();
            let [first, second] = ["first", "second"].map(|name| frame.texture(name, desc));
            let first = frame.upload("upload", first, bytes.clone());
            let second = frame.copy("copy", first, second);
            (format, bytes, frame.read_back("result", second))
        })
        .collect();
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    for (format, bytes, result) in results {
        assert_eq!(result.take().unwrap().bytes, bytes, "{format:?}");
    }
}

#[test]
fn unlike_formats_of_one_size_convert_rightly_in_shared_storage() {
    let (mut renderer, effects) = (Validated::headless(), Effects::new());
    let formats = [Format::Rgb10A2Unorm, Format::Rgba8Srgb, Format::Bgra8Srgb, Format::Rg16Float, Format::R32Float];
    let texels = renderer.run(|frame| {
        let first = frame.texture("first", SMALL.format(Format::Rg11B10Float));
        let mut picture = frame.clear("clear", first, [0.5; 4]);
        for (index, format) in formats.into_iter().chain([Format::Bgra8Srgb]).enumerate() {
            let next = frame.texture("next", SMALL.format(format));
            picture = match index % 2 {
                0 => effects.copy(frame, picture, next),
                _ => frame.blit("blit", picture, next, Filter::Linear),
            };
        }
        frame.read_back("result", picture)
    });
    // Linear 0.5 is 187.5 in sRGB.
    assert!(texels.chunks(4).all(|texel| matches!(texel, [0, 0, 187 | 188, 255])), "{texels:?}");
}

#[test]
fn a_layer_a_face_or_a_level_is_sampled_alone() {
    let (mut renderer, effects) = (Validated::headless(), Effects::new());
    for desc in [SMALL.sized(8, 8).array(3).mips(2), SMALL.sized(8, 8).cube().mips(2)] {
        let seen = renderer.run(|frame| {
            let texture = frame.texture("layers", desc);
            let texture = frame.clear("clear", texture, [1.0; 4]);
            let part = frame.upload("upload", texture.mip(1).layer(2), picture());
            effects.look_at(frame, part)
        });
        assert_eq!(seen, picture());
    }
}

#[test]
fn one_level_is_sampled_while_the_next_is_drawn() {
    let (mut renderer, effects) = (Validated::headless(), Effects::new());
    let texels = renderer.run(|frame| {
        let pyramid = frame.texture("pyramid", SMALL.sized(32, 32).mips(4));
        let mut pyramid = frame.clear("clear", pyramid.mip(0), [0.2, 0.4, 0.0, 1.0]).whole();
        for level in 1..4 {
            pyramid = effects.invert(frame, pyramid.mip(level - 1), pyramid.mip(level)).whole();
        }
        frame.read_back("result", pyramid.mip(3))
    });
    assert_eq!(texels, [204, 153, 255, 0].repeat(16));
}

#[test]
fn one_draw_sees_one_texture_through_two_swizzles() {
    let (mut renderer, pair) = (Validated::headless(), fullscreen(include_str!("pair.frag")));
    let texels = renderer.run(|frame| {
        let (source, target) = (upload(frame), frame.texture("target", SMALL));
        let mut pass = frame.fullscreen("pair", &pair);
        pass.texture("left", source, Sampler::NEAREST.channels(Channels::Luminance));
        let target = pass.texture("right", source, Sampler::NEAREST).draw(target);
        frame.read_back("result", target)
    });
    let expected: Vec<_> = picture().chunks(4).flat_map(|texel| [texel[0], texel[0], texel[0], texel[1]]).collect();
    assert_eq!(texels, expected);
}

#[test]
fn depth_is_sampled_while_it_is_tested_and_an_attachment_with_no_output_is_spared() {
    let (mut renderer, copy) = (Validated::headless(), fullscreen(include_str!("scale.frag")));
    let mut frame = renderer.frame();
    let depth = frame.texture("depth", SMALL.format(Format::Depth24Stencil8));
    let depth = frame.clear("clear", depth, [0.2, 0.0, 0.0, 0.0]);
    let (drawn, spared) = (frame.texture("drawn", SMALL), upload(&mut frame));
    let mut pass = frame.raster("both");
    let targets = [pass.color(drawn, Load::Overwrite), pass.color(spared, Load::Keep)];
    pass.depth_test(depth).sample(depth);
    pass.encode(|gpu| _ = gpu.pipeline(&copy).texture("source", depth, Sampler::NEAREST).draw(0..3, 1));
    let results = targets.map(|target| frame.read_back("result", target));
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    assert_eq!(results.map(|result| result.take().unwrap().bytes), [[51, 0, 0, 255].repeat(16), picture()]);
}

#[test]
fn a_volumes_next_level_averages_its_slices() {
    let texel = Validated::headless().run(|frame| {
        let volume = frame.texture("volume", SMALL.sized(2, 2).volume(2).all_mips());
        let volume = frame.upload("upload", volume.mip(0), [[40; 16], [200; 16]].concat()).whole();
        let volume = frame.generate_mips("mips", volume);
        frame.read_back("result", volume.mip(1))
    });
    assert_eq!(texel, [120; 4]);
}

#[test]
fn a_fill_covers_its_slice_and_no_more() {
    let bytes = Validated::headless().run(|frame| {
        let buffer = frame.buffer("buffer", 6000);
        let buffer = frame.fill("zero", buffer, 0);
        let buffer = frame.fill("fill", buffer.slice(8..5996), 0x0403_0201);
        frame.read_back_buffer("result", buffer.whole())
    });
    assert_eq!(bytes, [vec![0; 8], [1, 2, 3, 4].repeat(1497), vec![0; 4]].concat());
}
