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
    pub fn choose(radii: [u32; 2], precision: Precision, facts: &DeviceFacts) -> Option<Self> {
        let (limits, radius) = (&facts.limits, radii[0].max(radii[1]));
        if radius > LARGEST_RADIUS {
            return None;
        }
        let tile = |size, runs, threads: u32, precision| {
            let threads = threads.min(limits.group_invocations).min(limits.group_size[0]);
            Self { size, runs, threads, precision }
        };
        let best_first = if facts.is_software {
            // A CPU pays for each read and for each thread that crosses the barrier, so few threads take long runs.
            // Shorter ones at larger radii keep the code quick to compile.
            let runs = if radius <= 7 { [32, 24] } else { [16, 12] };
            [tile([32, 48], runs, 16, Precision::Single), tile([16, 48], [16, 12], 16, precision)]
        } else {
            // A thread to each row, margins included. So narrow a tile can be tall, which makes the margins a small
            // share of it, and still leave shared memory for many groups on a multiprocessor.
            let runs = [8, 4];
            let height = |rows: u32| (rows - 2 * radii[1]) / runs[1] * runs[1];
            [128, 64].map(|rows| tile([runs[0], height(rows)], runs, rows, precision))
        };
        best_first.into_iter().find(|tile| tile.shared_bytes(radii[1]) <= limits.shared_bytes)
    }

    /// The cells from one column to the next in shared memory: twice an odd number.
    pub fn pitch(&self, vertical_radius: u32) -> u32 {
        (self.size[1] + 2 * vertical_radius) | 2
    }

    fn shared_bytes(&self, vertical_radius: u32) -> u32 {
        let cell = match self.precision {
            Precision::Half => 8,
            Precision::Single => 16,
        };
        self.size[0] * self.pitch(vertical_radius) * cell
    }
}
