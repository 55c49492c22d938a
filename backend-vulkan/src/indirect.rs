//! Full barriers around indirect commands, on NVIDIA's driver.
//!
//! With only the barriers that the specification asks for, driver 580 can hang the GPU on an indirect draw or dispatch.
//! Its OpenGL also lets a copy overtake what an indirect dispatch writes. So a full barrier goes before any barrier
//! that starts or ends at reading arguments, and another between an indirect command and whatever waits for it.

use framewright::backend::{Barrier, MemoryBarrier};
use framewright::{Access, Queue};

/// Says where a full barrier is due.
#[derive(Default)]
pub(crate) struct IndirectGuard {
    /// For each queue, whether it has had an indirect command since its last full barrier.
    is_owed: [bool; 2],
}

impl IndirectGuard {
    #[inline]
    pub fn note_command(&mut self, queue: Queue) {
        self.is_owed[queue as usize] = true;
    }

    /// Whether one must go before these barriers.
    pub fn is_due_before(&mut self, queue: Queue, memory: Option<MemoryBarrier>, barriers: &[Barrier]) -> bool {
        let of_resources = barriers.iter().map(|barrier| barrier.before | barrier.after);
        let mut accesses = of_resources.chain(memory.map(|memory| memory.before | memory.after));
        self.is_due_at_end(queue) || accesses.any(|access| access.contains(Access::INDIRECT))
    }

    /// Whether one must end the queue's batch or frame, after which others wait with no barrier of ours.
    #[inline]
    pub fn is_due_at_end(&mut self, queue: Queue) -> bool {
        std::mem::take(&mut self.is_owed[queue as usize])
    }
}
