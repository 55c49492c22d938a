//! The `framewright` command.

#![forbid(unsafe_code)]

mod apply;
mod arguments;
mod bench;
mod chain;
mod check;
mod console;
mod gpu;
mod input;
mod inspect;
mod list;
mod output;
mod picture;
mod resources;
mod shader;
mod video;
mod view;

use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use crate::arguments::Command;

const USAGE: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Command::try_parse() {
        Ok(Command::Apply(arguments)) => apply::run(&arguments),
        Ok(Command::Bench(arguments)) => bench::run(&arguments),
        Ok(Command::Check(arguments)) => check::run(&arguments),
        Ok(Command::Shader(arguments)) => shader::run(&arguments),
        Ok(Command::List(arguments)) => list::run(&arguments),
        Ok(Command::View(arguments)) => view::run(&arguments),
        Ok(Command::Inspect(arguments)) => inspect::run(&arguments),
        Err(mistake) if mistake.use_stderr() => {
            let _ = mistake.print();
            return ExitCode::from(USAGE);
        }
        Err(help) => help.print().context(console::CANNOT_PRINT),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
