//! How shaders read textures.

use std::hash::{Hash, Hasher};

/// A comparison of an incoming value with a stored one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

/// How neighbouring texels, or mip levels, are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one is taken.
    Nearest,
    /// The nearest ones are blended.
    Linear,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// The edge texel.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored.
    Mirror,
    /// The sampler's border colour.
    Border,
}

/// Which stored channels a shader gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channels {
    /// (r, g, b, a)
    Stored,
    /// (r, g, b, 1)
    Opaque,
    /// (r, r, r, 1)
    Luminance,
    /// (r, r, r, g)
    LuminanceAlpha,
    /// (0, 0, 0, r)
    Alpha,
}

/// Sampler state. It is a plain value; back ends keep one object for each that they meet.
#[derive(Clone, Copy, Debug, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter when the texture is minified.
    pub min: Filter,
    /// The filter when the texture is magnified.
    pub mag: Filter,
    /// The filter between mip levels. `None` reads the first level only.
    pub mip: Option<Filter>,
    /// Addressing along u, v and w.
    pub address: [Address; 3],
    /// The border colour, in 255ths. It stands for a stored texel: the format keeps its own channels of it, and then
    /// `channels` applies. For a format of integers, each is 0 or 255, which gives 1.
    pub border: [u8; 4],
    /// The most samples of anisotropic filtering; 1 is off. Back ends lower it to what the device has.
    pub anisotropy: u8,
    /// Added to the level of detail, in sixteenths of a level.
    pub bias_sixteenths: i8,
    /// The test of a shadow sampler.
    pub compare: Option<Compare>,
    /// Which stored channels the shader gets.
    pub channels: Channels,
}

impl PartialEq for Sampler {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Hash for Sampler {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&self.bytes());
    }
}

impl Sampler {
    /// The nearest texel of the nearest level, clamped.
    pub const NEAREST: Self = Self::new(Filter::Nearest);
    /// Trilinear, clamped.
    pub const LINEAR: Self = Self::new(Filter::Linear);

    const fn new(filter: Filter) -> Self {
        Self {
            min: filter,
            mag: filter,
            mip: Some(filter),
            address: [Address::Clamp; 3],
            border: [0; 4],
            anisotropy: 1,
            bias_sixteenths: 0,
            compare: None,
            channels: Channels::Stored,
        }
    }

    /// With this addressing along every axis.
    #[must_use]
    pub const fn address(self, address: Address) -> Self {
        Self { address: [address; 3], ..self }
    }

    /// With this colour beyond every edge.
    #[must_use]
    pub const fn border(self, border: [u8; 4]) -> Self {
        Self { border, ..self.address(Address::Border) }
    }

    /// As a shadow sampler.
    #[must_use]
    pub const fn compare(self, compare: Compare) -> Self {
        Self { compare: Some(compare), ..self }
    }

    /// Giving these channels.
    #[must_use]
    pub const fn channels(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    /// Whether it gives the border colour along any axis.
    #[inline]
    pub fn has_border(&self) -> bool {
        self.address.contains(&Address::Border)
    }

    /// Every frame compares each of its samplers with the cached plan's. These bytes are the struct's own, so that a
    /// compiler makes two loads of that, and not a branch for each field.
    #[inline]
    fn bytes(&self) -> [u8; 14] {
        const NO_FILTER: u8 = 2;
        const NO_COMPARISON: u8 = 8;
        let Self { min, mag, mip, address, border, anisotropy, bias_sixteenths, compare, channels } = *self;
        let mip = mip.map_or(NO_FILTER, |filter| filter as u8);
        let compare = compare.map_or(NO_COMPARISON, |compare| compare as u8);
        let [u, v, w] = address.map(|address| address as u8);
        let [red, green, blue, alpha] = border;
        let bias = bias_sixteenths as u8;
        [min as u8, mag as u8, mip, u, v, w, red, green, blue, alpha, anisotropy, bias, compare, channels as u8]
    }

    pub(crate) fn blends_texels(&self) -> bool {
        self.min == Filter::Linear || self.mag == Filter::Linear || self.mip == Some(Filter::Linear)
    }
}
