//! Splits a script into words.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(Cow<'a, str>),
    Open,
    Close,
    Colon,
    LineEnd,
    UnclosedQuote,
    UnclosedComment,
}

/// Yields each token with its offset. Line ends are `\n`.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }
}

fn is_blank(character: char) -> bool {
    // Joined files leave byte-order marks in the middle.
    character != '\n' && (character.is_whitespace() || character == '\u{feff}')
}

fn quoted(rest: &str) -> (Token<'_>, usize) {
    let mut ends = rest.match_indices('"').skip(1).map(|(end, _)| end);
    match ends.find(|&end| !rest[..end].ends_with('\\')) {
        Some(end) if rest[1..end].contains("\\\"") => {
            (Token::Quoted(rest[1..end].replace("\\\"", "\"").into()), end + 1)
        }
        Some(end) => (Token::Quoted(rest[1..end].into()), end + 1),
        None => (Token::UnclosedQuote, rest.len()),
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let rest = self.text[self.offset..].trim_start_matches(is_blank);
            let start = self.text.len() - rest.len();
            // A comment opens only between words, so `a//b` is one name.
            let (token, length) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (None, rest.find('\n').unwrap_or(rest.len())),
                [b'/', b'*', ..] => {
                    rest[2..].find("*/").map_or((Some(Token::UnclosedComment), rest.len()), |end| (None, end + 4))
                }
                [b'"', ..] => {
                    let (token, length) = quoted(rest);
                    (Some(token), length)
                }
                [b'\n', ..] => (Some(Token::LineEnd), 1),
                [b'{', ..] => (Some(Token::Open), 1),
                [b'}', ..] => (Some(Token::Close), 1),
                [b':', ..] => (Some(Token::Colon), 1),
                _ => {
                    let mut ends = rest.match_indices(|next| is_blank(next) || matches!(next, '\n' | '{' | '}' | ':'));
                    // Engines name their textures by address, as in `local://bark.png`.
                    let length =
                        ends.find(|&(end, _)| !rest[end..].starts_with("://")).map_or(rest.len(), |(end, _)| end);
                    (Some(Token::Word(&rest[..length])), length)
                }
            };
            self.offset = start + length;
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    }
}
