use allocation_counter::measure;
use framewright::{Backend, Clock, PersistentTexture, Renderer};
use framewright_effects::Effects;
use framewright_shader::Source;
use framewright_shader::nodes::Composer;

use crate::support::*;

on_both_back_ends!(a_steady_frame_allocates_nothing);

fn a_steady_frame_allocates_nothing<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let picture = Picture::busy(16, 16);
    let source = picture.texture();
    let target = PersistentTexture::new(picture.desc());
    let mut chain = effects.chain();
    for built_in in effects.built_ins() {
        chain.push(effects.create(built_in.name).unwrap());
    }
    chain.push(formula(effects, "negative", "1.0 - texel"));
    let skeleton = Source::new("Timed.frag", include_str!("glsl/nodes/Timed.frag"));
    chain.push(effects.compose(&Composer::new().source(skeleton).unwrap(), "Timed").unwrap());

    let mut run = |frames: std::ops::Range<u32>| {
        for index in frames {
            chain.set_clock(Clock::new(f64::from(index) / 60.0, 1.0 / 60.0));
            chain.set("gaussian-blur.sigma", &[2.5 + f64::from(index) / 200.0]).unwrap();
            let mut frame = renderer.frame();
            let (source, target) = (frame.persistent("source", &source), frame.persistent("target", &target));
            let _ = chain.apply(&mut frame, source, target);
            frame.submit(&mut ()).unwrap();
            renderer.finish().unwrap();
        }
    };
    // A back end keeps the first frame's upload memory for a while, and its allocator allocates to take that back.
    assert!(measure(|| run(0..48)).count_total > 0);
    assert_eq!(measure(|| run(48..96)).count_total, 0);
}
