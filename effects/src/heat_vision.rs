//! Heat vision: the red channel through noise and a palette, and then a glow.

use framewright::{Clock, Effect, Format, Parameter, PersistentTexture, Result, Stage, Texture, TextureDesc};
use framewright_shader::Compiler;

use crate::shader_effect::ShaderEffect;
use crate::{glsl, random};

/// The effect's name, and that of the material scheme that it asks the scene for.
pub(crate) const NAME: &str = "heat-vision";

const NOISE_SIZE: u32 = 512;
const MAX_SIZE: f64 = 16384.0;

#[derive(Clone)]
pub(crate) struct HeatVision {
    heat: ShaderEffect,
    glow: ShaderEffect,
    parameters: Vec<Parameter>,
    /// Holds the palette's colours between the passes.
    format: Format,
    moves_jitter: bool,
    drifts_modulator: bool,
}

impl HeatVision {
    pub fn new(compiler: &Compiler) -> Result<Self> {
        let mut heat = ShaderEffect::new(compiler, glsl!("heat.frag"))?
            .describe("scale", 0.0..=1000.0, "multiplies the heat")?
            .describe("depth_modulator", 0.0..=1000.0, "multiplies it too; drifts from 0.95 to 1 until it is set")?
            .describe("jitter", -1.0..=1.0, "shifts the noise, in uv; moves with time until it is set")?;
        heat.set_texture("noise", &noise());
        heat.set_texture("palette", &palette());
        let glow = ShaderEffect::new(compiler, glsl!("heat-glow.frag"))?
            .describe("blur_amount", 0.0..=100.0, "how far the glow reaches")?
            .describe("gain", 0.0..=100.0, "multiplies the sum of five taps; 0.2 keeps the brightness")?;

        let mut parameters = [heat.parameters(), glow.parameters()].concat();
        parameters.retain(|parameter| parameter.name != "target_size");
        let size = Parameter::new("size", [0.0, 0.0]).range(0.0..=MAX_SIZE).whole();
        parameters.push(size.help("the working size; 0 is the target's"));
        Ok(Self { heat, glow, parameters, format: Format::Rgba8Unorm, moves_jitter: true, drifts_modulator: true })
    }

    fn working_size(&self, target: Texture) -> [u32; 2] {
        let size = &self.parameters.last().expect("the size is the last parameter").value;
        [0, 1].map(|axis| if size[axis] == 0.0 { target.size()[axis] } else { size[axis] as u32 })
    }

    fn animate(&mut self, clock: Clock, size: [u32; 2]) -> Result<()> {
        let uniforms = self.heat.uniforms();
        if self.moves_jitter {
            let jitter =
                [1, 2].map(|axis| random::unit(clock.seed.rotate_left(axis) ^ u64::from(axis), clock.time.to_bits()));
            uniforms.set("jitter", jitter)?;
        }
        if self.drifts_modulator {
            uniforms.set("depth_modulator", 0.95 + 0.05 * random::drift(clock.seed, clock.time))?;
        }
        uniforms.set("target_size", size)
    }
}

impl Effect for HeatVision {
    fn name(&self) -> &str {
        NAME
    }

    fn announce(&mut self, stage: &mut Stage<'_, '_>) {
        stage.set_material_scheme(NAME);
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let [width, height] = self.working_size(target);
        if let Err(error) = self.animate(stage.clock(), [width, height]) {
            stage.fail(error);
        }
        let source = stage.input();
        let is_full_size = [width, height] == target.size();
        let desc =
            if is_full_size { target.desc().flat(self.format) } else { TextureDesc::new(width, height, self.format) };
        let heat = stage.texture("heat", desc);
        let heat = self.heat.apply(stage, source, heat);
        self.glow.apply(stage, heat, target)
    }

    fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    fn set(&mut self, parameter: &str, values: &[f64]) -> Result<()> {
        Parameter::set_among(&mut self.parameters, parameter, values)?;
        self.moves_jitter &= parameter != "jitter";
        self.drifts_modulator &= parameter != "depth_modulator";
        match parameter {
            "size" => Ok(()),
            "blur_amount" | "gain" => self.glow.set(parameter, values),
            _ => self.heat.set(parameter, values),
        }
    }

    fn set_texture(&mut self, name: &str, texture: &PersistentTexture) -> bool {
        if name == "palette" {
            let fits_bytes = texture.desc().format == Format::Rgba8Unorm;
            self.format = if fits_bytes { Format::Rgba8Unorm } else { Format::Rgba16Float };
        }
        self.heat.set_texture(name, texture)
    }
}

/// Each texel is the mean of two random numbers, so that strong specks are rare.
fn noise() -> PersistentTexture {
    let texel = |index| (128.0 * (random::unit(1, index) + random::unit(2, index))) as u8;
    let texels: Vec<u8> = (0..u64::from(NOISE_SIZE * NOISE_SIZE)).map(texel).collect();
    PersistentTexture::with_texels(TextureDesc::new(NOISE_SIZE, NOISE_SIZE, Format::R8Unorm), texels)
}

/// 256 colours from cold to hot, in straight lines between six.
fn palette() -> PersistentTexture {
    const STOPS: [[u8; 3]; 6] = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 1, 0], [1, 0, 0], [1, 1, 1]];
    const SPAN: u8 = 51;
    let color = |index: u8| {
        let stop = (index / SPAN).min(4);
        let (from, to, past) = (STOPS[usize::from(stop)], STOPS[usize::from(stop) + 1], index - stop * SPAN);
        let [red, green, blue] = [0, 1, 2].map(|channel| 5 * (from[channel] * (SPAN - past) + to[channel] * past));
        [red, green, blue, u8::MAX]
    };
    let texels: Vec<u8> = (0..=u8::MAX).flat_map(color).collect();
    PersistentTexture::with_texels(TextureDesc::new(256, 1, Format::Rgba8Unorm), texels)
}
