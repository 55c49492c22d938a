//! Packs blocks with lifetimes into as little address space as it can.
//!
//! # Method
//!
//! No packing is smaller than the most bytes that are live at once. Finding the smallest is NP-hard, so this is a
//! search. It stops once it is within 1% of that bound or has used up its budget, which some hundreds of blocks do at once.
//!
//! 1. Allocate and free in the order of time, as a run-time allocator would. For most frames that is enough.
//! 2. Otherwise give each block the lowest address that is free for all its life, from the largest block down.
//! 3. Move the first block that sticks out above the bound to the front of that order, and try again.
//!
//! # Example
//!
//! | Block | Bytes | Moments | Address in time order | Address from the largest down |
//! |---|---:|---|---:|---:|
//! | a | 1 | 0 to 1 | 0 | 0 |
//! | b | 1 | 1 to 2 | 1 | 2 |
//! | c | 2 | 2 to 3 | 2 | 0 |
//!
//! The bound is 3, at moment 2. In time order `c` does not fit the gap that `a` leaves, so the space ends at 4.
//! From the largest down, it ends at 3.

use std::cmp::Reverse;

/// How far above the lower bound a packing is good enough, in percent.
const TOLERATED_WASTE: u64 = 1;
/// The search compares about this many pairs of blocks at most.
const SEARCH_BUDGET: usize = 1 << 19;
const MAX_ROUNDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// Its first and last moment, both included.
    pub first: usize,
    pub last: usize,
    pub bytes: u64,
    /// A power of two.
    pub alignment: u64,
}

/// The address space is cut into heaps of this many bytes, and no block lies across a cut.
#[derive(Clone, Copy)]
pub(super) struct HeapSize(pub u64);

impl HeapSize {
    pub fn heap_of(self, address: u64) -> u64 {
        address / self.0
    }

    pub fn offset_of(self, address: u64) -> u64 {
        // Most addresses are in the first heap, and dividing is slow.
        if address < self.0 { address } else { address % self.0 }
    }
}

impl Block {
    /// The lowest address from `from` on at which it is aligned, and lies within one heap.
    fn first_fit(&self, from: u64, heap: HeapSize) -> u64 {
        let below_alignment = self.alignment - 1;
        let aligned = (from + below_alignment) & !below_alignment;
        let crosses_a_cut = heap.offset_of(aligned) + self.bytes > heap.0;
        if crosses_a_cut { aligned.next_multiple_of(heap.0) } else { aligned }
    }

    /// Whether both are live at some moment.
    fn overlaps(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

/// The address of each block.
pub(super) fn pack(blocks: &[Block], heap: HeapSize) -> Vec<u64> {
    let end_of = |addresses: &[u64]| {
        let ends = blocks.iter().zip(addresses).map(|(block, address)| address + block.bytes);
        ends.max().unwrap_or(0)
    };
    let (mut best, lower_bound) = pack_in_time_order(blocks, heap);
    let good_enough = lower_bound + lower_bound * TOLERATED_WASTE / 100;
    if end_of(&best) <= good_enough {
        return best;
    }

    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_by_key(|&index| {
        let Block { first, last, bytes, .. } = blocks[index];
        Reverse((bytes, last - first))
    });
    let rounds = MAX_ROUNDS.min(SEARCH_BUDGET / blocks.len().pow(2));
    for _ in 0..rounds {
        let addresses = pack_in_order(blocks, &order, heap);
        let first_too_high = order.iter().position(|&index| addresses[index] + blocks[index].bytes > good_enough);
        if end_of(&addresses) < end_of(&best) {
            best = addresses;
        }
        let Some(position) = first_too_high else { break };
        // It was placed too late, so it goes first in the next round.
        order[..=position].rotate_right(1);
    }
    best
}

/// Allocates and frees as a run-time allocator would. Also gives the most bytes that are live at once.
fn pack_in_time_order(blocks: &[Block], heap: HeapSize) -> (Vec<u64>, u64) {
    let mut by_start: Vec<usize> = (0..blocks.len()).collect();
    let mut by_end = by_start.clone();
    by_start.sort_by_key(|&index| (blocks[index].first, Reverse(blocks[index].bytes)));
    by_end.sort_by_key(|&index| blocks[index].last);
    let mut by_end = by_end.into_iter().peekable();

    let mut addresses = vec![0; blocks.len()];
    let mut free = FreeList::new();
    let (mut live_bytes, mut max_live_bytes) = (0, 0);
    for index in by_start {
        let block = &blocks[index];
        while let Some(ended) = by_end.next_if(|&other| blocks[other].last < block.first) {
            free.release(Gap { start: addresses[ended], end: addresses[ended] + blocks[ended].bytes });
            live_bytes -= blocks[ended].bytes;
        }
        addresses[index] = free.allocate(block, heap);
        live_bytes += block.bytes;
        max_live_bytes = max_live_bytes.max(live_bytes);
    }
    (addresses, max_live_bytes)
}

/// Free addresses, from `start` up to `end`.
#[derive(Clone, Copy)]
struct Gap {
    start: u64,
    end: u64,
}

struct FreeList {
    /// In the order of their addresses. None touches the next, and the last has no end.
    gaps: Vec<Gap>,
}

impl FreeList {
    /// Looking at more gaps would make many small ones cost quadratic time.
    const MAX_TRIED: usize = 64;

    fn new() -> Self {
        Self { gaps: vec![Gap { start: 0, end: u64::MAX }] }
    }

    /// Puts the block in the smallest gap that holds it.
    fn allocate(&mut self, block: &Block, heap: HeapSize) -> u64 {
        let tried = self.gaps.iter().take(Self::MAX_TRIED).enumerate();
        let fitting = tried.filter(|(_, gap)| block.first_fit(gap.start, heap) + block.bytes <= gap.end);
        let smallest = fitting.min_by_key(|(_, gap)| gap.end - gap.start);
        let index = smallest.map_or(self.gaps.len() - 1, |(index, _)| index);

        let gap = self.gaps[index];
        let address = block.first_fit(gap.start, heap);
        let below = Gap { start: gap.start, end: address };
        let above = Gap { start: address + block.bytes, end: gap.end };
        let [has_below, has_above] = [below, above].map(|rest| rest.start < rest.end);
        if has_below && has_above {
            self.gaps[index] = above;
            self.gaps.insert(index, below);
        } else if has_below {
            self.gaps[index] = below;
        } else if has_above {
            self.gaps[index] = above;
        } else {
            self.gaps.remove(index);
        }
        address
    }

    fn release(&mut self, freed: Gap) {
        let next = self.gaps.partition_point(|gap| gap.start < freed.start);
        let touches_previous = next > 0 && self.gaps[next - 1].end == freed.start;
        let touches_next = self.gaps[next].start == freed.end;
        if touches_previous && touches_next {
            let absorbed = self.gaps.remove(next);
            self.gaps[next - 1].end = absorbed.end;
        } else if touches_previous {
            self.gaps[next - 1].end = freed.end;
        } else if touches_next {
            self.gaps[next].start = freed.start;
        } else {
            self.gaps.insert(next, freed);
        }
    }
}

/// Gives each block in turn the lowest address that is free for all its life.
fn pack_in_order(blocks: &[Block], order: &[usize], heap: HeapSize) -> Vec<u64> {
    struct Placed {
        address: u64,
        block: Block,
    }

    let mut addresses = vec![0; blocks.len()];
    // In the order of their addresses.
    let mut placed: Vec<Placed> = Vec::with_capacity(blocks.len());
    for &index in order {
        let block = blocks[index];
        let mut address = 0;
        for obstacle in placed.iter().filter(|other| other.block.overlaps(&block)) {
            if address + block.bytes <= obstacle.address {
                break;
            }
            let above_obstacle = block.first_fit(obstacle.address + obstacle.block.bytes, heap);
            address = address.max(above_obstacle);
        }
        addresses[index] = address;
        let position = placed.partition_point(|other| other.address < address);
        placed.insert(position, Placed { address, block });
    }
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_blocks(random: &mut fastrand::Rng) -> Vec<Block> {
        let block = |first| Block {
            first,
            last: first + random.usize(..8),
            bytes: random.u64(1..40) << random.u32(6..10),
            alignment: 1 << random.u32(..7),
        };
        (0..40).map(block).collect()
    }

    #[test]
    fn the_search_closes_a_gap_that_time_order_leaves() {
        let block = |bytes, first| Block { first, last: first + 1, bytes, alignment: 1 };
        let (blocks, heap) = ([block(1, 0), block(1, 1), block(2, 2)], HeapSize(1 << 40));
        assert_eq!(pack_in_time_order(&blocks, heap), (vec![0, 1, 2], 3));
        assert_eq!(pack(&blocks, heap), [0, 2, 0]);
    }

    #[test]
    fn blocks_that_live_together_never_overlap_or_cross_a_heap() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let (blocks, heap) = (random_blocks(&mut random), HeapSize(if round % 2 == 0 { 1 << 15 } else { 1 << 40 }));
            let placed: Vec<_> = blocks.iter().zip(pack(&blocks, heap)).collect();
            for (index, &(block, offset)) in placed.iter().enumerate() {
                assert_eq!(offset % block.alignment, 0);
                assert_eq!(offset / heap.0, (offset + block.bytes - 1) / heap.0);
                for &(other, start) in placed[..index].iter().filter(|(other, _)| other.overlaps(block)) {
                    assert!(offset + block.bytes <= start || start + other.bytes <= offset);
                }
            }
        }
    }

    #[test]
    fn random_frames_come_within_two_percent_of_the_lower_bound_on_average() {
        let (mut random, heap) = (fastrand::Rng::with_seed(2), HeapSize(1 << 40));
        let ratio = |_| {
            let blocks = random_blocks(&mut random);
            let live_at = |moment| {
                blocks
                    .iter()
                    .filter(|block| (block.first..=block.last).contains(&moment))
                    .map(|block| block.bytes)
                    .sum::<u64>()
            };
            let top = blocks.iter().zip(pack(&blocks, heap)).map(|(block, offset)| offset + block.bytes).max();
            top.unwrap() as f64 / (0..48).map(live_at).max().unwrap() as f64
        };
        let mean = (0..200).map(ratio).sum::<f64>() / 200.0;
        assert!(mean < 1.02, "{mean}");
    }
}
