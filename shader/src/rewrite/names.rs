//! Old names for what GLSL still has, and users' names that it has since taken.

use std::collections::HashSet;

use framewright::program::Stages;

use crate::error::{ErrorKind, Result};
use crate::syntax::{function_name, statements};
use crate::token::{Origin, Token, closing, is_at};

const ESCAPE: &str = "fw_id_";
const DOT: &str = "_fw_dot_";
const DASH: &str = "_fw_dash_";

/// Keywords that were once free names. As a keyword, each is followed by another word.
const LATE_KEYWORDS: &str = "active buffer coherent common filter flat noperspective partition patch precise precision \
    readonly resource restrict sample shared smooth subroutine superp volatile writeonly centroid invariant \
    input output half fixed packed lowp mediump highp";

/// Vulkan's types for textures and samplers that are bound apart.
const SEPARATE_TYPES: &str = "sampler samplerShadow texture1D texture2D texture3D textureCube texture1DArray \
    texture2DArray textureCubeArray texture2DMS texture2DRect textureBuffer itexture2D utexture2D subpassInput \
    subpassInputMS";

/// Functions that came after GLSL 1.10, up to 3.30.
const FUNCTIONS_TO_330: &str = "transpose outerProduct inverse determinant round roundEven trunc modf isnan isinf sinh \
    cosh tanh asinh acosh atanh floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat texture textureProj \
    textureLod textureProjLod textureGrad textureProjGrad textureOffset textureLodOffset textureSize texelFetch \
    texelFetchOffset";

/// Functions that GLSL 3.30 lacks.
pub(crate) const FUNCTIONS_AFTER_330: &str = "fma frexp ldexp packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 \
    packHalf2x16 unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16 bitfieldExtract \
    bitfieldInsert bitfieldReverse bitCount findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended \
    textureGather textureGatherOffset textureGatherOffsets textureQueryLod textureQueryLevels textureSamples \
    interpolateAtCentroid interpolateAtSample interpolateAtOffset dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse \
    fwidthCoarse imageLoad imageStore imageSize barrier memoryBarrier";

/// A name that can collide with nothing in GLSL.
pub(crate) fn escape(name: &str) -> String {
    format!("{ESCAPE}{name}")
}

/// The name in GLSL of what a node calls `name`, and users call `owner.name`.
pub(crate) fn qualify(owner: &str, name: &str) -> String {
    escape(&format!("{}{DOT}{name}", owner.replace('-', DASH)))
}

/// Puts the user's own names back into a name or a message.
pub(crate) fn unescape(text: &str) -> String {
    text.replace(ESCAPE, "").replace(DOT, ".").replace(DASH, "-")
}

/// The built-in function that an escaped function of the user's hides.
pub(crate) fn hidden_function(name: &str) -> Option<&str> {
    let name = name.strip_prefix(ESCAPE)?;
    modern_lookup(name).or_else(|| late_functions().find(|known| *known == name))
}

fn late_functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS_TO_330.split_whitespace().chain(FUNCTIONS_AFTER_330.split_whitespace())
}

/// `textureLod` for `texture2DLodEXT`, and so on.
fn modern_lookup(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("texture")?;
    let variant = ["1D", "2DArray", "2D", "3D", "Cube"].iter().find_map(|shape| name.strip_prefix(shape))?;
    Some(match variant.trim_end_matches("EXT").trim_end_matches("ARB") {
        "" => "texture",
        "Lod" => "textureLod",
        "Proj" => "textureProj",
        "ProjLod" => "textureProjLod",
        "Grad" => "textureGrad",
        "ProjGrad" => "textureProjGrad",
        _ => return None,
    })
}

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
            _ if separate_types.contains(name) && before_word => {
                let error = token.at.error(ErrorKind::Unsupported, format!("the type \"{name}\" is not supported"));
                return Err(error.help("use a combined sampler, such as sampler2D"));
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

/// Makes each `sampler1D` a `sampler2D`. If there was one, says where: the stage then needs `sampler_1d.glsl`.
pub(super) fn lower_1d_samplers(tokens: &mut Vec<Token>) -> Option<Origin> {
    const TYPES: &[&str] = &["sampler1D", "isampler1D", "usampler1D"];
    let first = tokens.iter().find(|token| token.is_any(TYPES))?.at.clone();

    // No overload can tell the two forms of `textureSize` apart, so this follows the declarations in scope.
    let mut in_scope = Vec::<(Token, bool, i32)>::new();
    let (mut braces, mut parentheses, mut declaring) = (0, 0, None);
    let mut widths = HashSet::new();
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            "(" | ")" => parentheses += token.nesting(),
            "{" | "}" => braces += token.nesting(),
            _ => {}
        }
        if token.is_any(&["}", ";"]) && braces == 0 {
            in_scope.retain(|(_, _, depth)| *depth == 0);
        }
        if token.is_any(&[";", ")"]) || (token.is(",") && parentheses > 0) {
            declaring = None;
        } else if token.text.contains("sampler") && tokens.get(index + 1).is_some_and(Token::is_word) {
            declaring = Some(token.is_any(TYPES));
        } else if let Some(is_1d) = declaring.filter(|_| token.is_word()) {
            in_scope.push((token.clone(), is_1d, parentheses));
        } else if token.is("textureSize")
            && let Some((_, true, _)) = in_scope.iter().rfind(|(name, ..)| is_at(tokens, index + 2, &name.text))
        {
            widths.extend(closing(tokens, index + 1));
        }
    }
    for (index, token) in std::mem::take(tokens).into_iter().enumerate() {
        let width = widths.contains(&index).then(|| token.at.generate(".x"));
        tokens.push(if token.is_any(TYPES) { token.renamed(&token.text.replace('1', "2")) } else { token });
        tokens.extend(width.into_iter().flatten());
    }
    Some(first)
}

/// Points the old shadow lookups at `shadow.glsl`. If there was one, says where.
pub(super) fn lower_shadow_lookups(tokens: &mut [Token]) -> Option<Origin> {
    let mut lookups = vec!["shadow2D", "shadow2DProj", "shadow2DLod"];
    lookups.retain(|lookup| !statements(tokens).filter_map(function_name).any(|name| name.is(lookup)));
    let first = tokens.windows(2).find(|pair| pair[0].is_any(&lookups) && pair[1].is("("))?[0].at.clone();
    for token in tokens.iter_mut().filter(|token| token.is_any(&lookups)) {
        *token = token.renamed(&escape(&token.text));
    }
    Some(first)
}
