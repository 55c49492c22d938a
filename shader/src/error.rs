//! Errors and warnings.

use std::fmt;

/// A place in a user's file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The path or name of the source or include.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The character in that line, from 1. A tab counts as one.
    pub column: u32,
    /// The text of the line.
    pub source_line: String,
}

/// A message about a shader. It prints without an `error:` or `warning:` label.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where, unless the fault is in a whole file.
    pub position: Option<Position>,
    /// What to do about it.
    pub help: Option<String>,
}

/// What sort of fault a [`ShaderError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read as text.
    Read,
    /// An include is nowhere to be found.
    AbsentInclude,
    /// A file includes itself.
    IncludeCycle,
    /// A directive, macro or comment is malformed, or `#error` was reached.
    Preprocess,
    /// A skeleton and its nodes are malformed, unknown, or do not fit together.
    Compose,
    /// The text is not valid GLSL.
    Compile,
    /// The stages disagree.
    Link,
    /// Valid GLSL that a program cannot express on every back end.
    Unsupported,
    /// The input is past a stated limit.
    Limit,
    /// The compiler itself could not run.
    Internal,
}

/// Why a shader did not compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{diagnostic}")]
pub struct ShaderError {
    kind: ErrorKind,
    diagnostic: Box<Diagnostic>,
}

pub(crate) type Result<T, E = ShaderError> = std::result::Result<T, E>;

impl ShaderError {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>, position: Option<Position>) -> Self {
        Self { kind, diagnostic: Box::new(Diagnostic { message: message.into(), position, help: None }) }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.diagnostic.help = Some(help.into());
        self
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, its position and its advice.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// Where the fault is, unless it is in a whole file.
    pub fn position(&self) -> Option<&Position> {
        self.diagnostic.position.as_ref()
    }
}

impl Position {
    /// The place of byte `offset` in `text`, whose lines end with `\n`.
    #[doc(hidden)]
    pub fn in_text(file: impl Into<String>, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rsplit('\n').next().unwrap_or_default();
        Self {
            file: file.into(),
            line: before.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1,
            column: start.chars().count() as u32 + 1,
            source_line: [start, after.split('\n').next().unwrap_or_default()].concat(),
        }
    }
}

impl Diagnostic {
    /// A message with no advice.
    #[doc(hidden)]
    pub fn new(message: impl Into<String>, position: Option<Position>) -> Self {
        Self { message: message.into(), position, help: None }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Characters shown on each side of the column, so that a minified file does not flood the terminal.
        const REACH: usize = 100;

        f.write_str(&self.message)?;
        if let Some(position) = &self.position {
            let column = (position.column as usize).saturating_sub(1);
            let start = column.saturating_sub(REACH);
            let visible = position.source_line.chars().skip(start).take(2 * REACH);
            let line: String = visible.map(|c| if c.is_control() { ' ' } else { c }).collect();
            write!(f, "\n  --> {position}\n   | {}\n   | {}^", line.trim_end(), " ".repeat(column - start))?;
        }
        match &self.help {
            Some(help) => write!(f, "\n   = {help}"),
            None => Ok(()),
        }
    }
}

impl From<ShaderError> for framewright::Error {
    fn from(error: ShaderError) -> Self {
        Self::new(framewright::ErrorKind::Shader, error.to_string())
    }
}

/// Says that nothing is called `name`, and suggests the nearest of the `known`.
pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> framewright::Error {
    // Comparing two names takes time and memory in proportion to the product of their lengths.
    const MAX_COMPARED_LENGTH: usize = 200;
    const MAX_COMPARED: usize = 10_000;
    let known = known.into_iter().filter(|known| known.len().max(name.len()) <= MAX_COMPARED_LENGTH);
    let mut known: Vec<_> = known.take(MAX_COMPARED).collect();
    known.sort_unstable();
    match known.is_empty() {
        true => framewright::Error::new(framewright::ErrorKind::UnknownName, format!("unknown {what} \"{name}\"")),
        false => framewright::Error::unknown_name(what, name, known),
    }
}
