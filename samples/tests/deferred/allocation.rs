use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use framewright::{Format, PersistentTexture, TextureDesc};
use framewright_samples::deferred::Deferred;

use crate::support::vulkan;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does all the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the system's allocator made it.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_steady_frame_is_declared_with_no_allocation_and_no_new_plan() {
    let (mut renderer, mut deferred) = (vulkan(), Deferred::new().unwrap());
    let screen = PersistentTexture::new(TextureDesc::new(64, 36, Format::Rgba8Unorm));
    let costs = [0_u8, 1, 2, 3, 4, 5, 6, 7].map(|second| {
        let (plans, before) = (renderer.plans_made(), ALLOCATIONS.get());
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", &screen);
        deferred.declare(&mut frame, target, second.into());
        let allocations = ALLOCATIONS.get() - before;
        frame.submit(&mut ()).unwrap();
        (allocations, renderer.plans_made() - plans)
    });
    assert!(costs[0].0 > 0, "the counter counts");
    assert_eq!(costs[4..], [(0, 0); 4]);
    assert_eq!(renderer.take_messages(), [""; 0]);
}
