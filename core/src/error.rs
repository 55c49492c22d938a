//! The one error type.

use std::fmt;
use std::panic::Location;

/// What went wrong, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A handle was used after a later pass wrote the resource.
    StaleHandle,
    /// A handle belongs to another frame.
    ForeignHandle,
    /// A pass reads what nothing wrote.
    UnwrittenRead,
    /// A pass's body uses a resource that the pass did not declare for that use.
    Undeclared,
    /// One pass uses a subresource in two ways that exclude each other.
    Conflict,
    /// Attachments, or the two sides of a copy, differ in size or sample count.
    SizeMismatch,
    /// The device cannot use the format in this way.
    UnsupportedFormat,
    /// An imported or persistent resource was made without a usage that the frame needs.
    MissingUsage,
    /// A description, range, value or command makes no sense.
    Invalid,
    /// What is bound does not fit what the program takes.
    Binding,
    /// No uniform, binding, effect or parameter has this name.
    UnknownName,
    /// Something is past a limit of the device or of the library.
    Limit,
    /// The device or back end lacks a feature.
    Unsupported,
    /// A shader does not compile or link.
    Shader,
    /// The device or the host has no memory left. The renderer remains usable.
    OutOfMemory,
    /// The device is lost. Drop the renderer and make a new one.
    DeviceLost,
    /// The GPU did not finish within the back end's timeout. It may still do so: wait again, or drop the renderer.
    Timeout,
    /// No driver or no suitable device was found.
    NoDriver,
    /// The driver reported another failure.
    Driver,
}

/// A failure, with the pass and resource that it concerns.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    pass: Option<String>,
    resource: Option<String>,
    declared_at: Option<&'static Location<'static>>,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that concerns no pass yet. The graph adds the pass that it was recording.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), pass: None, resource: None, declared_at: None }))
    }

    /// An [`ErrorKind::UnknownName`] that suggests the nearest of the `known` names. `what` is a noun: "effect".
    #[cold]
    pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MAX_LISTED: usize = 12;
        const MAX_COMPARED: usize = 128;
        let known: Vec<&str> = known.into_iter().collect();
        // Comparing takes time in proportion to both lengths.
        let start = |text: &str| text[..text.floor_char_boundary(MAX_COMPARED)].to_lowercase();
        let wanted = start(name);
        let likeness = |candidate: &str| {
            let candidate = start(candidate);
            let is_part = wanted.len() > 2 && candidate.contains(&wanted);
            strsim::normalized_damerau_levenshtein(&wanted, &candidate) + if is_part { 0.5 } else { 0.0 }
        };
        let nearest = known.iter().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            None => "; there are none".to_owned(),
            Some((likeness, _)) if likeness < 0.4 && known.len() <= MAX_LISTED => {
                format!("; choose from {}", known.join(", "))
            }
            Some((_, nearest)) => format!("; did you mean \"{nearest}\"?"),
        };
        Self::new(ErrorKind::UnknownName, format!("unknown {what} \"{name}\"{hint}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The name of the pass concerned.
    pub fn pass(&self) -> Option<&str> {
        self.0.pass.as_deref()
    }

    /// The name of the resource concerned.
    pub fn resource(&self) -> Option<&str> {
        self.0.resource.as_deref()
    }

    pub(crate) fn in_pass(mut self, name: &str, declared_at: &'static Location<'static>) -> Self {
        if self.0.pass.is_none() {
            self.0.pass = Some(name.to_owned());
            self.0.declared_at = Some(declared_at);
        }
        self
    }

    pub(crate) fn about(mut self, resource: &str) -> Self {
        self.0.resource.get_or_insert_with(|| resource.to_owned());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.pass, &self.0.resource) {
            (Some(pass), Some(resource)) => write!(f, "pass \"{pass}\", resource \"{resource}\": ")?,
            (Some(pass), None) => write!(f, "pass \"{pass}\": ")?,
            (None, Some(resource)) => write!(f, "resource \"{resource}\": ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.message)?;
        self.0.declared_at.map_or(Ok(()), |at| write!(f, "\n  declared at {}:{}", at.file(), at.line()))
    }
}

// `unwrap` and `main` show `Debug`, and people should be able to read it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

/// Returns an error of the given kind unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)).into());
        }
    };
}
pub(crate) use ensure;
