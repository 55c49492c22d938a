//! Compositors: named effects made of textures, targets and passes.

use std::ops::RangeInclusive;

use framewright::{Shape, Stencil};

use super::PixelFormat;
use crate::problem::Name;
use crate::queues::SCENE_QUEUES;

/// A named effect, with alternative ways of drawing it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compositor {
    /// Its name.
    pub name: Name,
    /// An instance uses the first one that has its scheme and works, and failing that the first with no scheme.
    pub techniques: Vec<Technique>,
}

impl Compositor {
    /// A compositor with one technique.
    pub fn new(name: impl Into<Name>, technique: Technique) -> Self {
        Self { name: name.into(), techniques: vec![technique] }
    }

    /// Adds another technique.
    #[must_use]
    pub fn technique(mut self, technique: Technique) -> Self {
        self.techniques.push(technique);
        self
    }
}

/// One way of drawing a compositor.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Technique {
    /// The scheme that it serves.
    pub scheme: Option<Name>,
    /// The logic that gives each instance a listener.
    pub logic: Option<Name>,
    /// Its own textures.
    pub textures: Vec<TextureDef>,
    /// The textures that it borrows from other compositors.
    pub references: Vec<TextureRef>,
    /// What it draws into those textures, in order, once in a frame.
    pub targets: Vec<(Name, Target)>,
    /// What it draws into whatever comes after it.
    pub output: Target,
}

impl Technique {
    /// A technique that draws nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets its scheme.
    #[must_use]
    pub fn scheme(self, scheme: impl Into<Name>) -> Self {
        Self { scheme: Some(scheme.into()), ..self }
    }

    /// Sets its logic.
    #[must_use]
    pub fn logic(self, logic: impl Into<Name>) -> Self {
        Self { logic: Some(logic.into()), ..self }
    }

    /// Adds a texture.
    #[must_use]
    pub fn texture(mut self, texture: TextureDef) -> Self {
        self.textures.push(texture);
        self
    }

    /// Borrows `texture` of `compositor`, under the name `local`.
    #[must_use]
    pub fn reference(mut self, local: impl Into<Name>, compositor: impl Into<Name>, texture: impl Into<Name>) -> Self {
        self.references.push(TextureRef {
            local: local.into(),
            compositor: compositor.into(),
            texture: texture.into(),
        });
        self
    }

    /// Adds a target that draws into `texture`.
    #[must_use]
    pub fn target(mut self, texture: impl Into<Name>, target: Target) -> Self {
        self.targets.push((texture.into(), target));
        self
    }

    /// Sets its output.
    #[must_use]
    pub fn output(self, output: Target) -> Self {
        Self { output, ..self }
    }
}

/// A texture's width or height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Extent {
    /// This many texels.
    Texels(u32),
    /// The chain's own, times this, truncated to at least 1.
    Scaled(f32),
}

impl Extent {
    pub(crate) fn of(self, chain: u32) -> u32 {
        match self {
            Self::Texels(texels) => texels,
            Self::Scaled(factor) => ((chain as f32 * factor) as u32).max(1),
        }
    }
}

/// Who can use a compositor's texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The instance alone.
    #[default]
    Local,
    /// Later members of its chain too, and the scene.
    Chain,
    /// Every chain. There is one such texture in a library, so its size must be in texels.
    Global,
}

/// A compositor's texture. It is transient, unless a frame reads it before writing all of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureDef {
    /// Its name within the technique.
    pub name: Name,
    /// Its width and height.
    pub size: [Extent; 2],
    /// One for each attachment. One of them may be a depth format.
    pub formats: Vec<PixelFormat>,
    /// `Flat`, `Cube` or `Array`.
    pub shape: Shape,
    /// An array's layers.
    pub layers: u32,
    /// Whether an 8-bit format is stored as sRGB.
    pub gamma: bool,
    /// The samples in a texel. `None` takes those of the chain's target if the scene is drawn into it, and else 1.
    pub samples: Option<u8>,
    /// Whether shaders read the samples themselves, and not their average.
    pub keeps_samples: bool,
    /// Targets of one size and pool share a depth and stencil buffer. Pool 0 has none, and the default is 1.
    pub depth_pool: u16,
    /// Whether it may be one texture with the like ones of other compositors in its chain, and hold what they drew.
    pub pooled: bool,
    /// Who can use it.
    pub scope: Scope,
}

impl TextureDef {
    /// A texture of the chain's size.
    pub fn new(name: impl Into<Name>, format: impl Into<PixelFormat>) -> Self {
        Self {
            name: name.into(),
            size: [Extent::Scaled(1.0); 2],
            formats: vec![format.into()],
            shape: Shape::Flat,
            layers: 1,
            gamma: false,
            samples: None,
            keeps_samples: false,
            depth_pool: 1,
            pooled: false,
            scope: Scope::Local,
        }
    }

    /// At a fixed size.
    #[must_use]
    pub fn sized(self, width: u32, height: u32) -> Self {
        Self { size: [width, height].map(Extent::Texels), ..self }
    }

    /// At a multiple of the chain's size.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { size: [Extent::Scaled(factor); 2], ..self }
    }

    /// With one more attachment.
    #[must_use]
    pub fn attachment(mut self, format: impl Into<PixelFormat>) -> Self {
        self.formats.push(format.into());
        self
    }

    /// With a wider scope.
    #[must_use]
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

/// Another compositor's texture, of chain or global scope.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureRef {
    /// Its name within this technique.
    pub local: Name,
    /// The compositor that owns it.
    pub compositor: Name,
    /// Its name there.
    pub texture: Name,
}

/// The passes that draw into one texture. Nothing is cleared unless a pass does it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    /// The cube face or array layer.
    pub slice: u16,
    /// Whether the effect before, or the scene, first draws its output here.
    pub takes_previous: bool,
    /// Whether it runs only once after each change of the chain or of its size. An output ignores it.
    pub only_initial: bool,
    /// Scene passes draw only objects with one of these bits.
    pub visibility_mask: u32,
    /// The scene passes' level-of-detail bias.
    pub lod_bias: f32,
    /// The scene passes' material scheme.
    pub material_scheme: Option<Name>,
    /// Whether scene passes draw shadows.
    pub shadows: bool,
    /// Its passes, in order.
    pub passes: Vec<Pass>,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            slice: 0,
            takes_previous: false,
            only_initial: false,
            visibility_mask: u32::MAX,
            lod_bias: 1.0,
            material_scheme: None,
            shadows: true,
            passes: Vec::new(),
        }
    }
}

impl Target {
    /// A target that starts with what the texture holds.
    pub fn new() -> Self {
        Self::default()
    }

    /// A target that starts with the picture so far.
    pub fn previous() -> Self {
        Self { takes_previous: true, ..Self::default() }
    }

    /// Makes it run only once.
    #[must_use]
    pub fn only_initial(self) -> Self {
        Self { only_initial: true, ..self }
    }

    /// Adds a pass.
    #[must_use]
    pub fn pass(mut self, pass: Pass) -> Self {
        self.passes.push(pass);
        self
    }
}

/// The number by which listeners know a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PassId(pub u32);

/// What a quad's vertices get as their normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Normals {
    /// (0, 0, 1)
    #[default]
    Forward,
    /// The corners of the camera's far plane, in view space.
    FarCornersInView,
    /// The same in world space.
    FarCornersInWorld,
}

/// What a clear fills the colour attachments with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClearColor {
    /// The scene's background.
    Background,
    /// This colour.
    Rgba([f32; 4]),
}

/// What a pass clears. What is `None` is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clear {
    /// The colour: by default, transparent black.
    pub color: Option<ClearColor>,
    /// The depth: by default, 1.
    pub depth: Option<f32>,
    /// The stencil: by default, it is kept.
    pub stencil: Option<u8>,
}

impl Default for Clear {
    fn default() -> Self {
        Self { color: Some(ClearColor::Rgba([0.0; 4])), depth: Some(1.0), stencil: None }
    }
}

/// The part of its scene that a pass has the host draw. By default it is all of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScenePass {
    /// The render queues.
    pub queues: RangeInclusive<u8>,
    /// Overrides the target's material scheme.
    pub material_scheme: Option<Name>,
    /// The camera, if it is not the viewport's.
    pub camera: Option<Name>,
    /// Whether the camera is turned to the cube face being drawn.
    pub aligns_to_face: bool,
}

impl Default for ScenePass {
    fn default() -> Self {
        Self { queues: SCENE_QUEUES, material_scheme: None, camera: None, aligns_to_face: false }
    }
}

/// What a pass does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PassKind {
    /// Clears the target.
    Clear(Clear),
    /// Sets the stencil test of all later passes, in this target and in others, until it is set again.
    Stencil(Option<Stencil>),
    /// Draws each pass of the material over the whole target.
    Quad(Normals),
    /// Runs the material's compute programs, with this many work groups.
    Compute([u32; 3]),
    /// Has the host draw part of its scene.
    Scene(ScenePass),
    /// Runs the [`CustomPass`](crate::CustomPass) that is registered under this name.
    Custom(Name),
}

/// A compositor's texture, in the place of a texture unit's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The unit's place in each of the material's passes.
    pub unit: usize,
    /// The texture.
    pub texture: Name,
    /// Which of its attachments.
    pub attachment: usize,
}

/// One step of a [`Target`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pass {
    /// What it does.
    pub kind: PassKind,
    /// The material of a quad or compute pass. Each pass of each instance has its own copy of the parameters.
    pub material: Option<Name>,
    /// Its inputs.
    pub inputs: Vec<Input>,
    /// What listeners know it by.
    pub identifier: PassId,
}

impl Pass {
    /// A pass with no material and no inputs.
    pub fn new(kind: PassKind) -> Self {
        Self { kind, material: None, inputs: Vec::new(), identifier: PassId::default() }
    }

    /// Clears colour, and depth to 1.
    pub fn clear(color: [f32; 4]) -> Self {
        Self::new(PassKind::Clear(Clear { color: Some(ClearColor::Rgba(color)), ..Clear::default() }))
    }

    /// Draws a material over the whole target.
    pub fn quad(material: impl Into<Name>) -> Self {
        Self { material: Some(material.into()), ..Self::new(PassKind::Quad(Normals::default())) }
    }

    /// Runs a material's compute programs.
    pub fn compute(material: impl Into<Name>, groups: [u32; 3]) -> Self {
        Self { kind: PassKind::Compute(groups), ..Self::quad(material) }
    }

    /// Draws some of the host's render queues.
    pub fn scene(queues: RangeInclusive<u8>) -> Self {
        Self::new(PassKind::Scene(ScenePass { queues, ..ScenePass::default() }))
    }

    /// Puts `texture` in texture unit `unit`.
    #[must_use]
    pub fn input(self, unit: usize, texture: impl Into<Name>) -> Self {
        self.input_attachment(unit, texture, 0)
    }

    /// Puts one attachment of `texture` in texture unit `unit`.
    #[must_use]
    pub fn input_attachment(mut self, unit: usize, texture: impl Into<Name>, attachment: usize) -> Self {
        self.inputs.retain(|input| input.unit != unit);
        self.inputs.push(Input { unit, texture: texture.into(), attachment });
        self
    }

    /// Sets what listeners know it by.
    #[must_use]
    pub fn identifier(self, identifier: u32) -> Self {
        Self { identifier: PassId(identifier), ..self }
    }
}
