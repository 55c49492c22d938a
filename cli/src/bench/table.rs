//! The comparison as a table, with two columns for each back end.

use std::fmt::{Error, Write};

use super::Comparison;
use super::measure::{Figures, Results};

const LABEL_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 12;

type Cell = fn(&Results, &Figures) -> Option<String>;

const ROWS: [(&str, Cell); 8] = [
    ("GPU time (ms)", |_, figures| Some(format!("{:.3}", figures.gpu_ms?))),
    ("CPU time (ms)", |_, figures| Some(format!("{:.3}", figures.cpu_ms))),
    ("Wall time (ms)", |_, figures| Some(format!("{:.3}", figures.wall_ms))),
    ("Transient memory (MiB)", |_, figures| Some(format!("{:.2}", figures.report.bytes_allocated as f64 / 1048576.0))),
    ("Passes", |_, figures| Some(figures.report.passes_run.to_string())),
    ("Compute copy, GPU (ms)", |results, _| Some(format!("{:.3}", results.copy.as_ref()?.gpu_ms?))),
    ("GPU time / copy", |results, figures| ratio(figures, results.copy.as_ref()?)),
    ("Speed-up", |results, figures| ratio(&results.as_written, figures)),
];

fn ratio(above: &Figures, below: &Figures) -> Option<String> {
    Some(format!("{:.2}x", above.gpu_ms? / below.gpu_ms.filter(|&time| time > 0.0)?))
}

pub fn render(Comparison { size: [width, height], format, frames, backends }: &Comparison) -> Result<String, Error> {
    let mut text = format!("{width}x{height} {format:?}, median of {frames} frames\n");
    for Results { backend, optimized, compute_gain, .. } in backends {
        let probe =
            compute_gain.map(|gain| format!("; the probe ran {gain:.1}x as fast in compute")).unwrap_or_default();
        writeln!(text, "{}: {}, {}{probe}", backend.title(), optimized.report.device, optimized.report.driver)?;
    }
    text.push('\n');
    let mut row = |label: &str, cells: &dyn Fn(&Results) -> [String; 2]| {
        write!(text, "{label:LABEL_WIDTH$}")?;
        backends.iter().flat_map(cells).try_for_each(|cell| write!(text, "{cell:>COLUMN_WIDTH$}"))?;
        writeln!(text)
    };
    row("", &|results| [results.backend.title(); 2].map(str::to_owned))?;
    row("", &|_| ["as written", "optimised"].map(str::to_owned))?;
    for (label, cell) in ROWS {
        row(label, &|results| {
            [&results.as_written, &results.optimized].map(|figures| cell(results, figures).unwrap_or("-".into()))
        })?;
    }
    Ok(text)
}
