//! The memory that the deferred frame's transient images take at 4K, counted as tightly packed texels.

use anyhow::{Context, Result};
use framewright_benches::cpu::Contender;
use framewright_benches::cpu::ours::{Form, Ours, Planning};
use framewright_benches::cpu::workload::{Image, Life, Turn, Workload};

fn main() -> Result<()> {
    let workload = Workload::deferred([3840, 2160])?;
    let mut ours = Ours::on_null(&workload, Form::Declarative, Planning::Cached);
    [Turn::Setup, Turn::First].into_iter().try_for_each(|turn| ours.submit(turn))?;
    let report = ours.renderer().report().context("the frame has no report")?;

    println!("| Transients at 3840x2160 | Bytes |\n|---|---:|");
    println!("| Each in memory of its own | {} |", transient_bytes(workload.outline.images.iter()));
    println!(
        "| Hand-written code and the peers | {} |",
        transient_bytes(workload.script.images.iter().map(|it| &it.0))
    );
    println!("| Framewright, where resources can be placed | {} |", report.bytes_allocated);
    Ok(())
}

fn transient_bytes<'a>(images: impl Iterator<Item = &'a Image>) -> u64 {
    images.filter(|image| image.life == Life::Transient).map(|image| image.desc.packed_bytes(image.desc.whole())).sum()
}
