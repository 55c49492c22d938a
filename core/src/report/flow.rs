//! Finds which pass made what each pass reads.

use rustc_hash::FxHashMap;

use super::{Fate, InputReport, PassReport};
use crate::declared::{Contents, PassIndex};
use crate::plan::Plan;

/// Fills in the passes' inputs. `listed` says which of the plan's passes each report is of.
pub(super) fn connect(plan: &Plan, listed: &[PassIndex], reports: &mut [PassReport]) {
    let mut places: Vec<_> = listed.iter().copied().zip(0..).collect();
    places.sort_unstable();
    let mut writers = FxHashMap::<_, usize>::default();
    for (index, place) in places {
        let (uses, mut inputs) = (plan.graph.uses_of(&plan.graph[index]), Vec::new());
        for usage in uses {
            let (resource, range) = (usage.resource.get(), usage.range);
            for cell in
                range.mip_levels().flat_map(|mip| range.layer_indices().map(move |layer| (resource, mip, layer)))
            {
                let pass =
                    if usage.contents.writes() { writers.insert(cell, place) } else { writers.get(&cell).copied() };
                if usage.contents.reads() || (usage.contents == Contents::Patch && pass.is_some()) {
                    inputs.push(InputReport { resource, pass });
                }
            }
        }
        inputs.sort_unstable_by_key(|input| (input.resource, input.pass));
        inputs.dedup();
        reports[place].inputs = inputs;
    }
}

/// Says of each culled pass why nothing needs it.
pub(super) fn explain_culls(reports: &mut [PassReport]) {
    let mut readers = vec![None; reports.len()];
    for (place, report) in reports.iter().enumerate().filter(|(_, report)| !report.fate.has_run()) {
        report.inputs.iter().filter_map(|input| input.pass).for_each(|writer| readers[writer] = Some(place));
    }
    for (place, reader) in readers.into_iter().enumerate() {
        if reports[place].fate == Fate::Culled {
            let why = match reader.map(|reader| &reports[reader].name) {
                Some(name) => {
                    format!("culled: what it writes is read only by passes that do not run, such as \"{name}\"")
                }
                None => "culled: nothing reads what it writes, and it is not marked as a side effect".to_owned(),
            };
            reports[place].reasons.push(why);
        }
    }
}
