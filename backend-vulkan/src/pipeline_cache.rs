//! The pipeline cache, and its saved form.
//!
//! Drivers check whose data they are given, but not whether it is whole, and some crash on a file that was cut short. So
//! the saved form is a checksum, and then the driver's bytes.

use ash::vk;
use framewright::Result;

use crate::error::{During, ensure};

#[derive(Default)]
pub(crate) enum Source {
    #[default]
    None,
    Lent(vk::PipelineCache),
    Saved(Vec<u8>),
}

pub(crate) struct PipelineCache {
    /// Null if there is none.
    pub raw: vk::PipelineCache,
    /// The device, if the cache is ours to destroy.
    owner: Option<ash::Device>,
}

impl PipelineCache {
    /// The device must outlive it.
    pub fn new(device: &ash::Device, source: &Source) -> Result<Self> {
        match source {
            Source::None => Ok(Self { raw: vk::PipelineCache::null(), owner: None }),
            &Source::Lent(raw) => Ok(Self { raw, owner: None }),
            Source::Saved(saved) => {
                let whole = saved.split_first_chunk().filter(|(sum, data)| **sum == checksum(data));
                let info = vk::PipelineCacheCreateInfo::default().initial_data(whole.map_or(&[], |(_, data)| data));
                // SAFETY: the data is none, or just what a driver gave.
                let raw = unsafe { device.create_pipeline_cache(&info, None) }.during("make a pipeline cache")?;
                Ok(Self { raw, owner: Some(device.clone()) })
            }
        }
    }

    pub fn save(&self, device: &ash::Device) -> Result<Vec<u8>> {
        let exists = self.raw != vk::PipelineCache::null();
        ensure!(exists, Invalid, "the renderer keeps no pipeline cache; start it with saved_pipelines(&[])");
        // SAFETY: the cache is this device's, and synchronises itself.
        let data = unsafe { device.get_pipeline_cache_data(self.raw) }.during("read the pipeline cache")?;
        Ok([&checksum(&data)[..], &data].concat())
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        if let Some(device) = &self.owner {
            // SAFETY: the cache is ours, and each thread that builds with it keeps it alive.
            unsafe { device.destroy_pipeline_cache(self.raw, None) }
        }
    }
}

fn checksum(data: &[u8]) -> [u8; 4] {
    crc32fast::hash(data).to_le_bytes()
}
