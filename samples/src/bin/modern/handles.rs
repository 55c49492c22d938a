//! Vulkan's handles of the acceleration structures that lie in the graph's buffers.
//!
//! The graph owns the memory and knows it only as buffers. A handle is made when a pass first needs it, and is
//! destroyed when the renderer releases its buffer.

use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;
use framewright::{Buffer, Native, Result};
use framewright_vulkan::Vulkan;

use crate::device::{Gpu, driver_error};

#[derive(Clone, Copy, PartialEq)]
struct Place {
    buffer: vk::Buffer,
    offset: u64,
    bytes: u64,
    level: vk::AccelerationStructureTypeKHR,
}

pub struct Handles {
    made: Mutex<Vec<(Place, vk::AccelerationStructureKHR)>>,
    gpu: Arc<Gpu>,
}

impl Handles {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self { made: Mutex::default(), gpu: gpu.clone() }
    }

    /// The structure in a slice of a buffer that the pass has declared.
    pub fn get(
        &self,
        pass: &Native<'_, Vulkan>,
        slice: Buffer,
        level: vk::AccelerationStructureTypeKHR,
    ) -> Result<vk::AccelerationStructureKHR> {
        let place = Place { buffer: pass.buffer(slice)?, offset: slice.offset(), bytes: slice.bytes(), level };
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, handle)) = made.iter().find(|(other, _)| *other == place) {
            return Ok(handle);
        }
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(place.buffer)
            .offset(place.offset)
            .size(place.bytes)
            .ty(level);
        // SAFETY: the buffer is declared as holding structures, so it has that usage.
        let handle = unsafe { self.gpu.structures.create_acceleration_structure(&info, None) }.map_err(driver_error)?;
        made.push((place, handle));
        Ok(handle)
    }

    pub fn release(&self, buffer: vk::Buffer) {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        for (_, handle) in made.extract_if(.., |(place, _)| place.buffer == buffer) {
            // SAFETY: a buffer is released only once every frame that used it has retired.
            unsafe { self.gpu.structures.destroy_acceleration_structure(handle, None) };
        }
    }
}
