//! Refuses shapes of input on which glslang would take far too long.

use std::collections::HashMap;

use crate::error::{ErrorKind, Result};
use crate::front::glsl::token::Token;

const MAX_NESTING: usize = 256;
const MAX_EXPRESSION_TOKENS: usize = 16_384;
const MAX_STRUCT_MEMBERS: usize = 4096;

/// Also pairs the brackets, which finds a missing one nearer to its cause than glslang would.
pub(crate) fn check_expressions(tokens: &[Token]) -> Result<()> {
    let (mut open, mut length) = (Vec::<&Token>::new(), 0);
    let unclosed =
        |token: &Token| token.at.error(ErrorKind::Compile, format!("this \"{}\" is never closed", token.text));
    for token in tokens {
        if token.nesting() > 0 {
            open.push(token);
        } else if token.nesting() < 0 {
            match open.pop() {
                Some(opener) if matches!((&*opener.text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}")) => {}
                Some(opener) if !opener.is("{") => return Err(unclosed(opener)),
                _ => return Err(token.at.error(ErrorKind::Compile, format!("this \"{}\" closes nothing", token.text))),
            }
        }
        length = if token.is_any(&[";", ",", "}"]) { 0 } else { length + 1 };
        if open.len() > MAX_NESTING {
            return Err(token.at.error(ErrorKind::Limit, format!("brackets nest more than {MAX_NESTING} deep")));
        }
        if length > MAX_EXPRESSION_TOKENS {
            let message = format!("an expression has over {MAX_EXPRESSION_TOKENS} tokens");
            return Err(token.at.error(ErrorKind::Limit, message));
        }
    }
    open.pop().map_or(Ok(()), |token| Err(unclosed(token)))
}

/// A few lines of structs that each hold the last one twice describe a type of any size.
pub(super) fn check_structs(tokens: &[Token]) -> Result<()> {
    let mut sizes = HashMap::new();
    for (index, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[0].is("struct")) {
        let body = tokens[index + 2..].iter().take_while(|token| !token.is_any(&["}", "struct"]));
        let (mut total, mut member) = (0, 1);
        for token in body {
            member = sizes.get(&token.text).map_or(member, |size| size + 1);
            total += if token.is_any(&[",", ";"]) { member } else { 0 };
            member = if token.is(";") { 1 } else { member };
        }
        if total > MAX_STRUCT_MEMBERS {
            let message = format!("a struct has over {MAX_STRUCT_MEMBERS} members, counting those of its members");
            return Err(pair[1].at.error(ErrorKind::Limit, message));
        }
        sizes.insert(pair[1].text.clone(), total);
    }
    Ok(())
}
