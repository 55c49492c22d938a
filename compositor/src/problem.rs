//! What is wrong with a definition, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use framewright::{Error, ErrorKind};
use framewright_shader::internal::unknown_name;
use framewright_shader::{Diagnostic, Position, ShaderError};

#[derive(Debug)]
pub(crate) struct ScriptFile {
    pub path: PathBuf,
    pub text: String,
    /// Made when the first position is asked for.
    line_starts: OnceLock<Vec<usize>>,
}

impl ScriptFile {
    pub fn new(path: &Path, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, line_starts: OnceLock::new() })
    }

    fn position(&self, offset: usize) -> Position {
        let after_line_ends = self.text.match_indices('\n').map(|(end, _)| end + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(after_line_ends).collect());
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1];
        let mut position = Position::in_text(self.path.display().to_string(), &self.text[start..], offset - start);
        position.line = line as u32;
        position
    }
}

/// Where something was written. What is built in Rust has no place.
#[derive(Clone, Default)]
pub(crate) struct Place(Option<(Arc<ScriptFile>, usize)>);

impl Place {
    pub fn new(file: &Arc<ScriptFile>, offset: usize) -> Self {
        Self(Some((file.clone(), offset)))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|(file, _)| file.path.as_path())
    }

    pub fn position(&self) -> Option<Position> {
        self.0.as_ref().map(|(file, offset)| file.position(*offset))
    }

    pub fn problem(&self, severity: Severity, message: impl Into<String>) -> Problem {
        Problem::new(severity, self.clone(), Diagnostic::new(message, None))
    }

    pub fn error(&self, message: impl Into<String>) -> Problem {
        self.problem(Severity::Error, message)
    }

    pub fn warning(&self, message: impl Into<String>) -> Problem {
        self.problem(Severity::Warning, message)
    }

    /// `what` is the subject of "… is not supported".
    pub fn lacks(&self, what: impl fmt::Display) -> Problem {
        self.problem(Severity::Unsupported, format!("{what} is not supported")).with_fallback(Fallback::Refused)
    }

    /// The same for what some devices lack in Ogre too, so that a script's later techniques are meant for the case.
    pub fn lacks_ability(&self, what: impl fmt::Display) -> Problem {
        self.lacks(what).with_fallback(Fallback::Announced)
    }

    /// For a program in another language.
    pub fn foreign(&self, message: impl Into<String>) -> Problem {
        self.problem(Severity::Unsupported, message).with_fallback(Fallback::Silent)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position().map_or(Ok(()), |position| write!(f, "{position}"))
    }
}

/// A name that defines or refers to something. Make one from a string.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub(crate) text: Arc<str>,
    pub(crate) place: Place,
}

impl Name {
    /// The name itself.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(crate) fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Says that nothing has this name, and suggests the nearest of those that are known.
    pub(crate) fn unknown<'a>(
        &self,
        severity: Severity,
        what: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Problem {
        self.place.problem(severity, unknown_name(what, &self.text, known).to_string())
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Name {
    fn from(text: &T) -> Self {
        Self { text: text.as_ref().into(), place: Place::default() }
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::from(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// How bad a [`Problem`] is. All but a warning stop a chain that uses the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It works, but perhaps not as meant.
    Warning,
    /// It names a definition, file or logic that is not there.
    Absent,
    /// It is fine in Ogre, and Framewright cannot do it.
    Unsupported,
    /// It is wrong.
    Error,
}

/// Whether the next technique may stand in for one that has a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fallback {
    /// Yes, as it always does in Ogre's OpenGL render system.
    Silent,
    /// Yes, and the problem is reported.
    Announced,
    /// No: Ogre draws this technique, so another would be a different picture.
    Refused,
}

/// Something wrong with a script or a shader. It prints with its file, line, column and source line.
#[derive(Clone, Debug)]
pub struct Problem {
    severity: Severity,
    pub(crate) fallback: Fallback,
    /// Finding a line takes a scan of the file, so that waits until someone asks.
    place: Place,
    diagnostic: Box<Diagnostic>,
}

impl Problem {
    fn new(severity: Severity, place: Place, diagnostic: Diagnostic) -> Self {
        Self { severity, fallback: Fallback::Announced, place, diagnostic: Box::new(diagnostic) }
    }

    fn with_fallback(self, fallback: Fallback) -> Self {
        Self { fallback, ..self }
    }

    /// How bad it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// Where it is.
    pub fn position(&self) -> Option<Position> {
        self.diagnostic.position.clone().or_else(|| self.place.position())
    }

    /// Orders problems by file and place, without looking for their lines.
    pub(crate) fn spot(&self) -> (&Path, usize, usize) {
        match (&self.diagnostic.position, &self.place.0) {
            (Some(position), _) => (Path::new(&position.file), position.line as usize, position.column as usize),
            (None, Some((file, offset))) => (&file.path, 0, *offset),
            (None, None) => (Path::new(""), 0, 0),
        }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.diagnostic.help = Some(help.into());
        self
    }

    pub(crate) fn is_fatal(&self) -> bool {
        self.severity > Severity::Warning
    }

    pub(crate) fn softened(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn of_shader(error: &ShaderError, named_at: &Place) -> Self {
        let severity = match error.kind() {
            framewright_shader::ErrorKind::Unsupported => Severity::Unsupported,
            framewright_shader::ErrorKind::AbsentInclude => Severity::Absent,
            _ => Severity::Error,
        };
        Self::new(severity, named_at.clone(), error.diagnostic().clone())
    }

    pub(crate) fn shader_warning(diagnostic: &Diagnostic) -> Self {
        Self::new(Severity::Warning, Place::default(), diagnostic.clone())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut diagnostic = (*self.diagnostic).clone();
        diagnostic.position = self.position();
        diagnostic.fmt(f)
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let kind = match problem.severity {
            Severity::Absent => ErrorKind::UnknownName,
            Severity::Unsupported => ErrorKind::Unsupported,
            Severity::Warning | Severity::Error => ErrorKind::Invalid,
        };
        Self::new(kind, problem.to_string())
    }
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;
