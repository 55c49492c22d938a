//! The stand-in shaders in WGSL. A loose uniform is an immediate, and an image that is only read is a texture.

use framewright_benches::cpu::workload::mix::{self, MODULUS, SCALE, Term};
use framewright_benches::cpu::workload::{Access, Run};

pub fn text(run: &Run) -> String {
    let (mut lines, mut fields, mut texels) = (Vec::new(), String::new(), String::new());
    let mut bind = |declaration| lines.push(format!("@group(0) @binding({}) {declaration};", lines.len()));
    for (used, name) in run.images.iter().zip(Run::IMAGE_NAMES) {
        // WGSL's names for these formats are ours, in small letters.
        let format = format!("{:?}", used.part.whole.format).to_lowercase();
        bind(match used.access {
            Access::StorageWrite => format!("var {name}: texture_storage_2d<{format}, write>"),
            _ if used.part.is_array() => format!("var {name}: texture_2d_array<f32>"),
            _ => format!("var {name}: texture_2d<f32>"),
        });
    }
    run.constants.inspect(|_| bind("var<uniform> constant: u32".into()));
    lines.extend(run.amount.map(|_| "var<immediate> amount: u32;".into()));

    for (number, output) in mix::outputs(run).enumerate() {
        let (field, texel) = match output.access {
            Access::Depth => ("@builtin(frag_depth) depth: f32".into(), ".r"),
            _ => (format!("@location({number}) color{number}: vec4f"), ""),
        };
        fields += &format!("{field}, ");
        texels += &format!("texel(sum + {number}u){texel}, ");
    }
    let (signature, output) = if run.is_compute() {
        let (side, target) = (Run::GROUP_SIDE, Run::IMAGE_NAMES[run.images.len() - 1]);
        let signature =
            format!("@compute @workgroup_size({side}, {side}) fn main(@builtin(global_invocation_id) id: vec3u)");
        (signature, format!("textureStore({target}, id.xy, {texels});"))
    } else {
        lines.push(format!("struct Outputs {{ {fields} }}"));
        ("@fragment fn main(corner: Corner) -> Outputs".into(), format!("return Outputs({texels});"))
    };
    include_str!("stand_in.wgsl")
        .replace("DECLARATIONS", &lines.join("\n"))
        .replace("SCALE", &SCALE.to_string())
        .replace("MODULUS", &MODULUS.to_string())
        .replace("SIGNATURE", &signature)
        .replace("SUM", &mix::sum_text(run, |term| read(run, term)))
        .replace("OUTPUT", &output)
}

fn read(run: &Run, term: Term) -> String {
    match term {
        Term::Literal(value) => format!("{value}u"),
        Term::Texel { binding, mip, layer } => {
            let layer = if run.images[binding].part.is_array() { format!("{layer}, ") } else { String::new() };
            format!("level(textureLoad({}, vec2u(), {layer}{mip}))", Run::IMAGE_NAMES[binding])
        }
        Term::Constants => "constant".into(),
        Term::Amount => "amount".into(),
        Term::Instance => "corner.instance".into(),
    }
}
