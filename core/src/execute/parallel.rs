//! Records a frame's parallel passes on several threads, before its first command.

use super::site::{Resolved, Site};
use super::{Closures, Native, Raw, Shelf};
use crate::Result;
use crate::backend::{Backend, Job};
use crate::declared::Body;
use crate::plan::Plan;

/// The jobs are numbered in the order in which their passes run.
pub(super) fn record<B: Backend, H>(
    plan: &Plan,
    frame: &Resolved<'_>,
    closures: &mut Closures<'_, '_, B, H>,
    threads: usize,
    backend: &mut B,
    raws: &mut Vec<Raw<B>>,
) -> Result<()> {
    let (bodies, host, arena) = (&mut *closures.hosted, &*closures.host, closures.arena);
    let mut sites = Shelf::new_in(arena);
    raws.clear();
    for step in &plan.steps {
        for &index in plan.passes_of(step) {
            let pass = &plan.graph[index];
            if let Body::Parallel(body) = pass.body {
                let (site, first_raw) = (Site::new(frame, index), raws.len());
                Raw::resolve(&site, backend, raws).map_err(|error| frame.names.blame_pass(error, pass.origin))?;
                sites.push((site, step.queue, body, first_raw..raws.len(), Ok(())));
            }
        }
    }
    if sites.is_empty() {
        return Ok(());
    }

    let mut waiting = Shelf::from_iter_in(bodies.parallel.0.iter_mut().map(Some), arena);
    let mut jobs = Shelf::new_in(arena);
    for (site, queue, body, range, outcome) in &mut sites {
        let body = waiting[*body as usize].take().expect("a closure belongs to one pass").with_host(host, arena);
        let (site, raws) = (&*site, &raws[range.clone()]);
        let job = arena.alloc(move |context: &B::Context| *outcome = Native::run(context, site, raws, &mut *body));
        jobs.push(Job { setup: site.native_setup(*queue), body: job });
    }
    backend.record_jobs(&mut jobs, threads)?;
    drop(jobs);
    sites
        .drain(..)
        .try_for_each(|(site, .., outcome)| outcome.map_err(|error| frame.names.blame_pass(error, site.pass.origin)))
}
