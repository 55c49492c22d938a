//! Which way up things are, and how large.

use framewright::{
    Backend, Convention, Format, Load, PersistentTexture, RasterState, Rect, Result, Sampler, TextureDesc,
};

use super::picture::{BLACK, BLUE, GREEN, RED, WHITE, single, unorm};
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::{fullscreen, glsl, probe, solid};

pub fn coordinates_and_derivatives_run_from_the_first_row<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for convention in [Convention::TopDown, Convention::BottomUp] {
        let pictures = rig.render_all(|graph| {
            let targets =
                ["position", "slopes"].map(|name| graph.texture(name, rgba(8, 4).format(Format::Rgba32Float)));
            let mut pass = graph.fullscreen("position", &fullscreen(glsl!("position.frag")));
            targets.map(|target| pass.convention(convention).draw(target))
        })?;
        pictures[0].expect_near(&format!("{convention:?}"), 1e-5, |x, y| {
            let row = if convention == Convention::TopDown { y } else { 3 - y };
            let [x, y] = [x, row].map(|at| f64::from(at) + 0.5);
            [x, y, x / 8.0, y / 4.0]
        });
        pictures[1].expect_near(&format!("{convention:?} slopes"), 1e-5, |_, _| [0.125, 0.0, 0.0, 0.25]);
    }
    Ok(())
}

pub fn four_corners_stay_put_through_effects_of_either_convention<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let corners = |x: u32, y: u32| [[RED, GREEN], [BLUE, WHITE]][y as usize / 2][x as usize / 3];
    let (screen, copy, paint) = (PersistentTexture::new(rgba(6, 4)), probe("sampler2D"), solid(RasterState::default()));
    for (effects, flipped) in (0..=3).flat_map(|effects| (0..1 << effects).map(move |flipped| (effects, flipped))) {
        let picture = rig.render(|graph| {
            let mut targets: Vec<_> = (0..effects).map(|_| graph.texture("step", rgba(6, 4))).collect();
            targets.push(graph.persistent("screen", &screen));
            let mut picture = graph.clear("clear", targets[0], single(BLACK));
            for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let bounds = [x, y, x + 1, y + 1].map(|at| f64::from(at) / 2.0);
                let mut pass = graph.fullscreen("corner", &paint);
                picture = pass.set("bounds", bounds).set("color", corners(3 * x, 2 * y)).color(picture, Load::Keep);
            }
            for (index, &target) in targets[1..].iter().enumerate() {
                let convention = if flipped >> index & 1 == 1 { Convention::BottomUp } else { Convention::TopDown };
                let mut pass = graph.fullscreen("effect", &copy);
                picture = pass.convention(convention).texture("source", picture, Sampler::LINEAR).draw(target);
            }
            picture
        })?;
        picture.expect(&format!("{effects} effects, bottom-up: {flipped:03b}"), corners);
    }
    Ok(())
}

pub fn a_bottom_up_pass_has_its_viewport_from_the_top<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (area, stripes) = (Rect::new(1, 1, 3, 4), |x: u32, y: u32| unorm([40 * x, 30 * y, 0, 255]));
    let picture = rig.render(|graph| {
        let target = painted(graph, rgba(5, 8), stripes);
        let mut pass = graph.fullscreen("lower half", &solid(RasterState::default()));
        pass.convention(Convention::BottomUp).viewport(area).set("bounds", [0.0, 0.0, 1.0, 0.5]);
        pass.color(target, Load::Clear(single(BLUE)))
    })?;
    picture.expect("the viewport", |x, y| match area.contains(Rect::new(x, y, 1, 1)) {
        true if y < 3 => BLUE,
        true => WHITE,
        false => stripes(x, y),
    });
    Ok(())
}

pub fn a_quarter_of_three_by_three_is_one_texel<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let picture = rig.render(|graph| {
        let source = painted(graph, rgba(3, 3), |x, y| if (x, y) == (1, 1) { GREEN } else { RED });
        drawn_from(graph, &probe("sampler2D"), source, source.desc().scaled(0.25))
    })?;
    assert_eq!(picture.desc, rgba(1, 1));
    picture.expect("the centre", |_, _| GREEN);
    Ok(())
}

pub fn empty_frames_are_skipped_and_leave_no_trace<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (paint, copy) = (solid(RasterState::default()), probe("sampler2D"));
    for desc in [rgba(800, 600), rgba(0, 0), rgba(800, 0), rgba(800, 600)] {
        let readbacks = rig.submit(|graph| {
            let scene = graph.texture("scene", desc);
            let mut pass = graph.fullscreen("scene", &paint);
            let scene = pass.set("bounds", [0.0, 0.0, 1.0, 0.5]).color(scene, Load::Clear(single(BLACK)));
            let half = drawn_from(graph, &copy, scene, desc.scaled(0.5));
            [drawn_from(graph, &copy, half, desc)]
        })?;
        if desc.is_empty() {
            assert_eq!(rig.report().passes_run, 0);
            rig.finish()?;
            assert_eq!(readbacks[0].take(), None);
        } else {
            let half = |texel: [u8; 4]| texel.repeat(800 * 300);
            rig.collect(readbacks)?[0].expect_bytes("800x600", &[half([255; 4]), half([0, 0, 0, 255])].concat());
        }
    }
    Ok(())
}

pub fn pools_stay_bounded_over_a_thousand_sizes<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (copy, mut peaks) = (probe("sampler2D"), [(0, 0); 4]);
    for index in 0..1000 {
        // Each quarter of the run gets sizes from the whole range.
        let size = index * 383 % 1000;
        let desc = TextureDesc::new(33 + size % 40, 33 + size / 40, Format::Rgba8Unorm);
        let readbacks = rig.submit(|graph| {
            let scene = graph.texture("scene", desc);
            let scene = graph.raster("scene").color(scene, Load::Clear(single(GREEN)));
            [drawn_from(graph, &copy, scene, desc)]
        })?;
        rig.collect(readbacks)?[0].expect_bytes("green", &[0, 255, 0, 255].repeat((desc.width * desc.height) as usize));
        let (census, peak) = (rig.renderer.census(), &mut peaks[index as usize / 250]);
        *peak = (census.objects.max(peak.0), census.bytes.max(peak.1));
    }
    let [first, .., last] = peaks;
    assert!(last.0 <= first.0 * 3 / 2 && last.1 <= first.1 * 3 / 2, "the most objects and bytes grew: {peaks:?}");
    Ok(())
}
