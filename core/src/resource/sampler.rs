//! How shaders read textures.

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    pub(crate) fn blends_texels(&self) -> bool {
        self.min == Filter::Linear || self.mag == Filter::Linear || self.mip == Some(Filter::Linear)
    }
}
