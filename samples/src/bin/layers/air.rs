//! The atmosphere: one effect over all slices, from their combined depth.

use framewright::{Effect, Error, ErrorKind, Pipeline, Sampler, Stage, Texture};
use framewright_shader::automatic::Camera;
use framewright_shader::{Compiler, ShaderError};

use crate::shaders::glsl;

pub struct Air {
    pub camera: Camera,
    pipeline: Pipeline,
}

impl Air {
    pub fn new(compiler: &Compiler) -> Result<Self, ShaderError> {
        Ok(Self { camera: Camera::default(), pipeline: Pipeline::new(&compiler.fullscreen(&glsl!("air.frag"))?) })
    }
}

impl Effect for Air {
    fn name(&self) -> &str {
        "air"
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let picture = stage.input();
        let Some(depth) = stage.named_input("depth") else {
            stage.fail(Error::new(ErrorKind::Invalid, "the air needs the scene's depth"));
            return target;
        };
        let Camera { view, projection, far, .. } = self.camera;
        let mut pass = stage.fullscreen("air", &self.pipeline);
        pass.texture("picture", picture, Sampler::NEAREST).texture("depth", depth, Sampler::NEAREST);
        pass.set("view_to_world", view.inverse().to_cols_array()).set("far", far);
        pass.set("focal", [projection.x_axis.x, projection.y_axis.y]).draw(target)
    }
}
