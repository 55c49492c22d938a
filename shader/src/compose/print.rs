//! Lays a composed stage out as GLSL for people, and for other compilers.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::join::Composition;
use crate::front::glsl::token::{Kind, Token};
use crate::names::unescape;

const INDENT: &str = "    ";

/// Only the tokens count, so files that differ in comments, tabs or line ends print alike.
pub(crate) fn print(name: &str, Composition(stage): &Composition) -> String {
    let profile = if [300, 310, 320].contains(&stage.version) { " es" } else { "" };
    // A skeleton that states no version may use the forms of any.
    let version = match stage.version {
        110 => "450 compatibility".to_owned(),
        version => format!("{version}{profile}"),
    };
    let mut text = format!("#version {version}\n");
    text.extend(stage.extensions.iter().map(|name| format!("#extension {name} : enable\n")));
    text += &format!("\n// {}\n\n", as_comment(name));

    let (names, mut layout) = (readable_names(&stage.tokens), Layout::default());
    let mut previous = None;
    for token in &stage.tokens {
        text += &layout.gap(previous, token);
        match token.kind {
            Kind::Header => text += &format!("// {}", as_comment(&token.text)),
            _ => text += names.get(&token.text).map_or(&*token.text, String::as_str),
        }
        previous = Some(token);
    }
    text + "\n"
}

/// A name from a user's file must not end its comment, or join the next line to it.
fn as_comment(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || letter == '\\', "?")
}

/// `Skin_bones` for `Skin.bones`, unless that is taken.
fn readable_names(tokens: &[Token]) -> HashMap<Rc<str>, String> {
    let words = || tokens.iter().filter(|token| token.is_word()).map(|token| &token.text);
    let (mut taken, mut names) = (HashSet::<String>::from_iter(words().map(Rc::to_string)), HashMap::new());
    for word in words() {
        let name = unescape(word);
        if name.contains('.') && !names.contains_key(word) {
            // GLSL reserves double underscores and "gl_", and no name starts with a digit.
            let parts = Vec::from_iter(name.split(['.', '-', '_']).filter(|part| !part.is_empty()));
            let is_legal = parts.first().is_some_and(|first| *first != "gl" && first.starts_with(char::is_alphabetic));
            let stem = format!("{}{}", if is_legal { "" } else { "node_" }, parts.join("_"));
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            let free = [stem.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
            names.extend(free.map(|name| (word.clone(), name)));
        }
    }
    names
}

#[derive(Default)]
struct Layout {
    /// For each open brace, whether it holds statements, and not members or an initialiser.
    braces: Vec<bool>,
    parentheses: i32,
    /// Whether the last `}` ended statements.
    ended_statements: bool,
}

impl Layout {
    /// The white space before `token`.
    fn gap(&mut self, previous: Option<&Token>, token: &Token) -> String {
        let is_heading = |token: &Token| token.kind == Kind::Header;
        let is = |token: &Token, texts: &[&str]| !is_heading(token) && token.is_any(texts);
        let Some(previous) = previous else { return String::new() };
        let after_statements = is(previous, &["}"]) && self.ended_statements;
        if is(token, &["}"]) {
            self.ended_statements = self.braces.pop().unwrap_or_default();
        }
        let (depth, is_top) = (self.braces.len(), self.braces.is_empty());
        let starts_line = is_heading(previous)
            || is_heading(token)
            || is(token, &["}"])
            || is(previous, &["{"])
            || (is(previous, &[";"]) && self.parentheses == 0)
            || (after_statements && !is(token, &["else", ";"]));
        let is_same_file = std::ptr::eq(previous.at.file(), token.at.file());
        let skipped_lines = if is_same_file { token.at.line().saturating_sub(previous.at.line()) } else { 0 };

        if is(token, &["{"]) {
            let holds_statements = is(previous, &[")", "else", "do", ";", "}", ":"])
                || is_heading(previous)
                || (is(previous, &["{"]) && self.braces.last() == Some(&true));
            self.braces.push(holds_statements);
        } else if is(token, &["(", ")"]) {
            self.parentheses += token.nesting();
        }
        if starts_line {
            let is_apart = is_top && !is(token, &["}"]) && !is_heading(previous);
            let is_apart = is_apart && (after_statements || is_heading(token) || skipped_lines > 1);
            return format!("{}\n{}", if is_apart { "\n" } else { "" }, INDENT.repeat(depth));
        }
        if skipped_lines == 1 && token.spaced && !is(token, &["{", "else"]) {
            return format!("\n{}", INDENT.repeat(depth + 1));
        }
        // Macros can put side by side what would read as one token.
        let is_operator = |token: &Token| token.kind == Kind::Symbol && !token.text.contains(|c| "()[],;.".contains(c));
        let would_merge = (previous.kind != Kind::Symbol && token.kind != Kind::Symbol)
            || (is_operator(previous) && is_operator(token));
        let is_spaced = token.spaced && !is(token, &[";"]) && !is(previous, &["(", "["]);
        if is_spaced || would_merge || is(token, &["{"]) { " " } else { "" }.to_owned()
    }
}
