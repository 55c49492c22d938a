//! How a chain asks the host for its scene.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::declare::{Pass, kind};
use crate::pipeline::Stencil;
use crate::resource::Texture;
use crate::{Graph, Load};

/// The attachments that several passes draw into in turn, with their latest handles and any clear that is still due.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Attachments {
    pub(super) colors: SmallVec<[(Texture, Load<[f32; 4]>); 2]>,
    /// The depth attachment, and how the next pass starts its depth and its stencil.
    pub depth: Option<(Texture, Load<f32>, Load<u8>)>,
    pub(super) inputs: SmallVec<[(&'static str, Texture); 1]>,
}

impl Attachments {
    /// One colour attachment, and no depth.
    pub fn new(color: Texture, load: Load<[f32; 4]>) -> Self {
        Self { colors: smallvec::smallvec![(color, load)], ..Self::default() }
    }

    /// The colour attachments, and how the next pass starts each.
    pub fn colors(&self) -> &[(Texture, Load<[f32; 4]>)] {
        &self.colors
    }

    /// The same, to take up a newer handle or to ask for a clear.
    pub fn colors_mut(&mut self) -> &mut [(Texture, Load<[f32; 4]>)] {
        &mut self.colors
    }

    /// Replaces the colour attachments.
    pub fn set_colors(&mut self, colors: impl IntoIterator<Item = (Texture, Load<[f32; 4]>)>) {
        self.colors = colors.into_iter().collect();
    }

    /// Hands the chain's effects a texture that was made while drawing, as [`Chain::set_input`](super::Chain::set_input)
    /// does beforehand.
    pub fn set_input(&mut self, name: &'static str, texture: Texture) {
        self.inputs.push((name, texture));
    }

    /// The latest texture that [`set_input`](Self::set_input) was given as `name`, for callers that have no chain.
    pub fn named_input(&self, name: &str) -> Option<Texture> {
        self.inputs.iter().rfind(|input| input.0 == name).map(|input| input.1)
    }

    /// Makes them the attachments of `pass`. Later passes keep what it draws.
    pub fn attach<K: kind::Draws, X>(&mut self, pass: &mut Pass<'_, '_, K, X>) {
        self.attach_colors(pass);
        if let Some((texture, depth, stencil)) = self.depth {
            self.depth = Some((pass.depth_stencil(texture, depth, stencil), Load::Keep, Load::Keep));
        }
    }

    /// Like [`attach`](Self::attach), for a pass that has no use for depth.
    pub fn attach_colors<K: kind::Draws, X>(&mut self, pass: &mut Pass<'_, '_, K, X>) {
        for color in &mut self.colors {
            *color = (pass.color(color.0, color.1), Load::Keep);
        }
    }

    /// Adds a pass that does the clears that are still due, if any are.
    #[track_caller]
    pub fn finish_clears(&mut self, graph: &mut Graph<'_>, name: &str) {
        if matches!(self.depth, Some((_, Load::Clear(_), _) | (_, _, Load::Clear(_)))) {
            self.attach(&mut graph.raster(name));
        } else if self.colors.iter().any(|(_, load)| matches!(load, Load::Clear(_))) {
            self.attach_colors(&mut graph.raster(name));
        }
    }

    /// Their width and height.
    pub fn size(&self) -> [u32; 2] {
        self.colors
            .first()
            .map(|color| color.0)
            .or(self.depth.map(|depth| depth.0))
            .map_or([0; 2], |texture| texture.size())
    }
}

/// A texture that an effect offers to the scene's materials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OfferedTexture {
    /// The effect's name.
    pub effect: Arc<str>,
    /// Its own name there.
    pub name: Arc<str>,
    /// Which attachment it is, where one name stands for several.
    pub attachment: usize,
    /// Its latest handle.
    pub texture: Texture,
}

impl OfferedTexture {
    /// An offer with these fields.
    pub fn new(effect: Arc<str>, name: Arc<str>, attachment: usize, texture: Texture) -> Self {
        Self { effect, name, attachment, texture }
    }
}

/// What part of the scene to draw, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneRequest<'a> {
    /// The render queues to draw.
    pub queues: RangeInclusive<u8>,
    /// Only objects with one of these bits are drawn.
    pub visibility_mask: u32,
    /// Which of its materials' techniques to draw with, if not the usual ones.
    pub material_scheme: Option<&'a str>,
    /// Above 1, more detail is wanted; below 1, less.
    pub lod_bias: f32,
    /// Whether to draw shadows.
    pub shadows: bool,
    /// The camera's name, if it is not the viewport's own.
    pub camera: Option<&'a str>,
    /// The cube face that the camera should be turned to.
    pub face: Option<u16>,
    /// The stencil test to draw with.
    pub stencil: Option<Stencil>,
    /// The textures that earlier passes of the chain have drawn, and that materials may sample.
    pub textures: &'a [OfferedTexture],
}

impl Default for SceneRequest<'_> {
    /// All of the scene, as the viewport shows it.
    fn default() -> Self {
        Self {
            queues: 0..=u8::MAX,
            visibility_mask: u32::MAX,
            material_scheme: None,
            lod_bias: 1.0,
            shadows: true,
            camera: None,
            face: None,
            stencil: None,
            textures: &[],
        }
    }
}

/// The host's scene, as a chain sees it. `F` is the [`Frame`](crate::Frame), or a [`Graph`] if portable passes do.
pub trait Scene<F> {
    /// Declares the passes that draw what `request` asks for. Each takes its attachments with
    /// [`Attachments::attach`]. Effects choose their size and formats, and may ask several times in a frame.
    fn draw(&mut self, frame: &mut F, request: &SceneRequest<'_>, attachments: &mut Attachments);

    /// The colour behind everything.
    fn background(&self) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
