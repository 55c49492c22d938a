//! The host's side of a draw.

use std::ops::Range;
use std::sync::Arc;

use framewright::{Buffer, Encoder, IndexFormat, Topology, VertexLayout};
use glam::{Mat4, Vec3, Vec4};

/// A sphere around a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
}

impl Bounds {
    /// A sphere.
    pub const fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    pub(super) fn transformed(self, world: Mat4) -> Self {
        // No direction is stretched more than this, even under shear.
        let axes = [world.x_axis, world.y_axis, world.z_axis].map(Vec4::truncate);
        let stretch = axes.iter().map(|axis| axes.iter().map(|other| axis.dot(*other).abs()).sum()).fold(0.0, f32::max);
        Self::new(world.transform_point3(self.center), self.radius * stretch.sqrt())
    }

    /// The least sphere around both.
    pub(super) fn union(self, other: Self) -> Self {
        let apart = self.center.distance(other.center);
        let radius = 0.5 * (apart + self.radius + other.radius);
        if radius <= self.radius.max(other.radius) {
            return if self.radius > other.radius { self } else { other };
        }
        Self::new(self.center.lerp(other.center, (radius - self.radius) / apart), radius)
    }
}

/// The host's geometry, as handles of one frame. It is cloned for each draw, so keep it small.
pub trait Mesh: Clone {
    /// The layout of each vertex buffer. The attributes `position`, `normal`, `tangent`, `color` and `uv` also feed
    /// the inputs that Ogre's shaders name otherwise.
    fn layouts(&self) -> &[VertexLayout];

    /// One buffer for each layout.
    fn vertices(&self) -> &[Buffer];

    /// A sphere around it, in its own space. It serves culling, sorting, the choice of lights, and shadow maps.
    fn bounds(&self) -> Bounds;

    /// Draws it. The pipeline, its values and the mesh's buffers are bound.
    fn draw(&self, encoder: &mut Encoder<'_>);

    /// Its index buffer.
    fn indices(&self) -> Option<(Buffer, IndexFormat)> {
        None
    }

    /// The arguments of its indirect draws.
    fn arguments(&self) -> Option<Buffer> {
        None
    }

    /// How its vertices form primitives.
    fn topology(&self) -> Topology {
        Topology::Triangles
    }
}

/// A range of indexed triangles in one vertex buffer.
#[derive(Clone, Debug)]
pub struct IndexedMesh {
    layout: Arc<VertexLayout>,
    vertices: Buffer,
    indices: (Buffer, IndexFormat),
    range: Range<u32>,
    bounds: Bounds,
}

impl IndexedMesh {
    /// The triangles of all the indices.
    pub fn new(
        layout: &Arc<VertexLayout>,
        vertices: Buffer,
        indices: Buffer,
        format: IndexFormat,
        bounds: Bounds,
    ) -> Self {
        let count = (indices.bytes() / u64::from(format.bytes())).try_into().unwrap_or(u32::MAX);
        Self { layout: layout.clone(), vertices, indices: (indices, format), range: 0..count, bounds }
    }

    /// Some of the indices in the same buffers.
    #[must_use]
    pub fn part(&self, range: Range<u32>, bounds: Bounds) -> Self {
        Self { range, bounds, ..self.clone() }
    }
}

impl Mesh for IndexedMesh {
    fn layouts(&self) -> &[VertexLayout] {
        std::slice::from_ref(&self.layout)
    }

    fn vertices(&self) -> &[Buffer] {
        std::slice::from_ref(&self.vertices)
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn draw(&self, encoder: &mut Encoder<'_>) {
        encoder.draw_indexed(self.range.clone(), 0, 1);
    }

    fn indices(&self) -> Option<(Buffer, IndexFormat)> {
        Some(self.indices)
    }
}
