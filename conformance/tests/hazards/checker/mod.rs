//! Replays submitted Vulkan commands against the specification's rules of synchronization and memory aliasing.
//!
//! It knows nothing of Framewright. Where the specification leaves a choice to the driver, it assumes the worst:
//! any subresource of an image may lie anywhere in that image's memory.

mod fault;
mod hazards;
mod input;
mod order;
mod resource;
mod scope;
mod state;

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk;
pub use fault::{Fault, FaultKind};
pub use input::{Access, Barrier, Command, Effect, QueueInfo, Region, ResourceId};
pub use order::{Operation, Point, QUEUES, Signal};
use order::{Order, Position, Work};
use resource::Resource;
pub use resource::{Binding, Contents};
pub use scope::{DISPATCHED, GRAPHICS, Masks, is_write};

/// The device's `bufferImageGranularity`.
pub const GRANULARITY: u64 = 64 << 10;

/// What the commands so far have exercised.
#[derive(Clone, Copy, Debug, Default)]
pub struct Met {
    /// Writes to memory in which another resource's accesses were still in flight.
    pub takeovers: usize,
    /// Completed queue family ownership transfers.
    pub handovers: usize,
    pub accesses: usize,
    pub barriers: usize,
}

#[derive(Default)]
pub struct Checker {
    pub order: Order,
    pub faults: Vec<Fault>,
    pub met: Met,
    /// The stages whose features the device was created without.
    pub disabled_stages: vk::PipelineStageFlags2,
    pub names: BTreeMap<ResourceId, String>,
    resources: BTreeMap<ResourceId, Resource>,
    /// The debug label of each command that has one.
    labels: Vec<(Position, Arc<str>)>,
    /// Where the open render pass began.
    rendering: Option<Position>,
}

impl Checker {
    pub fn report(&mut self, kind: FaultKind, message: String) {
        const MAX_KEPT: usize = 12;
        if self.faults.len() < MAX_KEPT {
            self.faults.push(Fault { kind, message });
        }
    }

    pub fn bind(&mut self, id: ResourceId, whole: &Region, is_image: bool, binding: Binding) {
        let mut new = Resource::new(whole, is_image, binding);
        for (&other, old) in &mut self.resources {
            if new.overlaps(old, GRANULARITY) {
                old.aliases.push(id);
                new.aliases.push(other);
            }
        }
        self.resources.insert(id, new);
    }

    pub fn forget(&mut self, id: ResourceId) {
        for alias in self.resources.remove(&id).map(|gone| gone.aliases).unwrap_or_default() {
            self.resources.get_mut(&alias).expect("aliases are mutual").aliases.retain(|&other| other != id);
        }
    }

    /// The layout and contents of each part of a resource.
    pub fn parts(&self, id: ResourceId) -> Vec<(vk::ImageLayout, Contents)> {
        self.resources[&id].parts.iter().map(|part| (part.layout, part.contents)).collect()
    }

    /// Replays the next command of a queue, and says where in the order it stands.
    pub fn replay(&mut self, queue: QueueInfo, label: Option<&Arc<str>>, command: &Command) -> Point {
        let at = self.order.advance(queue.index);
        self.labels.extend(label.map(|label| (at.position, label.clone())));
        match command {
            Command::Action(accesses) => self.act(queue, at, accesses, None),
            Command::BeginRendering(loads) => {
                self.rendering = Some(at.position);
                self.act(queue, at, loads, self.rendering);
            }
            Command::EndRendering(stores) => {
                let rendering = self.rendering.take();
                self.act(queue, at, stores, rendering);
            }
            Command::Barriers(barriers) => self.synchronize(queue, at, barriers),
        }
        at
    }

    pub fn check_stages(&mut self, queue: QueueInfo, stages: vk::PipelineStageFlags2) {
        if stages.intersects(self.disabled_stages) {
            self.report(FaultKind::IllegalStage, format!("the device lacks a feature for one of {stages:?}"));
        }
        if !queue.has_graphics && !scope::WITHOUT_GRAPHICS.contains(stages) {
            self.report(
                FaultKind::IllegalStage,
                format!("queue {} has no graphics, but meets {stages:?}", queue.index),
            );
        }
    }

    fn act(&mut self, queue: QueueInfo, at: Point, accesses: &[Access], rendering: Option<Position>) {
        // A write replaces the record of what came before, so what the command does after one is checked first.
        for (index, access) in accesses.iter().enumerate() {
            let follows_write = accesses[..index].iter().any(|it| it.resource == access.resource && is_write(it.kind));
            if follows_write && let Some(resource) = self.resources.get_mut(&access.resource) {
                resource.split(&access.region);
                self.check_hazards(access.resource, &access.region, &Operation::of(access, at, rendering));
            }
        }
        for access in accesses {
            self.met.accesses += 1;
            self.check_stages(queue, access.stage);
            let operation = Operation::of(access, at, rendering);
            self.visit(access.resource, &access.region, &operation, |resource| {
                state::access(resource, access, queue.family)
            });
        }
    }

    fn synchronize(&mut self, queue: QueueInfo, at: Point, barriers: &[Barrier]) {
        if self.rendering.is_some() {
            self.report(FaultKind::Misuse, format!("{} has a barrier within a render pass", self.label(at)));
        }
        for barrier in barriers {
            self.met.barriers += 1;
            self.check_stages(queue, barrier.source.stages | barrier.destination.stages);
            let mut masks = [barrier.source, barrier.destination];
            // Each half of a transfer ignores the other half's access mask, and a release is in no stage.
            match barrier.families {
                Some([from, _]) if from == queue.family => masks[1] = Masks::default(),
                Some(_) => {
                    masks[0].accesses = vk::AccessFlags2::NONE;
                    self.met.handovers += 1;
                }
                None => {}
            }
            let transition = self.order.barrier(at, masks, barrier.target.clone());
            if let Some((id, region)) = &barrier.target {
                if barrier.families.is_some() || barrier.layouts.is_some_and(|[old, new]| old != new) {
                    self.visit(*id, region, &transition, |resource| {
                        state::transition(resource, barrier, region, queue)
                    });
                } else if let (Some(resource), Some([layout, _])) = (self.resources.get_mut(id), barrier.layouts) {
                    resource.split(region);
                    let complaint = state::expect_layout(resource, region, layout);
                    self.complain(*id, &transition, complaint);
                }
            }
        }
    }

    /// Checks an operation for hazards, and lets `change` check and update the resource's state.
    fn visit(
        &mut self,
        id: ResourceId,
        region: &Region,
        operation: &Operation,
        change: impl FnOnce(&mut Resource) -> Option<state::Complaint>,
    ) {
        let Some(resource) = self.resources.get_mut(&id) else {
            return self.report(FaultKind::Misuse, format!("{} is used without memory", self.name(id)));
        };
        resource.split(region);
        let complaint = change(resource);
        self.check_hazards(id, region, operation);
        self.complain(id, operation, complaint);
        self.remember(id, region, operation);
    }

    fn complain(&mut self, id: ResourceId, operation: &Operation, complaint: Option<state::Complaint>) {
        if let Some((kind, text)) = complaint {
            self.report(kind, format!("{} of {}: {text}", self.describe(operation), self.name(id)));
        }
    }

    pub fn name(&self, id: ResourceId) -> String {
        format!("\"{}\" ({})", self.names.get(&id).map_or("", String::as_str), id.0)
    }

    fn label(&self, at: Point) -> String {
        let found = self.labels.binary_search_by_key(&at.position, |(position, _)| *position);
        let name = found.map_or("", |index| &self.labels[index].1);
        format!("command {} \"{name}\" on queue {}", at.position.0, at.queue)
    }

    fn describe(&self, operation: &Operation) -> String {
        match operation.work {
            Work::Access { stage, kind, .. } => format!("{kind:?} at {stage:?} in {}", self.label(operation.at)),
            Work::Transition(_) => format!("the barrier in {}", self.label(operation.at)),
        }
    }
}

impl Operation {
    pub fn of(access: &Access, at: Point, rendering: Option<Position>) -> Self {
        Self { at, work: Work::Access { stage: access.stage, kind: access.kind, rendering } }
    }

    fn writes(&self) -> bool {
        match self.work {
            Work::Access { kind, .. } => is_write(kind),
            Work::Transition(_) => true,
        }
    }
}
