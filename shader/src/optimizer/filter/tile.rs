//! The shape of the work that `tiled.comp` or `strips.comp` gives to a group.

use framewright::backend::DeviceFacts;

use super::precision::Precision;

/// Past this radius a thread's window crowds its registers, and two dispatches are faster even where a tile fits.
const MAX_RADIUS: u32 = 19;
/// The neighbouring pixels that a thread filters at once, across and down.
pub(super) const RUNS: [u32; 2] = [8, 4];

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// The pixels that a group writes, across and down.
    pub size: [u32; 2],
    pub threads: u32,
    /// `None` if each thread walks down a strip by itself.
    pub shared: Option<Shared>,
}

/// How a tile's rows lie in shared memory, once they are filtered across.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared {
    pub precision: Precision,
    /// The cells from one column to the next: twice an odd number.
    pub pitch: u32,
}

impl Tile {
    /// The best tile that fits the device and keeps `precision`, if there is one.
    pub fn choose(radii: [u32; 2], precision: Precision, facts: &DeviceFacts) -> Option<Self> {
        let (limits, margins) = (&facts.limits, 2 * radii[1]);
        if radii[0].max(radii[1]) > MAX_RADIUS {
            return None;
        } else if facts.is_software {
            const LANES: u32 = 8;
            return Some(Self { size: [LANES * RUNS[0], 128], threads: LANES, shared: None });
        }
        let cell_bytes = match precision {
            Precision::Half => 8,
            Precision::Single => 16,
        };
        // A thread to each row, margins included. So narrow a tile can be tall, which makes the margins a small share
        // of it, and still leave shared memory for many groups on a multiprocessor.
        [128, 64].into_iter().find_map(|rows: u32| {
            let size = [RUNS[0], (rows - margins) / RUNS[1] * RUNS[1]];
            let shared = Shared { precision, pitch: (size[1] + margins) | 2 };
            let threads = rows.min(limits.group_invocations).min(limits.group_size[0]);
            let fits = size[0] * shared.pitch * cell_bytes <= limits.shared_bytes;
            fits.then_some(Self { size, threads, shared: Some(shared) })
        })
    }
}
