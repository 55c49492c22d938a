//! Commands that Vulkan does not have, by which a native pass says what its real commands would do.

use ash::vk;

use super::with_state;
use crate::checker::{Access, Command, DISPATCHED, Effect, GRAPHICS};

#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// All of a buffer, which must have been made with this usage.
    Buffer(vk::Buffer, vk::BufferUsageFlags),
    View(vk::ImageView, vk::ImageLayout),
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub place: Place,
    pub stage: vk::PipelineStageFlags2,
    pub kind: vk::AccessFlags2,
    pub effect: Effect,
}

/// Records one command that makes all these accesses.
pub fn touch(commands: vk::CommandBuffer, touches: &[Touch]) {
    with_state(commands, |state| {
        state.record(commands, |to| {
            let possible = if to.is_rendering() { GRAPHICS } else { DISPATCHED };
            let mut accesses = Vec::new();
            for &Touch { place, stage, kind, effect } in touches {
                to.state.require(possible.contains(stage), "a stage runs on the wrong side of a render pass");
                let access = match place {
                    Place::Buffer(buffer, usage) => {
                        to.require_usage(buffer, usage);
                        to.range(buffer, 0, vk::WHOLE_SIZE, stage, kind)
                    }
                    Place::View(view, layout) => to.view(view, layout, stage, kind),
                };
                accesses.push(Access { effect, ..access });
            }
            to.push(Command::Action(accesses));
        });
    });
}

/// Stands for a draw that writes these aspects of the attachments.
pub fn draw_to(commands: vk::CommandBuffer, aspects: vk::ImageAspectFlags) {
    with_state(commands, |state| state.record(commands, |to| to.draw_to(aspects)));
}
