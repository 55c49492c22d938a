//! An outline as a careful programmer would arrange it with no graph to help.
//!
//! All images last, and transients of one description share one when they can. Passes on the same attachments share
//! a render pass, and each arrangement of the histories has steps of its own.

use std::collections::HashMap;

use framewright::{Layout, Usage};

use super::outline::{Access, BufferId, Image, ImageId, Job, Life, Outline, Part, Pass, Run};

/// One submission. They come in this order, with `Odd` and `Even` taking turns for as long as is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// What fills the lasting resources.
    Setup,
    /// Frame 0.
    First,
    /// Frames 1, 3 and so on.
    Odd,
    /// Frames 2, 4 and so on.
    Even,
    /// What brings the result to the CPU.
    ReadBack,
}

impl Turn {
    const ALL: [Self; 5] = [Self::Setup, Self::First, Self::Odd, Self::Even, Self::ReadBack];

    /// That of the frame with this number.
    pub fn of_frame(number: usize) -> Self {
        match number {
            0 => Self::First,
            _ if number % 2 == 1 => Self::Odd,
            _ => Self::Even,
        }
    }

    /// The outline's passes for it.
    pub fn passes(self, outline: &Outline) -> &[Pass] {
        match self {
            Self::Setup => &outline.setup,
            Self::First | Self::Odd | Self::Even => &outline.passes,
            Self::ReadBack => std::slice::from_ref(&outline.read_back),
        }
    }
}

/// All that a step does with one image.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The first part that it uses. The rest of the image is kept in the same layout.
    pub part: Part,
    /// Each kind of access, once.
    pub accesses: Vec<Access>,
    /// The layout that suits them all.
    pub layout: Layout,
}

impl Claim {
    /// Whether it changes the image.
    pub fn writes(&self) -> bool {
        self.accesses.iter().any(|access| access.writes())
    }
}

/// What a step does with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferAccess {
    /// Fills it.
    Upload,
    /// Reads vertices or instances.
    Vertices,
    /// Reads indices.
    Indices,
    /// Reads uniforms.
    Uniform,
}

/// Jobs that need no barrier between them: one render pass, one dispatch, one copy, or some uploads.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The jobs, in terms of [`Script::images`].
    pub jobs: Vec<Job>,
    /// The images that they use.
    pub images: Vec<Claim>,
    /// The buffers that they use. After the first frame, those that never change are left out.
    pub buffers: Vec<(BufferId, BufferAccess)>,
}

impl Step {
    /// Whether it is a dispatch.
    pub fn is_compute(&self) -> bool {
        self.jobs[0].run().is_some_and(Run::is_compute)
    }

    /// The run whose attachments open its render pass, if it is one.
    pub fn opener(&self) -> Option<&Run> {
        self.jobs[0].run().filter(|run| !run.is_compute())
    }

    fn takes(&self, job: &Job) -> bool {
        let parts = |run: &Run| run.attachments.iter().map(|target| target.part).collect::<Vec<_>>();
        match (&self.jobs[0], job) {
            (Job::Run(first), Job::Run(next)) => next.blends() && parts(first) == parts(next),
            (Job::Upload(_), Job::Upload(_)) => true,
            _ => false,
        }
    }

    fn claim(&mut self, part: Part, access: Access) {
        let (layout, _) = needs(access);
        match self.images.iter_mut().find(|claim| claim.part.image == part.image) {
            Some(claim) if claim.accesses.contains(&access) => {}
            Some(claim) => {
                claim.accesses.push(access);
                claim.layout = if claim.layout == layout { layout } else { Layout::General };
            }
            None => self.images.push(Claim { part, accesses: vec![access], layout }),
        }
    }
}

/// The images and steps of a contender that has no transients.
#[derive(Clone, Debug)]
pub struct Script {
    /// Each image, and what it is made for.
    pub images: Vec<(Image, Usage)>,
    /// By [`Turn`].
    pub turns: [Vec<Step>; 5],
}

impl Script {
    pub(super) fn new(outline: &Outline) -> Self {
        let (mut images, homes) = find_homes(outline);
        let turns = Turn::ALL.map(|turn| {
            let mut steps: Vec<Step> = Vec::new();
            for mut job in turn.passes(outline).iter().map(|pass| pass.job.clone()) {
                for used in job.uses_mut() {
                    let index = used.part.image.0;
                    used.part.image = homes[match (outline.images[index].life, turn) {
                        (Life::Previous, Turn::First | Turn::Even) => index + 1,
                        (Life::Next, Turn::First | Turn::Even) => index - 1,
                        _ => index,
                    }];
                    images[used.part.image.0].1 |= needs(used.access).1;
                }
                let mut step = steps.pop_if(|last| last.takes(&job)).unwrap_or_default();
                job.uses_mut().into_iter().for_each(|used| step.claim(used.part, used.access));
                for used in buffer_uses(&job) {
                    let is_settled = outline.buffers[used.0.0].is_lasting && matches!(turn, Turn::Odd | Turn::Even);
                    if !is_settled && !step.buffers.contains(&used) {
                        step.buffers.push(used);
                    }
                }
                step.jobs.push(job);
                steps.push(step);
            }
            steps
        });
        Self { images, turns }
    }

    /// Makes something of each step, in the order of the turns.
    pub fn prepare<T>(&self, mut make: impl FnMut(&Step) -> anyhow::Result<T>) -> anyhow::Result<Vec<Vec<T>>> {
        self.turns.iter().map(|steps| steps.iter().map(&mut make).collect()).collect()
    }
}

/// The images that are really made, and the one in which each of the outline's lives.
fn find_homes(outline: &Outline) -> (Vec<(Image, Usage)>, Vec<ImageId>) {
    let mut spans = HashMap::new();
    for (number, pass) in outline.passes.iter().enumerate() {
        for used in pass.job.clone().uses_mut() {
            spans.entry(used.part.image).or_insert([number; 2])[1] = number;
        }
    }
    // Beside each image, the pass from which it is free again.
    let mut made: Vec<(Image, usize)> = Vec::new();
    let home = |(index, image): (usize, &Image)| {
        let span = spans.get(&ImageId(index)).filter(|_| image.life == Life::Transient);
        let is_free =
            |(other, from): &(Image, usize)| other.desc == image.desc && span.is_some_and(|it| it[0] >= *from);
        let home = made.iter().position(is_free).unwrap_or_else(|| {
            made.push((*image, 0));
            made.len() - 1
        });
        made[home].1 = span.map_or(usize::MAX, |[_, last]| last + 1);
        ImageId(home)
    };
    let homes = outline.images.iter().enumerate().map(home).collect();
    (made.into_iter().map(|(image, _)| (image, Usage::empty())).collect(), homes)
}

fn needs(access: Access) -> (Layout, Usage) {
    match access {
        Access::Sample => (Layout::ReadOnly, Usage::SAMPLED),
        Access::StorageRead | Access::StorageWrite => (Layout::General, Usage::STORAGE),
        Access::Color(_) | Access::Depth => (Layout::Attachment, Usage::ATTACHMENT),
        // It may be sampled too, and the peers have no other layout for both.
        Access::DepthTest => (Layout::General, Usage::ATTACHMENT),
        Access::CopyRead => (Layout::CopySource, Usage::COPY_SOURCE),
        Access::CopyWrite => (Layout::CopyDestination, Usage::COPY_DESTINATION),
    }
}

fn buffer_uses(job: &Job) -> Vec<(BufferId, BufferAccess)> {
    match job {
        Job::Upload(buffer) => vec![(*buffer, BufferAccess::Upload)],
        Job::Run(run) => {
            let mut uses = Vec::from_iter(run.constants.map(|buffer| (buffer, BufferAccess::Uniform)));
            if let Some(meshes) = run.meshes() {
                let accesses = [BufferAccess::Vertices, BufferAccess::Vertices, BufferAccess::Indices];
                uses.extend(meshes.buffers.into_iter().zip(accesses));
            }
            uses
        }
        Job::Copy(_) | Job::ReadBack(_) => Vec::new(),
    }
}
