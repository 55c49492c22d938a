//! The bits of `glMemoryBarrier` that each step needs. Only writes to storage need any.

use framewright_gl::glow;

use crate::cpu::workload::{Access, Step};

pub struct Barriers {
    /// For each image, the kinds of access that do not yet see its last write.
    stale: Vec<u32>,
}

impl Barriers {
    pub fn new(images: usize) -> Self {
        Self { stale: vec![0; images] }
    }

    /// Call it for each step in order.
    pub fn before(&mut self, step: &Step) -> u32 {
        let accesses =
            || step.images.iter().flat_map(|claim| claim.accesses.iter().map(|&it| (claim.part.image.0, it)));
        let bits = accesses().fold(0, |bits, (image, access)| match access {
            // Stores must also wait for whatever read the image before.
            Access::StorageWrite => bits | glow::SHADER_IMAGE_ACCESS_BARRIER_BIT,
            _ => bits | self.stale[image] & bit(access),
        });
        self.stale.iter_mut().for_each(|stale| *stale &= !bits);
        for (image, _) in accesses().filter(|(_, access)| *access == Access::StorageWrite) {
            self.stale[image] = glow::ALL_BARRIER_BITS;
        }
        bits
    }
}

fn bit(access: Access) -> u32 {
    match access {
        Access::Sample => glow::TEXTURE_FETCH_BARRIER_BIT,
        Access::StorageRead | Access::StorageWrite => glow::SHADER_IMAGE_ACCESS_BARRIER_BIT,
        Access::Color(_) | Access::Depth | Access::DepthTest => glow::FRAMEBUFFER_BARRIER_BIT,
        // The result is read back through a framebuffer.
        Access::CopyRead | Access::CopyWrite => glow::TEXTURE_UPDATE_BARRIER_BIT | glow::FRAMEBUFFER_BARRIER_BIT,
    }
}
