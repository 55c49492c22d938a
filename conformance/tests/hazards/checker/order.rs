//! Happens-before: follows execution dependency chains, with their availability and visibility operations.

use ash::vk::{AccessFlags2 as Does, PipelineStageFlags2 as Stage};

use super::input::{Region, ResourceId};
use super::scope::{Masks, Scope};

pub const QUEUES: usize = 2;

/// A place in the order of submission, counted over all queues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub queue: usize,
    pub position: Position,
}

/// Something that touches memory.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub at: Point,
    pub work: Work,
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// `rendering` names the render pass of an attachment access.
    Access { stage: Stage, kind: Does, rendering: Option<Position> },
    /// A layout transition or half of an ownership transfer, by the index of its dependency.
    Transition(usize),
}

/// How much must lie between two operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Execution,
    Availability,
    Visibility,
}

/// A barrier, or a semaphore's signal with one wait.
struct Dependency {
    from: Point,
    first: Scope,
    to: Point,
    second: Scope,
    target: Option<(ResourceId, Region)>,
}

impl Dependency {
    fn covers(&self, resource: ResourceId, region: &Region) -> bool {
        self.target.as_ref().is_none_or(|(target, range)| *target == resource && range.contains(region))
    }
}

/// A semaphore signal operation.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub at: Point,
    first: Scope,
    /// How far each queue has surely come once it is seen.
    proves: [Position; QUEUES],
}

/// The stages whose later work follows some operation, and the point from which each does.
#[derive(Default)]
struct Reach {
    steps: Vec<(Point, Stage)>,
    all: [Stage; QUEUES],
}

impl Reach {
    fn extend(&mut self, dependency: &Dependency) {
        let all = &mut self.all[dependency.to.queue];
        if !all.contains(dependency.second.ordered) {
            *all |= dependency.second.ordered;
            self.steps.push((dependency.to, dependency.second.ordered));
        }
    }

    /// The barriers of one command share a position, so they do not chain to each other.
    fn meets(&self, at: Point, stages: Stage) -> bool {
        self.all[at.queue].intersects(stages)
            && (self.steps.iter()).any(|(from, reached)| {
                from.queue == at.queue && from.position < at.position && reached.intersects(stages)
            })
    }
}

#[derive(Default)]
pub struct Order {
    now: Position,
    /// Sorted by `to.position`.
    dependencies: Vec<Dependency>,
    /// For each queue, what its semaphore waits so far prove.
    awaited: [[Position; QUEUES]; QUEUES],
    /// How far the host knows each queue to have come.
    finished: [Position; QUEUES],
}

impl Order {
    pub fn advance(&mut self, queue: usize) -> Point {
        self.now.0 += 1;
        Point { queue, position: self.now }
    }

    /// Adds a barrier, and gives the operation that a transition within it would be.
    pub fn barrier(
        &mut self,
        at: Point,
        [first, second]: [Masks; 2],
        target: Option<(ResourceId, Region)>,
    ) -> Operation {
        let (first, second) = (Scope::first(first), Scope::second(second));
        self.dependencies.push(Dependency { from: at, first, to: at, second, target });
        Operation { at, work: Work::Transition(self.dependencies.len() - 1) }
    }

    pub fn signal(&mut self, queue: usize, stages: Stage) -> Signal {
        let (at, first) = (self.advance(queue), Scope::first(Masks::of_semaphore(stages)));
        let mut proves = [Position::default(); QUEUES];
        if first.is_all_commands() {
            proves = self.awaited[queue];
            proves[queue] = at.position;
        }
        Signal { at, first, proves }
    }

    pub fn wait(&mut self, queue: usize, signal: &Signal, stages: Stage) {
        let (to, second) = (self.advance(queue), Scope::second(Masks::of_semaphore(stages)));
        self.dependencies.push(Dependency { from: signal.at, first: signal.first, to, second, target: None });
        raise(&mut self.awaited[queue], signal.proves);
    }

    pub fn host_sees(&mut self, signal: &Signal) {
        raise(&mut self.finished, signal.proves);
    }

    pub fn host_sees_idle(&mut self) {
        self.finished = [self.now; QUEUES];
    }

    pub fn is_finished(&self, at: Point) -> bool {
        at.position <= self.finished[at.queue]
    }

    /// Whether `later`, which is being submitted, follows what `earlier` did to `region` of `resource`.
    pub fn follows(&self, later: &Operation, earlier: &Operation, place: (ResourceId, &Region), need: Need) -> bool {
        // The signal that the host saw made it available, and a submission makes all that is available visible.
        if self.is_finished(earlier.at) {
            return true;
        }
        match (earlier.work, later.work) {
            // Rasterization order.
            (Work::Access { rendering: Some(first), .. }, Work::Access { rendering: Some(second), .. })
                if first == second =>
            {
                true
            }
            // One queue's layout transitions run in the order of submission.
            (Work::Transition(_), Work::Transition(_)) if earlier.at.queue == later.at.queue => {
                earlier.at.position < later.at.position
            }
            // What is available is visible to a transition.
            (_, Work::Transition(index)) => {
                let own = &self.dependencies[index];
                Self::starts_chain(own, earlier, place, need)
                    || self.any_link(earlier, place, need, |link| {
                        link.to.queue == later.at.queue
                            && link.to.position < later.at.position
                            && link.second.ordered.intersects(own.first.ordered)
                    })
            }
            (_, Work::Access { stage, kind, .. }) => self.any_link(earlier, place, need, |link| {
                link.to.queue == later.at.queue
                    && match need {
                        Need::Visibility => link.second.holds(stage, kind) && link.covers(place.0, place.1),
                        _ => link.second.ordered.contains(stage),
                    }
            }),
        }
    }

    /// Whether a barrier that has finished made `write` visible to the host.
    pub fn host_can_read(&self, write: &Operation, place: (ResourceId, &Region)) -> bool {
        self.any_link(write, place, Need::Visibility, |link| {
            link.second.holds(Stage::HOST, Does::HOST_READ)
                && link.covers(place.0, place.1)
                && self.is_finished(link.to)
        })
    }

    /// Whether `operation` is in the first scope of `dependency`, which makes it available if that is needed.
    fn starts_chain(dependency: &Dependency, operation: &Operation, place: (ResourceId, &Region), need: Need) -> bool {
        let Work::Access { stage, kind, .. } = operation.work else { return false };
        dependency.from.queue == operation.at.queue
            && dependency.from.position > operation.at.position
            && match need {
                Need::Execution => dependency.first.ordered.contains(stage),
                _ => dependency.first.holds(stage, kind) && dependency.covers(place.0, place.1),
            }
    }

    /// Whether any dependency in a chain that starts at `operation` is the one `wanted`.
    fn any_link(
        &self,
        operation: &Operation,
        place: (ResourceId, &Region),
        need: Need,
        wanted: impl Fn(&Dependency) -> bool,
    ) -> bool {
        let mut reach = Reach::default();
        // A transition's writes become available by themselves.
        if let Work::Transition(index) = operation.work {
            if wanted(&self.dependencies[index]) {
                return true;
            }
            reach.extend(&self.dependencies[index]);
        }
        let start = self.dependencies.partition_point(|dependency| dependency.to.position <= operation.at.position);
        for link in &self.dependencies[start..] {
            if reach.meets(link.from, link.first.ordered) || Self::starts_chain(link, operation, place, need) {
                if wanted(link) {
                    return true;
                }
                reach.extend(link);
            }
        }
        false
    }
}

fn raise(known: &mut [Position; QUEUES], proved: [Position; QUEUES]) {
    *known = std::array::from_fn(|queue| known[queue].max(proved[queue]));
}
