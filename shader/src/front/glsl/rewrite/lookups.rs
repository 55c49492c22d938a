//! The texture lookups that need a few functions of our own: those of 1D samplers, and the old shadow ones.

use std::collections::HashSet;

use crate::front::glsl::syntax::{function_name, statements};
use crate::front::glsl::token::{Origin, Token, closing, is_at};
use crate::names::escape;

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
