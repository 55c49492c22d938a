//! The built-in variables of old GLSL become ordinary inputs, outputs and uniforms.

use std::collections::HashSet;

use framewright::program::Stages;

use crate::error::{ErrorKind, Result};
use crate::front::glsl::syntax::statements;
use crate::front::glsl::token::{Token, is_at};
use crate::names::escape;

/// The length of `gl_TexCoord` and `gl_FragData`.
const SLOTS: i64 = 8;

/// The name that a built-in takes, and its declaration, in which `@` stands for that name.
fn replacement(name: &str, stage: Stages) -> Option<(&str, &'static str)> {
    let is_vertex = stage == Stages::VERTEX;
    let is_fragment = stage == Stages::FRAGMENT;
    let declaration = match name {
        "gl_Vertex" | "gl_Color" | "gl_SecondaryColor" if is_vertex => "in vec4 @;",
        "gl_Normal" if is_vertex => "in vec3 @;",
        "gl_FogCoord" if is_vertex => "in float @;",
        "gl_FrontColor" | "gl_FrontSecondaryColor" if is_vertex => "out vec4 @;",
        "gl_FogFragCoord" if is_vertex => "out float @;",
        "gl_Color" if is_fragment => return Some(("gl_FrontColor", "in vec4 @;")),
        "gl_SecondaryColor" if is_fragment => return Some(("gl_FrontSecondaryColor", "in vec4 @;")),
        "gl_FogFragCoord" if is_fragment => "in float @;",
        "gl_FragColor" if is_fragment => "layout(location = 0) out vec4 @;",
        "gl_ModelViewMatrix" | "gl_ProjectionMatrix" | "gl_ModelViewProjectionMatrix" => "uniform mat4 @ = mat4(1.0);",
        "gl_TextureMatrix" => {
            "uniform mat4 @[8] = mat4[](mat4(1), mat4(1), mat4(1), mat4(1), mat4(1), mat4(1), mat4(1), mat4(1));"
        }
        // These matter only with two-sided lighting or clip planes, which are never on.
        "gl_BackColor" | "gl_BackSecondaryColor" | "gl_ClipVertex" if is_vertex => "vec4 @;",
        "gl_NormalMatrix" => "uniform mat3 @ = mat3(1.0);",
        _ if is_vertex && matches!(name.strip_prefix("gl_MultiTexCoord")?.as_bytes(), [b'0'..=b'7']) => "in vec4 @;",
        _ => return None,
    };
    Some((name, declaration))
}

fn is_fixed_function_state(name: &str) -> bool {
    const PARTS: [&str; 7] = ["Light", "Material", "Matrix", "Plane", "TextureEnv", "NormalScale", "DepthRange"];
    name.strip_prefix("gl_").is_some_and(|rest| {
        matches!(rest, "Fog" | "Point") || (!rest.starts_with("Max") && PARTS.iter().any(|part| rest.contains(part)))
    })
}

/// Drops statements such as `varying vec4 gl_TexCoord[2];`. A `gl_PerVertex` block could hide `gl_PointSize`, and
/// `invariant name;` would be an error once an output that nothing reads has become a plain variable.
pub(super) fn without_redeclarations(tokens: &[Token]) -> Vec<Token> {
    let is_redeclaration = |statement: &[Token]| match statement {
        [invariant, name, _] if invariant.is("invariant") => !name.is_any(&["gl_Position", "gl_PointSize"]),
        [out, block, ..] if out.is("out") && block.is("gl_PerVertex") => true,
        [storage, _, name, ..] => {
            let is_varying = replacement(&name.text, Stages::VERTEX).is_some();
            storage.is_any(&["in", "out"])
                && (is_varying || name.is_any(&["gl_TexCoord", "gl_FragColor", "gl_FragData"]))
        }
        _ => false,
    };
    let is_whole = |statement: &[Token]| statement.last().is_some_and(|end| end.is(";"));
    statements(tokens)
        .filter(|statement| !(is_redeclaration(statement) && is_whole(statement)))
        .flatten()
        .cloned()
        .collect()
}

/// Adds declarations to `prelude`. Gives the new tokens, and statements to run after a vertex shader's `main`.
pub(super) fn lower(tokens: &[Token], stage: Stages, prelude: &mut Vec<Token>) -> Result<(Vec<Token>, String)> {
    let tokens = &expand_ftransform(tokens, stage)[..];
    let literal_index = |index: usize| {
        let is_indexed = is_at(tokens, index + 1, "[") && is_at(tokens, index + 3, "]");
        is_indexed.then(|| tokens[index + 2].integer()).flatten()
    };
    let is_dynamic =
        |name: &str| (0..tokens.len()).any(|index| tokens[index].is(name) && literal_index(index).is_none());
    let (whole_coordinates, whole_data) = (is_dynamic("gl_TexCoord"), is_dynamic("gl_FragData"));
    let storage = if stage == Stages::VERTEX { "out" } else { "in" };

    let (mut output, mut epilogue, mut declared) = (Vec::new(), String::new(), HashSet::new());
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let slot = literal_index(index);
        index += 1;
        let is_coordinates = token.is("gl_TexCoord") && stage != Stages::COMPUTE;
        let is_data = token.is("gl_FragData") && stage == Stages::FRAGMENT;
        if (is_coordinates || is_data) && slot.is_some_and(|slot| slot >= SLOTS) {
            return Err(token.at.error(ErrorKind::Compile, format!("{} has only {SLOTS} elements", token.text)));
        }
        // An element with a constant index gets a variable of its own, so that the rest cost nothing.
        let (name, declaration) = match slot {
            Some(slot) if is_coordinates && !whole_coordinates => {
                index += 3;
                (format!("gl_TexCoord{slot}"), format!("{storage} vec4 @;"))
            }
            Some(slot) if is_data && !whole_data => {
                index += 3;
                (format!("gl_FragData{slot}"), format!("layout(location = {slot}) out vec4 @;"))
            }
            _ if is_data => (token.text.to_string(), format!("layout(location = 0) out vec4 @[{SLOTS}];")),
            _ if is_coordinates => {
                let mut text: String = (0..SLOTS).map(|slot| format!("{storage} vec4 @{slot};")).collect();
                if stage == Stages::VERTEX {
                    text += &format!("vec4 @[{SLOTS}];");
                    epilogue = (0..SLOTS).map(|slot| format!("@{slot} = @[{slot}];")).collect();
                } else {
                    let elements: Vec<_> = (0..SLOTS).map(|slot| format!("@{slot}")).collect();
                    text += &format!("vec4 @[{SLOTS}] = vec4[]({});", elements.join(","));
                }
                (token.text.to_string(), text)
            }
            _ => match replacement(&token.text, stage) {
                Some((name, declaration)) => (name.to_owned(), declaration.to_owned()),
                None if is_fixed_function_state(&token.text) => {
                    let message = format!("the fixed-function state {} is not supported", token.text);
                    return Err(token.at.error(ErrorKind::Unsupported, message).note("pass it in a uniform"));
                }
                None => {
                    output.push(token.clone());
                    continue;
                }
            },
        };
        let name = escape(&name);
        output.push(token.renamed(&name));
        if declared.insert(name.clone()) {
            prelude.extend(token.at.generate(&declaration.replace('@', &name)));
        }
    }
    Ok((output, epilogue.replace('@', &escape("gl_TexCoord"))))
}

fn expand_ftransform(tokens: &[Token], stage: Stages) -> Vec<Token> {
    let is_users = tokens.windows(2).any(|pair| pair[0].is("vec4") && pair[1].is("ftransform"));
    let (mut output, mut rest) = (Vec::new(), tokens);
    while let [first, after @ ..] = rest {
        rest = after;
        if stage == Stages::VERTEX
            && !is_users
            && first.is("ftransform")
            && is_at(after, 0, "(")
            && is_at(after, 1, ")")
        {
            output.extend(first.at.generate("(gl_ModelViewProjectionMatrix * gl_Vertex)"));
            rest = &after[2..];
        } else {
            output.push(first.clone());
        }
    }
    output
}
