//! What a front end hands to the link step.

use framewright::Position;
use framewright::program::Stages;

use crate::error::{ErrorKind, ShaderError};
use crate::module::{Module, Variable};
use crate::names::unescape;

pub(crate) struct Stage {
    pub kind: Stages,
    pub module: Module,
    pub source_map: Box<dyn SourceMap>,
}

/// Where things stand in a stage's source. Only errors ask.
pub(crate) trait SourceMap {
    /// The start of its file.
    fn start(&self) -> Position;

    /// Where the variable or block that SPIR-V calls `name` is declared.
    fn declaration_of(&self, name: &str) -> Position;
}

impl Stage {
    /// An error at a variable's declaration. `why` follows its name.
    pub(super) fn error(&self, variable: &Variable, kind: ErrorKind, why: &str) -> ShaderError {
        let message = format!("\"{}\" {why}", unescape(&variable.name));
        ShaderError::new(kind, message, Some(self.source_map.declaration_of(&variable.name)))
    }
}
