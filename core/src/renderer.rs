//! What lasts from frame to frame.

use bumpalo::Bump;

use crate::backend::{Backend, Census, DeviceFacts, FrameId};
use crate::declare::Graph;
use crate::declared::{Declared, Promotes};
use crate::engine::Engine;
use crate::execute::{Bodies, HostBodies, Shelf, Timings};
use crate::report::{self, Report};
use crate::resource::FrameTag;
use crate::rewrite::Rewriter;
use crate::rewriter_slot::RewriterSlot;
use crate::store::Persistents;
use crate::{Error, ErrorKind, Frame, Options, Readback, ReadbackData, Result};

/// Looking through every cache for what is no longer wanted is done once in this many frames.
const SWEEP_INTERVAL: u64 = 16;

/// Runs frames on one device, and owns the plans, memory and pipelines that they need. Back ends make it.
///
/// Dropping it waits for the frames that it submitted itself, and frees all that it made. If that wait times out, it
/// frees nothing of the GPU's, which may still be at work.
///
/// It is `Send` if its back end is, so an engine may start it on one thread and render on another.
pub struct Renderer<B: Backend> {
    arena: Bump,
    facts: DeviceFacts,
    declared: Declared,
    persistents: Persistents,
    rewriter: RewriterSlot,
    engine: Engine<B>,
}

impl<B: Backend> Renderer<B> {
    /// For back ends, whose constructors call it.
    pub fn new(backend: B) -> Self {
        let facts = backend.facts().clone();
        Self {
            arena: Bump::new(),
            facts,
            declared: Declared::default(),
            persistents: Persistents::default(),
            rewriter: RewriterSlot::default(),
            engine: Engine::new(backend),
        }
    }

    /// Starts declaring a frame. `H` is the state that its closures get when it is recorded.
    pub fn frame<H>(&mut self) -> Frame<'_, B, H> {
        self.engine.has_report = false;
        self.declared.clear();
        self.arena.reset();
        let Engine { plans, heaps, recorder, graveyard, .. } = &mut self.engine;
        self.persistents.sweep(graveyard, false);
        recorder.downloads.sweep(graveyard, false);
        if graveyard.last_frame.0.is_multiple_of(SWEEP_INTERVAL) {
            plans.sweep(graveyard.last_frame);
            recorder.pipelines.sweep(graveyard, false);
            heaps.sweep(graveyard.last_frame, graveyard);
        }
        let error = self.poll().err();

        let Self { arena, facts, declared, persistents, rewriter, engine } = self;
        let (encoders, uploads) = (Bodies::new(arena), Shelf::new_in(arena));
        let graph =
            Graph { tag: FrameTag::unique(), arena, facts, declared, persistents, rewriter, encoders, uploads, error };
        Frame { graph, bodies: HostBodies::new(arena), engine }
    }

    /// Delivers the read-backs and times of the frames that have retired, frees what they held, and gives the last
    /// of them. It never waits. Starting a frame does it too.
    pub fn poll(&mut self) -> Result<FrameId> {
        self.engine.abandon_open_frame();
        self.engine.unless_lost(|Engine { backend, recorder, graveyard, .. }| {
            let retired = backend.retired()?.min(graveyard.last_frame);
            recorder.downloads.deliver(retired, backend)?;
            recorder.clock.collect(retired, backend)?;
            recorder.prober.collect(retired, graveyard, backend)?;
            recorder.pipelines.poll(backend);
            graveyard.destroy_retired(retired, backend);
            Ok(retired)
        })
    }

    /// Waits until `frame` has retired, and [polls](Self::poll). For a frame that the host submitted, it is an error
    /// unless the host has said that it has. After the back end's timeout, it gives [`ErrorKind::Timeout`].
    pub fn wait(&mut self, frame: FrameId) -> Result<()> {
        self.engine.abandon_open_frame();
        self.engine.unless_lost(|engine| engine.backend.wait(frame.min(engine.graveyard.last_frame)))?;
        self.poll().map(drop)
    }

    /// [Waits](Self::wait) for every frame so far.
    pub fn finish(&mut self) -> Result<()> {
        self.wait(self.engine.graveyard.last_frame)
    }

    /// A read-back's data. If it has not arrived yet, this [waits](Self::finish) for every frame so far.
    pub fn receive(&mut self, readback: Readback) -> Result<ReadbackData> {
        if let Some(data) = readback.take() {
            return Ok(data);
        }
        self.finish()?;
        let why = "the read-back has no data: it was taken before, or its pass did not run on this renderer";
        readback.take().ok_or_else(|| Error::new(ErrorKind::Invalid, why))
    }

    /// Gives up all plans and transient memory, and all that is kept for values that were dropped.
    /// Each object goes as soon as its frames have retired.
    pub fn trim(&mut self) -> Result<()> {
        self.release(false);
        self.poll().map(drop)
    }

    fn release(&mut self, drops_all: bool) {
        let Engine { plans, heaps, recorder, graveyard, has_report, .. } = &mut self.engine;
        *has_report = false;
        self.declared.clear();
        plans.clear();
        heaps.retain(graveyard, |_| false);
        recorder.pipelines.sweep(graveyard, drops_all);
        recorder.downloads.sweep(graveyard, true);
        recorder.prober.release(graveyard);
        self.persistents.sweep(graveyard, drops_all);
    }

    /// What the device can do.
    pub fn facts(&self) -> &DeviceFacts {
        &self.facts
    }

    /// The back end, for what only it can do.
    pub fn backend(&self) -> &B {
        &self.engine.backend
    }

    /// The options, to read or change.
    pub fn options(&mut self) -> &mut Options {
        &mut self.engine.options
    }

    /// Sets what turns declarative passes into kernels. A renderer uses the first of these that it has been given:
    ///
    /// | Given by | Rewrites |
    /// |---|---|
    /// | This method | All declarative passes |
    /// | A chain that [brings one](crate::Chain::with_rewriter), when it is applied | All declarative passes |
    /// | A filter, such as a blur, through [`Graph::ensure_filter_rewriter`] | Filters alone |
    pub fn set_rewriter(&mut self, rewriter: impl Rewriter + 'static) {
        self.engine.has_report = false;
        self.engine.plans.clear();
        self.rewriter = RewriterSlot::of_host(rewriter);
    }

    /// Probes the device for [`Promotion::Probe`](crate::Promotion::Probe) now, in a frame of its own, and waits for
    /// it. Without this, the probe rides along with an early frame. It needs a rewriter, and runs only once.
    ///
    /// Gives how many times faster a dispatch was than a draw, unless the options or the device leave nothing to decide.
    pub fn probe(&mut self) -> Result<Option<f32>> {
        let Engine { recorder, options, .. } = &mut self.engine;
        if recorder.prober.decide(options.promotion, &self.facts) == Promotes::NotYet {
            recorder.prober.is_requested = true;
            self.frame().submit(&mut ())?;
            self.finish()?;
        }
        Ok(self.engine.recorder.prober.gain)
    }

    /// What the planner did with the frame that was just recorded, and why. `None` once another has begun.
    pub fn report(&self) -> Option<Report> {
        let plan = self.engine.plans.latest().filter(|_| self.engine.has_report)?;
        Some(report::describe(plan, &self.declared, &self.facts, self.engine.heaps.bytes_in_use))
    }

    /// The GPU times of the last frame that was [timed](Options::timing) and has retired.
    pub fn timings(&self) -> Option<&Timings> {
        self.engine.recorder.clock.latest.as_ref()
    }

    /// How many plans have been made. It stands still while frames repeat.
    pub fn plans_made(&self) -> u64 {
        self.engine.plans.plans_made
    }

    /// What the back end holds.
    pub fn census(&self) -> Census {
        self.engine.backend.census()
    }

    /// Takes the warnings and errors that the driver's validation has reported, if it is on.
    pub fn take_messages(&mut self) -> Vec<String> {
        self.engine.backend.take_messages()
    }
}

impl<B: Backend> Drop for Renderer<B> {
    fn drop(&mut self) {
        self.engine.abandon_open_frame();
        // This also fails if the device is lost, or if the host submitted; then it has promised to wait.
        let waited = self.engine.backend.wait(self.engine.graveyard.last_frame);
        if waited.is_err_and(|error| error.kind() == ErrorKind::Timeout) {
            return;
        }
        // Read-backs outlive their renderer.
        let _ = self.poll();
        self.engine.recorder.downloads.give_up();
        self.release(true);
        self.engine.graveyard.destroy_retired(FrameId(u64::MAX), &mut self.engine.backend);
    }
}
