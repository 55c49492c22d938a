//! Builds a script's tree. A fault stays with the definition that it is in.

use std::iter::Peekable;
use std::sync::Arc;

use super::lexer::{Lexer, Token};
use super::tree::{Node, Object, Property, Variables, Word};
use crate::limits::{MAX_CHILDREN, MAX_NESTING};
use crate::problem::{Name, Place, Problem, ScriptFile};
use crate::problems::note;

const MAX_IMPORTS: usize = 256;
/// In a script with a brace missing, one of these starts a new definition wherever it stands.
const TOP_LEVEL_CLASSES: [&str; 6] =
    ["compositor", "material", "vertex_program", "fragment_program", "compute_program", "abstract"];

#[derive(Default)]
pub(super) struct Parsed {
    pub objects: Vec<Object>,
    /// What is imported, and from which file.
    pub imports: Vec<(Name, Name)>,
    pub variables: Variables,
    pub problems: Vec<Problem>,
}

struct OpenBlock {
    object: Object,
    brace: Place,
    blocks: usize,
}

struct Parser<'a> {
    file: &'a Arc<ScriptFile>,
    tokens: Peekable<Lexer<'a>>,
    open: Vec<OpenBlock>,
    /// How many of the open braces were past a limit. What is in them is dropped.
    dropped: usize,
    lacks_a_brace: bool,
    parsed: Parsed,
}

pub(super) fn parse(file: &Arc<ScriptFile>) -> Parsed {
    let depth = Lexer::new(&file.text).fold(0_usize, |depth, (_, token)| match token {
        Token::Open => depth + 1,
        Token::Close => depth.saturating_sub(1),
        _ => depth,
    });
    let tokens = Lexer::new(&file.text).peekable();
    let mut parser =
        Parser { file, tokens, open: Vec::new(), dropped: 0, lacks_a_brace: depth > 0, parsed: Parsed::default() };
    while let Some((offset, token)) = parser.tokens.peek() {
        let place = Place::new(file, *offset);
        match token {
            Token::LineEnd => drop(parser.tokens.next()),
            Token::Close => parser.close(&place),
            _ => parser.statement(place),
        }
    }
    parser.close_all();
    parser.parsed
}

impl Parser<'_> {
    fn report(&mut self, problem: Problem) {
        note(self.open.first_mut().map_or(&mut self.parsed.problems, |top| &mut top.object.problems), problem);
    }

    /// The words up to the end of the line or a brace, and where among them a colon stands.
    fn words(&mut self) -> (Vec<Word>, Option<usize>) {
        let (mut words, mut colon) = (Vec::new(), None);
        while let Some((offset, token)) =
            self.tokens.next_if(|(_, token)| !matches!(token, Token::LineEnd | Token::Open | Token::Close))
        {
            let place = Place::new(self.file, offset);
            match token {
                Token::Word(text) => {
                    words.push(Word { name: Name { text: text.into(), place }, is_variable: text.starts_with('$') })
                }
                Token::Quoted(text) => words.push(Word { name: Name { text: text.into(), place }, is_variable: false }),
                Token::Colon => {
                    colon.get_or_insert(words.len());
                    self.skip_line_ends();
                }
                Token::UnclosedComment => {
                    self.report(place.warning("this comment is never closed, so the rest of the script is passed over"))
                }
                _ => self.report(place.error("this quote is never closed")),
            }
        }
        (words, colon)
    }

    fn skip_line_ends(&mut self) {
        while self.tokens.next_if(|(_, token)| *token == Token::LineEnd).is_some() {}
    }

    fn statement(&mut self, start: Place) {
        let (words, colon) = self.words();
        self.skip_line_ends();
        if let Some((offset, _)) = self.tokens.next_if(|(_, token)| *token == Token::Open) {
            return self.begin_block(words, colon, Place::new(self.file, offset));
        }
        let mut words = words.into_iter();
        let Some(keyword) = words.next().map(|word| word.name).filter(|_| self.dropped == 0) else { return };
        let values: Vec<_> = words.collect();
        match (&values[..], self.open.last_mut()) {
            _ if colon.is_some() => self.report(
                start
                    .error("a colon names a parent, so a block must follow it")
                    .note("put a name that holds a colon in quotes"),
            ),
            ([name, value, rest @ ..], block) if keyword.is("set") && name.is_variable => {
                let variables = block.map_or(&mut self.parsed.variables, |block| &mut block.object.variables);
                variables.insert(name.name.text.clone(), value.name.clone());
                if let Some(extra) = rest.first() {
                    self.report(extra.name.place.error("a variable has one value").note("put several words in quotes"));
                }
            }
            _ if keyword.is("set") => self.report(start.error("a variable is set as: set $name \"value\"")),
            (_, Some(block)) => block.object.children.push(Node::Property(Property { keyword, values })),
            ([_, _, _], None) if keyword.is("import") && self.parsed.imports.len() == MAX_IMPORTS => {
                self.report(start.error(format!("a script has at most {MAX_IMPORTS} imports")))
            }
            ([what, from, file], None) if keyword.is("import") && from.name.is("from") => {
                self.parsed.imports.push((what.name.clone(), file.name.clone()))
            }
            (_, None) if keyword.is("import") => {
                self.report(start.error("an import is written as: import * from \"file\""))
            }
            (_, None) => self
                .report(start.error(format!("\"{keyword}\" stands outside any definition, and no block follows it"))),
        }
    }

    fn begin_block(&mut self, mut words: Vec<Word>, colon: Option<usize>, brace: Place) {
        if self.lacks_a_brace
            && words.first().is_some_and(|first| TOP_LEVEL_CLASSES.iter().any(|class| first.name.is(class)))
        {
            self.close_all();
        }
        let siblings = self.open.last_mut().map_or(0, |outer| {
            outer.blocks += 1;
            outer.blocks
        });
        if self.dropped > 0 || self.open.len() == MAX_NESTING || siblings > MAX_CHILDREN {
            if self.dropped == 0 {
                self.report(brace.error(format!(
                    "blocks nest at most {MAX_NESTING} deep, with at most {MAX_CHILDREN} directly within one"
                )));
            }
            self.dropped += 1;
            return;
        }
        let parents = words.split_off(colon.unwrap_or(words.len())).into_iter().map(|word| word.name).collect();
        let mut words = words.into_iter().peekable();
        let is_abstract = words.next_if(|word| word.name.is("abstract")).is_some();
        let class = words.next().map_or_else(|| Name { text: "".into(), place: brace.clone() }, |word| word.name);
        // What follows a compositor's `pass` is its type, and such passes pair up with their parents' by order.
        let is_typed = class.is("pass")
            && self.open.iter().any(|outer| outer.object.class.is("target") || outer.object.class.is("target_output"));
        let name = words.next_if(|_| !is_typed);
        self.open.push(OpenBlock {
            object: Object { class, name, values: words.collect(), parents, is_abstract, ..Object::default() },
            brace,
            blocks: 0,
        });
    }

    fn close(&mut self, place: &Place) {
        self.tokens.next();
        if self.dropped > 0 {
            self.dropped -= 1;
        } else if self.open.is_empty() {
            self.report(
                place
                    .warning("this brace closes nothing")
                    .note("Ogre would drop the rest of the script; it is read here"),
            );
        } else {
            self.pop();
        }
    }

    fn pop(&mut self) {
        let Some(OpenBlock { object, .. }) = self.open.pop() else { return };
        match self.open.last_mut() {
            Some(outer) => outer.object.children.push(Node::Object(object)),
            None => self.parsed.objects.push(object),
        }
    }

    fn close_all(&mut self) {
        if let Some(top) = self.open.first() {
            let what = top
                .object
                .name()
                .map_or_else(|| top.object.class.to_string(), |name| format!("{} \"{name}\"", top.object.class));
            self.report(
                top.brace
                    .error(format!("{what} lacks a closing brace"))
                    .note("it opens here; the missing brace may be that of a block inside it"),
            );
        }
        self.dropped = 0;
        while !self.open.is_empty() {
            self.pop();
        }
    }
}
