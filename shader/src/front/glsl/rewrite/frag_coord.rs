//! The layouts with which a fragment shader may declare `gl_FragCoord` again.

use crate::front::glsl::syntax::statements;
use crate::front::glsl::token::Token;

/// Vulkan has no `pixel_center_integer`, so each use subtracts the half itself. `origin_upper_left` always holds.
pub(super) fn lower_layouts(tokens: Vec<Token>) -> Vec<Token> {
    let has_integer_centres = statements(&tokens)
        .filter(|statement| is_redeclaration(statement))
        .flatten()
        .any(|token| token.text.eq_ignore_ascii_case("pixel_center_integer"));
    if !has_integer_centres {
        return tokens;
    }
    let mut output = Vec::with_capacity(tokens.len());
    for token in statements(&tokens).filter(|statement| !is_redeclaration(statement)).flatten() {
        if token.is("gl_FragCoord") {
            output.extend(token.at.generate("(gl_FragCoord - vec4(0.5, 0.5, 0.0, 0.0))"));
        } else {
            output.push(token.clone());
        }
    }
    output
}

fn is_redeclaration(statement: &[Token]) -> bool {
    matches!(statement, [.., ty, name, end] if ty.is("vec4") && name.is("gl_FragCoord") && end.is(";"))
}
