//! What passes from one frame to the next.

use framewright::{
    Backend, Graph, History, Load, PersistentBuffer, PersistentTexture, Pipeline, Rect, Result, Sampler, Texture,
};

use super::picture::{BLUE, GREEN, single, texels, unorm};
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::{fullscreen, glsl, probe};
use crate::texel::Texel;

/// Half of the scene and half of what this gave in the frame before, if that was as large.
fn trail(graph: &mut Graph<'_>, effect: &Pipeline, history: &History, scene: Texture) -> Texture {
    let sides = graph.history("trail", history, scene.desc());
    let mut pass = graph.fullscreen("trail", effect);
    pass.set("weight", 0.5).texture("source", scene, Sampler::NEAREST);
    let past = sides.previous.filter(|past| past.size() == scene.size());
    pass.texture("other", past.unwrap_or(scene), Sampler::NEAREST).draw(sides.next)
}

fn shade(red: u32) -> impl Fn(u32, u32) -> Texel {
    move |x, y| unorm([red, 20 * x, 20 * y, 255])
}

pub fn history_starts_from_the_scene_and_again_after_a_resize<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (effect, history, mut readbacks) = (fullscreen(glsl!("effect.frag")), History::new(), Vec::new());
    let frames = [(4, 240, 240), (4, 0, 120), (4, 0, 60), (4, 100, 80), (6, 200, 200), (6, 0, 100), (4, 8, 8)];
    for (width, red, _) in frames {
        readbacks.extend(rig.submit(|graph| {
            let scene = painted(graph, rgba(width, 3), shade(red));
            [trail(graph, &effect, &history, scene)]
        })?);
        // A frame that does not use the history leaves it alone.
        rig.submit(|graph| [painted(graph, rgba(width, 3), shade(1))])?;
    }
    for (picture, (_, _, red)) in rig.collect(readbacks)?.iter().zip(frames) {
        picture.expect("the trail", shade(red));
    }
    Ok(())
}

pub fn history_in_half_a_target_leaves_the_other_half<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (effect, copy, history) = (fullscreen(glsl!("effect.frag")), probe("sampler2D"), History::new());
    let screen = PersistentTexture::with_texels(rgba(8, 3), texels(rgba(8, 3), shade(77)));
    for (red, trailed) in [(200, 200), (0, 100), (0, 50)] {
        let picture = rig.render(|graph| {
            let (scene, screen) = (painted(graph, rgba(4, 3), shade(red)), graph.persistent("screen", &screen));
            let scene = trail(graph, &effect, &history, scene);
            let mut pass = graph.fullscreen("place", &copy);
            pass.viewport(Rect::new(4, 0, 4, 3)).texture("source", scene, Sampler::NEAREST).draw(screen)
        })?;
        picture.expect("the screen", |x, y| if x < 4 { shade(77)(x, y) } else { shade(trailed)(x - 4, y) });
    }
    Ok(())
}

pub fn frames_in_flight_keep_their_own_uploads_uniforms_and_tags<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (effect, lasting, mut frames) =
        (fullscreen(glsl!("effect.frag")), PersistentTexture::new(rgba(9, 5)), Vec::new());
    let mut plans_made = 0;
    for index in 0..40 {
        let mut frame = rig.renderer.frame();
        let (source, target) = (frame.persistent("source", &lasting), frame.texture("target", rgba(9, 5)));
        let source = frame.upload("upload", source, texels(rgba(9, 5), shade(index)));
        let mut pass = frame.fullscreen("effect", &effect);
        pass.set("inverts", index % 3 == 0).texture("source", source, Sampler::NEAREST);
        let target = pass.texture("other", source, Sampler::NEAREST).draw(target);
        let readback = frame.read_back("result", target);
        frames.push((index, frame.submit(&mut ())?, readback));
        plans_made = if index == 2 { rig.renderer.plans_made() } else { plans_made };
    }
    assert_eq!(rig.renderer.plans_made(), plans_made, "a frame that repeats is planned once");
    for (index, id, readback) in frames {
        rig.renderer.wait(id)?;
        let data = readback.take().expect("a read-back has arrived once its frame has retired");
        let expected = texels(rgba(9, 5), |x, y| match shade(index)(x, y) {
            [r, g, b, a] if index % 3 == 0 => [1.0 - r, 1.0 - g, 1.0 - b, a],
            texel => texel,
        });
        assert_eq!((data.frame, data.desc, data.bytes), (id, Some(rgba(9, 5)), expected));
    }
    Ok(())
}

pub fn a_read_back_arrives_while_frames_go_on<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let first = rig.submit(|graph| [painted(graph, rgba(3, 3), shade(5))])?.remove(0);
    for _ in 0..100_000 {
        rig.submit(|graph| [painted(graph, rgba(3, 3), shade(6))])?;
        if let Some(data) = first.take() {
            assert_eq!(data.bytes, texels(rgba(3, 3), shade(5)));
            return Ok(());
        }
    }
    panic!("the read-back never arrived without a wait");
}

pub fn a_large_upload_arrives_whole<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (desc, mut bytes) = (rgba(2049, 1025), vec![0; 2049 * 1025 * 4]);
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    let picture = rig.render(|graph| {
        let texture = graph.texture("large", desc);
        graph.upload("upload", texture, bytes.clone())
    })?;
    picture.expect_bytes("the upload", &bytes);
    Ok(())
}

pub fn a_frame_that_fails_halfway_leaves_the_renderer_usable<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let failed = rig.submit(|graph| {
        let target = painted(graph, rgba(4, 4), shade(1));
        let mut pass = graph.raster("no pipeline");
        let target = pass.viewport(Rect::new(1, 1, 1, 1)).color(target, Load::Clear(single(BLUE)));
        pass.encode(|encoder| _ = encoder.draw(0..3, 1));
        [target]
    });
    assert_eq!(failed.err().as_ref().and_then(framewright::Error::pass), Some("no pipeline"));
    let picture = rig.render(|graph| {
        let source = painted(graph, rgba(4, 4), shade(2));
        drawn_from(graph, &probe("sampler2D"), source, rgba(4, 4))
    })?;
    picture.expect("the next frame", shade(2));
    Ok(())
}

pub fn a_thousand_cycles_of_add_resize_and_remove_leak_nothing<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let start = rig.census_when_idle()?;
    for _ in 0..20 {
        let (effect, mut last) = (fullscreen(glsl!("effect.frag")), Vec::new());
        for cycle in 0..50 {
            let (history, lasting, buffer) =
                (History::new(), PersistentTexture::new(rgba(3, 3)), PersistentBuffer::new(16));
            for width in [3, 5 + 2 * cycle] {
                last = rig.submit(|graph| {
                    let (lasting, buffer) =
                        (graph.persistent("lasting", &lasting), graph.persistent_buffer("buffer", &buffer));
                    _ = (graph.clear("clear", lasting, single(BLUE)), graph.fill("fill", buffer, 0));
                    let scene = graph.texture("scene", rgba(width, 3));
                    let scene = graph.clear("scene", scene, single(GREEN));
                    [trail(graph, &effect, &history, scene)]
                })?;
            }
        }
        rig.collect(last)?[0].expect("the last cycle", |_, _| GREEN);
        assert!(rig.renderer.census().objects > start.objects, "the census counts nothing");
    }
    assert_eq!(rig.census_when_idle()?, start);
    Ok(())
}
