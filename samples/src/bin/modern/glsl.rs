//! Compiles the engine's shaders with glslang. Framewright sees only SPIR-V, and only that of declarative passes.

use anyhow::{Context, Result, anyhow};
use framewright::{Pipeline, Program, RasterState, SpirvStage};
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::{Compiler, CompilerOptions, Shader, ShaderInput, ShaderSource, ShaderStage};
use glslang::{SpirvVersion, Target, VulkanVersion};

/// A file in `shaders/`.
#[derive(Clone, Copy)]
pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! shader {
    ($name:literal) => {
        $crate::glsl::File { name: $name, text: include_str!(concat!("shaders/", $name)) }
    };
}

pub(crate) use shader;

struct Includes;

impl IncludeHandler for Includes {
    fn include(&mut self, _: IncludeType, name: &str, _: &str, _: usize) -> Option<IncludeResult> {
        let files = [shader!("constants.glsl"), shader!("grass.glsl"), shader!("heap.glsl"), shader!("objects.glsl")];
        let file = files.into_iter().find(|file| file.name == name)?;
        Some(IncludeResult { name: name.into(), data: file.text.into() })
    }
}

impl File {
    pub fn stage(self) -> ShaderStage {
        match self.name.rsplit('.').next() {
            Some("vert") => ShaderStage::Vertex,
            Some("frag") => ShaderStage::Fragment,
            Some("task") => ShaderStage::Task,
            Some("mesh") => ShaderStage::Mesh,
            _ => ShaderStage::Compute,
        }
    }

    /// Its SPIR-V, with each of `flags` defined.
    pub fn compile(self, flags: &[&str]) -> Result<Vec<u32>> {
        let target = Target::Vulkan { version: VulkanVersion::Vulkan1_2, spirv_version: SpirvVersion::SPIRV1_5 };
        let options = CompilerOptions { target, ..CompilerOptions::default() };
        let compiler = Compiler::acquire().context("glslang did not start")?;
        let source = ShaderSource::from(self.text);
        let defines: Vec<(&str, Option<&str>)> = flags.iter().map(|&flag| (flag, Some("1"))).collect();
        let mut includes = Includes;
        ShaderInput::new(&source, self.stage(), &options, Some(&defines), Some(&mut includes))
            .and_then(|input| Shader::new(compiler, input).parse()?.compile())
            .map_err(|error| anyhow!("cannot compile {}: {error}", self.name))
    }
}

/// A compute shader, for a declarative pass.
pub fn kernel(file: File) -> Result<Pipeline> {
    Ok(Pipeline::new(&Program::from_spirv(file.name, &[SpirvStage::new(&file.compile(&[])?)])?))
}

/// A fragment shader that covers its target, for a declarative pass.
pub fn fullscreen(file: File) -> Result<Pipeline> {
    let stages = [SpirvStage::new(&shader!("fullscreen.vert").compile(&[])?), SpirvStage::new(&file.compile(&[])?)];
    Ok(Pipeline::raster(&Program::from_spirv(file.name, &stages)?, RasterState::default(), &[]))
}
