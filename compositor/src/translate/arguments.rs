//! Reads the values of one property.

use framewright::Severity;

use super::Shared;
use crate::problem::{Name, Problem, Result};
use crate::script::{Budget, Property};

pub(super) type Choices<T> = &'static [(&'static str, T)];

const SWITCH: Choices<bool> = &[
    ("on", true),
    ("off", false),
    ("true", true),
    ("false", false),
    ("yes", true),
    ("no", false),
    ("1", true),
    ("0", false),
];

pub(super) struct Arguments<'a> {
    pub keyword: &'a Name,
    pub shared: &'a Shared,
    budget: &'a mut Budget,
    property: &'a Property,
    next: usize,
    warnings: Vec<Problem>,
}

/// Ogre reads the number at the start of a word, so scripts hold such things as `1.0f` and `0.5,`.
pub(super) fn number(word: &Name) -> Option<f64> {
    let text = word.as_str().trim_end_matches([';', ',']);
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    match hexadecimal {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text
            .strip_suffix(['f', 'F'])
            .unwrap_or(text)
            .parse()
            .ok()
            .filter(|&number: &f64| (number as f32).is_finite()),
    }
}

pub(super) fn choose<T: Copy>(word: &Name, choices: Choices<T>) -> Option<T> {
    choices.iter().find(|(name, _)| word.is(name)).map(|(_, value)| *value)
}

impl<'a> Arguments<'a> {
    pub fn new(property: &'a Property, shared: &'a Shared, budget: &'a mut Budget) -> Self {
        Self { keyword: &property.keyword, shared, budget, property, next: 0, warnings: Vec::new() }
    }

    pub fn finish(&mut self) -> Vec<Problem> {
        if let Some(extra) = self.peek() {
            self.warn(
                extra
                    .place
                    .warning(format!("\"{}\" takes no more values, so \"{extra}\" is passed over", self.keyword)),
            );
        }
        std::mem::take(&mut self.warnings)
    }

    pub fn warn(&mut self, problem: Problem) {
        self.warnings.push(problem);
    }

    pub fn left(&self) -> usize {
        self.property.values.len() - self.next
    }

    pub fn peek(&self) -> Option<&'a Name> {
        self.property.values.get(self.next).map(|word| &word.name)
    }

    /// Takes the next value if `read` makes something of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&'a Name) -> Option<T>) -> Option<T> {
        self.peek().and_then(read).inspect(|_| self.next += 1)
    }

    pub fn flag(&mut self, flag: &str) -> bool {
        self.optional(|word| word.is(flag).then_some(())).is_some()
    }

    /// For a keyword that changes no picture here.
    pub fn ignore(&mut self) -> Result<()> {
        self.next = self.property.values.len();
        Ok(())
    }

    /// The same, with a warning in which `why` follows the keyword.
    pub fn pass_over(&mut self, why: &str) -> Result<()> {
        self.warn(self.keyword.place.warning(format!("\"{}\" {why}", self.keyword)));
        self.ignore()
    }

    /// For a keyword that stands for so many more words than were written.
    pub fn spend(&mut self, words: usize) -> Result<()> {
        self.budget.spend(words, &self.keyword.place)
    }

    /// For a keyword that would change the picture.
    pub fn lack(&mut self) -> Problem {
        self.next = self.property.values.len();
        self.keyword.place.lacks(format_args!("\"{}\"", self.keyword))
    }

    fn expect<T>(&mut self, what: &str, read: impl FnOnce(&'a Name) -> Option<T>) -> Result<T> {
        self.optional(read).ok_or_else(|| match self.peek() {
            Some(word) => word.place.error(format!("\"{}\" takes {what} here, not \"{word}\"", self.keyword)),
            None => self.keyword.place.error(format!("\"{}\" lacks {what}", self.keyword)),
        })
    }

    pub fn name(&mut self) -> Result<Name> {
        self.expect("a name", |word| Some(word.clone()))
    }

    pub fn real(&mut self) -> Result<f32> {
        self.expect("a number", number).map(|number| number as f32)
    }

    pub fn reals<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        numbers.iter_mut().try_for_each(|number| self.real().map(|read| *number = read))?;
        Ok(numbers)
    }

    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T> {
        self.expect("a whole number in range", |word| {
            number(word).filter(|number| number.fract() == 0.0).and_then(|number| (number as i64).try_into().ok())
        })
    }

    pub fn optional_integer<T: TryFrom<i64>>(&mut self) -> Result<Option<T>> {
        self.peek().and_then(number).map(|_| self.integer()).transpose()
    }

    /// 32 bits, of which -1 is all.
    pub fn bits(&mut self) -> Result<u32> {
        self.optional(|word| word.is("-1").then_some(u32::MAX)).map_or_else(|| self.integer(), Ok)
    }

    /// Three numbers, and an alpha that is 1 if it is left out.
    pub fn color(&mut self) -> Result<[f32; 4]> {
        let [red, green, blue] = self.reals()?;
        Ok([red, green, blue, self.optional(number).unwrap_or(1.0) as f32])
    }

    pub fn switch(&mut self) -> Result<bool> {
        self.expect("on or off", |word| choose(word, SWITCH))
    }

    pub fn choice<T: Copy>(&mut self, choices: Choices<T>) -> Result<T> {
        let word = self.expect("a value", Some)?;
        choose(word, choices).ok_or_else(|| {
            word.unknown(Severity::Error, &format!("{} value", self.keyword), choices.iter().map(|(name, _)| *name))
        })
    }

    /// The rest, as one text.
    pub fn text(&mut self) -> String {
        std::iter::from_fn(|| self.optional(|word| Some(word.as_str()))).collect::<Vec<_>>().join(" ")
    }
}
