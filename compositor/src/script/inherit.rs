//! Copies parents into their children.

use std::rc::Rc;
use std::sync::Arc;

use framewright::Severity;
use rustc_hash::FxHashMap;

use super::Budget;
use super::tree::{Node, Object, Variables};
use crate::limits::{MAX_CHILDREN, MAX_NESTING};
use crate::problem::{Name, Problem, Result};
use crate::problems::note;

/// Possible parents, by name. A material and a compositor often share one.
#[derive(Default)]
pub(super) struct Offered(pub FxHashMap<Arc<str>, Vec<Rc<Object>>>);

impl Offered {
    /// The latest of a name and class counts.
    pub fn add(&mut self, object: &Rc<Object>) {
        if let Some(name) = object.name() {
            let namesakes = self.0.entry(name.text.clone()).or_default();
            namesakes.retain(|known| !known.class.is(&object.class.text));
            namesakes.insert(0, object.clone());
            namesakes.truncate(MAX_NESTING);
        }
    }

    fn get(&self, name: &Name, class: &Name) -> Option<&Rc<Object>> {
        let namesakes = self.0.get(&name.text)?;
        namesakes.iter().find(|object| object.class.is(&class.text)).or(namesakes.first())
    }
}

enum Slot {
    Waiting(Box<Object>),
    Resolving,
    Done(Rc<Object>),
}

struct Resolver<'a> {
    slots: Vec<Slot>,
    by_name: FxHashMap<Arc<str>, Vec<usize>>,
    imported: &'a Offered,
    failed_import: Option<&'a Problem>,
    budget: Budget,
    /// The top-level objects being resolved, each a parent of the one before.
    heirs: Vec<usize>,
    suggestions_left: usize,
}

/// `offered` holds what was imported, and gains the script's own objects.
pub(super) fn resolve(objects: Vec<Object>, offered: &mut Offered, failed_import: Option<&Problem>) -> Vec<Object> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (index, name) in objects.iter().enumerate().filter_map(|(index, object)| Some((index, object.name()?))) {
        by_name.entry(name.text.clone()).or_default().push(index);
    }
    let slots = objects.into_iter().map(|object| Slot::Waiting(Box::new(object))).collect();
    let mut resolver = Resolver {
        slots,
        by_name,
        imported: offered,
        failed_import,
        budget: Budget::default(),
        heirs: Vec::new(),
        suggestions_left: 20,
    };
    let resolved: Vec<_> = (0..resolver.slots.len()).filter_map(|index| resolver.top_level(index)).collect();
    resolved.iter().for_each(|object| offered.add(object));
    resolved.into_iter().map(Rc::unwrap_or_clone).collect()
}

impl Resolver<'_> {
    /// `None` while it is being resolved.
    fn top_level(&mut self, index: usize) -> Option<Rc<Object>> {
        let object = match std::mem::replace(&mut self.slots[index], Slot::Resolving) {
            Slot::Resolving => return None,
            Slot::Done(object) => object,
            Slot::Waiting(mut object) => {
                self.heirs.push(index);
                let mut problems = std::mem::take(&mut object.problems);
                if let Err(problem) = self.take_in_parents(&mut object, &mut Vec::new()) {
                    // Half a definition would only give false errors.
                    object.children.clear();
                    note(&mut problems, problem);
                }
                self.heirs.pop();
                Rc::new(Object { problems, ..*object })
            }
        };
        self.slots[index] = Slot::Done(object.clone());
        Some(object)
    }

    fn parent(&mut self, name: &Name, class: &Name) -> Result<Rc<Object>> {
        let class_of = |index: usize| match &self.slots[index] {
            Slot::Waiting(object) => Some(&object.class),
            Slot::Done(object) => Some(&object.class),
            Slot::Resolving => None,
        };
        let namesakes = self.by_name.get(&name.text).map_or(&[][..], Vec::as_slice);
        let others = namesakes.iter().rev().take(MAX_NESTING).copied().filter(|index| self.heirs.last() != Some(index));
        let local = others
            .clone()
            .find(|&index| class_of(index).is_none_or(|found| found.is(&class.text)))
            .or(others.clone().next());
        let cycle = || name.place.error(format!("\"{name}\" inherits from itself, directly or through others"));
        let parent = match (local, self.imported.get(name, class)) {
            (Some(_), _) if self.heirs.len() > MAX_NESTING => {
                return Err(name.place.error(format!("parents are nested more than {MAX_NESTING} deep")));
            }
            (Some(index), _) => self.top_level(index).ok_or_else(cycle)?,
            (None, Some(imported)) => imported.clone(),
            (None, None) if !namesakes.is_empty() => return Err(cycle()),
            (None, None) => {
                self.suggestions_left = self.suggestions_left.saturating_sub(1);
                let known = self
                    .by_name
                    .keys()
                    .chain(self.imported.0.keys())
                    .take_while(|_| self.suggestions_left > 0)
                    .map(|name| &**name);
                let absent = name
                    .unknown(Severity::Absent, "parent", known)
                    .note("a parent must be in the same script, or imported");
                return Err(self.failed_import.cloned().unwrap_or(absent));
            }
        };
        parent.problems.iter().find(|problem| problem.is_fatal()).cloned().map_or(Ok(parent.clone()), Err)
    }

    /// `outer` holds the variables of the blocks around `object`.
    fn take_in_parents(&mut self, object: &mut Object, outer: &mut Vec<Variables>) -> Result<()> {
        for name in std::mem::take(&mut object.parents) {
            let parent = self.parent(&name, &object.class)?;
            let (words, depth) = parent.measure();
            if outer.len() + depth > MAX_NESTING {
                return Err(name.place.error(format!("with this parent, blocks nest more than {MAX_NESTING} deep")));
            }
            self.budget.spend(words, &name.place)?;
            overlay(&parent, object, outer, &mut self.budget)?;
        }
        outer.push(std::mem::take(&mut object.variables));
        let outcome = object.children.iter_mut().try_for_each(|child| match child {
            Node::Object(child) => self.take_in_parents(child, outer),
            Node::Property(_) => Ok(()),
        });
        object.variables = outer.pop().unwrap_or_default();
        object.children.splice(0..0, std::mem::take(&mut object.inherited).into_iter().map(Node::Property));
        outcome
    }
}

/// `*` in `pattern` stands for any run of characters.
pub(crate) fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let (Some((start, _)), Some((_, end))) = (pattern.split_once('*'), pattern.rsplit_once('*')) else {
        return pattern == name;
    };
    let middle = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let mut parts = pattern[start.len()..pattern.len() - end.len()].split('*');
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

fn label(object: &Object) -> &str {
    object.name().map_or("", Name::as_str)
}

fn overlay(parent: &Object, child: &mut Object, outer: &mut Vec<Variables>, budget: &mut Budget) -> Result<()> {
    for (name, value) in
        parent.variables.iter().filter(|(name, _)| outer.iter().all(|scope| !scope.contains_key(*name)))
    {
        child.variables.entry(name.clone()).or_insert_with(|| value.clone());
    }
    child.inherited.extend(
        parent
            .children
            .iter()
            .filter_map(|node| if let Node::Property(property) = node { Some(property.clone()) } else { None }),
    );
    let blocks: Vec<_> = parent.objects().collect();
    // Pairing compares each block with each, and that is much cheaper than copying a word.
    budget.spend(blocks.len() * child.children.len() / 64, &child.class.place)?;
    let partners = pair_up(&blocks, child, budget)?;

    // A block with no partner goes after the partner of the one before it.
    let (mut additions, mut position) = (vec![Vec::new(); child.children.len() + 1], 0);
    outer.push(std::mem::take(&mut child.variables));
    let outcome = blocks.iter().zip(partners).try_for_each(|(&block, partner)| {
        if let Some((index, Node::Object(partner))) = partner.map(|index| (index, &mut child.children[index])) {
            position = index + 1;
            return overlay(block, partner, outer, budget);
        }
        additions[position].push(Node::Object(block.clone()));
        Ok(())
    });
    child.variables = outer.pop().unwrap_or_default();
    let own = std::mem::take(&mut child.children).into_iter().map(Some).chain([None]);
    child.children = additions.into_iter().zip(own).flat_map(|(added, own)| added.into_iter().chain(own)).collect();
    if child.objects().count() > MAX_CHILDREN {
        return Err(child.class.place.error(format!("with its parents, this has more than {MAX_CHILDREN} blocks")));
    }
    outcome
}

/// For each of the parent's blocks, the place of the child's block that overrides it: by name first, and then the
/// unnamed ones by order. A block with a wildcard becomes one copy for each block that it matches.
fn pair_up(blocks: &[&Object], child: &mut Object, budget: &mut Budget) -> Result<Vec<Option<usize>>> {
    let mut partners = vec![None; blocks.len()];
    let (mut unnamed, mut last_paired) = (Vec::new(), 0);
    for node in std::mem::take(&mut child.children) {
        let Node::Object(own) = &node else {
            child.children.push(node);
            continue;
        };
        let is_wildcard = label(own).contains('*');
        if own.name.is_none() {
            unnamed.push((child.children.len(), own.class.clone(), last_paired));
        }
        for (index, block) in
            blocks.iter().enumerate().filter(|(_, block)| own.name.is_some() && block.class.is(&own.class.text))
        {
            if partners[index].is_none() && matches_wildcard(label(own), label(block)) {
                (partners[index], last_paired) = (Some(child.children.len()), last_paired.max(index));
                if !is_wildcard {
                    break;
                }
                budget.spend(own.measure().0, &own.class.place)?;
                child.children.push(Node::Object(Object { name: block.name.clone(), ..own.clone() }));
            }
        }
        if !is_wildcard {
            child.children.push(node);
        }
    }
    for (place, class, first) in unnamed {
        let is_free = |&index: &usize| {
            partners[index].is_none() && blocks[index].name.is_none() && blocks[index].class.is(&class.text)
        };
        if let Some(index) = (first..blocks.len()).find(is_free) {
            partners[index] = Some(place);
        }
    }
    Ok(partners)
}
