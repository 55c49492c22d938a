//! The stand-in shaders in GLSL.

use framewright::Program;
use framewright_shader::{Compiler, ShaderError, Source};

use super::mix::{self, MODULUS, SCALE, Term};
use super::outline::{Access, Launch, Run, Use};

pub fn compile(run: &Run) -> Result<Program, ShaderError> {
    let source = Source::new("stand_in.glsl", include_str!("stand_in.glsl"))
        .define("MODULUS", MODULUS)
        .define("SCALE", SCALE)
        .define("DECLARATIONS", declarations(run))
        .define("SUM", mix::sum_text(run, |term| read(run, term)))
        .define(
            "OUTPUTS",
            mix::outputs(run).enumerate().map(|(number, to)| write(run, number, to)).collect::<String>(),
        );
    if run.is_compute() {
        return Compiler::new().compute(&source);
    }
    let vertex = Source::new("stand_in.vert", include_str!("stand_in.vert"));
    Compiler::new().raster(&vertex.define("HAS_MESHES", u8::from(run.meshes().is_some())), &source)
}

fn declarations(run: &Run) -> String {
    let mut lines = Vec::new();
    for (Use { part, access }, name) in run.images.iter().zip(Run::IMAGE_NAMES) {
        let format = part.whole.format.image_qualifier().unwrap_or_default();
        lines.push(match access {
            Access::StorageRead => format!("layout({format}) readonly uniform image2D {name};"),
            Access::StorageWrite => format!("layout({format}) writeonly uniform image2D {name};"),
            _ if part.is_array() => format!("uniform sampler2DArray {name};"),
            _ => format!("uniform sampler2D {name};"),
        });
    }
    lines.extend(run.constants.map(|_| "layout(std140) uniform Constants { uint constant; };".into()));
    lines.extend(run.amount.map(|_| "uniform uint amount;".into()));
    lines.extend((0..run.colors().len()).map(|number| format!("layout(location = {number}) out vec4 color{number};")));
    lines.extend(match run.launch {
        Launch::Dispatch(_) => Some(format!("layout(local_size_x = {0}, local_size_y = {0}) in;", Run::GROUP_SIDE)),
        Launch::Meshes(_) => Some("flat in uint instance;".into()),
        Launch::Screen => None,
    });
    lines.join(" ")
}

fn read(run: &Run, term: Term) -> String {
    match term {
        Term::Literal(value) => format!("{value}u"),
        Term::Texel { binding, mip, layer } => match (run.images[binding], Run::IMAGE_NAMES[binding]) {
            (Use { access: Access::StorageRead, .. }, name) => format!("level(imageLoad({name}, ivec2(0)))"),
            (used, name) if used.part.is_array() => format!("level(texelFetch({name}, ivec3(0, 0, {layer}), {mip}))"),
            (_, name) => format!("level(texelFetch({name}, ivec2(0), {mip}))"),
        },
        Term::Constants => "constant".into(),
        Term::Amount => "amount".into(),
        Term::Instance => "instance".into(),
    }
}

fn write(run: &Run, number: usize, to: &Use) -> String {
    let texel = format!("texel(sum + {number}u)");
    match run.images.iter().position(|used| used == to) {
        Some(binding) => {
            format!("imageStore({}, ivec2(gl_GlobalInvocationID.xy), {texel});", Run::IMAGE_NAMES[binding])
        }
        None if to.access == Access::Depth => format!("gl_FragDepth = {texel}.r;"),
        None => format!("color{number} = {texel};"),
    }
}
