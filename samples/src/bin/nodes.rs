//! One skeleton, four vertex shaders.

use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use framewright::program::Bundle;
use framewright_samples::harness::{self, Options};
use framewright_samples::nodes::Nodes;

/// Draws an animated mesh plain, skinned, morphed, and both, from left to right.
#[derive(Parser)]
#[command(name = "nodes")]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Compiles nothing, and takes the programs from this file. It is made by: framewright shader
    /// 'SimpleTrans<Morph?, Skin?> + Surface<NormalMap, Fog>' --bundle FILE
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { options, bundle } = Arguments::parse();
    let bundle = match bundle {
        Some(path) => {
            let read = || anyhow::Ok(Bundle::from_bytes(&std::fs::read(&path)?)?);
            read().with_context(|| format!("cannot read {}", path.display()))?
        }
        None => Nodes::compose()?,
    };
    harness::run("Framewright: plain, skinned, morphed, both", &options, &mut Nodes::new(&bundle)?)
}
