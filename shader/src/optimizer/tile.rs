//! The shape of the work that `tiled.comp` gives to a group.

use framewright::backend::DeviceFacts;

use super::precision::Precision;

/// Past this radius a thread's window no longer fits in registers.
const LARGEST_RADIUS: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// The pixels that a group writes, across and down.
    pub size: [u32; 2],
    /// The neighbouring pixels that a thread filters at once, on each axis. They divide the size.
    pub runs: [u32; 2],
    pub threads: u32,
    pub precision: Precision,
}

impl Tile {
    /// The best tile that fits the device, if any does.
    pub fn choose(radii: [u32; 2], precision: Precision, facts: &DeviceFacts) -> Option<Self> {
        let limits = &facts.limits;
        let threads = 256.min(limits.group_invocations).min(limits.group_size[0]);
        let shapes = [([32, 48], [8, 6]), ([16, 48], [8, 6])];
        let mut tiles = shapes.into_iter().map(|(size, runs)| Self { size, runs, threads, precision });
        let is_small = radii.iter().all(|&radius| radius <= LARGEST_RADIUS);
        tiles.find(|tile| is_small && tile.shared_bytes(radii[1]) <= limits.shared_bytes)
    }

    fn shared_bytes(&self, vertical_radius: u32) -> u32 {
        let cell = match self.precision {
            Precision::Half => 8,
            Precision::Single => 16,
        };
        (self.size[0] + 1) * (self.size[1] + 2 * vertical_radius) * cell
    }
}
