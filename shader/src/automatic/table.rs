//! The automatic values of one program.

use framewright::program::Uniform;
use framewright::{Program, Result, Uniforms};

use super::{Automatic, Context};

/// Some of a program's uniforms, each with the automatic value that it follows.
#[derive(Clone, Debug, Default)]
pub struct Automatics(Vec<Follower>);

#[derive(Clone, Debug)]
struct Follower {
    uniform: Uniform,
    value: Automatic,
}

impl Automatics {
    /// Those that the parameter tables of a composed `program` name. Make it once, and keep it.
    pub fn of(program: &Program) -> Result<Self> {
        let interface = program.interface();
        let mut automatics = Self::default();
        for row in &interface.automatics {
            if let Some(uniform) = interface.uniforms.iter().find(|uniform| uniform.name == row.uniform) {
                automatics.bind(uniform, row.value.parse()?);
            }
        }
        Ok(automatics)
    }

    /// Has `uniform` follow `value`, in place of any other.
    pub fn bind(&mut self, uniform: &Uniform, value: Automatic) {
        self.release(&uniform.name);
        self.0.push(Follower { uniform: uniform.clone(), value });
    }

    /// Stops setting `uniform`, so that a value of the caller's stays.
    pub fn release(&mut self, uniform: &str) {
        self.0.retain(|follower| follower.uniform.name != uniform);
    }

    /// The value that `uniform` follows.
    pub fn get(&self, uniform: &str) -> Option<Automatic> {
        self.0.iter().find(|follower| follower.uniform.name == uniform).map(|follower| follower.value)
    }

    /// Whether no uniform follows anything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets them all, with no heap allocation.
    pub fn write(&self, context: &Context<'_>, uniforms: &mut Uniforms) -> Result<()> {
        self.0.iter().try_for_each(|Follower { uniform, value }| value.write(context, uniform, uniforms))
    }
}
