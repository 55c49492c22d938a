//! Any fragment shader as an effect.

use std::ops::RangeInclusive;
use std::path::Path;

use framewright::program::{Binding, BindingKind, Dimension, Interface, Scalar};
use framewright::{
    Effect, Error, ErrorKind, Graph, Load, Parameter, PersistentTexture, Pipeline, Result, Stage, Texture, Uniforms,
};
use framewright_shader::{Compiler, Diagnostic, Shaders, Source};
use smallvec::SmallVec;

use crate::pictures::sampler;

/// A parameter's name, range and help.
pub(crate) type Description = (&'static str, RangeInclusive<f64>, &'static str);

/// A fragment shader with `in vec2 uv` and one output, as an effect.
///
/// Its first sampler is the previous picture, linear and clamped. [`Effect::set_texture`] feeds its other samplers.
/// Its other uniforms are its parameters, with their initialisers as defaults. Where it discards, the result is
/// transparent black.
///
/// A clone has its own parameters and shares the pipeline.
#[derive(Clone, Debug)]
pub struct ShaderEffect {
    name: String,
    pipeline: Pipeline,
    uniforms: Uniforms,
    /// One for each uniform, in the same order.
    parameters: Vec<Parameter>,
    /// One for each sampler after the first.
    textures: Vec<Option<PersistentTexture>>,
    warnings: Vec<Diagnostic>,
}

impl ShaderEffect {
    /// Compiles `source`. The effect is named after the stem of the source's name.
    pub fn new(compiler: &Compiler, source: &Source) -> Result<Self> {
        let compiled = compiler.compile(Shaders::Fullscreen(source))?;
        let (program, interface) = (&compiled.program, compiled.program.interface());
        if let Some(fault) = find_fault(interface) {
            return Err(Error::new(ErrorKind::Shader, format!("{} cannot be an effect: {fault}", source.name())));
        }
        let uniforms = Uniforms::new(program);
        let parameters = (interface.uniforms.iter())
            .map(|uniform| {
                let parameter = Parameter::new(&uniform.name, uniforms.get(&uniform.name)?);
                Ok(if uniform.scalar == Scalar::Float { parameter } else { parameter.whole() })
            })
            .collect::<Result<_>>()?;
        Ok(Self {
            name: Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            pipeline: Pipeline::new(program),
            uniforms,
            parameters,
            textures: vec![None; interface.bindings.len().saturating_sub(1)],
            warnings: compiled.warnings,
        })
    }

    /// Gives a parameter a range and a few words of help.
    pub fn describe(mut self, parameter: &str, range: RangeInclusive<f64>, help: &str) -> Result<Self> {
        let index = self.position(parameter)?;
        self.parameters[index].range = Some(range);
        self.parameters[index].help = help.to_owned();
        Ok(self)
    }

    /// What compiled, but may not be what the shader's author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn empty_samplers(&self) -> impl Iterator<Item = &str> {
        self.further_samplers().filter(|(_, texture)| texture.is_none()).map(|(name, _)| name)
    }

    /// Draws the effect from `source` over all of `target`, with no chain.
    #[must_use = "later passes need the new handle"]
    pub fn apply(&self, graph: &mut Graph<'_>, source: Texture, target: Texture) -> Texture {
        self.apply_with(graph, source, &[], target)
    }

    /// Like [`apply`](Self::apply), with textures of this frame for some of the further samplers.
    #[must_use = "later passes need the new handle"]
    pub fn apply_with(
        &self,
        graph: &mut Graph<'_>,
        source: Texture,
        textures: &[(&str, Texture)],
        target: Texture,
    ) -> Texture {
        let given = |name: &str| textures.iter().find(|given| given.0 == name).map(|given| given.1);
        if let Some(name) = self.empty_samplers().find(|name| given(name).is_none()) {
            let message = format!("effect \"{}\" has no texture for its sampler \"{name}\"", self.name);
            graph.fail(Error::new(ErrorKind::Binding, message));
            return target;
        }
        // Resources enter the frame before the pass begins, since a first use declares an upload.
        let mut inputs = SmallVec::<[_; 16]>::new();
        inputs.extend(self.interface().bindings.first().map(|first| (&*first.name, source, sampler(graph, source))));
        for (name, own) in self.further_samplers() {
            let texture = given(name).or_else(|| Some(graph.persistent(name, own?)));
            inputs.extend(texture.map(|texture| (name, texture, sampler(graph, texture))));
        }
        let mut pass = graph.fullscreen(&self.name, &self.pipeline);
        pass.uniforms(&self.uniforms);
        for (name, texture, sampler) in inputs {
            pass.texture(name, texture, sampler);
        }
        // A discarded texel would otherwise show whatever last used the target's memory.
        pass.color(target, if self.interface().discards { Load::Clear([0.0; 4]) } else { Load::Overwrite })
    }

    /// Like [`describe`](Self::describe), for several parameters.
    pub(crate) fn described(self, parameters: &[Description]) -> Result<Self> {
        parameters.iter().try_fold(self, |effect, (name, range, help)| effect.describe(name, range.clone(), help))
    }

    /// For values that change in every frame, and that are no parameter's.
    pub(crate) fn uniforms(&mut self) -> &mut Uniforms {
        &mut self.uniforms
    }

    pub(crate) fn program(&self) -> &framewright::Program {
        self.pipeline.program()
    }

    fn interface(&self) -> &Interface {
        self.pipeline.program().interface()
    }

    /// Those after the first that the shader reads.
    fn further_samplers(&self) -> impl Iterator<Item = (&str, Option<&PersistentTexture>)> {
        let samplers = self.interface().bindings.iter().skip(1).zip(&self.textures);
        samplers.filter(|(binding, _)| is_used(binding)).map(|(binding, texture)| (&*binding.name, texture.as_ref()))
    }

    fn position(&self, parameter: &str) -> Result<usize> {
        let names = || self.parameters.iter().map(|parameter| parameter.name.as_str());
        names().position(|name| name == parameter).ok_or_else(|| Error::unknown_name("parameter", parameter, names()))
    }
}

impl Effect for ShaderEffect {
    fn name(&self) -> &str {
        &self.name
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let source = stage.input();
        self.apply(stage, source, target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        let index = self.position(parameter)?;
        let whole_numbers = match self.interface().uniforms[index].scalar {
            Scalar::Int => Some(f64::from(i32::MIN)..=f64::from(i32::MAX)),
            Scalar::Uint => Some(0.0..=f64::from(u32::MAX)),
            Scalar::Bool => Some(0.0..=1.0),
            _ => None,
        };
        if let Some(range) = whole_numbers
            && let Some(value) = values.iter().find(|value| value.fract() != 0.0 || !range.contains(value))
        {
            let stated = self.parameters[index].range.as_ref().unwrap_or(&range);
            let (least, most) = (stated.start().max(*range.start()), stated.end().min(*range.end()));
            let message = format!("\"{parameter}\" takes whole numbers from {least} to {most}, not {value}");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        self.parameters[index].set(values)?;
        self.uniforms.set(parameter, values)
    }

    fn missing_textures(&self) -> Vec<&str> {
        self.empty_samplers().collect()
    }

    fn set_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        let index = self.interface().bindings.iter().skip(1).position(|binding| binding.name == name);
        index.map(|index| self.textures[index] = Some(texture.clone())).is_some()
    }
}

fn is_used(binding: &Binding) -> bool {
    !binding.stages.is_empty()
}

/// Says why a program cannot be an effect.
fn find_fault(interface: &Interface) -> Option<String> {
    const PICTURE: BindingKind =
        BindingKind::Sampled { dimension: Dimension::Flat, scalar: Scalar::Float, compares: false };
    let is_sampler = |binding: &Binding| matches!(binding.kind, BindingKind::Sampled { .. });
    if let Some(other) = interface.bindings.iter().find(|binding| !is_sampler(binding)) {
        return Some(format!("\"{}\" is a block or a storage image; use loose uniforms and samplers", other.name));
    }
    if let Some(first) = interface.bindings.first().filter(|first| first.kind != PICTURE) {
        return Some(format!("its first sampler, \"{}\", gets the picture and must be a sampler2D", first.name));
    }
    match &interface.outputs[..] {
        [output] if output.location == 0 && output.scalar == Scalar::Float => None,
        [output] => Some(format!("its output, \"{}\", must be a float vector at location 0", output.name)),
        outputs => Some(format!("it must have one output, not {}", outputs.len())),
    }
}
