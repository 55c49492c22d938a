//! The checker notices when the driver drops synchronization that the back end asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ash::vk::ImageLayout;
use framewright::{Graph, Options};
use framewright_conformance::random::RandomGraph;

use crate::aliasing::reuse;
use crate::checker::{Barrier, FaultKind, Masks};
use crate::driver::Queues;
use crate::passes::*;
use crate::rig::{Form, Rig};

fn rig_with(filter: impl FnMut(&mut Barrier, &str) -> bool + Send + 'static) -> Rig {
    let rig = Rig::new(Queues::TwoFamilies, Form::Submitted);
    rig.driver.state().sabotage.barriers = Some(Box::new(filter));
    rig
}

/// The faults of one frame, which has none until `filter` is applied.
fn faults_of(
    declare: fn(&mut Graph<'_>),
    filter: impl FnMut(&mut Barrier, &str) -> bool + Send + 'static,
) -> Vec<FaultKind> {
    let [intact, broken] = [rig_with(|_, _| true), rig_with(filter)].map(|mut rig| {
        rig.frame(|frame| declare(frame));
        rig.fault_kinds()
    });
    assert_eq!(intact, []);
    broken
}

fn discards(barrier: &Barrier) -> bool {
    barrier.layouts.is_some_and(|[old, _]| old == ImageLayout::UNDEFINED)
}

/// Keeps what a barrier does to layouts and owners, and takes away all that it waits for.
fn blunt(barrier: &mut Barrier) -> bool {
    barrier.source = Masks::default();
    true
}

fn paint_and_sample(graph: &mut Graph<'_>) {
    let scene = paint(graph, "scene");
    consume(graph, scene);
}

fn there_and_back(graph: &mut Graph<'_>) {
    let picture = round_trip(graph);
    consume(graph, picture);
}

#[test]
fn a_removed_buffer_barrier_is_caught() {
    let fill_and_read: fn(&mut Graph<'_>) = |graph| {
        let bytes = graph.buffer("bytes", 64);
        let bytes = graph.fill("fill", bytes, 1);
        drop(graph.read_back_buffer("read", bytes));
    };
    let is_for_host = |barrier: &Barrier| barrier.destination.stages == ash::vk::PipelineStageFlags2::HOST;
    assert_eq!(faults_of(fill_and_read, move |barrier, _| is_for_host(barrier)), [FaultKind::ReadAfterWrite]);
    assert_eq!(faults_of(fill_and_read, move |barrier, _| !is_for_host(barrier)), [FaultKind::ReadAfterWrite]);
}

#[test]
fn a_removed_barrier_before_a_counted_draw_is_caught() {
    let faults = faults_of(draw_counted, |barrier, _| {
        barrier.destination.accesses &= !ash::vk::AccessFlags2::INDIRECT_COMMAND_READ;
        true
    });
    assert_eq!(faults, [FaultKind::ReadAfterWrite]);
}

#[test]
fn a_removed_image_barrier_is_caught() {
    let faults = faults_of(paint_and_sample, |barrier, _| discards(barrier));
    assert_eq!(faults, [FaultKind::ReadAfterWrite, FaultKind::WrongLayout]);
}

#[test]
fn a_barrier_that_only_changes_the_layout_is_caught() {
    assert_eq!(faults_of(paint_and_sample, |barrier, _| blunt(barrier)), [FaultKind::WriteAfterWrite]);
}

#[test]
fn a_removed_aliasing_barrier_is_caught() {
    let faults = faults_of(reuse, |barrier, _| barrier.target.is_some() && (!discards(barrier) || blunt(barrier)));
    assert_eq!(faults, [FaultKind::AliasHazard]);
}

#[test]
fn a_removed_frame_opening_barrier_is_caught() {
    for (keeps, expected) in [(true, &[][..]), (false, &[FaultKind::WriteAfterRead, FaultKind::WriteAfterWrite])] {
        // With no aliasing, the only barrier for all memory is the one between frames.
        let mut rig =
            rig_with(move |barrier, _| keeps || (barrier.target.is_some() && (!discards(barrier) || blunt(barrier))));
        rig.renderer.options().debugging.no_aliasing = true;
        rig.frame(|frame| paint_and_sample(frame));
        assert!(rig.driver.state().checker.faults.is_empty());
        rig.frame(|frame| paint_and_sample(frame));
        assert_eq!(rig.fault_kinds(), expected);
    }
}

#[test]
fn each_removed_semaphore_wait_is_caught() {
    for queues in [Queues::TwoFamilies, Queues::TwoOfOneFamily] {
        for wait in 0..2 {
            let mut rig = Rig::new(queues, Form::Submitted);
            rig.driver.state().sabotage.skipped_wait = Some(wait);
            rig.frame(|frame| there_and_back(frame));
            assert_eq!(rig.driver.counts().semaphore_waits, 2);
            assert!(rig.fault_kinds().contains(&FaultKind::WriteAfterWrite), "wait {wait} on {queues:?}");
        }
    }
}

#[test]
fn a_removed_release_or_acquire_is_caught() {
    for dropped in 0..4 {
        let mut halves = 0..;
        let faults = faults_of(there_and_back, move |it, _| it.families.is_none() || halves.next() != Some(dropped));
        assert!(faults.contains(&FaultKind::Ownership), "half {dropped}: {faults:?}");
    }
}

#[test]
fn a_transfer_that_is_left_out_whole_is_caught() {
    let faults = faults_of(there_and_back, |barrier, name| match barrier.families.take() {
        // Only the acquire has a second access scope. It still changes the layout.
        Some(_) if name == "scene" => !barrier.destination.accesses.is_empty(),
        families => {
            barrier.families = families;
            true
        }
    });
    assert_eq!(faults, [FaultKind::Ownership]);
}

/// Runs a random graph with the `victim`th barrier damaged. Gives how many there are, and whether it was noticed.
fn damage_one(graph: &RandomGraph, victim: usize, damage: fn(&mut Barrier) -> bool) -> (usize, bool) {
    let seen = Arc::new(AtomicUsize::new(0));
    let counter = seen.clone();
    let mut rig = rig_with(move |barrier, _| {
        let waits = !barrier.source.stages.is_empty();
        !waits || counter.fetch_add(1, Ordering::Relaxed) != victim || damage(barrier)
    });
    graph.run(&mut rig.renderer).unwrap();
    (seen.load(Ordering::Relaxed), !rig.verdict().is_empty())
}

/// Not all can be: a barrier waits for whole stages, so another one often orders the same work.
#[test]
fn most_single_removed_barriers_are_caught() {
    const GRAPHS: u64 = 2;
    let remove: fn(&mut Barrier) -> bool = |_| false;
    for (name, damage, least_share) in [("removed", remove, 0.7), ("blunted", blunt, 0.5)] {
        let (mut all, mut caught) = (0, 0);
        for seed in 0..GRAPHS {
            let graph = RandomGraph::new(seed).with_options(Options::default());
            let (barriers, is_faulty) = damage_one(&graph, usize::MAX, damage);
            assert!(!is_faulty);
            all += barriers;
            caught += (0..barriers).filter(|&victim| damage_one(&graph, victim, damage).1).count();
        }
        println!("{caught} of {all} {name} barriers are caught");
        assert!(caught as f64 > least_share * all as f64, "{caught} of {all} {name} barriers are caught");
    }
}

#[test]
fn a_pass_name_reaches_the_driver_as_a_debug_label() {
    // With no barrier, each pass is blamed under its label.
    let mut rig = rig_with(|_, _| false);
    rig.frame(|frame| paint_and_sample(frame));
    let faults = format!("{:?}", rig.verdict());
    assert!(faults.contains("consume"), "{faults}");
}
