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
}

macro_rules! formats {
    ($($name:ident: $encoding:ident, $channels:literal, $bytes:literal, $qualifier:expr;)*) => {
        /// How a texture stores its texels. Channels are named in memory order; packed formats, from the lowest bit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = concat!(stringify!($encoding), ", ", $bytes, " byte(s) a texel.")] $name,)*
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

            /// The size of one texel.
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
}

impl Format {
    /// Whether the format holds depth, with or without stencil.
    pub const fn is_depth(self) -> bool {
        matches!(self.encoding(), Encoding::Depth | Encoding::DepthStencil)
    }

    /// The format that a shader declares to use this one as a storage image. For `Rgba8Srgb` that is `Rgba8Unorm`, and
    /// the shader sees the encoded values.
    pub const fn stored_as(self) -> Self {
        if matches!(self, Self::Rgba8Srgb) { Self::Rgba8Unorm } else { self }
    }

    /// Whether the format holds stencil.
    pub const fn has_stencil(self) -> bool {
        matches!(self.encoding(), Encoding::DepthStencil)
    }

    /// Whether shaders read and write the format as integers.
    pub const fn is_integer(self) -> bool {
        matches!(self.encoding(), Encoding::Uint | Encoding::Sint)
    }
}
