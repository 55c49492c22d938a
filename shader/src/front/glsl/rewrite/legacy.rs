//! Old names for what GLSL still has, and users' names that it has since taken.

use std::collections::HashSet;

use framewright::program::Stages;

use crate::error::{ErrorKind, Result};
use crate::front::glsl::syntax::{function_name, is_separate_type, statements};
use crate::front::glsl::token::{Token, closing, is_at};
use crate::names::{escape, late_functions, modern_lookup};

/// Keywords that were once free names. As a keyword, each is followed by another word.
const LATE_KEYWORDS: &str = "active buffer coherent common filter flat noperspective partition patch precise precision \
    readonly resource restrict sample shared smooth subroutine superp volatile writeonly centroid invariant \
    input output half fixed packed lowp mediump highp";

/// Vulkan's types for textures and samplers that are bound apart.
const SEPARATE_TYPES: &str = "sampler samplerShadow texture1D texture2D texture3D textureCube texture1DArray \
    texture2DArray textureCubeArray texture2DMS texture2DRect textureBuffer itexture2D utexture2D subpassInput \
    subpassInputMS";

pub(super) fn modernise(mut tokens: Vec<Token>, stage: Stages) -> Result<Vec<Token>> {
    let keywords: HashSet<_> = LATE_KEYWORDS.split_whitespace().collect();
    let separate_types: HashSet<_> = SEPARATE_TYPES.split_whitespace().collect();
    let functions: HashSet<_> = late_functions().collect();
    let defined: HashSet<_> = statements(&tokens).filter_map(function_name).map(|name| name.text.clone()).collect();

    let mut layout_end = 0;
    for index in 0..tokens.len() {
        let token = &tokens[index];
        let name = &*token.text;
        let is_call = is_at(&tokens, index + 1, "(");
        if name == "layout" && is_call && index >= layout_end {
            layout_end = closing(&tokens, index + 1).unwrap_or(tokens.len());
        }
        if !token.is_word() || index < layout_end {
            continue;
        }
        let before_word = tokens.get(index + 1).is_some_and(Token::is_word);
        let is_users = !is_call || defined.contains(name);
        let replacement = match name {
            "attribute" if stage == Stages::VERTEX => "in".to_owned(),
            "varying" => if stage == Stages::VERTEX { "out" } else { "in" }.to_owned(),
            "gl_VertexID" => "gl_VertexIndex".to_owned(),
            "gl_InstanceID" | "gl_InstanceIDARB" => "gl_InstanceIndex".to_owned(),
            "gl_FragDepthEXT" => "gl_FragDepth".to_owned(),
            // As in `layout(std430) buffer;`.
            "buffer" if index > 0 && index == layout_end + 1 && is_at(&tokens, layout_end, ")") => continue,
            _ if before_word && is_separate_type(name) => continue,
            _ if separate_types.contains(name) && before_word => {
                let error = token.at.error(ErrorKind::Unsupported, format!("the type \"{name}\" is not supported"));
                return Err(error.note("textures are 2D, 2D arrays, cubes, cube arrays, 3D or multisampled"));
            }
            _ if keywords.contains(name) && !before_word => escape(name),
            _ if is_users && (separate_types.contains(name) || functions.contains(name)) => escape(name),
            _ if name == "fw_uniforms" || name.starts_with("fw_binding_") => escape(name),
            _ => match modern_lookup(name) {
                Some(_) if is_users => escape(name),
                Some(modern) => modern.to_owned(),
                None => continue,
            },
        };
        tokens[index] = token.renamed(&replacement);
    }
    Ok(tokens)
}
