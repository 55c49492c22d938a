//! A material's textures, and how they are sampled.

use framewright::{Address, Filter, Sampler, Shape};
use glam::{Mat4, Vec2, Vec3};

use super::PixelFormat;
use crate::problem::{Name, Problem};

/// What a texture unit holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Content {
    /// Nothing, until a compositor's input or the host fills it.
    #[default]
    Empty,
    /// Textures of the host's, or files: one, or the frames of an animation that loops in `seconds`.
    #[non_exhaustive]
    Named {
        /// Their names.
        frames: Vec<Name>,
        /// How long all the frames take. With 0, the first one stays.
        seconds: f32,
    },
    /// A cube map in six files: +x, -x, +y, -y, +z, -z.
    Faces(Vec<Name>),
    /// A texture of a compositor in the same chain, or of global scope.
    #[non_exhaustive]
    Compositor {
        /// The compositor.
        compositor: Name,
        /// Its texture.
        texture: Name,
        /// Which attachment.
        attachment: usize,
    },
    /// A light's shadow map.
    Shadow,
}

/// How a pass with no fragment program combines a texture with the surface's colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// The texture alone.
    Replace,
    /// Their sum.
    Add,
    /// Their product.
    #[default]
    Modulate,
    /// The texture over the colour, by its alpha.
    AlphaBlend,
}

/// What makes a unit's `texture_matrix`. Scaling and turning are about the texture's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UvTransform {
    /// How much larger the texture looks.
    pub scale: Vec2,
    /// Added to the coordinates.
    pub scroll: Vec2,
    /// The angle, in degrees.
    pub rotate: f32,
    /// How often in a second the texture passes by, along each axis.
    pub scroll_speed: Vec2,
    /// Turns in a second.
    pub rotate_speed: f32,
    /// Takes the place of all of those.
    pub matrix: Option<Mat4>,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self {
            scale: Vec2::ONE,
            scroll: Vec2::ZERO,
            rotate: 0.0,
            scroll_speed: Vec2::ZERO,
            rotate_speed: 0.0,
            matrix: None,
        }
    }
}

impl UvTransform {
    /// The matrix at `time`.
    pub(crate) fn at(&self, time: f64) -> Mat4 {
        if *self == Self::default() {
            return Mat4::IDENTITY;
        }
        let moved = |fixed: f32, speed: f32, cycle: f32| {
            if speed == 0.0 { fixed } else { (-f64::from(speed) * time).rem_euclid(1.0) as f32 * cycle }
        };
        let centre = Vec3::new(0.5, 0.5, 0.0);
        let about_centre = |matrix| Mat4::from_translation(centre) * matrix * Mat4::from_translation(-centre);
        let scroll = Vec3::new(
            moved(self.scroll.x, self.scroll_speed.x, 1.0),
            moved(self.scroll.y, self.scroll_speed.y, 1.0),
            0.0,
        );
        let turn = Mat4::from_rotation_z(moved(self.rotate, self.rotate_speed, 360.0).to_radians());
        let scale = Mat4::from_scale(self.scale.recip().extend(1.0));
        self.matrix.unwrap_or(about_centre(turn) * Mat4::from_translation(scroll) * about_centre(scale))
    }
}

/// One texture of a pass. Samplers find it by its place among the pass's units.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureUnit {
    /// What it holds.
    pub content: Content,
    /// What a file is loaded as. A file that holds a volume, a cube or an array is always loaded as one.
    pub shape: Shape,
    /// The most mip levels that a file gets after its first.
    pub extra_mips: u8,
    /// Whether an 8-bit file holds sRGB, to be decoded when it is sampled.
    pub gamma: bool,
    /// Whether a grey file is loaded as alpha.
    pub is_alpha: bool,
    /// A file keeps only the channels and the precision of this format.
    pub format: Option<PixelFormat>,
    /// Which of the vertices' sets of coordinates a pass with no vertex program gives it.
    pub coordinate_set: u8,
    /// How it is sampled.
    pub sampler: Sampler,
    /// The mip level that a compute program binds as an image.
    pub image_mip: u8,
    /// The transform of its coordinates.
    pub transform: UvTransform,
    /// How a pass with no fragment program uses it.
    pub combine: Combine,
    /// What only such a pass would need, and Framewright lacks.
    pub(crate) fixed_function: Option<Problem>,
    /// What only its `texture_matrix` would need, and Framewright lacks.
    pub(crate) waves: Option<Problem>,
}

impl Default for TextureUnit {
    fn default() -> Self {
        let mut sampler = Sampler::LINEAR.border([0, 0, 0, u8::MAX]).address(Address::Repeat);
        sampler.mip = Some(Filter::Nearest);
        Self {
            content: Content::Empty,
            shape: Shape::Flat,
            extra_mips: u8::MAX,
            gamma: false,
            is_alpha: false,
            format: None,
            coordinate_set: 0,
            sampler,
            image_mip: 0,
            transform: UvTransform::default(),
            combine: Combine::default(),
            fixed_function: None,
            waves: None,
        }
    }
}

impl TextureUnit {
    /// An empty unit, which repeats and filters linearly within the nearest mip level.
    pub fn new() -> Self {
        Self::default()
    }

    /// A unit that holds the host's texture, or the file, of this name.
    pub fn named(name: impl Into<Name>) -> Self {
        Self::animated([name], 0.0)
    }

    /// A unit that shows such textures in turn, and starts again after `seconds`.
    pub fn animated(frames: impl IntoIterator<Item = impl Into<Name>>, seconds: f32) -> Self {
        let frames = frames.into_iter().map(Into::into).collect();
        Self { content: Content::Named { frames, seconds }, ..Self::default() }
    }

    /// A unit that holds one attachment of a compositor's texture of chain or global scope.
    pub fn borrowing(compositor: impl Into<Name>, texture: impl Into<Name>, attachment: usize) -> Self {
        let content = Content::Compositor { compositor: compositor.into(), texture: texture.into(), attachment };
        Self { content, ..Self::default() }
    }

    /// With another sampler.
    #[must_use]
    pub fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    pub(crate) fn is_transformed(&self) -> bool {
        self.transform != UvTransform::default() || self.waves.is_some()
    }
}
