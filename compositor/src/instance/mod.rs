//! A compositor in a chain.

mod canvas;
mod draw;
mod member;
mod pool;
mod run;
mod shared;
mod surface;
mod view;

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use framewright::{
    Diagnostic, Effect, Error, ErrorKind, Parameter, PersistentTexture, Pipeline, Severity, Stage, Texture, Uniforms,
};
use member::{Before, Membership};
use shared::Shared;
pub use view::View;

use crate::contents::Entry;
use crate::hooks::{CustomPass, Listener, Parameters};
use crate::link::{Draw, Held, LinkedTechnique, Linker, Variant, candidates, is_decisive, is_internal};
use crate::model::Compositor;
use crate::numbers::{place_of_row_major, set_rows};
use crate::problem::{Name, Result};

/// An instance's own part of one material pass.
struct DrawState {
    uniforms: Uniforms,
    /// By unit, the textures that listeners have set.
    textures: Vec<(usize, PersistentTexture)>,
    pipeline: Option<(Variant, Pipeline)>,
}

/// The technique in use.
struct Active {
    technique: Arc<LinkedTechnique>,
    draws: Vec<DrawState>,
    logic: Option<Box<dyn Listener>>,
    custom_passes: Vec<Box<dyn CustomPass>>,
    membership: Membership,
    /// The size that listeners last set up for.
    size: Option<[u32; 2]>,
}

/// A compositor with its own parameters, textures and history. It is an [`Effect`], so a
/// [`Chain`](framewright::Chain) can hold it beside effects of any other kind.
///
/// [`Effect::set`] reaches every pass that has the uniform, and overrides scripts, automatic values and listeners.
/// It takes a matrix row by row, as scripts do.
/// [`Effect::set_texture`] takes the name of a material's texture, or of a sampler whose unit is empty.
pub struct Instance {
    name: Arc<str>,
    techniques: Vec<(Option<Name>, Result<Arc<LinkedTechnique>>)>,
    /// The techniques that serve the present scheme and work, best first.
    usable: Vec<Arc<LinkedTechnique>>,
    active: Active,
    listeners: Vec<Box<dyn Listener>>,
    overrides: Vec<(String, Vec<f64>)>,
    supplied: Vec<(String, PersistentTexture)>,
    problems: Vec<Diagnostic>,
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Active {
    fn new(technique: &Arc<LinkedTechnique>) -> Self {
        let state = |draw: &Draw| DrawState {
            uniforms: draw.pass.bound.uniforms.clone(),
            textures: Vec::new(),
            pipeline: None,
        };
        Self {
            draws: technique.draws.iter().map(state).collect(),
            logic: technique.logic.as_ref().map(|make| make()),
            custom_passes: technique.custom_passes.iter().map(|make| make()).collect(),
            technique: technique.clone(),
            membership: Membership::new(technique),
            size: None,
        }
    }
}

type Techniques = [(Option<Name>, Result<Arc<LinkedTechnique>>)];

fn usable(name: &Name, techniques: &Techniques, scheme: Option<&str>) -> Result<Vec<Arc<LinkedTechnique>>> {
    let order = candidates(techniques.iter().map(|(scheme, _)| scheme.as_ref()), scheme);
    let linked = || order.iter().map(|&index| &techniques[index].1);
    if let Some(Err(problem)) = linked().find(|linked| is_decisive(linked)) {
        return Err(problem.clone());
    }
    let working: Vec<_> = linked().flatten().cloned().collect();
    if !working.is_empty() {
        return Ok(working);
    }
    let gravest = linked().rev().filter_map(|linked| linked.as_ref().err()).max_by_key(|problem| problem.severity());
    Err(gravest.cloned().unwrap_or_else(|| {
        name.place.error(format!("\"{name}\" has no technique for the {} scheme", scheme.unwrap_or("default")))
    }))
}

impl Instance {
    pub(crate) fn new(mut linker: Linker<'_>, entry: &Entry<Compositor>) -> Result<Self> {
        let compositor = entry.usable()?;
        let schemes = compositor.techniques.iter().map(|technique| technique.scheme.clone());
        let techniques: Vec<_> = schemes.zip(linker.techniques(compositor)).collect();
        // A compositor whose techniques all have schemes starts with the first of them.
        let scheme = techniques
            .first()
            .filter(|_| techniques.iter().all(|(scheme, _)| scheme.is_some()))
            .and_then(|(scheme, _)| scheme.clone());
        let usable = usable(&compositor.name, &techniques, scheme.as_ref().map(Name::as_str))?;
        linker.problems.extend(entry.problems.iter().cloned());
        let problems = linker.problems.into_diagnostics();
        let (name, active) = (compositor.name.text.clone(), Active::new(&usable[0]));
        Ok(Self {
            name,
            techniques,
            usable,
            active,
            listeners: Vec::new(),
            overrides: Vec::new(),
            supplied: Vec::new(),
            problems,
        })
    }

    /// What was noticed in the definitions that it uses, and did not stop it: among them the faults of techniques
    /// that were passed over, and textures that the host must still supply.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Changes to the best technique for `scheme`. With another technique, it starts with no history.
    pub fn set_scheme(&mut self, scheme: Option<&str>) -> Result<(), Error> {
        self.usable = usable(&Name::from(&*self.name), &self.techniques, scheme)?;
        self.activate(&self.usable[0].clone());
        Ok(())
    }

    /// Adds a listener, which is called after that of the technique's logic.
    pub fn add_listener(&mut self, listener: impl Listener + 'static) {
        self.listeners.push(Box::new(listener));
        self.active.size = None;
    }

    fn activate(&mut self, technique: &Arc<LinkedTechnique>) {
        if !Arc::ptr_eq(technique, &self.active.technique) {
            self.active = Active::new(technique);
        }
    }

    fn set_up(&mut self, stage: &mut Stage<'_, '_>) -> framewright::Result<()> {
        let (size, clock) = ([stage.desc().width, stage.desc().height], stage.clock());
        let Active { technique, draws, logic, size: last_size, .. } = &mut self.active;
        for listener in logic.iter_mut().chain(&mut self.listeners).filter(|_| *last_size != Some(size)) {
            if last_size.is_some() {
                listener.resized(size);
            }
            for (draw, DrawState { uniforms, textures, .. }) in technique.draws.iter().zip(draws.iter_mut()) {
                let Some(identifier) = draw.identifier else { continue };
                listener.set_up(
                    identifier,
                    &mut Parameters { program: &draw.pass.program, uniforms, textures, clock, size },
                )?;
            }
        }
        *last_size = Some(size);
        Ok(())
    }

    fn fail(&self, stage: &mut Stage<'_, '_>, error: Error) {
        stage.fail(error.context(format_args!("compositor \"{}\"", self.name)));
    }
}

impl Effect for Instance {
    fn name(&self) -> &str {
        &self.name
    }

    fn announce(&mut self, stage: &mut Stage<'_, '_>) {
        if self.usable.len() > 1 {
            let can_run = |technique: &&Arc<LinkedTechnique>| {
                stage.facts().compute || technique.draws.iter().all(|draw| draw.groups.is_none())
            };
            self.activate(&self.usable.iter().find(can_run).unwrap_or(&self.usable[0]).clone());
        }
        let before = match stage.previous() {
            None => Before::Scene,
            Some(effect) if (effect as &dyn Any).is::<Self>() => Before::Compositor,
            Some(_) => Before::OtherEffect,
        };
        Shared::announce(stage, &mut self.active.membership, &self.active.technique, before);
    }

    fn prepare(&mut self, stage: &mut Stage<'_, '_>) {
        if let Err(error) = self.set_up(stage).and_then(|()| self.run_targets(stage)) {
            self.fail(stage, error);
        }
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        self.run_output(stage, target).unwrap_or_else(|error| {
            self.fail(stage, error);
            target
        })
    }

    fn parameters(&self) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for (Draw { pass, .. }, state) in self.active.technique.draws.iter().zip(&self.active.draws) {
            let is_automatic =
                |name: &str| pass.bound.automatics.iter().any(|automatic| automatic.uniform.name == name);
            for uniform in &pass.program.interface().uniforms {
                let name = uniform.name.as_str();
                let by_rows = |uniforms: &Uniforms| {
                    let numbers = uniforms.get(name).unwrap_or_default();
                    (0..numbers.len()).map(|index| numbers[place_of_row_major(uniform, index)]).collect::<Vec<_>>()
                };
                if !is_automatic(name) && !is_internal(name) && parameters.iter().all(|known| known.name != name) {
                    let mut parameter = Parameter::new(name, by_rows(&pass.bound.uniforms));
                    parameter.value = by_rows(&state.uniforms);
                    parameters.push(parameter);
                }
            }
        }
        parameters
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> framewright::Result<()> {
        let passes = || self.active.technique.draws.iter().map(|draw| &draw.pass);
        let room =
            passes().filter_map(|pass| set_rows(&pass.program, &mut pass.bound.uniforms.clone(), parameter, &[])).max();
        let known = || {
            passes()
                .flat_map(|pass| &pass.program.interface().uniforms)
                .map(|uniform| uniform.name.as_str())
                .filter(|name| !is_internal(name))
        };
        let room = room.ok_or_else(|| Error::unknown_name("parameter", parameter, known().collect::<BTreeSet<_>>()))?;
        if !(1..=room).contains(&values.len()) || values.iter().any(|&value| !(value as f32).is_finite()) {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("\"{parameter}\" takes up to {room} finite number(s), not {values:?}"),
            ));
        }
        for (draw, state) in self.active.technique.draws.iter().zip(&mut self.active.draws) {
            set_rows(&draw.pass.program, &mut state.uniforms, parameter, values);
        }
        self.overrides.retain(|(name, _)| name != parameter);
        self.overrides.push((parameter.to_owned(), values.to_vec()));
        Ok(())
    }

    fn missing_textures(&self) -> Vec<&str> {
        let draws = self.active.technique.draws.iter();
        let sampled = draws.flat_map(|draw| {
            let own =
                draw.pass.bound.slots.iter().filter(|slot| draw.inputs.get(slot.unit).is_some_and(Option::is_none));
            own.map(|slot| &draw.pass.units[slot.unit])
        });
        let absent = sampled
            .flat_map(|unit| unit.frames())
            .filter(|(_, file)| file.as_ref().is_err_and(|problem| problem.severity() == Severity::Absent));
        absent.map(|(name, _)| &**name).filter(|name| self.supplied(name).is_none()).collect()
    }

    fn set_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        let names_it = |draw: &Draw| {
            let is_empty = |unit: usize| {
                draw.inputs
                    .get(unit)
                    .is_none_or(|input| input.is_none() && matches!(draw.pass.units[unit].held, Held::Nothing))
            };
            draw.pass.units.iter().flat_map(|unit| unit.frames()).any(|(frame, _)| **frame == *name)
                || draw.pass.bound.slots.iter().any(|slot| slot.binding == name && is_empty(slot.unit))
        };
        let is_known =
            self.techniques.iter().flat_map(|(_, linked)| linked).flat_map(|technique| &technique.draws).any(names_it);
        if is_known {
            self.supplied.retain(|(known, _)| known != name);
            self.supplied.push((name.to_owned(), texture.clone()));
            self.problems.retain(|problem| {
                !problem.message().contains(&format!("\"{name}\"")) || problem.severity() == Severity::Error
            });
        }
        is_known
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.problems
    }

    fn reset(&mut self) {
        self.active.membership = Membership::new(&self.active.technique);
    }
}
