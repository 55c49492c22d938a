use framewright::Timing;
use framewright_vulkan::Settings;

use crate::common::{Kit, Validated, run};

#[test]
fn async_passes_give_one_picture_with_one_queue_or_two() {
    let kit = Kit::new();
    for split_queue in [false, true] {
        let mut renderer = Validated::with(Settings::new().split_queue(split_queue));
        let mut last = Default::default();
        let mut submit = |levels| {
            let mut frame = renderer.frame();
            let result = kit.relay(&mut frame, levels);
            last = frame.submit(&mut ()).unwrap();
            result
        };
        let results: Vec<_> = (0..8).map(&mut submit).collect();
        renderer.wait(last).unwrap();
        for (levels, result) in (0..).zip(results) {
            assert_eq!(result.take().unwrap().bytes, Kit::relayed(levels));
        }
    }
}

#[test]
fn passes_on_both_queues_are_timed() {
    let (mut renderer, kit) = (Validated::with(Settings::new().split_queue(true)), Kit::new());
    renderer.options().timing = Timing::Passes;
    for _ in 0..4 {
        run(&mut renderer, |graph| kit.relay(graph, 1));
        let timings = renderer.timings().unwrap();
        let names: Vec<_> = timings.passes().map(|(name, _)| name).collect();
        assert_eq!(names, ["upload", "brighten", "invert", "brighten", "invert", "result"]);
        assert!(!timings.total().is_zero() && timings.passes().all(|(_, time)| time <= timings.total()));
    }
}
