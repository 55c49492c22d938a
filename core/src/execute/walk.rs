//! Goes through a plan's steps.

use super::site::{Resolved, Site};
use super::{Closures, Encoder, Native, Raw, Recorder, declarative, parallel, rendering};
use crate::Result;
use crate::backend::{Backend, DeviceFacts, FrameId, MemoryBarrier, ResourceId};
use crate::declared::{Body, Declared, PassIndex, Span};
use crate::plan::Plan;
use crate::resource::{FrameTag, Queue};

pub(crate) struct Walk<'a, 'f, B: Backend, H> {
    pub id: FrameId,
    pub facts: &'a DeviceFacts,
    pub plan: &'a Plan,
    pub declared: &'a Declared,
    pub closures: Closures<'a, 'f, B, H>,
    pub backend: &'a mut B,
    pub recorder: &'a mut Recorder,
    pub raws: &'a mut Vec<Raw<B>>,
    pub replayed: usize,
}

impl<B: Backend, H> Walk<'_, '_, B, H> {
    /// `opening` makes this frame's transients wait for those of the frames before.
    pub fn run(
        mut self,
        tag: FrameTag,
        ids: &[ResourceId],
        opening: Option<MemoryBarrier>,
        threads: usize,
    ) -> Result<()> {
        let plan = self.plan;
        let frame = Resolved {
            tag,
            facts: self.facts,
            graph: &plan.graph,
            targets: &plan.targets,
            names: &self.declared.names,
            ids,
        };
        if plan.graph.settings.records_in_parallel {
            parallel::record(plan, &frame, &mut self.closures, threads, self.backend, self.raws)?;
        }
        self.recorder.clock.mark_frame(false, self.backend);
        if opening.is_some() {
            self.backend.barriers(opening, &[]);
        }
        self.resolve_barriers(ids);
        let is_watched = self.backend.shows_labels() || self.recorder.clock.times_passes();
        let mut queue = Queue::Main;
        for (step, sync) in plan.steps.iter().zip(&plan.sync.steps) {
            let is_idle = || step.passes.is_empty() && sync.barriers.is_empty() && !sync.signals;
            if step.queue != queue && !(is_idle() && step.queue == Queue::Compute) {
                queue = step.queue;
                self.backend.select_queue(queue)?;
            }
            if let Some(signal) = sync.wait {
                self.backend.await_signal(signal)?;
            }
            self.barriers(sync.memory, sync.barriers);
            self.run_step(&frame, plan.passes_of(step), queue, is_watched)?;
            self.barriers(None, sync.releases);
            if sync.signals {
                self.backend.signal()?;
            }
        }
        self.recorder.clock.mark_frame(true, self.backend);
        Ok(())
    }

    fn resolve_barriers(&mut self, ids: &[ResourceId]) {
        let (scratch, planned) = (&mut self.recorder.scratch, &self.plan.sync.barriers);
        if scratch.barriers_of == self.plan.serial {
            for (barrier, planned) in scratch.barriers.iter_mut().zip(planned) {
                barrier.resource = ids[planned.resource.get()];
            }
        } else {
            scratch.barriers_of = self.plan.serial;
            scratch.barriers.clear();
            scratch.barriers.extend(planned.iter().map(|barrier| barrier.on(ids[barrier.resource.get()])));
        }
    }

    #[inline]
    fn barriers(&mut self, memory: Option<MemoryBarrier>, planned: Span) {
        if memory.is_some() || !planned.is_empty() {
            self.backend.barriers(memory, &self.recorder.scratch.barriers[planned.range()]);
        }
    }

    #[inline]
    fn run_step(&mut self, frame: &Resolved<'_>, passes: &[PassIndex], queue: Queue, is_watched: bool) -> Result<()> {
        let (Some(&first), Some(&last)) = (passes.first(), passes.last()) else { return Ok(()) };
        let site = Site::new(frame, first);
        let blame = |error| frame.names.blame_pass(error, site.pass.origin);
        // A render pass of replays can hold neither labels nor timestamps.
        let is_one_region = passes.len() == 1 || frame.graph.replays(site.pass);
        if is_watched {
            self.recorder.clock.begin_pass(site.name(), queue, self.backend);
            if is_one_region {
                self.backend.begin_label(site.name());
            }
        }
        let outcome = if site.opens_rendering() {
            let (stores, clears) = (&self.plan.culling.stores, &self.declared.payload.clears);
            rendering::begin(&site, &frame.graph[last], stores, clears, self.backend).map_err(blame).and_then(|()| {
                let outcome = if passes.len() == 1 {
                    self.run_body(&site, queue)
                } else {
                    self.run_merged(frame, passes, is_one_region)
                };
                self.backend.end_rendering();
                outcome
            })
        } else {
            self.run_body(&site, queue)
        };
        if is_watched {
            if is_one_region {
                self.backend.end_label();
            }
            self.recorder.clock.end_pass(self.backend);
        }
        outcome
    }

    fn run_merged(&mut self, frame: &Resolved<'_>, passes: &[PassIndex], is_one_region: bool) -> Result<()> {
        for (position, &pass) in passes.iter().enumerate() {
            let site = Site::new(frame, pass);
            if is_one_region {
                self.run_body(&site, Queue::Main)?;
                continue;
            }
            if position > 0 {
                self.recorder.clock.end_pass(self.backend);
                self.recorder.clock.begin_pass(site.name(), Queue::Main, self.backend);
                let area = site.stored(site.area());
                self.backend.set_viewport(area, area);
            }
            self.backend.begin_label(site.name());
            let outcome = self.run_body(&site, Queue::Main);
            self.backend.end_label();
            outcome?;
        }
        Ok(())
    }

    #[inline]
    fn run_body(&mut self, site: &Site<'_>, queue: Queue) -> Result<()> {
        let Closures { encoders, hosted, uploads, arena, host } = &mut self.closures;
        let (backend, recorder, payload) = (&mut *self.backend, &mut *self.recorder, &self.declared.payload);
        let outcome = match site.pass.body {
            Body::Empty => Ok(()),
            Body::Encode(body) => Encoder::run(site, backend, recorder, |encoder| encoders.get(body).run(encoder)),
            Body::Portable(body) => {
                Encoder::run(site, backend, recorder, |encoder| hosted.portable.get(body).run(encoder, host))
            }
            Body::Native(body) => {
                run_native(site, queue, backend, self.raws, |gpu| hosted.native.get(body).run(gpu, host))
            }
            Body::Parallel(_) if site.frame.graph.replays(site.pass) => {
                backend.replay(self.replayed);
                self.replayed += 1;
                Ok(())
            }
            Body::Parallel(body) => {
                run_native(site, queue, backend, self.raws, hosted.parallel.get(body).with_host(host, arena))
            }
            Body::Kernel(kernel) => {
                declarative::run_kernel(site, kernel, payload, &self.plan.lowered, recorder, backend)
            }
            _ => declarative::run_transfer(site, payload, uploads, &mut recorder.downloads, self.id, backend),
        };
        outcome.map_err(|error| site.frame.names.blame_pass(error, site.pass.origin))
    }
}

#[inline]
fn run_native<B: Backend>(
    site: &Site<'_>,
    queue: Queue,
    backend: &mut B,
    raws: &mut Vec<Raw<B>>,
    body: impl FnOnce(&Native<'_, B>) -> Result<()>,
) -> Result<()> {
    raws.clear();
    Raw::resolve(site, backend, raws)?;
    let mut outcome = Ok(());
    backend.native(site.native_setup(queue), |context| outcome = Native::run(context, site, raws, body));
    outcome
}
