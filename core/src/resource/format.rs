//! Texel formats.

/// What a shader gets when it reads a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// 0 to 1 in equal steps.
    Unorm,
    /// 0 to 1, stored through the sRGB curve.
    Srgb,
    /// Floating point.
    Float,
    /// Unsigned integers.
    Uint,
    /// Signed integers.
    Sint,
    /// Depth alone.
    Depth,
    /// Depth and stencil.
    DepthStencil,
    /// -1 to 1 in equal steps.
    Snorm,
    /// Stencil alone, which shaders read as unsigned integers.
    Stencil,
}

macro_rules! formats {
    (@block) => { [1, 1] };
    (@block $block:expr) => { $block };
    ($($name:ident: $encoding:ident, $channels:literal, $bytes:literal, $qualifier:expr $(, $block:expr)?;)*) => {
        /// How a texture stores its texels. Channels are named in memory order; packed formats, from the lowest bit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = concat!(stringify!($encoding), ", ", $bytes, " byte(s) a texel", $(", or rather a block of ", stringify!($block),)? ".")] $name,)*
        }

        impl Format {
            /// Every format. `format as usize` is its index here.
            pub const ALL: &[Format] = &[$(Format::$name,)*];

            /// What a shader gets when it reads this format.
            pub const fn encoding(self) -> Encoding {
                match self { $(Format::$name => Encoding::$encoding,)* }
            }

            /// How many channels are stored.
            pub const fn channels(self) -> u32 {
                match self { $(Format::$name => $channels,)* }
            }

            /// The width and height of the blocks that it is stored in. Only a compressed format's are more than a texel.
            pub const fn block_size(self) -> [u32; 2] {
                match self { $(Format::$name => formats!(@block $($block)?),)* }
            }

            /// The size of one texel, or of one block in a compressed format.
            pub const fn texel_bytes(self) -> u32 {
                match self { $(Format::$name => $bytes,)* }
            }

            /// The GLSL layout qualifier for a storage image of this format, if GLSL has one.
            pub const fn image_qualifier(self) -> Option<&'static str> {
                match self { $(Format::$name => $qualifier,)* }
            }
        }
    };
}

formats! {
    R8Unorm: Unorm, 1, 1, Some("r8");
    Rg8Unorm: Unorm, 2, 2, Some("rg8");
    Rgba8Unorm: Unorm, 4, 4, Some("rgba8");
    Rgba8Srgb: Srgb, 4, 4, None;
    Bgra8Unorm: Unorm, 4, 4, None;
    Bgra8Srgb: Srgb, 4, 4, None;
    R16Unorm: Unorm, 1, 2, Some("r16");
    Rg16Unorm: Unorm, 2, 4, Some("rg16");
    Rgba16Unorm: Unorm, 4, 8, Some("rgba16");
    R16Float: Float, 1, 2, Some("r16f");
    Rg16Float: Float, 2, 4, Some("rg16f");
    Rgba16Float: Float, 4, 8, Some("rgba16f");
    R32Float: Float, 1, 4, Some("r32f");
    Rg32Float: Float, 2, 8, Some("rg32f");
    Rgba32Float: Float, 4, 16, Some("rgba32f");
    R8Uint: Uint, 1, 1, Some("r8ui");
    Rgba8Uint: Uint, 4, 4, Some("rgba8ui");
    R16Uint: Uint, 1, 2, Some("r16ui");
    R32Uint: Uint, 1, 4, Some("r32ui");
    Rg32Uint: Uint, 2, 8, Some("rg32ui");
    Rgba32Uint: Uint, 4, 16, Some("rgba32ui");
    R32Sint: Sint, 1, 4, Some("r32i");
    Rgb10A2Unorm: Unorm, 4, 4, Some("rgb10_a2");
    Rg11B10Float: Float, 3, 4, Some("r11f_g11f_b10f");
    Depth16Unorm: Depth, 1, 2, None;
    Depth32Float: Depth, 1, 4, None;
    Depth24Stencil8: DepthStencil, 2, 4, None;
    Depth32FloatStencil8: DepthStencil, 2, 8, None;
    R8Snorm: Snorm, 1, 1, Some("r8_snorm");
    Rg8Snorm: Snorm, 2, 2, Some("rg8_snorm");
    Rgba8Snorm: Snorm, 4, 4, Some("rgba8_snorm");
    R16Snorm: Snorm, 1, 2, Some("r16_snorm");
    Rg16Snorm: Snorm, 2, 4, Some("rg16_snorm");
    Rgba16Snorm: Snorm, 4, 8, Some("rgba16_snorm");
    Rg8Uint: Uint, 2, 2, Some("rg8ui");
    Rg16Uint: Uint, 2, 4, Some("rg16ui");
    Rgba16Uint: Uint, 4, 8, Some("rgba16ui");
    R8Sint: Sint, 1, 1, Some("r8i");
    Rg8Sint: Sint, 2, 2, Some("rg8i");
    Rgba8Sint: Sint, 4, 4, Some("rgba8i");
    R16Sint: Sint, 1, 2, Some("r16i");
    Rg16Sint: Sint, 2, 4, Some("rg16i");
    Rgba16Sint: Sint, 4, 8, Some("rgba16i");
    Rg32Sint: Sint, 2, 8, Some("rg32i");
    Rgba32Sint: Sint, 4, 16, Some("rgba32i");
    Rgb10A2Uint: Uint, 4, 4, Some("rgb10_a2ui");
    Bgr10A2Unorm: Unorm, 4, 4, None;
    B5G6R5Unorm: Unorm, 3, 2, None;
    Bgr5A1Unorm: Unorm, 4, 2, None;
    Abgr4Unorm: Unorm, 4, 2, None;
    Rgb9E5Float: Float, 3, 4, None;
    Stencil8: Stencil, 1, 1, None;
    Bc1Unorm: Unorm, 4, 8, None, [4, 4];
    Bc1Srgb: Srgb, 4, 8, None, [4, 4];
    Bc2Unorm: Unorm, 4, 16, None, [4, 4];
    Bc2Srgb: Srgb, 4, 16, None, [4, 4];
    Bc3Unorm: Unorm, 4, 16, None, [4, 4];
    Bc3Srgb: Srgb, 4, 16, None, [4, 4];
    Bc4Unorm: Unorm, 1, 8, None, [4, 4];
    Bc4Snorm: Snorm, 1, 8, None, [4, 4];
    Bc5Unorm: Unorm, 2, 16, None, [4, 4];
    Bc5Snorm: Snorm, 2, 16, None, [4, 4];
    Bc6hUfloat: Float, 3, 16, None, [4, 4];
    Bc6hFloat: Float, 3, 16, None, [4, 4];
    Bc7Unorm: Unorm, 4, 16, None, [4, 4];
    Bc7Srgb: Srgb, 4, 16, None, [4, 4];
    Etc2Rgb8Unorm: Unorm, 3, 8, None, [4, 4];
    Etc2Rgb8Srgb: Srgb, 3, 8, None, [4, 4];
    Etc2Rgb8A1Unorm: Unorm, 4, 8, None, [4, 4];
    Etc2Rgb8A1Srgb: Srgb, 4, 8, None, [4, 4];
    Etc2Rgba8Unorm: Unorm, 4, 16, None, [4, 4];
    Etc2Rgba8Srgb: Srgb, 4, 16, None, [4, 4];
    EacR11Unorm: Unorm, 1, 8, None, [4, 4];
    EacR11Snorm: Snorm, 1, 8, None, [4, 4];
    EacRg11Unorm: Unorm, 2, 16, None, [4, 4];
    EacRg11Snorm: Snorm, 2, 16, None, [4, 4];
    Astc4x4Unorm: Unorm, 4, 16, None, [4, 4];
    Astc4x4Srgb: Srgb, 4, 16, None, [4, 4];
    Astc5x4Unorm: Unorm, 4, 16, None, [5, 4];
    Astc5x4Srgb: Srgb, 4, 16, None, [5, 4];
    Astc5x5Unorm: Unorm, 4, 16, None, [5, 5];
    Astc5x5Srgb: Srgb, 4, 16, None, [5, 5];
    Astc6x5Unorm: Unorm, 4, 16, None, [6, 5];
    Astc6x5Srgb: Srgb, 4, 16, None, [6, 5];
    Astc6x6Unorm: Unorm, 4, 16, None, [6, 6];
    Astc6x6Srgb: Srgb, 4, 16, None, [6, 6];
    Astc8x5Unorm: Unorm, 4, 16, None, [8, 5];
    Astc8x5Srgb: Srgb, 4, 16, None, [8, 5];
    Astc8x6Unorm: Unorm, 4, 16, None, [8, 6];
    Astc8x6Srgb: Srgb, 4, 16, None, [8, 6];
    Astc8x8Unorm: Unorm, 4, 16, None, [8, 8];
    Astc8x8Srgb: Srgb, 4, 16, None, [8, 8];
    Astc10x5Unorm: Unorm, 4, 16, None, [10, 5];
    Astc10x5Srgb: Srgb, 4, 16, None, [10, 5];
    Astc10x6Unorm: Unorm, 4, 16, None, [10, 6];
    Astc10x6Srgb: Srgb, 4, 16, None, [10, 6];
    Astc10x8Unorm: Unorm, 4, 16, None, [10, 8];
    Astc10x8Srgb: Srgb, 4, 16, None, [10, 8];
    Astc10x10Unorm: Unorm, 4, 16, None, [10, 10];
    Astc10x10Srgb: Srgb, 4, 16, None, [10, 10];
    Astc12x10Unorm: Unorm, 4, 16, None, [12, 10];
    Astc12x10Srgb: Srgb, 4, 16, None, [12, 10];
    Astc12x12Unorm: Unorm, 4, 16, None, [12, 12];
    Astc12x12Srgb: Srgb, 4, 16, None, [12, 12];
}

impl Format {
    /// Whether the format is for the depth attachment: it holds depth, stencil or both.
    pub const fn is_depth(self) -> bool {
        matches!(self.encoding(), Encoding::Depth | Encoding::DepthStencil | Encoding::Stencil)
    }

    /// Whether the format holds depth.
    pub const fn has_depth(self) -> bool {
        matches!(self.encoding(), Encoding::Depth | Encoding::DepthStencil)
    }

    /// Whether it is stored in blocks of several texels. Such a format is only copied and sampled.
    pub const fn is_compressed(self) -> bool {
        self.block_size()[0] > 1
    }

    /// Whether it is a colour format that a GPU can encode, and so clear or, if the device says so, draw to.
    pub const fn is_writable_color(self) -> bool {
        !self.is_depth() && !self.is_compressed() && !matches!(self, Self::Rgb9E5Float)
    }

    /// The bits of each stored channel, from the lowest; 0 for those that it lacks, and in a compressed format.
    pub fn channel_bits(self) -> [u32; 4] {
        match self {
            Self::Rgb10A2Unorm | Self::Rgb10A2Uint | Self::Bgr10A2Unorm => [10, 10, 10, 2],
            Self::Rg11B10Float => [11, 11, 10, 0],
            Self::Rgb9E5Float => [9, 9, 9, 0],
            Self::B5G6R5Unorm => [5, 6, 5, 0],
            Self::Bgr5A1Unorm => [5, 5, 5, 1],
            Self::Depth24Stencil8 => [24, 8, 0, 0],
            Self::Depth32FloatStencil8 => [32, 8, 0, 0],
            _ if self.is_compressed() => [0; 4],
            _ => {
                let bits = 8 * self.texel_bytes() / self.channels();
                [0, 1, 2, 3].map(|channel| if channel < self.channels() { bits } else { 0 })
            }
        }
    }

    /// Whether a texture of this format can be [seen as](crate::Texture::view_as) `view`.
    ///
    /// Colour formats of one size can stand for each other, and `Stencil8` shows the stencil beside a depth. BGRA and BC
    /// formats have only their sRGB twins, and the other packed and compressed ones nothing: OpenGL stores those in its
    /// own way.
    pub fn can_be_viewed_as(self, view: Self) -> bool {
        const TWINS: [[Format; 2]; 5] = [
            [Format::Bgra8Unorm, Format::Bgra8Srgb],
            [Format::Bc1Unorm, Format::Bc1Srgb],
            [Format::Bc2Unorm, Format::Bc2Srgb],
            [Format::Bc3Unorm, Format::Bc3Srgb],
            [Format::Bc7Unorm, Format::Bc7Srgb],
        ];
        let has_plain_bits = |format: Self| {
            let is_reordered = matches!(format, Self::Bgra8Unorm | Self::Bgra8Srgb | Self::Bgr10A2Unorm);
            !format.is_depth() && !is_reordered && format.channel_bits()[0] >= 8
        };
        let are_alike = has_plain_bits(self) && has_plain_bits(view) && self.texel_bytes() == view.texel_bytes();
        let are_twins = TWINS.iter().any(|pair| pair.contains(&self) && pair.contains(&view));
        self == view || are_alike || are_twins || (self.has_stencil() && view == Self::Stencil8)
    }

    /// The format that a shader declares to use this one as a storage image. For `Rgba8Srgb` that is `Rgba8Unorm`, and
    /// the shader sees the encoded values.
    pub const fn stored_as(self) -> Self {
        if matches!(self, Self::Rgba8Srgb) { Self::Rgba8Unorm } else { self }
    }

    /// Whether the format holds stencil.
    pub const fn has_stencil(self) -> bool {
        matches!(self.encoding(), Encoding::DepthStencil | Encoding::Stencil)
    }

    /// Whether shaders read and write the format as integers.
    pub const fn is_integer(self) -> bool {
        matches!(self.encoding(), Encoding::Uint | Encoding::Sint | Encoding::Stencil)
    }
}
