//! Puts variables' values in their place.

use framewright::Severity;

use super::Budget;
use super::lexer::{Lexer, Token};
use super::tree::{Node, Object, Variables, Word};
use crate::limits::MAX_NESTING;
use crate::problem::{Name, Result};
use crate::problems::note;

struct Scopes<'a> {
    script: &'a Variables,
    blocks: Vec<Variables>,
    budget: &'a mut Budget,
}

pub(super) fn substitute(object: &mut Object, script: &Variables, budget: &mut Budget) {
    if let Err(problem) = (Scopes { script, blocks: Vec::new(), budget }).object(object) {
        object.children.clear();
        note(&mut object.problems, problem);
    }
}

impl Scopes<'_> {
    fn object(&mut self, object: &mut Object) -> Result<()> {
        self.blocks.push(std::mem::take(&mut object.variables));
        if let Some(name) = object.name.take_if(|name| name.is_variable) {
            let mut words = vec![name];
            self.words(&mut words)?;
            object.name = (!words.is_empty()).then(|| words.remove(0));
            object.values.splice(0..0, words);
        }
        self.words(&mut object.values)?;
        for child in &mut object.children {
            match child {
                Node::Property(property) => self.words(&mut property.values)?,
                Node::Object(object) => self.object(object)?,
            }
        }
        self.blocks.pop();
        Ok(())
    }

    fn words(&mut self, words: &mut Vec<Word>) -> Result<()> {
        if words.iter().any(|word| word.is_variable) {
            std::mem::take(words).into_iter().try_for_each(|word| self.expand(word, 0, words))?;
        }
        Ok(())
    }

    fn expand(&mut self, word: Word, depth: usize, words: &mut Vec<Word>) -> Result<()> {
        if !word.is_variable {
            words.push(word);
            return Ok(());
        }
        let (name, scopes) = (word.name, || self.blocks.iter().rev().chain([self.script]));
        let known = || scopes().flat_map(|scope| scope.keys()).take(100).map(|known| &**known);
        let value = scopes()
            .find_map(|scope| scope.get(&name.text))
            .ok_or_else(|| name.unknown(Severity::Error, "variable", known()))?
            .clone();
        if depth == MAX_NESTING {
            return Err(name
                .place
                .error(format!("\"{name}\" refers to itself, or variables nest more than {MAX_NESTING} deep")));
        }
        self.budget.spend(1 + value.text.len() / 2, &name.place)?;
        for (_, token) in Lexer::new(&value.text) {
            let (text, is_variable) = match &token {
                Token::Word(text) => (*text, text.starts_with('$')),
                Token::Quoted(text) => (&**text, false),
                Token::LineEnd => continue,
                _ => return Err(value.place.error("a variable's value holds only words")),
            };
            self.expand(
                Word { name: Name { text: text.into(), place: value.place.clone() }, is_variable },
                depth + 1,
                words,
            )?;
        }
        Ok(())
    }
}
