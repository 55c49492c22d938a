//! How a new frame's time and memory grow with its size, up to the limit and past it, on a back end that does nothing.

mod shapes;

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use framewright::ErrorKind;
use framewright::limits::MAX_PASSES;
use framewright_benches::heap::{self, Counting};
use framewright_benches::null;

use shapes::{SHAPES, Shape};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const SIZES: [usize; 5] = [100, 1_000, 10_000, MAX_PASSES, 2 * MAX_PASSES];
/// Each size is run until it has had this many passes.
const PASSES_IN_ALL: usize = 200_000;

fn main() -> Result<()> {
    println!("| Passes | {} |", SIZES.map(|passes| passes.to_string()).join(" | "));
    println!("|---|{}", "---:|".repeat(SIZES.len()));
    for (name, shape) in SHAPES {
        print!("| {name} |");
        for passes in SIZES {
            let runs = (0..PASSES_IN_ALL.div_ceil(passes)).map(|_| first_frame(shape, passes));
            let (time, bytes) = runs.collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or_default();
            print!(" {:.3} ms, {:.2} MB |", time.as_secs_f64() * 1e3, bytes as f64 / 1e6);
        }
        println!();
    }
    Ok(())
}

/// The CPU time of a renderer's first frame, and the most heap memory that it holds.
fn first_frame(shape: Shape, passes: usize) -> Result<(Duration, usize)> {
    let mut renderer = null::renderer();
    heap::take_peak_bytes();
    let (start, held) = (ThreadTime::now(), heap::live_bytes());
    let mut frame = renderer.frame();
    shape(&mut frame, passes);
    let outcome = frame.submit(&mut ());
    let cost = (start.elapsed(), heap::take_peak_bytes() - held);
    if passes > MAX_PASSES {
        ensure!(outcome.is_err_and(|error| error.kind() == ErrorKind::Limit), "{passes} passes are not refused");
    } else {
        outcome?;
    }
    Ok(cost)
}
