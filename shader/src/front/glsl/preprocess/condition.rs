//! Integer expressions, as in `#if`.

use crate::error::{ErrorKind, Result, ShaderError};
use crate::front::glsl::token::{Origin, Token};

const MAX_DEPTH: usize = 256;

/// Loosest first.
const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Evaluates tokens whose macros are already expanded. A name that is left counts as 0.
pub(super) fn evaluate(tokens: &[Token], at: &Origin) -> Result<i64> {
    let mut parser = Parser { rest: tokens, at, depth: 0 };
    let value = parser.binary(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("an operator"));
    }
    value.ok_or_else(|| at.error(ErrorKind::Preprocess, "the condition divides by zero"))
}

/// `None` after a division by zero, which is a fault only if `&&` and `||` do not skip it.
type Value = Option<i64>;

struct Parser<'a> {
    rest: &'a [Token],
    at: &'a Origin,
    depth: usize,
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> ShaderError {
        let at = self.rest.first().map_or(self.at, |token| &token.at);
        at.error(ErrorKind::Preprocess, format!("expected {what} in this condition"))
    }

    fn binary(&mut self, loosest: usize) -> Result<Value> {
        let mut left = self.unary()?;
        while let Some((operator, rest)) = self.rest.split_first()
            && let Some(level) = (loosest..PRECEDENCE.len()).find(|&level| operator.is_any(PRECEDENCE[level]))
        {
            self.rest = rest;
            let right = self.binary(level + 1)?;
            left = left.and_then(|left| apply(&operator.text, left, right));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value> {
        let starts_value =
            |token: &Token| token.is_word() || token.integer().is_some() || token.is_any(&["(", "+", "-", "!", "~"]);
        let Some((token, rest)) = self.rest.split_first().filter(|(token, _)| starts_value(token)) else {
            return Err(self.expected("an integer"));
        };
        if self.depth == MAX_DEPTH {
            return Err(token.at.error(ErrorKind::Limit, format!("the condition nests more than {MAX_DEPTH} deep")));
        }
        self.rest = rest;
        self.depth += 1;
        let value = match &*token.text {
            "+" | "defined" => self.unary()?,
            "-" => self.unary()?.map(i64::wrapping_neg),
            "!" => self.unary()?.map(|value| i64::from(value == 0)),
            "~" => self.unary()?.map(|value| !value),
            "(" => {
                let value = self.binary(0)?;
                match self.rest {
                    [close, rest @ ..] if close.is(")") => self.rest = rest,
                    _ => return Err(self.expected("\")\"")),
                }
                value
            }
            _ => Some(token.integer().unwrap_or(0)),
        };
        self.depth -= 1;
        Ok(value)
    }
}

fn apply(operator: &str, left: i64, right: Value) -> Value {
    Some(match operator {
        "||" => i64::from(left != 0 || right? != 0),
        "&&" => i64::from(left != 0 && right? != 0),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => i64::from(left == right?),
        "!=" => i64::from(left != right?),
        "<" => i64::from(left < right?),
        ">" => i64::from(left > right?),
        "<=" => i64::from(left <= right?),
        ">=" => i64::from(left >= right?),
        "<<" => left.wrapping_shl(right? as u32),
        ">>" => left.wrapping_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
