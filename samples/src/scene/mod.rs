//! The demo scene: a golden knot before a curved colonnade, at sunset. It is all generated, in metres with y up.

mod courtyard;
mod mesh;

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};
pub use mesh::{Geometry, Mesh, Shape, Vertex};

/// How a surface takes part in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    /// It is lit, and casts shadows.
    Opaque,
    /// It gives off its colour.
    Emissive,
    /// It is a thin, clear shell.
    Glass,
}

/// Detail that a shader adds to a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// None.
    Plain,
    /// Marble squares with bevelled joints.
    Tiles,
    /// Mottled stone.
    Stone,
}

/// What a surface is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Its linear albedo, or the light that it gives off.
    pub color: Vec3,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// 1 for a metal, and 0 otherwise.
    pub metallic: f32,
    /// Its detail.
    pub pattern: Pattern,
    /// How it takes part in the picture.
    pub finish: Finish,
}

/// A shape in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// Its mesh.
    pub shape: Shape,
    /// From the mesh to the world.
    pub transform: Mat4,
    /// Its surface.
    pub material: Material,
}

/// A perspective camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at.
    pub focus: Vec3,
    /// The angle from the picture's top to its bottom, in radians.
    pub field_of_view: f32,
    /// The distance of the near plane.
    pub near: f32,
}

impl Camera {
    /// From the world to the camera, which looks along -z.
    pub fn view(&self) -> Mat4 {
        view::look_at_mat4(self.eye, self.focus, Vec3::Y)
    }

    /// From the camera to clip space, with depth reversed: 1 at the near plane, and 0 at infinity.
    pub fn reversed_projection(&self, aspect: f32) -> Mat4 {
        proj::vulkan::perspective_infinite_reverse(self.field_of_view, aspect, self.near)
    }
}

/// A light that is infinitely far away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sun {
    /// The unit direction towards it.
    pub direction: Vec3,
    /// The light that reaches a surface which faces it.
    pub color: Vec3,
}

/// A light that shines from a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// Its light at a distance of 1.
    pub color: Vec3,
    /// The distance at which it has faded to nothing.
    pub range: f32,
}

/// The scene at one moment. It has the same objects, in the same order, at every other.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The camera.
    pub camera: Camera,
    /// The sun.
    pub sun: Sun,
    /// The lamps. Each also has an emissive object.
    pub lights: [PointLight; Self::LIGHTS],
    /// All that is drawn.
    pub objects: Vec<Object>,
}

impl Scene {
    /// How many point lights there are.
    pub const LIGHTS: usize = 6;

    /// The scene at `time`, in seconds.
    pub fn at(time: f32) -> Self {
        let mut scene = Self::default();
        scene.animate(time);
        scene
    }

    /// Moves everything to where it is at `time`. Only the first call allocates.
    pub fn animate(&mut self, time: f32) {
        courtyard::arrange(self, time);
    }
}
