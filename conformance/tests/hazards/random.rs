//! Seeded random graphs, with subresources, two queues and consecutive frames.

use std::ops::Range;

use fastrand::Rng;
use framewright::report::Fate;
use framewright_conformance::random::RandomGraph;

use crate::driver::Queues;
use crate::rig::{Form, Rig, has_arrived};

const DEFAULT_GRAPHS: u64 = 2000;
/// Graphs follow each other on one renderer, so that one's frames are in flight while the next is planned.
const GRAPHS_PER_RENDERER: u64 = 10;

#[derive(Debug, Default)]
struct Totals {
    frames: usize,
    accesses: usize,
    barriers: usize,
    takeovers: usize,
    merges: usize,
    handovers: usize,
    async_batches: usize,
    /// Layered passes, multiview passes, slices as attachments, and depth resolves.
    rarer_attachments: [usize; 4],
}

fn check_on_one_renderer(seeds: Range<u64>, totals: &mut Totals) {
    let mut rng = Rng::with_seed(seeds.start);
    let queues = [Queues::TwoFamilies, Queues::TwoFamilies, Queues::TwoOfOneFamily, Queues::One][rng.usize(..4)];
    let mut rig = Rig::new(queues, Form::Submitted);
    rig.driver.state().lag = (rng.u8(..3) == 0).then(|| rng.usize(1..6));
    let mut readbacks = Vec::new();
    for seed in seeds.clone() {
        let graph = RandomGraph::new(seed);
        *rig.renderer.options() = graph.options();
        let mut frames = graph.frames();
        while frames.remaining() > 0 {
            if rng.u8(..4) == 0 {
                rig.form = [Form::Submitted, Form::Submitted, Form::Batches, Form::HostCommandBuffer][rng.usize(..4)];
            }
            let declared = rig.try_frame(|frame| frames.declare_next(frame));
            readbacks.extend(declared.unwrap_or_else(|error| panic!("graph {seed}: {error}")));
            totals.frames += 1;
        }
        let report = rig.renderer.report().unwrap();
        totals.merges += report.passes.iter().filter(|pass| pass.fate == Fate::Merged).count();
        let faults = rig.driver.state().checker.faults.clone();
        assert!(faults.is_empty(), "graph {seed} of {seeds:?} on {queues:?}, {:?}: {faults:#?}", graph.options());
    }
    rig.finish();
    assert!(readbacks.iter().all(has_arrived), "a read-back of the graphs {seeds:?} came early, or never");
    let met = rig.driver.met();
    totals.accesses += met.accesses;
    totals.barriers += met.barriers;
    totals.takeovers += met.takeovers;
    totals.handovers += met.handovers;
    let counts = rig.driver.counts();
    totals.async_batches += counts.second_queue_batches;
    let seen = [counts.layered_passes, counts.multiview_passes, counts.slice_attachments, counts.depth_resolves];
    totals.rarer_attachments.iter_mut().zip(seen).for_each(|(total, count)| *total += count);
    rig.assert_sound(seeds);
}

pub fn graph_count() -> u64 {
    std::env::var("FRAMEWRIGHT_HAZARD_GRAPHS")
        .map_or(DEFAULT_GRAPHS, |count| count.parse().expect("FRAMEWRIGHT_HAZARD_GRAPHS is a number"))
}

#[test]
fn random_graphs_have_no_hazard() {
    let graphs = graph_count();
    let mut totals = Totals::default();
    for first in (0..graphs).step_by(GRAPHS_PER_RENDERER as usize) {
        check_on_one_renderer(first..graphs.min(first + GRAPHS_PER_RENDERER), &mut totals);
    }
    println!("{graphs} graphs: {totals:?}");
    let Totals { takeovers, merges, handovers, async_batches, .. } = totals;
    let least = graphs as usize / 10;
    assert!([takeovers, merges, handovers, async_batches].iter().all(|&count| count > least), "{totals:?}");
    assert!(totals.rarer_attachments.iter().all(|&count| count > least / 10), "{totals:?}");
}
