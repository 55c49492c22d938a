//! Generated meshes, all in one pair of buffers.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use framewright::{PersistentBuffer, VertexFormat, VertexLayout};
use glam::{Vec2, Vec3, vec2, vec3};

/// A mesh. Each reaches about 1 from its centre, and its front faces run counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// A square that faces up.
    Plane,
    /// A cube with sharp edges.
    Box,
    /// A cube with rounded edges.
    RoundedBox,
    /// A sphere.
    Sphere,
    /// An upright fluted shaft, open at both ends.
    Column,
    /// A (2, 3) torus knot around the z axis.
    Knot,
}

impl Shape {
    /// Every shape. `shape as usize` is its index here.
    pub const ALL: [Self; 6] = [Self::Plane, Self::Box, Self::RoundedBox, Self::Sphere, Self::Column, Self::Knot];
}

/// A vertex of any mesh.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// The unit normal.
    pub normal: Vec3,
    /// The unit direction of growing u. That of growing v is on the side of `cross(normal, tangent) * tangent.w`.
    pub tangent: [f32; 4],
    /// From 0 to 1 across each surface.
    pub uv: Vec2,
}

impl Vertex {
    /// Its attributes, named like its fields.
    pub fn layout() -> VertexLayout {
        VertexLayout::per_vertex()
            .attribute("position", VertexFormat::Float3)
            .attribute("normal", VertexFormat::Float3)
            .attribute("tangent", VertexFormat::Float4)
            .attribute("uv", VertexFormat::Float2)
    }
}

/// Triangles on the CPU.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// Appends the triangles of `shape`, and gives their range of indices.
    pub fn add(&mut self, shape: Shape) -> Range<u32> {
        let first = self.indices.len() as u32;
        match shape {
            Shape::Plane => self.add_surface([1, 1], |uv| vec3(uv.x * 2.0 - 1.0, 0.0, 1.0 - uv.y * 2.0)),
            Shape::Box => self.add_cube(1, |point| point),
            Shape::RoundedBox => self.add_cube(10, round_edges),
            Shape::Sphere => self.add_surface([40, 20], sphere),
            Shape::Column => self.add_surface([84, 3], column),
            Shape::Knot => self.add_surface([240, 20], knot),
        }
        first..self.indices.len() as u32
    }

    fn add_cube(&mut self, cells: u32, deform: fn(Vec3) -> Vec3) {
        for out in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let up = if out.y == 0.0 { Vec3::Y } else { Vec3::Z };
            let right = up.cross(out);
            self.add_surface([cells; 2], |uv| deform(out + right * (uv.x * 2.0 - 1.0) + up * (uv.y * 2.0 - 1.0)));
        }
    }

    /// Adds a grid over the unit square. Seen from the front, u runs right and v runs up.
    pub(crate) fn add_surface(&mut self, [columns, rows]: [u32; 2], point: impl Fn(Vec2) -> Vec3) {
        const STEP: f32 = 1e-3;
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                // A pole has no tangent, so look from just beside it.
                let near = uv.with_y(uv.y.clamp(STEP, 1.0 - STEP));
                let slope = |axis: Vec2| (point(near + axis * STEP) - point(near - axis * STEP)).normalize();
                let tangent = slope(Vec2::X);
                let normal = tangent.cross(slope(Vec2::Y)).normalize();
                self.vertices.push(Vertex { position: point(uv), normal, tangent: tangent.extend(1.0).into(), uv });
                if row < rows && column < columns {
                    let below = first + row * (columns + 1) + column;
                    let above = below + columns + 1;
                    self.indices.extend([below, below + 1, above + 1, below, above + 1, above]);
                }
            }
        }
    }
}

fn round_edges(point: Vec3) -> Vec3 {
    const RADIUS: f32 = 0.14;
    // Crowd the grid towards the edges, where the surface bends.
    let crowded = point.map(|x| x * (1.7 - 0.7 * x.abs()));
    let core = crowded.clamp(Vec3::splat(RADIUS - 1.0), Vec3::splat(1.0 - RADIUS));
    core + (crowded - core).normalize() * RADIUS
}

fn around_y(turns: f32, radius: f32, height: f32) -> Vec3 {
    let (sine, cosine) = (turns * TAU).sin_cos();
    vec3(sine * radius, height, cosine * radius)
}

fn sphere(uv: Vec2) -> Vec3 {
    let (sine, cosine) = (uv.y * PI).sin_cos();
    around_y(uv.x, sine, -cosine)
}

fn column(uv: Vec2) -> Vec3 {
    let (flute, taper) = (0.03 * (uv.x * TAU * 14.0).cos(), 0.16 * uv.y * uv.y);
    around_y(uv.x, 0.97 + flute - taper, uv.y * 2.0 - 1.0)
}

fn knot(uv: Vec2) -> Vec3 {
    const TUBE_RADIUS: f32 = 0.165;
    let ((sin2, cos2), (sin3, cos3)) = ((uv.x * TAU * 2.0).sin_cos(), (uv.x * TAU * 3.0).sin_cos());
    let (outward, forward) = (vec3(cos2, sin2, 0.0), vec3(-sin2, cos2, 0.0));
    // The curve lies on a torus, whose normal gives the tube a frame that closes on itself.
    let normal = outward * cos3 + Vec3::Z * sin3;
    let (major, minor) = (0.6, 0.27);
    let along = forward * 2.0 * (major + minor * cos3) + (Vec3::Z * cos3 - outward * sin3) * 3.0 * minor;
    let (sine, cosine) = (uv.y * TAU).sin_cos();
    outward * major + normal * minor + (normal * cosine + normal.cross(along.normalize()) * sine) * TUBE_RADIUS
}

/// Every [`Shape`], ready to bring into a frame.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// Each a [`Vertex`].
    pub vertices: PersistentBuffer,
    /// Each 32 bits, counted from the first vertex of all.
    pub indices: PersistentBuffer,
    ranges: [Range<u32>; Shape::ALL.len()],
}

impl Geometry {
    /// Generates the meshes.
    pub fn generate() -> Self {
        let mut mesh = Mesh::default();
        let ranges = Shape::ALL.map(|shape| mesh.add(shape));
        let vertices = PersistentBuffer::with_contents(&mesh.vertices);
        Self { vertices, indices: PersistentBuffer::with_contents(&mesh.indices), ranges }
    }

    /// The indices of one shape.
    pub fn range(&self, shape: Shape) -> Range<u32> {
        self.ranges[shape as usize].clone()
    }
}
