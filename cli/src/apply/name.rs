//! Names of outputs, with or without a frame number.

use std::path::{Path, PathBuf};

/// The name after `-o`, which may hold a frame number such as `%04d`.
pub enum OutputName {
    Single(PathBuf),
    Numbered { before: String, digits: usize, after: String },
}

impl OutputName {
    pub fn new(path: &Path) -> Self {
        let text = path.to_str().unwrap_or_default();
        let numbered = text.match_indices('%').find_map(|(start, _)| {
            let (digits, length) = match text.as_bytes()[start..] {
                [_, b'0', digits @ b'1'..=b'9', b'd', ..] => (usize::from(digits - b'0'), 4),
                // "50%done.png" has no number.
                [_, b'd', next, ..] if !next.is_ascii_alphanumeric() => (1, 2),
                _ => return None,
            };
            let (before, after) = (text[..start].to_owned(), text[start + length..].to_owned());
            Some(Self::Numbered { before, digits, after })
        });
        numbered.unwrap_or_else(|| Self::Single(path.to_owned()))
    }

    /// Where `frame` goes, if anywhere.
    pub fn path(&self, frame: u32, is_last: bool) -> Option<PathBuf> {
        match self {
            Self::Single(path) => is_last.then(|| path.clone()),
            Self::Numbered { before, digits, after } => Some(format!("{before}{frame:0digits$}{after}").into()),
        }
    }
}
