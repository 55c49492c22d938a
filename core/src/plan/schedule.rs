//! Orders the passes that run.
//!
//! A stale handle is an error, so the order of declaration always respects the reads and writes. It is kept: it is
//! the order in which the user thought about memory, and in which closures see the host's state.

use super::cells::Cells;
use super::{Culling, Fate};
use crate::declared::{PassFlags, PassIndex, Structure};

pub(super) fn schedule(graph: &Structure, culling: &Culling) -> Vec<PassIndex> {
    let running = culling.fates.iter().enumerate().filter(|(_, fate)| **fate == Fate::Runs);
    let order: Vec<_> = running.map(|(index, _)| PassIndex::new(index)).collect();
    match graph.settings.debugging.random_order {
        Some(seed) => shuffle(graph, &order, seed),
        None => order,
    }
}

#[derive(Clone, Default)]
struct Users {
    writer: Option<PassIndex>,
    readers: Vec<PassIndex>,
}

fn shuffle(graph: &Structure, order: &[PassIndex], seed: u64) -> Vec<PassIndex> {
    let mut users = Cells::new(graph, |_| Users::default());
    let mut followers = vec![Vec::new(); graph.passes.len()];
    let mut waits_for = vec![0_usize; graph.passes.len()];
    let mut last_side_effect = None;
    for &index in order {
        let mut earlier = Vec::new();
        if graph[index].flags.contains(PassFlags::SIDE_EFFECT) {
            earlier.extend(last_side_effect.replace(index));
        }
        for usage in graph.uses_of(&graph[index]) {
            for cell in users.of(usage.resource, usage.range) {
                let users = &mut users[cell];
                earlier.extend(users.writer);
                if usage.contents.writes() {
                    earlier.append(&mut users.readers);
                    users.writer = Some(index);
                } else {
                    users.readers.push(index);
                }
            }
        }
        waits_for[index.get()] = earlier.len();
        earlier.into_iter().for_each(|before| followers[before.get()].push(index));
    }

    let mut random = fastrand::Rng::with_seed(seed);
    let mut ready: Vec<_> = order.iter().copied().filter(|index| waits_for[index.get()] == 0).collect();
    let mut shuffled = Vec::with_capacity(order.len());
    while !ready.is_empty() {
        let next = ready.swap_remove(random.usize(..ready.len()));
        shuffled.push(next);
        for &follower in &followers[next.get()] {
            waits_for[follower.get()] -= 1;
            if waits_for[follower.get()] == 0 {
                ready.push(follower);
            }
        }
    }
    shuffled
}
