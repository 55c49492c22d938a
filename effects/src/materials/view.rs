//! One request to a scene, and what it sees.

use framewright::SceneRequest;
use framewright_shader::automatic::Camera;

use super::{Bounds, MaterialScene, Mesh, Object};
use crate::layers::Slice;

pub(super) struct View<'a, M> {
    pub scene: &'a MaterialScene<M>,
    pub request: &'a SceneRequest<'a>,
    pub slice: Option<&'a Slice>,
    pub camera: Camera,
    /// Its name.
    pub device: String,
}

impl<M: Mesh> View<'_, M> {
    pub fn shows(&self, object: &Object<M>) -> bool {
        object.visibility & self.request.visibility_mask != 0
    }

    /// An object's level of detail, as Ogre's strategy `distance_sphere` finds it.
    pub fn lod(&self, object: &Object<M>) -> u32 {
        let bounds = object.mesh.bounds().transformed(object.world);
        let squared_distance = self.camera.position().distance_squared(bounds.center) - bounds.radius.powi(2);
        object.material.lod(squared_distance.max(0.0) / self.request.lod_bias)
    }
}

/// Whether a sphere reaches into a camera's frustum.
pub(super) fn is_in_view(camera: &Camera, bounds: Bounds) -> bool {
    let center = camera.view.transform_point3(bounds.center);
    // The depth row of a long projection is too coarse to cull by, and a margin covers the rounding of the rest.
    let radius = bounds.radius + 1e-5 * center.length();
    let [x, y, w] = [0, 1, 3].map(|row| camera.projection.row(row));
    let is_outside = |side: glam::Vec4| side.dot(center.extend(1.0)) < -radius * side.truncate().length();
    !([w + x, w - x, w + y, w - y].into_iter().any(is_outside)
        || radius - center.z < camera.near
        || -center.z - radius > camera.far)
}
