//! Reads the sections that are not GLSL.

use super::fault;
use crate::error::{Result, ShaderError};
use crate::front::glsl::token::{Kind, Origin, Token};

/// The words of one section. A quoted text is one word, of the kind `Header`.
pub(super) struct Words {
    /// Last first.
    rest: Vec<Token>,
    /// The section's closing line.
    end: Origin,
}

impl Words {
    /// `lines` follow the line of `opening`.
    pub fn new(opening: &Origin, lines: &[&str]) -> Result<Self> {
        let (mut tokens, mut in_comment) = (Vec::new(), false);
        for (number, line) in (opening.line() + 1..).zip(lines) {
            // The comment that hides the section from GLSL may lie within its markers.
            if !in_comment && matches!(line.trim(), "/*" | "*/") {
                continue;
            }
            let letters: Vec<char> = line.chars().collect();
            let mut column = 0;
            while column < letters.len() {
                let (rest, at) = (&letters[column..], || opening.moved_to(number, column as u32 + 1));
                let run =
                    |accepts: fn(&char) -> bool| 1 + rest[1..].iter().take_while(|letter| accepts(letter)).count();
                let (kind, length) = match rest {
                    ['*', '/', ..] | ['/', '*', ..] => {
                        in_comment = rest[0] == '/';
                        (None, 2)
                    }
                    [letter, ..] if in_comment || letter.is_whitespace() => (None, 1),
                    ['/', '/', ..] => (None, rest.len()),
                    ['"', ..] => match run(|&letter| letter != '"') {
                        length if length < rest.len() => (Some(Kind::Header), length + 1),
                        _ => return Err(fault(&at(), "this quotation is never closed")),
                    },
                    ['0'..='9', ..] | ['-' | '.', '0'..='9' | '.', ..] => {
                        (Some(Kind::Number), run(|letter| letter.is_ascii_alphanumeric() || ".-".contains(*letter)))
                    }
                    ['a'..='z' | 'A'..='Z' | '_', ..] => {
                        (Some(Kind::Word), run(|letter| letter.is_ascii_alphanumeric() || *letter == '_'))
                    }
                    _ => (Some(Kind::Symbol), 1),
                };
                if let Some(kind) = kind {
                    let text = if kind == Kind::Header { &rest[1..length - 1] } else { &rest[..length] };
                    let text = String::from_iter(text).into();
                    tokens.push(Token { text, kind, at: at(), spaced: true, frozen: false });
                }
                column += length;
            }
        }
        tokens.reverse();
        Ok(Self { rest: tokens, end: opening.moved_to(opening.line() + lines.len() as u32 + 1, 1) })
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes the next word if it is of one of these kinds.
    pub fn take(&mut self, kinds: &[Kind]) -> Option<Token> {
        self.rest.pop_if(|token| kinds.contains(&token.kind))
    }

    /// Takes the next word if it is this symbol or keyword, in any letter case.
    pub fn skip(&mut self, text: &str) -> bool {
        self.rest.pop_if(|token| token.kind != Kind::Header && token.text.eq_ignore_ascii_case(text)).is_some()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.skip(symbol) { Ok(()) } else { Err(self.expected(&format!("\"{symbol}\""))) }
    }

    /// `what` says what the name stands for.
    pub fn name(&mut self, what: &str) -> Result<Token> {
        self.take(&[Kind::Word]).ok_or_else(|| self.expected(what))
    }

    /// Any array sizes, as `[2][3]`.
    pub fn sizes(&mut self) -> Result<String> {
        let mut sizes = String::new();
        while self.skip("[") {
            let size = self.take(&[Kind::Number, Kind::Word]).ok_or_else(|| self.expected("the array's size"))?;
            sizes += &format!("[{}]", size.text);
            self.expect("]")?;
        }
        Ok(sizes)
    }

    pub fn expected(&self, what: &str) -> ShaderError {
        match self.rest.last() {
            Some(found) => fault(&found.at, format!("expected {what}, not {:?}", found.text)),
            None => fault(&self.end, format!("expected {what} before the section ends")),
        }
    }
}
