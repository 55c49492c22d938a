//! Writes a clip to a file or a pipe, a frame at a time.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Clip, Range, SIGNATURE, STANDARD_STREAM};
use crate::output::Staged;

pub struct Writer {
    name: String,
    stream: Box<dyn Write>,
    /// It waits for the first frame, so that a run which fails before that writes nothing.
    header: String,
}

impl Writer {
    /// Fails as [`create`](Self::create) would, and changes nothing.
    pub fn check(path: &Path) -> Result<()> {
        if path != Path::new(STANDARD_STREAM) {
            return Staged::check(path);
        }
        ensure!(!io::stdout().is_terminal(), "cannot write a clip to standard output: it is a terminal");
        Ok(())
    }

    /// `-` is standard output. A file joins `staged`.
    pub fn create(path: &Path, clip: &Clip, staged: &mut Staged) -> Result<Self> {
        let (name, stream): (_, Box<dyn Write>) = match path == Path::new(STANDARD_STREAM) {
            true => ("standard output".to_owned(), Box::new(io::stdout().lock())),
            false => (format!("\"{}\"", path.display()), Box::new(staged.create(path)?)),
        };
        let Clip { size: [width, height], rate: [frames, seconds], chroma, .. } = clip;
        let notes: String = clip.notes.iter().flat_map(|note| [" ", note]).collect();
        let (chroma, range) = (chroma.tag(), if clip.range == Range::Full { "FULL" } else { "LIMITED" });
        let header =
            format!("{SIGNATURE} W{width} H{height} F{frames}:{seconds} C{chroma}{notes} XCOLORRANGE={range}\n");
        Ok(Self { name, stream, header })
    }

    pub fn write_frame<'a>(&mut self, planes: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let start = std::mem::take(&mut self.header) + "FRAME\n";
        let write = || {
            self.stream.write_all(start.as_bytes())?;
            planes.into_iter().try_for_each(|plane| self.stream.write_all(plane))?;
            self.stream.flush()
        };
        write().with_context(|| format!("cannot write to {}", self.name))
    }
}
