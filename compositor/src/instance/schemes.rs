//! Chooses among a compositor's techniques, by scheme.

use std::sync::Arc;

use crate::link::{LinkedTechnique, Linker, candidates, is_decisive};
use crate::model::Compositor;
use crate::problem::{Name, Result};

/// All of a compositor's techniques, in the order of its definition.
pub(super) struct Techniques {
    schemes: Vec<Option<Name>>,
    linked: Vec<Result<Arc<LinkedTechnique>>>,
}

impl Techniques {
    pub fn link(linker: &mut Linker<'_>, compositor: &Compositor) -> Self {
        let schemes = compositor.techniques.iter().map(|technique| technique.scheme.clone()).collect();
        Self { schemes, linked: linker.techniques(compositor) }
    }

    /// The scheme to start with: the default one or, if all techniques have a scheme, that of the first.
    pub fn first_scheme(&self) -> Option<&str> {
        let has_default = self.schemes.iter().any(Option::is_none);
        if has_default { None } else { self.schemes.first()?.as_ref().map(Name::as_str) }
    }

    /// Those that work, whatever their schemes.
    pub fn working(&self) -> impl Iterator<Item = &Arc<LinkedTechnique>> {
        self.linked.iter().flatten()
    }

    /// Those that serve `scheme` and work, best first. There is at least one.
    pub fn usable(&self, compositor: &Name, scheme: Option<&str>) -> Result<Vec<Arc<LinkedTechnique>>> {
        let order = candidates(self.schemes.iter().map(Option::as_ref), scheme);
        let in_order = || order.iter().map(|&index| &self.linked[index]);
        // Where Ogre would draw a technique that we cannot, a later one would be a different picture.
        if let Some(Err(problem)) = in_order().find(|linked| is_decisive(linked)) {
            return Err(problem.clone());
        }
        for problem in in_order().map_while(|linked| linked.as_ref().err()) {
            tracing::info!(compositor = compositor.as_str(), reason = problem.message(), "a technique is passed over");
        }
        let working: Vec<_> = in_order().flatten().cloned().collect();
        if !working.is_empty() {
            return Ok(working);
        }
        // Of equally grave problems `max_by_key` takes the last, and we want the best technique's.
        let problems = in_order().rev().filter_map(|linked| linked.as_ref().err());
        let gravest = problems.max_by_key(|problem| problem.severity());
        Err(gravest.cloned().unwrap_or_else(|| {
            let scheme = scheme.unwrap_or("default");
            compositor.place.error(format!("\"{compositor}\" has no technique for the {scheme} scheme"))
        }))
    }
}
