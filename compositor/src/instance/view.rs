//! The camera and the lights of a chain.

use framewright::Chain;
use framewright_shader::automatic::{Camera, Light};
use glam::Vec4;

/// What a chain's quads know of the scene, through their automatic values and far corners.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The viewport's camera.
    pub camera: Camera,
    /// The lights.
    pub lights: Vec<Light>,
    /// The ambient light.
    pub ambient: Vec4,
}

impl Default for View {
    fn default() -> Self {
        Self { camera: Camera::default(), lights: Vec::new(), ambient: Vec4::W }
    }
}

impl View {
    /// The view of a chain, to keep up to date.
    pub fn of(chain: &mut Chain) -> &mut Self {
        chain.shared()
    }
}
