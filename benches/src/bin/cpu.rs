//! The CPU cost of a frame, beside hand-written code. The package in `peers/` adds other libraries.

fn main() -> anyhow::Result<()> {
    framewright_benches::cpu::run(|_| Ok(()))
}
