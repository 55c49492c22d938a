//! Writes `members.glsl`: a function for each pass, and `before` and `after`, which call them in order.

use glam::DVec3;

use super::super::study::{Shading, Site, SiteKind};
use super::library::Library;
use super::stored::{padded, swizzled, through};
use super::{Assembly, Code, Lanes, Part, Supply};
use crate::types::Type;

const PLACE: &str = "(vec2(at) + 0.5) * texel_size";

pub(super) fn texture(member: usize, input: usize) -> String {
    format!("pass{member}_texture{input}")
}

/// The uniforms that take a member's parameters: one for each stage that uses any.
pub(super) fn blocks(member: usize) -> [String; 2] {
    ["vertex", "fragment"].map(|stage| format!("pass{member}_{stage}_uniforms"))
}

impl Assembly {
    pub fn glsl(&self, lanes: Lanes) -> Result<String, String> {
        let mut text = String::new();
        for part in self.parts() {
            text += &function(part, lanes)?;
        }
        for (name, parts) in [("before", &self.before), ("after", &self.after)] {
            text += &format!("#define HAS_{} {}\n", name.to_uppercase(), u8::from(!parts.is_empty()));
            if let Some(last) = parts.last() {
                let count = if lanes == Lanes::Four { 4 } else { 1 };
                text += &format!("void {name}(ivec2 at[{count}], inout vec4 color[{count}]) {{\n");
                text.extend(parts.iter().map(|part| self.calls(part, count)));
                text.extend((0..count).map(|lane| format!("color[{lane}] = color{}_{lane};\n", last.index)));
                text += "}\n";
            }
        }
        Ok(text)
    }

    /// Statements that leave a pass's result for each lane in `color{member}_{lane}`.
    ///
    /// For each site the pass first runs once more in every lane, only to learn that site's operand. By then the
    /// earlier sites have their gradients, so the operand is right even if it depends on them.
    fn calls(&self, part: &Part, count: usize) -> String {
        let (member, sites) = (part.index, if count == 4 { &part.sites[..] } else { &[] });
        let call = |lane: usize, known: usize| {
            let arguments = part.supplies.iter().enumerate().filter_map(|(input, supply)| match *supply {
                Supply::Fetched => {
                    Some(format!(", texelFetch({}, min(at[{lane}], size - 1), 0)", texture(member, input)))
                }
                Supply::Member(writer, channels) => {
                    Some(format!(", {}", swizzled(&format!("color{writer}_{lane}"), channels)))
                }
                Supply::Sampled | Supply::Unused => None,
            });
            let gradients: String =
                (sites[..known].iter().enumerate()).map(|(at, site)| gradients(member, at, site, lane)).collect();
            (gradients, format!("pass{member}(at[{lane}]{})", arguments.collect::<String>()))
        };
        let mut text = String::new();
        for (index, lane) in (0..sites.len()).flat_map(|index| (0..count).map(move |lane| (index, lane))) {
            let ((gradients, call), [operand, ..]) = (call(lane, index), site_names(member, index));
            text += &format!("{gradients}{call};\n{operand}_in[{lane}] = {operand};\n");
        }
        for lane in 0..count {
            let (gradients, call) = if part.code == Code::Filter {
                (String::new(), format!("color[{lane}]"))
            } else {
                call(lane, sites.len())
            };
            let stored = |format| through(format, &call, self.rounds, self.has_half_packing);
            text += &format!(
                "{gradients}vec4 color{member}_{lane} = {};\n",
                part.passes_through.map_or(call.clone(), stored)
            );
        }
        text
    }
}

fn site_names(member: usize, site: usize) -> [String; 3] {
    ["operand", "across", "down"].map(|role| format!("pass{member}_site{site}_{role}"))
}

/// Statements that give a site its gradients in one lane of a quad.
fn gradients(member: usize, index: usize, site: &Site, lane: usize) -> String {
    let ([operand, across, down], lane) = (site_names(member, index), if site.is_coarse { 0 } else { lane });
    let [along_row, along_column] =
        [1, 2].map(|bit| format!("({operand}_in[{}] - {operand}_in[{}])", lane | bit, lane & !bit));
    match site.kind {
        SiteKind::Sample(_) => format!("{across} = {along_row};\n{down} = {along_column};\n"),
        SiteKind::Across => format!("{across} = {along_row};\n"),
        SiteKind::Down => format!("{across} = {along_column};\n"),
        SiteKind::Width => format!("{across} = abs{along_row} + abs{along_column};\n"),
    }
}

/// `vec4 pass{member}(ivec2 at, ...)`, which takes the texel under the pixel for each input that it reads only there.
fn function(part: &Part, lanes: Lanes) -> Result<String, String> {
    let member = part.index;
    let (mut globals, mut parameters) = (String::new(), String::new());
    for (input, supply) in part.supplies.iter().enumerate() {
        if matches!(supply, Supply::Fetched | Supply::Member(..)) {
            parameters += &format!(", vec4 texel{input}");
        }
        if *supply == Supply::Fetched || (*supply == Supply::Sampled && part.code == Code::Copy) {
            globals += &format!("uniform sampler2D {};\n", texture(member, input));
        }
    }
    let body = match &part.code {
        Code::Filter => return Ok(String::new()),
        Code::Copy if parameters.is_empty() => format!("return textureLod({}, {PLACE}, 0.0);", texture(member, 0)),
        Code::Copy => "return texel0;".to_owned(),
        Code::Clear => {
            let [_, color] = blocks(member);
            globals += &format!("uniform vec4 {color};\n");
            format!("return {color};")
        }
        Code::Draw(shading) => draw(part, shading, lanes, &mut globals)?,
    };
    Ok(format!("{globals}vec4 pass{member}(ivec2 at{parameters}) {{\n{body}\n}}\n"))
}

/// The body of a draw's function. Both of its stages go into `globals`.
fn draw(part: &Part, shading: &Shading, lanes: Lanes, globals: &mut String) -> Result<String, String> {
    let (pass, [vertex_block, fragment_block]) = (format!("pass{}", part.index), blocks(part.index));
    let mut vertex = Library::new(&shading.vertex, format!("{pass}_vertex"));
    let mut fragment = Library::new(&shading.fragment, format!("{pass}_fragment"));
    vertex.name_uniforms(vertex_block);
    fragment.name_uniforms(fragment_block);
    fragment.name(shading.color.0, format!("{pass}_color"));
    let mut body = rasterise(&pass, shading, &mut vertex, &mut fragment);

    for variable in shading.fragment.variables() {
        let Some(input) = shading.binding(variable.id) else { continue };
        if matches!(part.supplies[input], Supply::Sampled | Supply::Unused) {
            fragment.name(variable.id, texture(part.index, input));
            continue;
        }
        let names = ["texel", "size"].map(|role| format!("{pass}_{role}{input}"));
        let (is_declared, values) = (fragment.supply(variable.id, names.clone()), [&format!("texel{input}"), "size"]);
        body.extend(
            (0..2).filter(|&which| is_declared[which]).map(|which| format!("{} = {};\n", names[which], values[which])),
        );
    }
    for (index, site) in part.sites.iter().enumerate().filter(|_| lanes == Lanes::Four) {
        let (names, ty) = (site_names(part.index, index), shading.fragment.type_of(site.ty));
        *globals += &format!("{} {}_in[4];\n", glsl_type(&ty.ok_or("a gradient has an unknown type")?), names[0]);
        fragment.expose(site, names);
    }
    *globals += &(vertex.into_glsl()? + &fragment.into_glsl()?);
    Ok(format!("{body}{pass}_fragment_main();\nreturn {};", padded(&format!("{pass}_color"), shading.color.1)))
}

fn glsl_type(ty: &Type) -> String {
    ty.glsl(&|definition| definition.name.clone())
}

/// Statements that do the rasteriser's work: they run the vertex shader at each corner, and interpolate. Where the
/// corners' values are constants, as is usual, a driver folds all this into a multiply and an add.
fn rasterise(pass: &str, shading: &Shading, vertex: &mut Library, fragment: &mut Library) -> String {
    let (outline, mut text) = (&shading.outline, format!("vec2 place = {PLACE};\n"));
    let linear = |DVec3 { x, y, z }| format!("{:?} + {:?} * place.x + {:?} * place.y", x as f32, y as f32, z as f32);
    for corner in 0..3 {
        text += &format!("float weight{corner} = {};\n", linear(outline.weights.row(corner)));
    }
    let blend = |value: &dyn Fn(usize) -> String| {
        let [first, second, third] = [0, 1, 2].map(value);
        let plane = |[b, c]: [String; 2]| format!("{first} + {b} * ({second} - {first}) + {c} * ({third} - {first})");
        // Past the diagonal, the fourth corner adds what it lacks of lying in the plane of the other three.
        let fold = outline.fourth().map(|at| {
            let there = plane([at.y, at.z].map(|weight| format!("{:?}", weight as f32)));
            format!(" + max(weight0 * {:?}, 0.0) * ({} - ({there}))", at.x.recip() as f32, value(3))
        });
        plane(["weight1".into(), "weight2".into()]) + &fold.unwrap_or_default()
    };

    let index = shading.vertex.built_ins().next().map(|(_, variable)| vertex.name(variable, format!("{pass}_index")));
    for corner in 0..outline.corners.len() {
        text.extend(index.map(|()| format!("{pass}_index = {corner};\n")));
        text += &format!("{pass}_vertex_main();\n");
        for (slot, varying) in shading.varyings.iter().enumerate() {
            text += &format!("{} corner{corner}_{slot} = {pass}_output{slot};\n", glsl_type(&varying.ty));
        }
    }
    for (slot, varying) in shading.varyings.iter().enumerate() {
        vertex.name(varying.output, format!("{pass}_output{slot}"));
        fragment.name(varying.input, format!("{pass}_input{slot}"));
        let elements = match varying.ty {
            Type::Array(_, length) => (0..length).map(|element| format!("[{element}]")).collect(),
            _ => vec![String::new()],
        };
        for element in elements {
            text += &format!(
                "{pass}_input{slot}{element} = {};\n",
                blend(&|corner| format!("corner{corner}_{slot}{element}"))
            );
        }
    }
    if let Some((_, variable)) = shading.fragment.built_ins().next() {
        fragment.name(variable, format!("{pass}_coordinate"));
        let depth = blend(&|corner| format!("{:?}", outline.corners[corner].depth));
        text += &format!("{pass}_coordinate = vec4(vec2(at) + 0.5, {depth}, 1.0);\n");
    }
    text
}
