//! Links SPIR-V that no front end of ours made.

use framewright::program::{BindingKind, Dimension, Scalar, Stages};
use framewright::{Format, Position, Program};
use glslang::{CompilerOptions, Shader, ShaderInput, ShaderSource, ShaderStage, SpirvVersion, Target, VulkanVersion};

use super::{SourceMap, Stage, link};
use crate::module::Module;
use crate::{ErrorKind, targets};

struct NoSource;

impl SourceMap for NoSource {
    fn start(&self) -> Position {
        Position::new("module.spv", 1, 1)
    }

    fn declaration_of(&self, _: &str) -> Position {
        self.start()
    }
}

/// Vulkan's own GLSL, straight through glslang.
fn stage(kind: Stages, text: &str) -> Stage {
    let glslang_kind = match kind {
        Stages::VERTEX => ShaderStage::Vertex,
        Stages::FRAGMENT => ShaderStage::Fragment,
        _ => ShaderStage::Compute,
    };
    let target = Target::Vulkan { version: VulkanVersion::Vulkan1_1, spirv_version: SpirvVersion::SPIRV1_3 };
    let options = CompilerOptions { target, ..CompilerOptions::default() };
    let source = ShaderSource::from(format!("#version 450\n{text}"));
    let input = ShaderInput::new(&source, glslang_kind, &options, None::<&[(&str, Option<&str>)]>, None).unwrap();
    let words = Shader::new(glslang::Compiler::acquire().unwrap(), input).parse().unwrap().compile().unwrap();
    Stage { kind, module: Module::parse(&words).unwrap(), source_map: Box::new(NoSource) }
}

const VERTEX: &str = "layout(location = 3) in vec4 place;
    layout(location = 7) out vec2 given;
    layout(set = 2, binding = 5) uniform fw_uniforms { float gain; vec3 tint; };
    void main() { gl_Position = place * gain; given = place.xy; }";

#[test]
fn stages_link_by_location_and_resources_by_name() {
    let fragment = "layout(location = 7) in vec2 taken;
        layout(location = 0) out vec4 color;
        layout(set = 1, binding = 9) uniform sampler2D picture;
        void main() { color = texture(picture, taken); }";
    let mut stages = vec![stage(Stages::VERTEX, VERTEX), stage(Stages::FRAGMENT, fragment)];
    let interface = link(&mut stages).unwrap();

    let uniforms: Vec<_> = interface.uniforms.iter().map(|uniform| (&*uniform.name, uniform.offset)).collect();
    assert_eq!(uniforms, [("gain", 0), ("tint", 16)]);
    assert_eq!((&*interface.inputs[0].name, interface.inputs[0].location), ("place", 3));
    let picture = &interface.bindings[0];
    let flat = BindingKind::Sampled { dimension: Dimension::Flat, scalar: Scalar::Float, compares: false };
    assert_eq!((&*picture.name, picture.kind, picture.stated), ("picture", flat, Some(9)));

    let code: Vec<_> = stages.into_iter().map(|stage| targets::code_for_all(stage).unwrap()).collect();
    assert!(code.iter().all(|stage| stage.glsl_330.as_ref().unwrap().contains("fw_varying_0")));
    Program::new("foreign", code, interface).check().unwrap();
}

#[test]
fn every_storage_format_is_found_in_the_module() {
    for &format in Format::ALL {
        let Some(qualifier) = format.image_qualifier() else { continue };
        let prefix = if qualifier.ends_with("ui") {
            "u"
        } else if qualifier.ends_with('i') {
            "i"
        } else {
            ""
        };
        let text = format!("layout(binding = 0, {qualifier}) uniform {prefix}image2D target; void main() {{}}");
        let interface = link(&mut [stage(Stages::COMPUTE, &text)]).unwrap();
        assert!(
            matches!(interface.bindings[0].kind, BindingKind::StorageImage { format: found, .. } if found == format)
        );
    }
}

#[test]
fn what_breaks_a_convention_is_refused() {
    for (declaration, kind) in [
        ("layout(location = 6) in vec4 value;", ErrorKind::Link),
        ("layout(location = 7) in vec4 value;", ErrorKind::Link),
        ("layout(binding = 0) uniform fw_uniforms { vec4 value; };", ErrorKind::Link),
        (
            "layout(binding = 0) uniform Many { vec4 one; } many[2]; const vec4 value = vec4(1.0);",
            ErrorKind::Unsupported,
        ),
    ] {
        let fragment = format!("{declaration} layout(location = 0) out vec4 color; void main() {{ color = value; }}");
        let error = link(&mut [stage(Stages::VERTEX, VERTEX), stage(Stages::FRAGMENT, &fragment)]).unwrap_err();
        assert_eq!(error.kind(), kind, "{declaration}: {error}");
    }
}
