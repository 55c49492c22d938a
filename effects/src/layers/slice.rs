//! One range of distances, and how its depth is stored.

use framewright::Encoder;
use framewright_shader::automatic::Camera;
use glam::{Mat4, Vec4};

use super::DepthMode;

/// A slice is drawn from this much of its near distance. Two clips of one triangle never meet exactly, so the nearer
/// slice paints over a margin.
const MARGIN: f64 = 0.9;

/// A part of a camera's frustum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// Only objects with one of these bits are drawn in it. At first all are.
    pub visibility_mask: u32,
    /// Whether the sky is drawn in it. At first it is only in the farthest.
    pub sky: bool,
    /// Whether shadows are drawn in it. At first they are only in the nearest.
    pub shadows: bool,
    whole: Camera,
    mode: DepthMode,
    index: usize,
    count: usize,
}

impl Slice {
    pub(super) fn new(whole: &Camera, mode: DepthMode, index: usize, count: usize) -> Self {
        Self {
            visibility_mask: u32::MAX,
            sky: index + 1 == count,
            shadows: index == 0,
            whole: *whole,
            mode,
            index,
            count,
        }
    }

    /// Its place, from 0 for the nearest.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many slices there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How its depth is stored.
    pub fn mode(&self) -> DepthMode {
        self.mode
    }

    /// The distances along the view axis that belong to it. Each slice ends exactly where the next begins.
    pub fn range(&self) -> std::ops::Range<f32> {
        self.boundary(self.index)..self.boundary(self.index + 1)
    }

    /// The camera to draw it with, and to cull against. It starts a little before the [range](Self::range).
    pub fn camera(&self) -> Camera {
        self.fit(&self.whole)
    }

    /// Any perspective camera, with this slice's near and far planes and its kind of depth.
    pub fn fit(&self, camera: &Camera) -> Camera {
        let (near, far) = self.planes();
        // With logarithmic depth the fragment shader decides what is too far.
        let [constant, per_distance] =
            if self.mode == DepthMode::Logarithmic { [1.0, -near] } else { self.hyperbola() };
        let mut rows = camera.projection.transpose();
        rows.z_axis = rows.w_axis * constant as f32 + Vec4::W * per_distance as f32;
        Camera::new(camera.view, Mat4::transpose(&rows), near as f32, far as f32)
    }

    /// The depth of what is farthest, which the depth buffer starts with.
    pub fn far_depth(&self) -> f32 {
        if self.mode == DepthMode::Reversed { 0.0 } else { 1.0 }
    }

    /// Whether a program needs [`depth_per_fragment`](super::depth_per_fragment) here, given whether it blends with
    /// what lies behind it.
    pub fn needs_depth_per_fragment(&self, is_translucent: bool) -> bool {
        self.mode == DepthMode::Logarithmic || (is_translucent && self.count > 1)
    }

    /// The uniforms of a program with [`depth_per_fragment`](super::depth_per_fragment), by name.
    pub fn uniforms(&self) -> impl Iterator<Item = (&'static str, [f32; 4])> + use<> {
        let range = self.range();
        let nearest = if self.index == 0 { f32::MAX } else { range.start.recip() };
        [("slice_bounds", [nearest, range.end.recip(), self.whole.near, 0.0]), ("slice_depth", self.depth_terms())]
            .into_iter()
    }

    /// Sets those uniforms, if the encoder's pipeline is one with [`depth_per_fragment`](super::depth_per_fragment).
    /// For any other it is a mistake.
    pub fn set_uniforms(&self, encoder: &mut Encoder<'_>) {
        for (name, value) in self.uniforms() {
            encoder.set(name, value);
        }
    }

    /// `depth = x + y / distance - z * log2(distance)`, and in w the far depth.
    pub(super) fn depth_terms(&self) -> [f32; 4] {
        let ((near, far), [constant, per_distance]) = (self.planes(), self.hyperbola());
        let octaves = (far / near).log2();
        let [x, y, z] = match self.mode {
            DepthMode::Logarithmic => [-near.log2() / octaves, 0.0, -1.0 / octaves],
            _ => [constant, per_distance, 0.0],
        };
        [x as f32, y as f32, z as f32, self.far_depth()]
    }

    fn hyperbola(&self) -> [f64; 2] {
        let (near, far) = self.planes();
        let scale = 1.0 / (1.0 - near / far);
        if self.mode == DepthMode::Reversed { [-scale * near / far, scale * near] } else { [scale, -scale * near] }
    }

    fn planes(&self) -> (f64, f64) {
        let range = self.range();
        let near = (f64::from(range.start) * MARGIN).max(self.whole.near.into());
        (near, range.end.into())
    }

    fn boundary(&self, index: usize) -> f32 {
        let Camera { near, far, .. } = self.whole;
        if index == self.count {
            return far;
        }
        (f64::from(near) * (f64::from(far) / f64::from(near)).powf(index as f64 / self.count as f64)) as f32
    }
}
