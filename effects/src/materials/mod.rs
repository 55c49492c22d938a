//! Draws the host's meshes with multi-pass materials, from code or from Ogre's scripts.
//!
//! In each frame, fill a [`MaterialScene`] with the camera, the lights and the [`Object`]s. It is the scene of a chain,
//! or of [layers](crate::layers). It orders the passes, repeats them for the lights, sets their automatic values and
//! draws shadow maps; the host's [`Mesh`] is called back for each draw.

mod batch;
mod draw;
mod material;
mod mesh;
mod order;
mod shadows;
mod view;

use framewright::{Attachments, Clock, Error, Fill, Graph, Result, Scene, SceneRequest};
use framewright_compositor::MAIN_QUEUE;
use framewright_shader::automatic::{Camera, Light};
use glam::{Mat4, Vec3, Vec4};
pub use material::MeshMaterial;
pub use mesh::{Bounds, IndexedMesh, Mesh};
pub use shadows::Shadows;
pub(crate) use shadows::shadow_defines;
use shadows::{cube_face, perspective};
use view::View;

use crate::layers::Slice;

/// The scheme whose technique, if a material has one, draws an object into shadow maps. Otherwise the first pass of
/// its usual technique does.
pub const SHADOW_CASTER_SCHEME: &str = "ShadowCaster";

/// A mesh with its material, in one frame.
#[derive(Clone)]
#[non_exhaustive]
pub struct Object<M> {
    /// What is drawn.
    pub mesh: M,
    /// How it is drawn.
    pub material: MeshMaterial,
    /// From its own space to the world's.
    pub world: Mat4,
    /// Its render queue. Lower ones are drawn first.
    pub queue: u8,
    /// It is drawn where a request's visibility mask shares a bit with this.
    pub visibility: u32,
    /// Whether it casts shadows, unless it is translucent and its material does not say otherwise.
    pub casts_shadows: bool,
    /// The automatic values `custom 0`, `custom 1` and so on.
    pub custom: Vec<Vec4>,
}

impl<M> Object<M> {
    /// An object in the main queue, which is always visible and casts shadows.
    pub fn new(mesh: M, material: &MeshMaterial, world: Mat4) -> Self {
        let material = material.clone();
        Self { mesh, material, world, queue: MAIN_QUEUE, visibility: u32::MAX, casts_shadows: true, custom: Vec::new() }
    }

    /// In another render queue.
    #[must_use]
    pub fn queue(self, queue: u8) -> Self {
        Self { queue, ..self }
    }

    /// With other visibility bits.
    #[must_use]
    pub fn visibility(self, visibility: u32) -> Self {
        Self { visibility, ..self }
    }

    /// Casting shadows, or not.
    #[must_use]
    pub fn casts_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }
}

/// What one frame shows. Make one, and set its fields.
#[non_exhaustive]
pub struct MaterialScene<M> {
    /// The viewport's camera.
    pub camera: Camera,
    /// The cameras that compositors ask for by name.
    pub cameras: Vec<(String, Camera)>,
    /// The objects. Within a queue the opaque ones keep this order, and the translucent ones follow from back to front.
    pub objects: Vec<Object<M>>,
    /// The lights.
    pub lights: Vec<Light>,
    /// The ambient light.
    pub ambient: Vec3,
    /// The colour behind everything.
    pub background: [f32; 4],
    /// The automatic value `fog_colour`.
    pub fog_color: Vec4,
    /// The automatic value `fog_params`: density, start, end, and one over the depth.
    pub fog: Vec4,
    /// The time.
    pub clock: Clock,
    /// How lights that cast shadows do so. With `None`, none does.
    pub shadows: Option<Shadows>,
    /// The scheme for requests that name none.
    pub scheme: Option<String>,
    /// Draws lines or points in place of the filled triangles of each pass that allows it.
    pub fill: Fill,
}

impl<M> MaterialScene<M> {
    /// An empty, unlit scene with shadows switched on.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            cameras: Vec::new(),
            objects: Vec::new(),
            lights: Vec::new(),
            ambient: Vec3::ZERO,
            background: [0.0, 0.0, 0.0, 1.0],
            fog_color: Vec4::ONE,
            fog: Vec4::ZERO,
            clock: Clock::default(),
            shadows: Some(Shadows::default()),
            scheme: None,
            fill: Fill::Solid,
        }
    }

    /// Draws one slice, from the callback of [`Layers::scene`](crate::layers::Layers::scene). Materials need no change
    /// for any depth mode.
    pub fn draw_slice<'f>(
        &self,
        graph: &mut Graph<'f>,
        slice: &Slice,
        request: &SceneRequest<'_>,
        attachments: &mut Attachments,
    ) where
        M: Mesh + 'f,
    {
        self.draw_or_fail(graph, Some(slice), request, attachments);
    }

    fn draw_or_fail<'f>(
        &self,
        graph: &mut Graph<'f>,
        slice: Option<&Slice>,
        request: &SceneRequest<'_>,
        attachments: &mut Attachments,
    ) where
        M: Mesh + 'f,
    {
        let outcome = self.camera_for(request).and_then(|camera| {
            let camera = slice.map_or(camera, |slice| slice.fit(&camera));
            let device = graph.facts().name.clone();
            batch::declare(graph, &View { scene: self, request, slice, camera, device }, attachments)
        });
        if let Err(error) = outcome {
            graph.fail(error);
        }
    }

    fn camera_for(&self, request: &SceneRequest<'_>) -> Result<Camera> {
        let named = |name: &str| match self.cameras.iter().find(|(known, _)| known == name) {
            Some(&(_, camera)) => Ok(camera),
            None => Err(Error::unknown_name("camera", name, self.cameras.iter().map(|(known, _)| known.as_str()))),
        };
        let camera = request.camera.map_or(Ok(self.camera), named)?;
        Ok(request.face.map_or(camera, |face| {
            perspective(cube_face(camera.position(), face.into()), glam::Vec2::ONE, camera.near, camera.far)
        }))
    }
}

impl<'f, F: AsMut<Graph<'f>>, M: Mesh + 'f> Scene<F> for MaterialScene<M> {
    fn draw(&mut self, frame: &mut F, request: &SceneRequest<'_>, attachments: &mut Attachments) {
        self.draw_or_fail(frame.as_mut(), None, request, attachments);
    }

    fn background(&self) -> [f32; 4] {
        self.background
    }
}
