//! A script's structure.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::problem::{Name, Problem};

/// By name, with its `$`.
pub(super) type Variables = FxHashMap<Arc<str>, Name>;

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub name: Name,
    pub is_variable: bool,
}

/// One line: a keyword and its values.
#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub keyword: Name,
    pub values: Vec<Word>,
}

/// `class name values : parents { children }`
#[derive(Clone, Debug, Default)]
pub(crate) struct Object {
    pub class: Name,
    pub name: Option<Word>,
    pub values: Vec<Word>,
    pub parents: Vec<Name>,
    pub is_abstract: bool,
    pub(super) variables: Variables,
    /// Its parents' properties, which come before its own.
    pub(super) inherited: Vec<Property>,
    pub children: Vec<Node>,
    /// A top-level object holds those of all that is in it.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Property(Property),
    Object(Object),
}

impl Object {
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref().map(|word| &word.name)
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| if let Node::Object(object) = child { Some(object) } else { None })
    }

    /// How many words it holds, and how deep its blocks go.
    pub(super) fn measure(&self) -> (usize, usize) {
        self.children.iter().fold(
            (2 + self.values.len() + self.variables.len(), 1),
            |(words, depth), child| match child {
                Node::Property(property) => (words + 1 + property.values.len(), depth),
                Node::Object(object) => {
                    let inner = object.measure();
                    (words + inner.0, depth.max(inner.1 + 1))
                }
            },
        )
    }
}
