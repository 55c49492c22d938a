//! What the host can set in an instance: parameters and textures.

use framewright::program::Uniform;
use framewright::{Error, ErrorKind, Parameter, PersistentTexture, Result, Severity, Uniforms};

use super::Instance;
use crate::link::{Draw, Held, is_internal};
use crate::numbers::{place_of_row_major, set_rows};

impl Instance {
    /// The uniforms of all its passes, but for the automatic ones. Of several with one name, the first is listed.
    pub(super) fn list_parameters(&self) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for (Draw { pass, .. }, state) in self.active.technique.draws.iter().zip(&self.active.draws) {
            for uniform in &pass.program.interface().uniforms {
                let is_automatic = pass.bound.automatics.iter().any(|automatic| automatic.uniform.name == uniform.name);
                let is_listed = parameters.iter().any(|known| known.name == uniform.name);
                if is_automatic || is_listed || is_internal(&uniform.name) {
                    continue;
                }
                let mut parameter = Parameter::new(&uniform.name, row_by_row(&pass.bound.uniforms, uniform));
                parameter.value = row_by_row(&state.uniforms, uniform);
                parameters.push(parameter);
            }
        }
        parameters
    }

    pub(super) fn override_parameter(&mut self, name: &str, values: &[f64]) -> Result<()> {
        let capacity = self.capacity_of(name)?;
        let are_finite = values.iter().all(|&value| (value as f32).is_finite());
        if !(1..=capacity).contains(&values.len()) || !are_finite {
            let message = format!("\"{name}\" takes up to {capacity} finite number(s), not {values:?}");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        for (draw, state) in self.active.technique.draws.iter().zip(&mut self.active.draws) {
            set_rows(&draw.pass.program, &mut state.uniforms, name, values);
        }
        self.overrides.retain(|(known, _)| known != name);
        self.overrides.push((name.to_owned(), values.to_vec()));
        Ok(())
    }

    /// How many numbers the largest uniform of this name holds.
    fn capacity_of(&self, name: &str) -> Result<usize> {
        let passes = || self.active.technique.draws.iter().map(|draw| &draw.pass);
        // Setting no numbers tells how many there is room for.
        let capacities =
            passes().filter_map(|pass| set_rows(&pass.program, &mut pass.bound.uniforms.clone(), name, &[]));
        capacities.max().ok_or_else(|| {
            let uniforms = passes().flat_map(|pass| &pass.program.interface().uniforms);
            let names = uniforms.map(|uniform| uniform.name.as_str()).filter(|name| !is_internal(name));
            Error::unknown_name("parameter", name, names)
        })
    }

    /// The textures that its passes sample, that no folder holds, and that the host has not supplied.
    pub(super) fn absent_textures(&self) -> Vec<&str> {
        let mut absent = Vec::new();
        for draw in &self.active.technique.draws {
            let without_input = draw.pass.bound.slots.iter().filter(|slot| draw.input(slot.unit).is_none());
            let units = without_input.filter_map(|slot| draw.pass.units.get(slot.unit));
            for (name, loaded) in units.flat_map(|unit| unit.frames()) {
                let is_absent = loaded.as_ref().is_err_and(|problem| problem.severity() == Severity::Absent);
                if is_absent && !self.supplied.contains_key(&**name) {
                    absent.push(&**name);
                }
            }
        }
        absent
    }

    /// Says whether any technique has a use for it.
    pub(super) fn supply_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        let is_taken = self.techniques.working().flat_map(|technique| &technique.draws).any(|draw| takes(draw, name));
        if is_taken {
            self.supplied.insert(name.to_owned(), texture.clone());
            // That no folder holds it is no problem any more.
            let quoted = format!("texture \"{name}\"");
            self.problems
                .retain(|problem| problem.severity() == Severity::Error || !problem.message().contains(&quoted));
        }
        is_taken
    }
}

/// Whether `name` is that of one of the draw's textures, or of one of its samplers whose unit is empty.
fn takes(draw: &Draw, name: &str) -> bool {
    let is_empty = |unit: usize| {
        let holds_nothing = draw.pass.units.get(unit).is_none_or(|unit| matches!(unit.held, Held::Nothing));
        holds_nothing && draw.input(unit).is_none()
    };
    let is_texture = draw.pass.units.iter().flat_map(|unit| unit.frames()).any(|(frame, _)| **frame == *name);
    let is_empty_sampler = draw.pass.bound.slots.iter().any(|slot| slot.binding == name && is_empty(slot.unit));
    is_texture || is_empty_sampler
}

/// A uniform's numbers in the order of scripts.
fn row_by_row(uniforms: &Uniforms, uniform: &Uniform) -> Vec<f64> {
    let numbers = uniforms.get(&uniform.name).unwrap_or_default();
    (0..numbers.len()).map(|index| numbers[place_of_row_major(uniform, index)]).collect()
}
