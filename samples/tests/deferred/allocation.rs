use framewright::{Format, PersistentTexture, TextureDesc};
use framewright_samples::deferred::Deferred;

use crate::support::vulkan;

#[test]
fn a_steady_frame_is_declared_with_no_allocation_and_no_new_plan() {
    let (mut renderer, mut deferred) = (vulkan(), Deferred::new().unwrap());
    let screen = PersistentTexture::new(TextureDesc::new(64, 36, Format::Rgba8Unorm));
    let costs = [0_u8, 1, 2, 3, 4, 5, 6, 7].map(|second| {
        let (plans, mut declared) = (renderer.plans_made(), None);
        let allocations = allocation_counter::measure(|| {
            let frame = declared.insert(renderer.frame());
            let target = frame.persistent("screen", &screen);
            deferred.declare(frame, target, second.into());
        });
        declared.unwrap().submit(&mut ()).unwrap();
        (allocations.count_total, renderer.plans_made() - plans)
    });
    assert!(costs[0].0 > 0, "the counter counts");
    assert_eq!(costs[4..], [(0, 0); 4]);
    assert_eq!(renderer.take_messages(), [""; 0]);
}
