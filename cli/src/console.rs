//! Standard output and standard error, without the panic of `println!` when one is closed.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use anyhow::{Context, Result};

pub const CANNOT_PRINT: &str = "cannot write to standard output";

/// Writes a command's result.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).context(CANNOT_PRINT)
}

/// Writes a message. If that fails, there is nowhere left to say so.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(stderr(), "{label}: {message}");
}
