//! Ogre's numbers for the parts of a scene.

use std::ops::RangeInclusive;

/// The render queues that effects apply to. Later ones hold overlays, which the host draws after the chain.
pub const SCENE_QUEUES: RangeInclusive<u8> = 0..=95;
/// The render queue of ordinary objects.
pub const MAIN_QUEUE: u8 = 50;
