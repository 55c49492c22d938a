//! Follows an engine through the frames that an inspection takes.

use framewright::{Backend, Graph, Readback, Renderer, Timing};

use crate::Inspection;
#[cfg(feature = "thumbnails")]
use crate::thumbnails::Thumbnails;

/// Inspects an engine's frames on request, with no stall. While there is no request it does nothing.
///
/// The first frame after a request runs just as it would, and gives the plan and the times. The second gives the
/// thumbnails: reading every intermediate would change the first one's plan.
#[derive(Default)]
pub struct Inspector {
    run: Option<Run>,
    #[cfg(feature = "thumbnails")]
    thumbnails: Thumbnails,
}

struct Run {
    /// The engine's own choice, which it gets back afterwards.
    timing: Timing,
    inspection: Inspection,
    step: Step,
}

enum Step {
    Requested,
    /// The frame being declared is the one to describe.
    Measuring,
    Measured,
    /// The frame being declared takes the pictures. The read-back says when it has retired.
    Tapping(Readback),
    Tapped(Readback),
}

impl Inspector {
    /// An inspector that has no request.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts an inspection with the next frame, unless one is under way.
    /// It takes over [`Options::timing`](framewright::Options::timing) until [`poll`](Self::poll) gives the result.
    pub fn request(&mut self, renderer: &mut Renderer<impl Backend>) {
        if self.run.is_none() {
            let timing = std::mem::replace(&mut renderer.options().timing, Timing::Passes);
            self.run = Some(Run { timing, inspection: Inspection::default(), step: Step::Requested });
        }
    }

    /// Call it in each frame after the last pass is declared.
    pub fn attach(&mut self, graph: &mut Graph<'_>) {
        let Some(run) = &mut self.run else { return };
        match run.step {
            Step::Requested | Step::Measuring => {
                #[cfg(feature = "thumbnails")]
                self.thumbnails.survey(graph);
                run.step = Step::Measuring;
            }
            Step::Measured | Step::Tapping(_) => {
                let word = graph.buffer("inspection", 4);
                let word = graph.fill("inspection", word, 0);
                run.step = Step::Tapping(graph.read_back_buffer("inspection", word));
                #[cfg(feature = "thumbnails")]
                self.thumbnails.declare(graph, &run.inspection.report);
            }
            Step::Tapped(_) => {}
        }
    }

    /// Call it after each frame is recorded, and before the next begins. It gives the inspection once the second frame
    /// has retired; to have it at once, call [`Renderer::finish`] first. If that frame fails, there are no thumbnails.
    pub fn poll(&mut self, renderer: &mut Renderer<impl Backend>) -> Option<Inspection> {
        let mut run = self.run.take()?;
        run.step = match run.step {
            Step::Measuring => renderer.report().map_or(Step::Requested, |report| {
                // The renderer keeps only the newest times, so no later frame may have any.
                renderer.options().timing = Timing::Off;
                run.inspection.report = report;
                Step::Measured
            }),
            Step::Tapping(_) if renderer.report().is_none() => return Some(run.end(renderer)),
            Step::Tapping(end) => Step::Tapped(end),
            step => step,
        };
        if !matches!(&run.step, Step::Tapped(end) if end.take().is_some()) {
            self.run = Some(run);
            return None;
        }
        if let Some(timings) = renderer.timings() {
            run.inspection.report.add_timings(timings);
        }
        #[cfg(feature = "thumbnails")]
        run.inspection.thumbnails.extend(self.thumbnails.collect());
        Some(run.end(renderer))
    }
}

impl Run {
    fn end(self, renderer: &mut Renderer<impl Backend>) -> Inspection {
        renderer.options().timing = self.timing;
        self.inspection
    }
}
