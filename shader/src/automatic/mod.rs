//! Automatic values: uniforms that are set each frame from the time, the camera, the lights and the object.
//! Materials and shader nodes share them, under Ogre's names.

mod formulas;
mod table;
mod world;

use framewright::program::{AutomaticUniform, Uniform};
use framewright::{Error, ErrorKind, Result, UniformValue, Uniforms};
use glam::{Mat4, Vec3, Vec4};
pub use table::Automatics;
pub use world::{Camera, Context, Light, LightKind, Surface, UnitState};

use crate::error::unknown_name;

const NO_LIGHT: Light = Light::point(Vec3::ZERO, Vec3::ZERO);

#[derive(Clone, Copy, Debug)]
enum Wave {
    Time,
    Sine,
    Cosine,
    Tangent,
    Packed,
}

#[derive(Clone, Copy, Debug)]
enum Formula {
    Matrix { of: formulas::Matrix, inverts: bool },
    Constant(f32),
    Plain(formulas::Plain),
    OfUnit(formulas::Plain),
    Cycle { range: Option<f64>, wave: Wave },
    Light(formulas::PerLight),
    LightMatrix(formulas::LightMatrix),
    TextureMatrix,
}

/// One automatic value, with its argument.
#[derive(Clone, Copy, Debug)]
pub struct Automatic {
    formula: Formula,
    argument: f32,
    is_array: bool,
    transposes: bool,
}

fn find<F: Copy>(table: &[(&str, F)], name: &str) -> Option<F> {
    table.iter().find(|(known, _)| *known == name).map(|(_, formula)| *formula)
}

fn strip<'a>(name: &'a str, prefix: &str) -> (&'a str, bool) {
    name.strip_prefix(prefix).map_or((name, false), |rest| (rest, true))
}

impl Automatic {
    /// The value that Ogre calls `name`, such as `worldviewproj_matrix`, in any letter case.
    /// The argument is a factor, a period, an index or a count.
    pub fn named(name: &str, argument: Option<f32>) -> Result<Self> {
        let lower = name.to_ascii_lowercase();
        let (single, is_array) = lower.strip_suffix("_array").map_or((&*lower, false), |single| (single, true));
        let (rest, inverts) = strip(&lower, "inverse_");
        let (rest, transposes) = strip(rest, "transpose_");
        let waves = [
            ("sin", "", Wave::Sine),
            ("cos", "", Wave::Cosine),
            ("tan", "", Wave::Tangent),
            ("", "_packed", Wave::Packed),
            ("", "", Wave::Time),
        ];
        let cycle = |&(before, after, wave): &(&str, &str, Wave)| {
            find(formulas::CYCLES, lower.strip_prefix(before)?.strip_suffix(after)?)
                .map(|range| Formula::Cycle { range, wave })
        };
        let found = None
            .or(find(formulas::MATRICES, rest).map(|of| (Formula::Matrix { of, inverts }, 0.0)))
            .or(find(formulas::CONSTANTS, &lower).map(|value| (Formula::Constant(value), 0.0)))
            .or(find(formulas::PLAIN, &lower).map(|formula| (Formula::Plain(formula), 1.0)))
            .or(find(formulas::OF_UNITS, &lower).map(|formula| (Formula::OfUnit(formula), 0.0)))
            .or((lower == "custom").then_some((Formula::Plain(formulas::custom), 0.0)))
            .or(find(formulas::LIGHTS, single).map(|formula| (Formula::Light(formula), 0.0)))
            .or(find(formulas::LIGHT_MATRICES, single).map(|formula| (Formula::LightMatrix(formula), 0.0)))
            .or((lower == "texture_matrix").then_some((Formula::TextureMatrix, 0.0)))
            .or(waves.iter().find_map(cycle).map(|formula| (formula, 0.0)));
        let (formula, default) = found.ok_or_else(|| unknown_name("automatic value", name, Self::names()))?;
        let argument = argument.unwrap_or(default);
        if matches!(formula, Formula::Cycle { .. }) && argument == 0.0 {
            return Err(Error::new(ErrorKind::Invalid, format!("\"{name}\" needs a period in seconds")));
        }
        Ok(Self { formula, argument, is_array, transposes })
    }

    /// The value that a parameter table binds a uniform to.
    #[doc(hidden)]
    pub fn of(bound: &AutomaticUniform) -> Result<Self> {
        let (name, argument) =
            bound.value.split_once(' ').map_or((&*bound.value, None), |(name, rest)| (name, Some(rest)));
        let argument = argument.map(|text| {
            text.parse().map_err(|_| Error::new(ErrorKind::Invalid, format!("\"{text}\" is not a number")))
        });
        Self::named(name, argument.transpose()?)
    }

    /// The names, without the prefixes and suffixes that vary them.
    fn names() -> impl Iterator<Item = &'static str> {
        fn of<F>(table: &'static [(&'static str, F)]) -> impl Iterator<Item = &'static str> {
            table.iter().map(|(name, _)| *name)
        }
        let plain =
            of(formulas::MATRICES).chain(of(formulas::PLAIN)).chain(of(formulas::OF_UNITS)).chain(of(formulas::CYCLES));
        plain
            .chain(of(formulas::LIGHTS))
            .chain(of(formulas::LIGHT_MATRICES))
            .chain(of(formulas::CONSTANTS))
            .chain(["texture_matrix", "custom"])
    }

    /// The same, but with a transform's rows and columns exchanged.
    #[must_use]
    #[doc(hidden)]
    pub fn transposed(mut self) -> Self {
        self.transposes ^=
            matches!(self.formula, Formula::Matrix { .. } | Formula::LightMatrix(_) | Formula::TextureMatrix);
        self
    }

    /// The texture unit that it depends on, if any.
    #[doc(hidden)]
    pub fn unit(&self) -> Option<usize> {
        matches!(self.formula, Formula::TextureMatrix | Formula::OfUnit(_)).then_some(self.argument as usize)
    }

    /// The texture unit whose transform this is, if it is one.
    #[doc(hidden)]
    pub fn transformed_unit(&self) -> Option<usize> {
        matches!(self.formula, Formula::TextureMatrix).then_some(self.argument as usize)
    }

    /// The value as a GLSL expression, if it depends on nothing but the context's three transforms.
    #[doc(hidden)]
    pub fn to_glsl(&self, context: &Context<'_>) -> Option<String> {
        match self.formula {
            Formula::Constant(value) => Some(format!("vec4({value:?}, 0.0, 0.0, 0.0)")),
            Formula::Matrix { .. } => Some(format!(
                "mat4({})",
                self.element(context, 0).to_cols_array().map(|number| format!("{number:?}")).join(", ")
            )),
            _ => None,
        }
    }

    /// Sets `uniform`, which takes as many of the value's rows, columns and elements as it has.
    pub fn write(&self, context: &Context<'_>, uniform: &Uniform, uniforms: &mut Uniforms) -> Result<()> {
        uniforms.set(&uniform.name, Fitted { automatic: self, context, uniform, first: std::cell::OnceCell::new() })
    }

    /// One element of the value. A vector is the first column.
    fn element(&self, context: &Context<'_>, index: usize) -> Mat4 {
        let column = |vector| Mat4::from_cols(vector, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
        let light =
            || context.lights.get(if self.is_array { index } else { self.argument as usize }).unwrap_or(&NO_LIGHT);
        let value = match self.formula {
            Formula::Matrix { of, inverts: true } => of(context).inverse(),
            Formula::Matrix { of, inverts: false } => of(context),
            Formula::Constant(value) => column(Vec4::X * value),
            Formula::Plain(formula) | Formula::OfUnit(formula) => column(formula(context, self.argument)),
            Formula::Light(formula) => column(formula(context, light())),
            Formula::LightMatrix(formula) => formula(context, light()),
            Formula::TextureMatrix => {
                context.units.get(self.argument as usize).map_or(Mat4::IDENTITY, |unit| unit.matrix)
            }
            Formula::Cycle { range, wave } => {
                let period = f64::from(self.argument);
                let time = (context.clock.time % period * range.map_or(1.0, |range| range / period)) as f32;
                column(match wave {
                    Wave::Time => Vec4::X * time,
                    Wave::Sine => Vec4::X * time.sin(),
                    Wave::Cosine => Vec4::X * time.cos(),
                    Wave::Tangent => Vec4::X * time.tan(),
                    Wave::Packed => Vec4::new(time, time.sin(), time.cos(), time.tan()),
                })
            }
        };
        if self.transposes { value.transpose() } else { value }
    }
}

struct Fitted<'a> {
    automatic: &'a Automatic,
    context: &'a Context<'a>,
    uniform: &'a Uniform,
    /// The first element. A value is visited twice: to count it, and to store it.
    first: std::cell::OnceCell<Mat4>,
}

impl UniformValue for Fitted<'_> {
    fn visit(&self, number: &mut impl FnMut(f64)) {
        let Self { automatic, context, uniform, .. } = *self;
        let count =
            if automatic.is_array { (automatic.argument as usize).clamp(1, uniform.elements as usize) } else { 1 };
        for index in 0..count {
            let element = if index == 0 {
                *self.first.get_or_init(|| automatic.element(context, 0))
            } else {
                automatic.element(context, index)
            };
            for column in element.to_cols_array_2d().iter().take(uniform.columns as usize) {
                column.iter().take(uniform.rows as usize).for_each(|&value| number(value.into()));
            }
        }
    }
}
