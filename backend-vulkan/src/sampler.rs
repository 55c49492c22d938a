//! One sampler object for each sampler value.

use std::sync::Arc;

use ash::vk;
use framewright::{Address, Filter, Result, Sampler};
use rustc_hash::FxHashMap;

use crate::error::ensure;
use crate::gpu::{Gpu, Owned};
use crate::state::compare_op;

/// A sampler, and whether it reads integers, which have border colours of their own.
type Key = (Sampler, bool);

#[derive(Default)]
pub(crate) struct Samplers {
    known: FxHashMap<Key, Owned<vk::Sampler>>,
    /// Most bindings repeat the last sampler, and comparing is cheaper than hashing.
    last: Option<(Key, vk::Sampler)>,
    custom_borders: u32,
}

impl Samplers {
    /// Past this many, some value is being animated, and the cache starts again.
    pub const CROWDED: usize = 512;

    pub fn len(&self) -> usize {
        self.known.len()
    }

    #[inline]
    pub fn get(&mut self, gpu: &Arc<Gpu>, sampler: Sampler, reads_integers: bool) -> Result<vk::Sampler> {
        let key = (sampler, reads_integers);
        match self.last {
            Some((last, raw)) if last == key => Ok(raw),
            _ => self.look_up(gpu, key),
        }
    }

    fn look_up(&mut self, gpu: &Arc<Gpu>, key: Key) -> Result<vk::Sampler> {
        let raw = match self.known.get(&key) {
            Some(known) => known.raw,
            None => self.create(gpu, key)?,
        };
        self.last = Some((key, raw));
        Ok(raw)
    }

    #[cold]
    fn create(&mut self, gpu: &Arc<Gpu>, key @ (sampler, reads_integers): Key) -> Result<vk::Sampler> {
        let limits = gpu.limits();
        // The rest is left to the host, and to the caches of frames in flight.
        let most = limits.max_sampler_allocation_count as usize / 4;
        ensure!(self.len() < most, Limit, "more than {most} different samplers are in use");

        let [u, v, w] = sampler.address.map(|address| match address {
            Address::Repeat => vk::SamplerAddressMode::REPEAT,
            Address::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Address::Border => vk::SamplerAddressMode::CLAMP_TO_BORDER,
            _ => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let bias = f32::from(sampler.bias_sixteenths) / 16.0;
        let (fixed_border, is_exact) = nearest_border(sampler.border, reads_integers);
        let mut info = vk::SamplerCreateInfo::default()
            .min_filter(filter(sampler.min))
            .mag_filter(filter(sampler.mag))
            .mipmap_mode(match sampler.mip {
                Some(Filter::Linear) => vk::SamplerMipmapMode::LINEAR,
                _ => vk::SamplerMipmapMode::NEAREST,
            })
            // A quarter keeps to the first level, yet still tells minifying from magnifying.
            .max_lod(if sampler.mip.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .mip_lod_bias(bias.clamp(-limits.max_sampler_lod_bias, limits.max_sampler_lod_bias))
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .anisotropy_enable(sampler.anisotropy > 1 && gpu.features.sampler_anisotropy == vk::TRUE)
            .max_anisotropy(f32::from(sampler.anisotropy).min(limits.max_sampler_anisotropy).max(1.0))
            .compare_enable(sampler.compare.is_some())
            .compare_op(sampler.compare.map(compare_op).unwrap_or_default())
            .border_color(fixed_border);

        let color = vk::ClearColorValue { float32: sampler.border.map(|value| f32::from(value) / 255.0) };
        let mut custom = vk::SamplerCustomBorderColorCreateInfoEXT::default().custom_border_color(color);
        let is_custom = sampler.address.contains(&Address::Border)
            && !(is_exact || reads_integers)
            && self.custom_borders < gpu.properties.custom_borders / 4;
        if is_custom {
            info = info.border_color(vk::BorderColor::FLOAT_CUSTOM_EXT).push_next(&mut custom);
        }
        // SAFETY: each value is within the device's limits, and each feature that it uses is on.
        let made = gpu.own(unsafe { gpu.device.create_sampler(&info, None) }, "make a sampler")?;
        self.custom_borders += u32::from(is_custom);
        Ok(self.known.entry(key).or_insert(made).raw)
    }
}

pub(crate) fn filter(filter: Filter) -> vk::Filter {
    match filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    }
}

/// The nearest of the colours that every device has, and whether it is the very one.
fn nearest_border(wanted: [u8; 4], reads_integers: bool) -> (vk::BorderColor, bool) {
    use vk::BorderColor as Border;
    let fixed = [
        ([0, 0, 0, 0], Border::FLOAT_TRANSPARENT_BLACK, Border::INT_TRANSPARENT_BLACK),
        ([0, 0, 0, 255], Border::FLOAT_OPAQUE_BLACK, Border::INT_OPAQUE_BLACK),
        ([255; 4], Border::FLOAT_OPAQUE_WHITE, Border::INT_OPAQUE_WHITE),
    ];
    let distance =
        |color: [u8; 4]| (0..4).map(|index| u32::from(color[index].abs_diff(wanted[index])).pow(2)).sum::<u32>();
    let (color, float, integer) = fixed.into_iter().min_by_key(|&(color, ..)| distance(color)).unwrap_or(fixed[0]);
    (if reads_integers { integer } else { float }, color == wanted)
}
