//! Sampler objects, one for each state that is met.

use framewright::{Address, Channels, Filter, Sampler};
use rustc_hash::FxHashMap;

use crate::api::{Api, Name, Slots, generated};
use crate::raster::compare;
use crate::sys::{self, GLenum};

/// A sampler, and what its object depends on in the texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SamplerKey {
    sampler: Sampler,
    has_mips: bool,
    is_integer: bool,
}

impl SamplerKey {
    pub fn new(sampler: Sampler, has_mips: bool, is_integer: bool) -> Self {
        // In GL the swizzle belongs to the texture.
        Self { sampler: sampler.channels(Channels::Stored), has_mips, is_integer }
    }
}

#[derive(Default)]
pub(crate) struct Samplers {
    objects: FxHashMap<SamplerKey, Name>,
    /// What each unit asked for last, which saves most look-ups.
    recent: [Option<(SamplerKey, Name)>; Slots::MOST.textures as usize],
}

impl Samplers {
    #[inline]
    pub fn get(&mut self, gl: &Api, unit: u32, key: SamplerKey) -> Name {
        match &mut self.recent[unit as usize] {
            Some((recent, name)) if *recent == key => *name,
            recent => recent.insert((key, *self.objects.entry(key).or_insert_with(|| create(gl, key)))).1,
        }
    }

    pub fn destroy(&mut self, gl: &Api) {
        // SAFETY: the context is current, and reads one name.
        self.objects.drain().for_each(|(_, name)| unsafe { gl.DeleteSamplers(1, &name) });
    }
}

fn create(gl: &Api, SamplerKey { sampler, has_mips, is_integer }: SamplerKey) -> Name {
    let plain = |filter| if filter == Filter::Linear { sys::LINEAR } else { sys::NEAREST };
    // A texture with one level needs no level of detail, which software drivers are slow to work out.
    let min = match (sampler.min, has_mips.then_some(sampler.mip)) {
        (filter, None) => plain(filter),
        (Filter::Nearest, Some(Some(Filter::Linear))) => sys::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Some(Some(Filter::Linear))) => sys::LINEAR_MIPMAP_LINEAR,
        (Filter::Nearest, Some(_)) => sys::NEAREST_MIPMAP_NEAREST,
        (Filter::Linear, Some(_)) => sys::LINEAR_MIPMAP_NEAREST,
    };
    // SAFETY: the context is current, and a border colour has four values.
    unsafe {
        let name = generated(|name| gl.GenSamplers(1, name));
        let set = |parameter, value: GLenum| gl.SamplerParameteri(name, parameter, value as i32);
        set(sys::TEXTURE_MIN_FILTER, min);
        set(sys::TEXTURE_MAG_FILTER, plain(sampler.mag));
        if has_mips && sampler.mip.is_none() {
            // Filtering stays on the first level, while `texelFetch` can still reach the others.
            gl.SamplerParameterf(name, sys::TEXTURE_MAX_LOD, 0.25);
        }
        for (axis, address) in
            [sys::TEXTURE_WRAP_S, sys::TEXTURE_WRAP_T, sys::TEXTURE_WRAP_R].iter().zip(sampler.address)
        {
            set(*axis, wrap(address));
        }
        if is_integer {
            let border = sampler.border.map(|part| u32::from(part / u8::MAX));
            gl.SamplerParameterIuiv(name, sys::TEXTURE_BORDER_COLOR, border.as_ptr());
        } else {
            let border = sampler.border.map(|part| f32::from(part) / 255.0);
            gl.SamplerParameterfv(name, sys::TEXTURE_BORDER_COLOR, border.as_ptr());
        }
        gl.SamplerParameterf(name, sys::TEXTURE_LOD_BIAS, f32::from(sampler.bias_sixteenths) / 16.0);
        if let Some(test) = sampler.compare {
            set(sys::TEXTURE_COMPARE_MODE, sys::COMPARE_REF_TO_TEXTURE);
            set(sys::TEXTURE_COMPARE_FUNC, compare(test));
        }
        let anisotropy = f32::from(sampler.anisotropy).min(gl.features.anisotropy);
        if anisotropy > 1.0 {
            gl.SamplerParameterf(name, sys::TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
        }
        name
    }
}

fn wrap(address: Address) -> GLenum {
    match address {
        Address::Repeat => sys::REPEAT,
        Address::Mirror => sys::MIRRORED_REPEAT,
        Address::Border => sys::CLAMP_TO_BORDER,
        _ => sys::CLAMP_TO_EDGE,
    }
}
