//! The planner, on the interpreter alone.

use framewright::report::{Fate, Work};
use framewright::{Format, Load, TextureDesc};
use framewright_conformance::Interpreter;
use framewright_conformance::random::{RandomGraph, compare_with_interpreter, seeds};

#[test]
fn planning_changes_no_byte_of_a_random_graph() {
    // Other seeds than the devices get, which check the planner too.
    let seeds = seeds(500);
    compare_with_interpreter(&mut Interpreter::renderer(), seeds.start + 1_000_000..seeds.end + 1_000_000);
}

#[test]
fn random_graphs_are_culled_merged_aliased_cached_and_run_on_two_queues() {
    let mut renderer = Interpreter::renderer();
    let (mut reports, mut plans) = (Vec::new(), 0);
    for graph in (0..60).map(RandomGraph::new) {
        let (mut frames, plans_before) = (graph.frames(), renderer.plans_made());
        while frames.remaining() > 0 {
            let mut frame = renderer.frame();
            frames.declare_next(&mut frame);
            frame.submit(&mut ()).unwrap();
            reports.push(renderer.report().unwrap());
        }
        plans += (renderer.plans_made() - plans_before) as usize;
    }
    let passes = || reports.iter().flat_map(|report| &report.passes);
    let percent = |count: usize| 100 * count / passes().count();
    let fated = |fate| percent(passes().filter(|pass| pass.fate == fate).count());
    assert!((5..35).contains(&fated(Fate::Culled)), "{}% are culled", fated(Fate::Culled));
    assert!(fated(Fate::Merged) >= 1);
    assert!(percent(passes().filter(|pass| pass.work == Work::AsyncCompute).count()) >= 3);
    assert!(plans < reports.len() * 9 / 10, "{plans} plans for {} frames", reports.len());
    let aliases = |report: &&framewright::Report| {
        let places: Vec<_> = report.resources.iter().filter_map(|resource| resource.memory).collect();
        places.iter().any(|a| places.iter().any(|b| (a.heap, a.offset) == (b.heap, b.offset) && a.bytes != b.bytes))
    };
    assert!(reports.iter().filter(aliases).count() > reports.len() / 3);
}

#[test]
fn depth_that_a_pass_only_tests_is_kept_for_readers_in_any_order() {
    let mut renderer = Interpreter::renderer();
    for seed in 0..8 {
        renderer.options().debugging.random_order = Some(seed);
        let (mut frame, desc) = (renderer.frame(), TextureDesc::new(1, 1, Format::Depth32Float));
        let [depth, copy] = ["depth", "copy"].map(|name| frame.texture(name, desc));
        let depth = frame.raster("write").depth(depth, Load::Clear(0.5));
        let copy = frame.copy("copy", depth, copy);
        frame.raster("test").side_effect().depth_test(depth);
        let readback = frame.read_back("result", copy);
        frame.submit(&mut ()).unwrap();
        renderer.finish().unwrap();
        assert_eq!(readback.take().unwrap().bytes, 0.5_f32.to_ne_bytes(), "seed {seed}");
    }
}
