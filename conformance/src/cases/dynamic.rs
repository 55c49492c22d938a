//! Sizes that change in every frame.

use framewright::backend::Sharing;
use framewright::{Backend, History, Result, Sampler, TextureDesc};

use super::picture::unorm;
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::{fullscreen, glsl, probe};

fn size_in(frame: u32) -> TextureDesc {
    rgba(1 + frame * 7 % 40, 1 + frame * 11 % 30).up_to(40, 30)
}

pub fn a_dynamic_size_shows_its_own_texels_and_a_history_its_old_size<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (copy, history) = (probe("sampler2D"), History::new());
    let shade = |frame: u32| move |x, y| unorm([6 * x, 8 * y, frame, 255]);
    for frame in 0..8 {
        let desc = size_in(frame);
        let pictures = rig.render_all(|graph| {
            let scene = painted(graph, desc, shade(frame));
            let sides = graph.history("past", &history, desc);
            let now = graph.fullscreen("keep", &copy).texture("source", scene, Sampler::NEAREST).draw(sides.next);
            let past = sides.previous.map(|past| drawn_from(graph, &copy, past, past.desc()));
            [now].into_iter().chain(past)
        })?;
        let frames: Vec<_> = [frame].into_iter().chain(frame.checked_sub(1)).collect();
        assert_eq!(pictures.len(), frames.len());
        for (picture, frame) in pictures.iter().zip(frames) {
            let desc = size_in(frame);
            assert_eq!((picture.desc.width, picture.desc.height), (desc.width, desc.height));
            picture.expect("the picture", shade(frame));
        }
    }
    Ok(())
}

pub fn a_thousand_dynamic_sizes_take_one_plan_and_no_new_memory<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (effect, history) = (fullscreen(glsl!("effect.frag")), History::new());
    let mut steady = None;
    for index in 0..1000 {
        let desc = size_in(index);
        let mut frame = rig.renderer.frame();
        let scene = frame.texture("scene", desc);
        let scene = frame.clear("scene", scene, [0.5; 4]);
        let sides = frame.history("sum", &history, desc);
        let mut pass = frame.fullscreen("sum", &effect);
        pass.texture("source", scene, Sampler::NEAREST);
        _ = pass.texture("other", sides.previous.unwrap_or(scene), Sampler::LINEAR).draw(sides.next);
        frame.submit(&mut ())?;

        let now = (rig.renderer.plans_made(), rig.renderer.census().bytes);
        // The first frames have no past, and fill the rings of uniforms.
        if index >= 8 && rig.renderer.facts().sharing == Sharing::Placed {
            assert_eq!(now, *steady.get_or_insert(now), "plans and bytes in frame {index}");
        }
    }
    assert!(rig.renderer.census().objects < 500, "old sizes are let go");
    Ok(())
}
