//! Gives a linked program's uniforms their values.

use framewright::program::{BindingKind, Uniform};
use framewright::{Program, Severity, Uniforms};
use framewright_shader::automatic::Automatic;

use super::stage::{StageSource, is_internal};
use crate::model::Setting;
use crate::numbers::{locate, set_from, set_rows};
use crate::problem::{Name, Problem, Result};
use crate::problems::Problems;

pub(crate) struct AutomaticUniform {
    pub value: Automatic,
    pub uniform: Uniform,
}

/// A texture that the program uses, and the unit that it comes from.
pub(crate) struct TextureSlot {
    pub binding: String,
    pub unit: usize,
    pub usage: SlotUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SlotUse {
    Sampled,
    /// A storage image that the program reads, and may write.
    ReadImage,
    WriteOnlyImage,
}

pub(crate) struct Bound {
    pub uniforms: Uniforms,
    pub automatics: Vec<AutomaticUniform>,
    pub slots: Vec<TextureSlot>,
}

pub(super) fn bind(program: &Program, stages: &[StageSource], problems: &mut Problems) -> Result<Bound> {
    let mut slots = Vec::new();
    for binding in program.interface().bindings.iter().filter(|binding| !binding.stages.is_empty()) {
        let place = &stages[stages.len() - 1].named_at.place;
        let usage = match binding.kind {
            _ if binding.element > 0 => {
                let error = place.lacks(format_args!("in a material, the array element \"{}\"", binding.name));
                return Err(error.note("use one sampler for each texture unit"));
            }
            BindingKind::Texture { .. } | BindingKind::Sampler => {
                let error =
                    place.lacks(format_args!("in a material, the lone texture or sampler \"{}\"", binding.name));
                return Err(error.note("use a combined type, such as sampler2D"));
            }
            BindingKind::Sampled { .. } => SlotUse::Sampled,
            BindingKind::StorageImage { reads: true, .. } => SlotUse::ReadImage,
            BindingKind::StorageImage { reads: false, .. } => SlotUse::WriteOnlyImage,
            _ => {
                return Err(place
                    .lacks(format_args!("in a material, the block \"{}\"", binding.name))
                    .note("use loose uniforms"));
            }
        };
        slots.push(TextureSlot { binding: binding.name.clone(), unit: binding.stated.unwrap_or(0) as usize, usage });
    }
    // What a composed shader's tables bind holds unless the material says otherwise.
    let automatics = program.interface().automatics.iter().filter_map(|bound| {
        Some(AutomaticUniform { value: bound.value.parse().ok()?, uniform: locate(program, &bound.uniform)?.0.clone() })
    });
    let mut bound = Bound { uniforms: Uniforms::new(program), automatics: automatics.collect(), slots };
    for stage in stages {
        for (name, setting) in &stage.settings {
            let warning = match setting {
                Setting::Indexed(_) => match indexed_uniform(program, stage, stages, name)? {
                    Some(uniform) => bound.apply(program, &uniform, setting, stage.column_major)?,
                    None => Some(name.place.warning("the program has no uniform for this value")),
                },
                _ => bound.apply(program, name, setting, stage.column_major)?,
            };
            problems.extend(warning);
        }
    }
    Ok(bound)
}

/// GLSL gives its uniforms no numbers. Whatever the index, Ogre sets the one that happens to be first in its memory,
/// which is beyond doubt only if the stage has no other.
fn indexed_uniform(
    program: &Program,
    stage: &StageSource,
    stages: &[StageSource],
    keyword: &Name,
) -> Result<Option<Name>> {
    let mentions = |stage: &StageSource, name: &str| {
        stage.source.text().split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
    };
    // One that no stage mentions comes from an include, and may be this stage's.
    let may_be_own = |name: &&str| mentions(stage, name) || !stages.iter().any(|other| mentions(other, name));
    let names = program.interface().uniforms.iter().map(|uniform| uniform.name.as_str());
    match names.filter(|name| !is_internal(name)).filter(may_be_own).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.into())),
        _ => Err(keyword.place.lacks("\"param_indexed\" in a program with several uniforms").note("use param_named")),
    }
}

impl Bound {
    /// Gives a warning if the program has no use for the setting.
    fn apply(
        &mut self,
        program: &Program,
        name: &Name,
        setting: &Setting,
        column_major: bool,
    ) -> Result<Option<Problem>> {
        let interface = program.interface();
        if let Setting::IfPresent(setting) = setting {
            return self.apply(program, name, setting, column_major).map(|_| None);
        }
        if interface.bindings.iter().any(|binding| binding.name == name.as_str()) {
            let (Setting::Numbers(numbers) | Setting::Rows(numbers) | Setting::Shared { rows: numbers, .. }) = setting
            else {
                return Err(name.place.error(format!("\"{name}\" is a texture, so it takes the number of a unit")));
            };
            let slots = self.slots.iter_mut().filter(|slot| slot.binding == name.as_str());
            slots.for_each(|slot| slot.unit = numbers.first().map_or(0, |&unit| unit as usize));
            return Ok(None);
        }
        let Some((uniform, first)) = locate(program, name.as_str()) else {
            let known = interface
                .uniforms
                .iter()
                .map(|uniform| &*uniform.name)
                .chain(interface.bindings.iter().map(|binding| &*binding.name));
            return Ok((!setting.is_shared()).then(|| name.unknown(Severity::Warning, "uniform", known)));
        };
        if matches!(*setting, Setting::Shared { element_size, .. } if element_size != (uniform.rows * uniform.columns) as usize)
        {
            let message = format!("the uniform \"{name}\" has another type, so as in Ogre it does not get this value");
            return Ok(Some(name.place.warning(message)));
        }
        self.automatics.retain(|automatic| automatic.uniform.name != uniform.name);
        let transposes = !column_major && uniform.columns > 1;
        match setting {
            Setting::Numbers(numbers)
            | Setting::Rows(numbers)
            | Setting::Indexed(numbers)
            | Setting::Shared { rows: numbers, .. } => {
                let is_by_rows = matches!(setting, Setting::Numbers(_)) == transposes;
                let set = if is_by_rows { set_rows } else { set_from::<f64> };
                set(program, &mut self.uniforms, name.as_str(), numbers);
            }
            Setting::Automatic(_) if first > 0 => {
                return Err(name.place.lacks("an automatic value for one element of an array"));
            }
            Setting::Automatic(value) => self.automatics.push(AutomaticUniform {
                value: if transposes { value.transposed() } else { *value },
                uniform: uniform.clone(),
            }),
            Setting::Lacking(problem) => return Err(problem.clone()),
            Setting::IfPresent(_) => {}
        }
        Ok(None)
    }
}
