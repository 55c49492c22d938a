//! A composed fragment shader as an effect.

use framewright::{Effect, Parameter, PersistentTexture, Result, Stage, Stages, Texture, TextureDesc};
use framewright_compositor::described_textures;
use framewright_shader::Compiler;
use framewright_shader::automatic::{Automatics, Camera, Context, UnitState};
use framewright_shader::nodes::Composer;
use smallvec::SmallVec;

use crate::shader_effect::ShaderEffect;

/// A fragment skeleton and its nodes, as an effect. It is a [`ShaderEffect`] whose parameter tables are obeyed.
///
/// The previous picture goes to the first sampler that no table describes. An automatic value is set in each frame,
/// until its parameter is set. [`Chain::set`](framewright::Chain::set) knows the effect by its whole name, and by its
/// skeleton's.
#[derive(Clone, Debug)]
pub struct NodeEffect {
    shader: ShaderEffect,
    automatics: Automatics,
    /// One for each sampler: what is described or supplied.
    textures: Vec<Option<PersistentTexture>>,
    /// The index of the sampler that gets the previous picture.
    picture: Option<usize>,
}

impl NodeEffect {
    pub(crate) fn new(compiler: &Compiler, composer: &Composer, name: &str) -> Result<Self> {
        let shader = ShaderEffect::new(compiler, &composer.source_for(Stages::FRAGMENT, name)?)?;
        let (program, interface) = (shader.program().clone(), shader.program().interface());
        let is_described = |name: &str| interface.described.iter().any(|described| described.binding == name);
        let picture = interface.bindings.iter().position(|binding| !is_described(&binding.name));
        let textures = vec![None; interface.bindings.len()];
        let mut effect = Self { automatics: Automatics::of(&program)?, textures, picture, shader };
        for (name, texture) in described_textures(&program, composer.folders())? {
            effect.set_texture(&name, &texture);
        }
        Ok(effect)
    }

    fn picture_name(&self) -> Option<&str> {
        self.picture.map(|index| &*self.shader.program().interface().bindings[index].name)
    }

    /// To automatic values, the samplers are texture units in the order of their declarations.
    fn units(&self, picture: TextureDesc) -> SmallVec<[UnitState; 16]> {
        let descs = self.textures.iter().map(|texture| texture.as_ref().map_or(picture, PersistentTexture::desc));
        descs.map(UnitState::of).collect()
    }
}

impl Effect for NodeEffect {
    fn name(&self) -> &str {
        self.shader.program().name()
    }

    fn answers_to(&self, name: &str) -> bool {
        let is_same =
            self.name().split_whitespace().flat_map(str::chars).eq(name.split_whitespace().flat_map(str::chars));
        is_same || name == self.shader.name()
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let input = stage.input();
        let (camera, units) = (Camera::default(), self.units(input.desc()));
        let mut context = Context::new(&camera, target.size(), stage.clock());
        context.units = &units;
        if let Err(error) = self.automatics.write(&context, self.shader.uniforms()) {
            stage.fail(error);
        }
        // A shader effect gives its source to the first sampler, whichever that is.
        let first =
            self.textures.first().and_then(Option::as_ref).map(|texture| stage.persistent("described", texture));
        let picture = self.picture_name().map(|name| (name, input));
        self.shader.apply_with(stage, first.unwrap_or(input), picture.as_slice(), target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        let automatics = &self.shader.program().interface().automatics;
        let with_help = |parameter: Parameter| match automatics.iter().find(|bound| bound.uniform == parameter.name) {
            Some(bound) => parameter.help(format!("follows {} until it is set", bound.value)),
            None => parameter,
        };
        self.shader.parameters().into_iter().map(with_help).collect()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        self.shader.set(parameter, values)?;
        self.automatics.release(parameter);
        Ok(())
    }

    fn missing_textures(&self) -> Vec<&str> {
        self.shader.empty_samplers().filter(|&name| Some(name) != self.picture_name()).collect()
    }

    fn set_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        let index = self.shader.program().interface().bindings.iter().position(|binding| binding.name == name);
        let Some(index) = index.filter(|_| index != self.picture) else { return false };
        self.textures[index] = Some(texture.clone());
        self.shader.set_texture(name, texture);
        true
    }
}
