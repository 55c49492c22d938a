//! Waits for a queue to run dry. Vulkan's own calls for that have no timeout, so a fence goes first.

use ash::prelude::VkResult;
use ash::vk;
use framewright::backend::Timeout;

/// Has `fence` signalled once all that was submitted to `queue` has finished.
///
/// # Safety
/// The handles are the device's, the fence is not pending, and no other thread uses either.
pub(crate) unsafe fn mark_end(device: &ash::Device, queue: vk::Queue, fence: vk::Fence) -> VkResult<()> {
    // SAFETY: the caller's promise is the same.
    unsafe {
        device.reset_fences(&[fence])?;
        device.queue_submit2(queue, &[], fence)
    }
}

/// Whether any of the queues is still at work after the timeout. If so, a fence of the device is left pending.
///
/// # Safety
/// The queues are the device's, and no other thread uses them.
pub(crate) unsafe fn is_stalled(device: &ash::Device, queues: &[vk::Queue], timeout: Timeout) -> bool {
    // SAFETY: the caller vouches for the queues. The fence is destroyed only when no submission holds it.
    unsafe {
        let Ok(fence) = device.create_fence(&vk::FenceCreateInfo::default(), None) else { return false };
        let waited = queues.iter().try_for_each(|&queue| {
            mark_end(device, queue, fence)?;
            device.wait_for_fences(&[fence], true, timeout.nanoseconds())
        });
        let is_stalled = waited == Err(vk::Result::TIMEOUT);
        if !is_stalled {
            device.destroy_fence(fence, None);
        }
        is_stalled
    }
}
