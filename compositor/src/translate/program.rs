//! Programs, and the parameters of programs.

use framewright::{Severity, Stages};
use framewright_shader::automatic::Automatic;

use super::arguments::{Arguments, number};
use super::{Keywords, Translator, from_ogre_next, is_of_ogre_next, name_of};
use crate::model::{Code, ProgramDef, Setting};
use crate::problem::{Name, Result};
use crate::script::Object;

type Settings = Vec<(Name, Setting)>;

/// Parts of the names of Ogre's automatic values that need a skeleton, a shadow technique or Ogre's own state.
const LACKING_AUTOMATICS: [&str; 13] = [
    "_matrix_array",
    "dualquaternion",
    "scale_shear",
    "animation_parametric",
    "shadow_",
    "scene_depth_range",
    "light_number",
    "light_custom",
    "point_params",
    "material_lod_index",
    "camera_relative_position",
    "bone_",
    "froxel",
];

/// The stage of a program's class; none of the three for a stage that Framewright lacks.
pub(super) fn stage_of(class: &Name) -> Option<Stages> {
    match class.text.to_ascii_lowercase().strip_suffix("_program")? {
        "vertex" => Some(Stages::VERTEX),
        "fragment" => Some(Stages::FRAGMENT),
        "compute" => Some(Stages::COMPUTE),
        "geometry" | "tessellation_hull" | "tessellation_domain" | "mesh" | "task" => Some(Stages::empty()),
        _ => None,
    }
}

struct Typed {
    numbers: Vec<f64>,
    element_size: usize,
}

/// `float4 1 2 3 4`, or `matrix4x4` and its rows. Ogre pads missing numbers with zeros.
fn typed_numbers(args: &mut Arguments<'_>) -> Result<Typed> {
    let kind = args.name()?;
    let lower = kind.text.to_ascii_lowercase();
    let size =
        ["float", "int", "uint", "double", "bool", "matrix"].iter().find_map(|scalar| lower.strip_prefix(scalar));
    let factors = size.and_then(|size| {
        size.split('x')
            .map(|factor| if factor.is_empty() { Some(1) } else { factor.parse::<u16>().ok() })
            .collect::<Option<Vec<_>>>()
    });
    let (rows, columns) = match factors.as_deref() {
        Some(&[count]) => (1, usize::from(count)),
        Some(&[rows @ 2..=4, columns @ 2..=4]) => (rows.into(), columns.into()),
        _ => {
            return Err(kind.unknown(
                Severity::Error,
                "type",
                ["float", "float2", "float3", "float4", "int", "uint", "bool", "matrix4x4"],
            ));
        }
    };
    let array = args
        .optional(|word| word.as_str().strip_prefix('[')?.strip_suffix(']')?.parse::<u16>().ok())
        .map_or(1, usize::from);
    let mut numbers = Vec::new();
    while args.left() > 0 && numbers.len() < rows * columns * array {
        let switch = args.peek().is_some_and(|word| number(word).is_none()) && lower.starts_with("bool");
        numbers.push(if switch {
            f64::from(args.switch()?)
        } else {
            args.optional(number).map_or_else(|| args.real().map(f64::from), Ok)?
        });
    }
    numbers.resize(numbers.len().max((rows * columns).min(16)), 0.0);
    Ok(Typed { numbers, element_size: rows * columns })
}

fn automatic(settings: &mut Settings, args: &mut Arguments<'_>) -> Result<()> {
    let (uniform, name) = (args.name()?, args.name()?);
    let setting = match Automatic::named(name.as_str(), args.optional(number).map(|argument| argument as f32)) {
        Ok(automatic) => Setting::Automatic(automatic),
        Err(_) if LACKING_AUTOMATICS.iter().any(|part| name.text.contains(part)) => {
            args.ignore()?;
            Setting::Lacking(name.place.lacks(format_args!("the automatic value \"{name}\"")))
        }
        Err(_) if is_of_ogre_next(&name) => return Err(from_ogre_next(&name)),
        Err(error) => return Err(name.place.error(error.to_string())),
    };
    settings.push((uniform, setting));
    Ok(())
}

fn share(settings: &mut Settings, args: &mut Arguments<'_>) -> Result<()> {
    let name = args.name()?;
    let Some(shared) = args.shared.parameters.get(&name.text) else {
        let message =
            format!("no script defines the shared parameters \"{name}\", so their uniforms keep their defaults");
        args.warn(name.place.warning(message));
        return Ok(());
    };
    for (name, setting) in shared.as_ref().map_err(Clone::clone)? {
        args.spend(if let Setting::Shared { rows, .. } = setting { 2 + rows.len() } else { 2 })?;
        settings.push((name.clone(), setting.clone()));
    }
    Ok(())
}

const PARAMETERS: Keywords<Settings> = &[
    ("param_named", |settings, args| {
        settings.push((args.name()?, Setting::Rows(typed_numbers(args)?.numbers)));
        Ok(())
    }),
    ("param_named_auto", automatic),
    ("param_indexed", |settings, args| {
        args.integer::<u32>()?;
        settings.push((args.keyword.clone(), Setting::Indexed(typed_numbers(args)?.numbers)));
        Ok(())
    }),
    ("param_indexed_auto", |_, args| args.pass_over("sets nothing in GLSL, as in Ogre; use param_named_auto")),
    ("shared_params_ref", share),
];

const SHARED_PARAMETERS: Keywords<Settings> = &[("param_named shared_param_named", |settings, args| {
    let name = args.name()?;
    let Typed { numbers, element_size } = typed_numbers(args)?;
    settings.push((name, Setting::Shared { rows: numbers, element_size }));
    Ok(())
})];

fn defines(program: &mut ProgramDef, args: &mut Arguments<'_>) -> Result<()> {
    let text = args.text();
    let each = text.split([',', ';']).map(str::trim).filter(|define| !define.is_empty());
    program.defines = each
        .map(|define| define.split_once('=').unwrap_or((define, "1")))
        .map(|(name, value)| (name.trim().into(), value.into()))
        .collect();
    Ok(())
}

const GLSL: Keywords<ProgramDef> = &[
    ("source", |program, args| args.name().map(|file| program.code = Code::File(file))),
    ("attach", |program, args| {
        (0..args.left().max(1)).try_for_each(|_| args.name().map(|name| program.attached.push(name)))
    }),
    ("preprocessor_defines", defines),
    ("column_major_matrices", |program, args| args.switch().map(|on| program.column_major = on)),
];

/// These are for other languages, or tell Ogre what to leave to the program.
const IGNORED: Keywords<ProgramDef> = &[(
    "syntax profiles target entry_point compile_arguments optimisation_level backwards_compatibility \
     enable_backwards_compatibility includes_skeletal_animation includes_morph_animation includes_pose_animation \
     includes_instancing uses_vertex_texture_fetch uses_adjacency_information use_optimiser has_sampler_binding \
     compute_group_dimensions compute_workgroup_dimensions manual_named_constants",
    |_, args| args.ignore(),
)];

const UNIFIED: Keywords<ProgramDef> = &[("delegate", |program, args| {
    if let Code::Unified(delegates) = &mut program.code {
        delegates.push(args.name()?);
    }
    Ok(())
})];

impl Translator<'_> {
    pub(super) fn program(&mut self, object: &Object) -> Result<ProgramDef> {
        let (name, stage) = (name_of(object)?, stage_of(&object.class).unwrap_or_default());
        let languages: Vec<_> = object.values.iter().map(|word| word.name.text.to_ascii_lowercase()).collect();
        let has = |language: &str| languages.iter().any(|found| found == language);
        let mut program = ProgramDef::with_code(name, stage, Code::Unified(Vec::new()));
        if languages.is_empty() {
            return Err(program.name.place.error(format!("\"{}\" lacks its language, such as glsl", program.name)));
        } else if stage.is_empty() || !(has("glsl") || has("glslang") || has("unified")) {
            program.code =
                Code::Foreign(if stage.is_empty() { format!("a {}", object.class) } else { languages.join(" and ") });
            return Ok(program);
        }
        let keywords = [if has("unified") { UNIFIED } else { GLSL }, IGNORED];
        self.children(object, &mut program, &keywords, |this, program, block| {
            if block.class.is("default_params") {
                this.parameters(block, &mut program.settings);
            }
            Ok(block.class.is("default_params"))
        });
        if !has("unified")
            && !matches!(program.code, Code::File(_))
            && !self.problems.iter().any(crate::problem::Problem::is_fatal)
        {
            self.report(program.name.place.error(format!("\"{}\" lacks its source", program.name)));
        }
        Ok(program)
    }

    pub(super) fn parameters(&mut self, object: &Object, settings: &mut Settings) {
        self.properties(object, settings, &[PARAMETERS]);
    }

    pub(super) fn shared_parameters(&mut self, object: &Object) -> Result<()> {
        let mut settings = Vec::new();
        self.properties(object, &mut settings, &[SHARED_PARAMETERS]);
        // Of two values with one name the first counts, so it must be set last.
        settings.reverse();
        let settings = self.unless_faulty(settings);
        self.shared.parameters.entry(name_of(object)?.text).or_insert(settings);
        Ok(())
    }
}
