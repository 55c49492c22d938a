//! The mesh, with its bones, morph targets and textures.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use framewright::{Format, PersistentBuffer, PersistentTexture, TextureDesc, VertexFormat, VertexLayout};
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

use crate::scene::{Mesh, Vertex};

const BONES: usize = 6;
const HALF_HEIGHT: f32 = 1.6;
const CELLS: [u32; 2] = [60, 90];

/// What the nodes add to a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Deformation {
    bone_indices: [u8; 4],
    bone_weights: [f32; 4],
    /// For each target, the offsets of the position and the normal.
    targets: [[Vec3; 2]; 2],
}

pub struct Stalk {
    pub vertices: [PersistentBuffer; 2],
    pub indices: PersistentBuffer,
    pub index_count: u32,
    pub albedo: PersistentTexture,
    pub normals: PersistentTexture,
}

/// An upright rod with round ends, whose thickness `swell` multiplies.
fn rod(swell: impl Fn(Vec2) -> f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_surface(CELLS, |uv| {
        let (height, (sine, cosine)) = (-(uv.y * PI).cos(), (uv.x * TAU).sin_cos());
        let radius = 0.3 * (1.0 - height.powi(8)).max(0.0).sqrt() * swell(vec2(uv.x, height));
        vec3(sine * radius, height * HALF_HEIGHT, cosine * radius)
    });
    mesh
}

fn texture(format: Format, texel: impl Fn(Vec2) -> Vec3) -> PersistentTexture {
    const SIDE: u32 = 256;
    let at = |index: u32| (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
    let texels = (0..SIDE * SIDE).flat_map(|index| texel(at(index)).extend(1.0).to_array());
    let bytes = Vec::from_iter(texels.map(|level| (level * 255.0).round() as u8));
    PersistentTexture::with_texels(TextureDesc::new(SIDE, SIDE, format).all_mips(), bytes)
}

impl Stalk {
    pub fn layouts() -> [VertexLayout; 2] {
        let skinned = VertexLayout::per_vertex()
            .attribute("bone_indices", VertexFormat::Uint8x4)
            .attribute("bone_weights", VertexFormat::Float4);
        let targets = ["morph_position0", "morph_normal0", "morph_position1", "morph_normal1"];
        [Vertex::layout(), targets.iter().fold(skinned, |layout, name| layout.attribute(*name, VertexFormat::Float3))]
    }

    pub fn generate() -> Self {
        let rest = rod(|_| 1.0);
        let beads = rod(|at| 1.25 + 0.6 * (at.y * TAU * 1.5).cos());
        let spiral = rod(|at| 1.1 + 0.3 * (at.x * TAU * 4.0 + at.y * 9.0).sin());
        let deformations = rest.vertices.iter().enumerate().map(|(index, vertex)| {
            // A quadratic B-spline over three bones leaves no kink at a joint.
            let along = (vertex.position.y / HALF_HEIGHT + 1.0) * 0.4999 * (BONES - 2) as f32;
            let (bone, share) = (along as u8, along.fract());
            let [below, above] = [1.0 - share, share].map(|share| 0.5 * share * share);
            let offsets = |target: &Vertex| [target.position - vertex.position, target.normal - vertex.normal];
            Deformation {
                bone_indices: [bone, bone + 1, bone + 2, 0],
                bone_weights: [below, 1.0 - below - above, above, 0.0],
                targets: [&beads, &spiral].map(|target| offsets(&target.vertices[index])),
            }
        });
        let deformations = Vec::from_iter(deformations);
        Self {
            vertices: [PersistentBuffer::with_contents(&rest.vertices), PersistentBuffer::with_contents(&deformations)],
            indices: PersistentBuffer::with_contents(&rest.indices),
            index_count: rest.indices.len() as u32,
            albedo: texture(Format::Rgba8Srgb, |uv| Vec3::splat(0.9 + 0.1 * ((uv.y * TAU * 9.0).sin() * 4.0).tanh())),
            normals: texture(Format::Rgba8Unorm, |uv| {
                let slope = (uv * vec2(12.0, 27.0) * TAU).map(f32::sin) * 0.18;
                slope.extend(1.0).normalize() * 0.5 + 0.5
            }),
        }
    }

    /// Each bone's transform from the rest pose. A wave runs up the stalk.
    pub fn pose(time: f32) -> [Mat4; BONES] {
        let mut parent = Mat4::IDENTITY;
        std::array::from_fn(|bone| {
            let joint = Vec3::Y * HALF_HEIGHT * (2.0 * (bone as f32 - 1.0) / (BONES - 2) as f32 - 1.0);
            let phase = 1.7 * time - 1.3 * bone as f32;
            let turn = Quat::from_scaled_axis(vec3(0.15 * phase.cos(), 0.0, 0.42 * phase.sin()));
            if bone > 0 {
                parent *= Mat4::from_rotation_translation(turn, joint) * Mat4::from_translation(-joint);
            }
            parent
        })
    }
}
