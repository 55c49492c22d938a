//! Does the rasteriser's work for a pass that has none: gives its fragment shader the inputs for one pixel.
//!
//! A hash magnifies a varying's last bit, which must therefore be the same in every kernel. The sums are `PRECISE`, so
//! that a driver neither reorders them nor merges them with the shader's own.

use glam::DVec3;

use super::super::study::Shading;
use super::library::Library;
use crate::evaluate::{Outline, Value};
use crate::types::Type;

/// Where the pixel `at` lies, from (0, 0) to (1, 1).
pub(super) const PLACE: &str = "(vec2(at) + 0.5) * texel_size";

/// The statements, and the vertex shader if they call it. They do only for a varying that depends on uniforms, or
/// bends along the diagonal.
pub(super) fn rasterise(pass: &str, shading: &Shading, fragment: &mut Library) -> (String, Option<Library>) {
    let (outline, mut text, mut unknown) = (&shading.outline, format!("PRECISE vec2 place = {PLACE};\n"), Vec::new());
    for (slot, varying) in shading.varyings.iter().enumerate() {
        fragment.name(varying.input, format!("{pass}_input{slot}"));
        match known(outline, &varying.ty, &outline.outputs(varying.output)) {
            Some(value) => text += &assign_exactly(&format!("{pass}_input{slot}"), &varying.ty, &value),
            None => unknown.push((slot, varying)),
        }
    }
    if let Some((_, variable)) = shading.fragment.built_ins().next() {
        fragment.name(variable, format!("{pass}_coordinate"));
        let depth = blend(outline, &|corner| format!("{:?}", outline.corners[corner].depth));
        text += &format!("{pass}_coordinate = vec4(vec2(at) + 0.5, {depth}, 1.0);\n");
    }
    if unknown.is_empty() {
        return (text, None);
    }

    let mut vertex = Library::new(&shading.vertex, format!("{pass}_vertex"));
    let index = shading.vertex.built_ins().next().map(|(_, variable)| vertex.name(variable, format!("{pass}_index")));
    for corner in 0..outline.corners.len() {
        text.extend(index.map(|()| format!("{pass}_index = {corner};\n")));
        text += &format!("{pass}_vertex_main();\n");
        for (slot, varying) in &unknown {
            text += &format!("{} corner{corner}_{slot} = {pass}_output{slot};\n", varying.ty.glsl());
        }
    }
    for (slot, varying) in unknown {
        vertex.name(varying.output, format!("{pass}_output{slot}"));
        let (ty, elements) = match &varying.ty {
            Type::Array(ty, length) => (&**ty, (0..*length).map(|element| format!("[{element}]")).collect()),
            ty => (ty, vec![String::new()]),
        };
        for element in elements {
            let value = blend(outline, &|corner| format!("corner{corner}_{slot}{element}"));
            text += &assign_exactly(&format!("{pass}_input{slot}{element}"), ty, &value);
        }
    }
    (text, Some(vertex))
}

/// Whether the statements of [`rasterise`] call the vertex shader, once for each corner.
pub(super) fn needs_vertex_shader(Shading { outline, varyings, .. }: &Shading) -> bool {
    varyings.iter().any(|varying| known(outline, &varying.ty, &outline.outputs(varying.output)).is_none())
}

fn assign_exactly(variable: &str, ty: &Type, value: &str) -> String {
    format!("{{ PRECISE {} exact = {value}; {variable} = exact; }}\n", ty.glsl())
}

/// A varying whose values at the corners are constants in a plane.
fn known(outline: &Outline, ty: &Type, values: &[&Value]) -> Option<String> {
    let (count, part) = match *ty {
        Type::Array(ref element, length) => (length, (**element).clone()),
        Type::Numeric { scalar, rows, columns: columns @ 2.. } => (columns, Type::Numeric { scalar, rows, columns: 1 }),
        Type::Numeric { scalar, rows: rows @ 2.., .. } => (rows, Type::Numeric { scalar, rows: 1, columns: 1 }),
        _ => return outline.plane(values).map(linear),
    };
    let parts = (0..count)
        .map(|index| known(outline, &part, &values.iter().map(|value| value.part(index)).collect::<Vec<_>>()));
    Some(format!("{}({})", ty.glsl(), parts.collect::<Option<Vec<_>>>()?.join(", ")))
}

/// Terms of zero are left out, so that a driver can share what depends on one axis alone among a thread's pixels.
fn linear(plane: DVec3) -> String {
    let [constant, across, down] = plane.as_vec3().to_array();
    let mut terms = Vec::new();
    terms.extend((constant != 0.0).then(|| format!("{constant:?}")));
    for (factor, axis) in [(across, "place.x"), (down, "place.y")] {
        match factor {
            0.0 => {}
            1.0 => terms.push(axis.to_owned()),
            _ => terms.push(format!("{factor:?} * {axis}")),
        }
    }
    if terms.is_empty() { "0.0".to_owned() } else { format!("({})", terms.join(" + ")) }
}

/// What lies at `place` between the corners' values.
fn blend(outline: &Outline, value: &dyn Fn(usize) -> String) -> String {
    let ([first, second, third], weight) = ([0, 1, 2].map(value), |corner| linear(outline.weights.row(corner)));
    let plane = |[b, c]: [String; 2]| format!("{first} + {b} * ({second} - {first}) + {c} * ({third} - {first})");
    // Past the diagonal, the fourth corner adds what it lacks of lying in the plane of the other three.
    let fold = outline.fourth().map(|at| {
        let there = plane([at.y, at.z].map(|weight| format!("{:?}", weight as f32)));
        format!(" + max({} * {:?}, 0.0) * ({} - ({there}))", weight(0), at.x.recip() as f32, value(3))
    });
    plane([weight(1), weight(2)]) + &fold.unwrap_or_default()
}
