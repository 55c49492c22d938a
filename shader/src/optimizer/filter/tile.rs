//! The shape of the work that `tiled.comp` gives to a group.

use framewright::backend::DeviceFacts;

use super::precision::Precision;

/// Past this radius a thread's window crowds its registers, and two dispatches are faster even where a tile fits.
const LARGEST_RADIUS: u32 = 19;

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
    /// The best tile that fits the device and keeps `precision`, if there is one.
    pub fn choose(radii: [u32; 2], precision: Precision, is_fused: bool, facts: &DeviceFacts) -> Option<Self> {
        let (limits, radius) = (&facts.limits, radii[0].max(radii[1]));
        let tile = |size, runs, threads: u32, precision| {
            let threads = threads.min(limits.group_invocations).min(limits.group_size[0]);
            Self { size, runs, threads, precision }
        };
        let best_first = if facts.is_software {
            // A CPU pays for each read and for each thread that crosses the barrier, so few threads take long runs.
            // Shorter ones at larger radii keep the code quick to compile.
            let runs = if radius <= 7 { [32, 24] } else { [16, 12] };
            [tile([32, 48], runs, 16, Precision::Single), tile([16, 48], [16, 12], 16, precision)]
        } else if is_fused {
            // Fused passes take registers, and smaller groups then fill a multiprocessor better.
            [tile([16, 48], [8, 6], 128, precision); 2]
        } else {
            [tile([32, 48], [8, 6], 256, precision), tile([16, 48], [8, 6], 128, precision)]
        };
        let fits = |tile: &Self| radius <= LARGEST_RADIUS && tile.shared_bytes(radii[1]) <= limits.shared_bytes;
        best_first.into_iter().find(fits)
    }

    fn shared_bytes(&self, vertical_radius: u32) -> u32 {
        let cell = match self.precision {
            Precision::Half => 8,
            Precision::Single => 16,
        };
        (self.size[0] + 1) * (self.size[1] + 2 * vertical_radius) * cell
    }
}
