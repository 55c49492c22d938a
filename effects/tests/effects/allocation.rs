use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use framewright::{Backend, Clock, PersistentTexture, Renderer};
use framewright_effects::Effects;
use framewright_shader::Source;
use framewright_shader::nodes::Composer;

use crate::support::*;

on_both_back_ends!(a_steady_frame_allocates_nothing);

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged, and the counter itself allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `System` made this block, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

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
        let before = ALLOCATIONS.get();
        for index in frames {
            chain.set_clock(Clock::new(f64::from(index) / 60.0, 1.0 / 60.0));
            chain.set("gaussian-blur.sigma", &[2.5 + f64::from(index) / 200.0]).unwrap();
            let mut frame = renderer.frame();
            let (source, target) = (frame.persistent("source", &source), frame.persistent("target", &target));
            let _ = chain.apply(&mut frame, source, target);
            frame.submit(&mut ()).unwrap();
            renderer.finish().unwrap();
        }
        ALLOCATIONS.get() - before
    };
    // A back end keeps the first frame's upload memory for a while, and its allocator allocates to take that back.
    assert!(run(0..48) > 0);
    assert_eq!(run(48..96), 0);
}
