//! Macro definition and expansion.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{MAX_TOKEN_BYTES, malformed};
use crate::error::{ErrorKind, Result};
use crate::front::glsl::token::{Origin, Token, is_at, split_commas};

/// Tokens that expansion may copy in one shader.
const MAX_WORK: usize = 1_000_000;
const MAX_ARGUMENT_DEPTH: usize = 64;
const MAX_PARAMETERS: usize = 256;

struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    expanding: HashSet<Rc<str>>,
    in_condition: bool,
    work: usize,
    depth: usize,
}

/// Input still to be scanned, last first.
enum Pending {
    Token(Token),
    EndOf(Rc<str>),
}

impl Macros {
    /// Takes what follows `#define`.
    pub fn define(&mut self, definition: &[Token], at: &Origin) -> Result<()> {
        let Some((name, mut body)) = definition.split_first().filter(|(name, _)| name.is_word()) else {
            return Err(at.error(ErrorKind::Preprocess, "#define needs a macro name"));
        };
        let mut parameters = None;
        if is_at(body, 0, "(") && !body[0].spaced {
            let bad_list = || malformed(name, "expected a list of parameter names, such as (a, b)");
            let close = body.iter().position(|token| token.is(")")).ok_or_else(bad_list)?;
            let names = split_commas(&body[1..close]).filter(|_| close > 1).map(|parameter| match parameter {
                [word] if word.is_word() => Ok(word.text.clone()),
                _ => Err(bad_list()),
            });
            let names = names.collect::<Result<Vec<_>>>()?;
            if names.len() > MAX_PARAMETERS {
                return Err(name.at.error(ErrorKind::Limit, format!("a macro has over {MAX_PARAMETERS} parameters")));
            }
            (parameters, body) = (Some(names), &body[close + 1..]);
        }
        if let Some(paste) = [body.first(), body.last()].into_iter().flatten().find(|token| token.is("##")) {
            return Err(malformed(paste, "## needs a token on each side"));
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name) || name == "__LINE__"
    }

    /// Expands the rest of an `#if` line, leaving the operands of `defined` as 0 or 1.
    pub fn expand_condition(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        self.in_condition = true;
        let expanded = self.expand(tokens.to_vec());
        self.in_condition = false;
        expanded
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        let mut input: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::<Token>::new();
        while let Some(mut token) = self.next(&mut input) {
            let is_operand = |output: &[Token]| match output {
                [.., word, open] if open.is("(") => word.is("defined"),
                _ => output.last().is_some_and(|word| word.is("defined")),
            };
            if self.in_condition && token.is_word() && is_operand(&output) {
                output.extend(token.at.generate(if self.is_defined(&token.text) { "1" } else { "0" }));
                continue;
            }
            if token.is("__LINE__") {
                output.extend(token.at.generate(&token.at.line().to_string()));
                continue;
            }
            token.frozen |= self.expanding.contains(&token.text);
            let Some(definition) = self.defined.get(&token.text).filter(|_| !token.frozen).cloned() else {
                output.push(token);
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &definition.parameters {
                match self.next(&mut input) {
                    Some(open) if open.is("(") => arguments = self.arguments(&token, parameters.len(), &mut input)?,
                    other => {
                        input.extend(other.map(Pending::Token));
                        output.push(token);
                        continue;
                    }
                }
            }
            let replacement = self.substitute(&token, &definition, &arguments)?;
            self.expanding.insert(token.text.clone());
            input.push(Pending::EndOf(token.text));
            input.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, input: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match input.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.expanding.remove(&name),
            };
        }
    }

    fn arguments(&mut self, call: &Token, expected: usize, input: &mut Vec<Pending>) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next(input);
            let token =
                token.ok_or_else(|| malformed(call, format!("the call of macro {:?} has no \")\"", call.text)))?;
            self.spend(1, call)?;
            if depth == 0 && token.is_any(&[",", ")"]) {
                arguments.push(std::mem::take(&mut current));
                if token.is(")") {
                    break;
                }
            } else {
                depth += i32::from(token.is("(")) - i32::from(token.is(")"));
                current.push(token);
            }
        }
        if expected == 0 && matches!(&arguments[..], [only] if only.is_empty()) {
            arguments.clear();
        }
        if arguments.len() != expected {
            let message = format!("macro {:?} takes {expected} argument(s), not {}", call.text, arguments.len());
            return Err(malformed(call, message));
        }
        Ok(arguments)
    }

    /// The body takes the position of the call, and arguments keep their own.
    fn substitute(&mut self, call: &Token, definition: &Macro, arguments: &[Vec<Token>]) -> Result<Vec<Token>> {
        let body = &definition.body;
        let mut output = Vec::<Token>::new();
        let mut left_is_empty = true;
        for (index, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let pastes_left = index > 0 && body[index - 1].is("##");
            let mut piece = match definition.parameters.iter().flatten().position(|name| token.is(name)) {
                Some(parameter) if pastes_left || is_at(body, index + 1, "##") => arguments[parameter].clone(),
                Some(parameter) => self.expand_argument(call, &arguments[parameter])?,
                None => vec![Token { at: call.at.clone(), ..token.clone() }],
            };
            self.spend(piece.len().max(1), call)?;
            let is_empty = piece.is_empty();
            if pastes_left
                && !left_is_empty
                && !is_empty
                && let Some(left) = output.pop()
            {
                let pasted = format!("{}{}", left.text, piece.remove(0).text);
                if pasted.len() > MAX_TOKEN_BYTES {
                    let message = format!("## makes a token of over {MAX_TOKEN_BYTES} characters");
                    return Err(call.at.error(ErrorKind::Limit, message));
                }
                self.spend(pasted.len(), call)?;
                output.extend(call.at.generate(&pasted));
            }
            left_is_empty = is_empty && (left_is_empty || !pastes_left);
            output.append(&mut piece);
        }
        Ok(output)
    }

    fn expand_argument(&mut self, call: &Token, argument: &[Token]) -> Result<Vec<Token>> {
        if self.depth == MAX_ARGUMENT_DEPTH {
            return Err(call
                .at
                .error(ErrorKind::Limit, format!("macro calls nest more than {MAX_ARGUMENT_DEPTH} deep")));
        }
        self.spend(argument.len(), call)?;
        self.depth += 1;
        let expanded = self.expand(argument.to_vec());
        self.depth -= 1;
        expanded
    }

    fn spend(&mut self, tokens: usize, call: &Token) -> Result<()> {
        self.work += tokens;
        if self.work > MAX_WORK {
            return Err(call.at.error(ErrorKind::Limit, format!("macros expand to over {MAX_WORK} tokens")));
        }
        Ok(())
    }
}
