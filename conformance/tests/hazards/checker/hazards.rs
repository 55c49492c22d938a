//! Hazards within a resource, and between resources that share memory.

use super::order::{Need, Operation, Position, Work};
use super::resource::Part;
use super::{Checker, FaultKind, Region, ResourceId};

impl Checker {
    pub(super) fn check_hazards(&mut self, id: ResourceId, region: &Region, operation: &Operation) {
        let resource = &self.resources[&id];
        let parts = || resource.parts.iter().filter(|part| region.contains(&part.region));
        let mut found = parts().find_map(|part| self.hazard(id, part, operation, false)).map(|hazard| (id, hazard));

        // What an alias did before these parts were last written has been checked against that write.
        let written = |part: &Part| part.writes.first().map_or(Position::default(), |write| write.at.position);
        let checked = parts().map(written).min().unwrap_or_default();
        let mut takes_over = false;
        for &other in &resource.aliases {
            let alias = &self.resources[&other];
            if alias.last_uses().any(|at| at.position >= checked && !self.order.is_finished(at)) {
                takes_over = true;
                let hazard = || alias.parts.iter().find_map(|part| self.hazard(other, part, operation, true));
                found = found.or_else(|| hazard().map(|(_, earlier)| (other, (FaultKind::AliasHazard, earlier))));
            }
        }
        self.met.takeovers += usize::from(takes_over);

        if let Some((other, (kind, earlier))) = found {
            let [later, earlier] = [operation, &earlier].map(|operation| self.describe(operation));
            let [ours, theirs] = [id, other].map(|id| self.name(id));
            self.report(kind, format!("{later} of {ours}, {region:?}, may overtake {earlier} of {theirs}"));
        }
    }

    /// The earlier operation on `part` that `later` is not safely ordered after.
    fn hazard(&self, id: ResourceId, part: &Part, later: &Operation, is_alias: bool) -> Option<(FaultKind, Operation)> {
        let is_access = matches!(later.work, Work::Access { .. });
        let unordered = |earlier: &[Operation], need| {
            // How one command orders its own accesses to a resource is its shader's business.
            let is_own = |earlier: &Operation| is_access && !is_alias && earlier.at.position == later.at.position;
            let is_safe = |earlier| is_own(earlier) || self.order.follows(later, earlier, (id, &part.region), need);
            earlier.iter().find(|&earlier| !is_safe(earlier)).copied()
        };
        if !later.writes() {
            // Nothing that an alias wrote is meant to be seen. A command reads there only what it writes itself.
            let need = if is_alias { Need::Availability } else { Need::Visibility };
            return unordered(&part.writes, need).map(|write| (FaultKind::ReadAfterWrite, write));
        }
        // After a read, or through another resource, it is enough that the old write cannot land on top of the new.
        let need = if is_alias || !part.reads.is_empty() { Need::Availability } else { Need::Visibility };
        (unordered(&part.reads, Need::Execution).map(|read| (FaultKind::WriteAfterRead, read)))
            .or_else(|| unordered(&part.writes, need).map(|write| (FaultKind::WriteAfterWrite, write)))
    }

    pub(super) fn remember(&mut self, id: ResourceId, region: &Region, operation: &Operation) {
        let resource = self.resources.get_mut(&id).expect("it was just checked");
        let at = operation.at;
        resource.last_use[at.queue] = at.position;
        for part in resource.parts.iter_mut().filter(|part| region.contains(&part.region)) {
            if operation.writes() {
                part.reads.retain(|read| read.at.position == at.position);
                part.writes.retain(|write| write.at.position == at.position);
                part.writes.push(*operation);
            } else {
                part.reads.retain(|read| !is_in_same_stage(read, operation));
                part.reads.push(*operation);
            }
        }
        if operation.writes() && !std::mem::replace(&mut resource.is_tenant, true) {
            for alias in resource.aliases.clone() {
                self.resources.get_mut(&alias).expect("aliases are mutual").evict(id);
            }
        }
    }
}

fn is_in_same_stage(a: &Operation, b: &Operation) -> bool {
    let stage = |operation: &Operation| match operation.work {
        Work::Access { stage, .. } => Some(stage),
        Work::Transition(_) => None,
    };
    a.at.queue == b.at.queue && stage(a) == stage(b)
}
