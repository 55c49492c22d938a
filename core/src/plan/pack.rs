//! Packs blocks with lifetimes into as little address space as it can. The problem is NP-hard, so this is a search
//! that stops close to the lower bound.

/// Stop searching within this fraction of the lower bound.
const TOLERATED_WASTE: u64 = 100;
/// The search compares about this many pairs of blocks at most.
const SEARCH_BUDGET: usize = 1 << 19;
const MAX_ROUNDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// Its first and last moment, both included.
    pub first: usize,
    pub last: usize,
    pub bytes: u64,
    pub alignment: u64,
}

/// The address space is cut into heaps of this size, and no block lies across a cut.
#[derive(Clone, Copy)]
pub(super) struct HeapSize(pub u64);

impl Block {
    fn fit(&self, from: u64, heap: HeapSize) -> u64 {
        let start = (from + self.alignment - 1) & !(self.alignment - 1);
        if start + self.bytes <= heap.0 || start % heap.0 + self.bytes <= heap.0 {
            start
        } else {
            start.next_multiple_of(heap.0)
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

/// The offset of each block.
pub(super) fn pack(blocks: &[Block], heap: HeapSize) -> Vec<u64> {
    let top =
        |offsets: &[u64]| blocks.iter().zip(offsets).map(|(block, offset)| offset + block.bytes).max().unwrap_or(0);
    let (mut best, lower_bound) = pack_in_time_order(blocks, heap);
    let is_good = |offsets: &[u64]| top(offsets) <= lower_bound + lower_bound / TOLERATED_WASTE;
    if is_good(&best) {
        return best;
    }
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((blocks[index].bytes, blocks[index].last - blocks[index].first)));
    for _ in 0..MAX_ROUNDS.min(SEARCH_BUDGET / blocks.len().pow(2)) {
        let offsets = pack_in_order(blocks, &order, heap);
        // The first block that sticks out was placed too late, so it goes much earlier in the next round.
        let culprit = order
            .iter()
            .position(|&index| offsets[index] + blocks[index].bytes > lower_bound + lower_bound / TOLERATED_WASTE);
        if top(&offsets) < top(&best) {
            best = offsets;
        }
        match culprit {
            Some(position) => order[..=position].rotate_right(1),
            None => break,
        }
    }
    best
}

/// Allocates and frees as a run-time allocator would. Also gives the most bytes that are live at once.
fn pack_in_time_order(blocks: &[Block], heap: HeapSize) -> (Vec<u64>, u64) {
    let (mut births, mut deaths): (Vec<usize>, Vec<usize>) = ((0..blocks.len()).collect(), (0..blocks.len()).collect());
    births.sort_by_key(|&index| (blocks[index].first, std::cmp::Reverse(blocks[index].bytes)));
    deaths.sort_by_key(|&index| blocks[index].last);
    let mut deaths = deaths.into_iter().peekable();
    let (mut offsets, mut gaps) = (vec![0; blocks.len()], Gaps(vec![(0, u64::MAX)]));
    let (mut live, mut max_live) = (0, 0);
    for index in births {
        while let Some(dead) = deaths.next_if(|&dead| blocks[dead].last < blocks[index].first) {
            gaps.give(offsets[dead], offsets[dead] + blocks[dead].bytes);
            live -= blocks[dead].bytes;
        }
        offsets[index] = gaps.take(&blocks[index], heap);
        live += blocks[index].bytes;
        max_live = max_live.max(live);
    }
    (offsets, max_live)
}

/// Free address ranges in order. The last has no end.
struct Gaps(Vec<(u64, u64)>);

impl Gaps {
    /// Looking further would make many small gaps cost quadratic time.
    const MAX_TRIED: usize = 64;

    fn take(&mut self, block: &Block, heap: HeapSize) -> u64 {
        let fitting = self
            .0
            .iter()
            .take(Self::MAX_TRIED)
            .enumerate()
            .filter(|(_, (start, end))| block.fit(*start, heap) + block.bytes <= *end);
        let index = fitting.min_by_key(|(_, (start, end))| end - start).map_or(self.0.len() - 1, |(index, _)| index);
        let (start, end) = self.0[index];
        let offset = block.fit(start, heap);
        match (start < offset, offset + block.bytes < end) {
            (false, false) => drop(self.0.remove(index)),
            (false, true) => self.0[index].0 = offset + block.bytes,
            (true, false) => self.0[index].1 = offset,
            (true, true) => {
                self.0[index].0 = offset + block.bytes;
                self.0.insert(index, (start, offset));
            }
        }
        offset
    }

    fn give(&mut self, start: u64, end: u64) {
        let next = self.0.partition_point(|gap| gap.0 < start);
        match (next > 0 && self.0[next - 1].1 == start, self.0[next].0 == end) {
            (false, false) => self.0.insert(next, (start, end)),
            (false, true) => self.0[next].0 = start,
            (true, false) => self.0[next - 1].1 = end,
            (true, true) => self.0[next - 1].1 = self.0.remove(next).1,
        }
    }
}

/// Gives each block in turn the lowest address that is free for all its life.
fn pack_in_order(blocks: &[Block], order: &[usize], heap: HeapSize) -> Vec<u64> {
    let mut offsets = vec![0; blocks.len()];
    let mut placed: Vec<(u64, Block)> = Vec::with_capacity(blocks.len());
    for &index in order {
        let (block, mut offset) = (blocks[index], 0);
        for (start, other) in placed.iter().filter(|(_, other)| other.overlaps(&block)) {
            if offset + block.bytes <= *start {
                break;
            }
            offset = offset.max(block.fit(start + other.bytes, heap));
        }
        offsets[index] = offset;
        placed.insert(placed.partition_point(|(start, _)| *start < offset), (offset, block));
    }
    offsets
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
