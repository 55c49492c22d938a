//! A message about a place in a user's file. Shaders, nodes, scripts and tables all report through it.

use std::fmt;

/// How bad a [`Diagnostic`] is, from the mildest. All but a warning stop what depends on the faulty text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It works, but perhaps not as meant.
    Warning,
    /// It names something that is not there.
    Absent,
    /// It is valid, but Framewright or the device cannot do it.
    Unsupported,
    /// It is wrong.
    Error,
}

/// A place in a file. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Position {
    /// The file's path, or the name of a text from memory.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The character in that line, from 1. A tab counts as one.
    pub column: u32,
    /// The text of the line. It is empty if the file is not at hand.
    pub source_line: String,
}

impl Position {
    /// A place whose line is not at hand.
    pub fn new(file: impl Into<String>, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column, source_line: String::new() }
    }

    /// With the text of its line, for a [`Diagnostic`] to show.
    #[must_use]
    pub fn with_source_line(self, source_line: impl Into<String>) -> Self {
        Self { source_line: source_line.into(), ..self }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// What is wrong, where, and what to do about it. It prints without an `error:` or `warning:` label.
///
/// ```
/// use framewright::{Diagnostic, Position};
///
/// let position = Position::new("glow.compositor", 18, 9).with_source_line("input 0 rt2");
/// let diagnostic = Diagnostic::error("unknown texture \"rt2\"").at(position).note("there are rt0 and rt1");
/// let printed = r#"unknown texture "rt2"
///   --> glow.compositor:18:9
///    | input 0 rt2
///    |         ^
///    = there are rt0 and rt1"#;
/// assert_eq!(diagnostic.to_string(), printed);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    position: Option<Position>,
    notes: Vec<String>,
}

impl Diagnostic {
    /// A message with no position and no notes.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), position: None, notes: Vec::new() }
    }

    /// The same, with [`Severity::Error`].
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// The same, with [`Severity::Warning`].
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// At this position, in place of any that it had.
    #[must_use]
    pub fn at(self, position: impl Into<Option<Position>>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// With one more note: advice, or a cause.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// With `context` and a colon before its message.
    #[must_use]
    pub fn context(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// With another severity.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// How bad it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where, unless it is about a whole file or about none.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// Advice and causes.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(position) = &self.position {
            write!(f, "\n  --> {position}")?;
            write_excerpt(f, position)?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n   = {note}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The source line, with a caret under the column.
fn write_excerpt(f: &mut fmt::Formatter<'_>, position: &Position) -> fmt::Result {
    /// Characters shown on each side of the column, so that a minified file does not flood the terminal.
    const REACH: usize = 100;

    if position.source_line.is_empty() {
        return Ok(());
    }
    let column = (position.column as usize).saturating_sub(1);
    let start = column.saturating_sub(REACH);
    let visible = position.source_line.chars().skip(start).take(2 * REACH);
    let line: String = visible.map(|character| if character.is_control() { ' ' } else { character }).collect();
    let indent = " ".repeat(column - start);
    write!(f, "\n   | {}\n   | {indent}^", line.trim_end())
}
