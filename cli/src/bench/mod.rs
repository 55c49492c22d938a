//! `framewright bench`.

mod measure;
mod table;

use anyhow::{Result, ensure};
use framewright::{Format, Report};
use measure::{Measure, Results};
use serde::Serialize;

use crate::arguments::{Api, Bench};
use crate::console;
use crate::gpu::Gpu;

/// The report of the first back end's optimised frame, with one more key.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    bench: &'a Comparison,
}

#[derive(Serialize)]
struct Comparison {
    size: [u32; 2],
    format: Format,
    frames: u32,
    backends: Vec<Results>,
}

pub fn run(arguments: &Bench) -> Result<()> {
    let mut chain = crate::chain::check(&arguments.chain)?;
    let (mut backends, mut failures) = (Vec::new(), Vec::new());
    for api in arguments.gpu.backend.map_or(vec![Api::Vulkan, Api::Gl], |api| vec![api]) {
        match Gpu::start(api, &arguments.gpu) {
            Ok(gpu) => backends.push(gpu.run(Measure { api, arguments, chain: &mut chain })?),
            Err(error) => failures.push(error.to_string()),
        }
    }
    ensure!(!backends.is_empty(), "{}", failures.join("\n  "));
    failures.iter().for_each(|failure| console::tell("warning", failure));

    let bench =
        Comparison { size: arguments.size, format: arguments.format.into(), frames: arguments.frames, backends };
    console::print(&match arguments.json {
        true => {
            serde_json::to_string_pretty(&Json { report: &bench.backends[0].optimized.report, bench: &bench })? + "\n"
        }
        false => table::render(&bench)?,
    })
}
