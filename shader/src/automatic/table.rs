//! The automatic values of one program.

use framewright::program::Uniform;
use framewright::{Program, Result, Uniforms};

use super::{Automatic, Context};

/// The uniforms that a composed program's parameter tables bind to automatic values.
#[derive(Clone, Debug)]
pub struct Automatics(Vec<(Automatic, Uniform)>);

impl Automatics {
    /// Those of `program`. Make it once, and keep it.
    pub fn of(program: &Program) -> Result<Self> {
        let interface = program.interface();
        let rows = interface.automatics.iter().filter_map(|bound| {
            let uniform = interface.uniforms.iter().find(|uniform| uniform.name == bound.uniform)?;
            Some(Automatic::of(bound).map(|value| (value, uniform.clone())))
        });
        rows.collect::<Result<_>>().map(Self)
    }

    /// Sets them all, with no heap allocation.
    pub fn write(&self, context: &Context<'_>, uniforms: &mut Uniforms) -> Result<()> {
        self.0.iter().try_for_each(|(value, uniform)| value.write(context, uniform, uniforms))
    }

    /// Stops setting `uniform`, so that a value of the caller's stays.
    pub fn release(&mut self, uniform: &str) {
        self.0.retain(|(_, bound)| bound.name != uniform);
    }
}
