//! Meshes, cameras and materials for the tests of scenes.

use std::sync::Arc;

use framewright::{
    Attachments, Backend, Format, Graph, IndexFormat, Load, PersistentBuffer, PersistentTexture, Renderer, Scene,
    SceneRequest, Texture, TextureDesc, VertexFormat, VertexLayout,
};
use framewright_compositor::Library;
use framewright_compositor::model::{Material, MaterialPass};
use framewright_effects::lights;
use framewright_effects::materials::{Bounds, IndexedMesh, MaterialScene, MeshMaterial, Object};
use framewright_shader::automatic::Camera;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec2, vec3};

pub const SIDE: u32 = 48;
pub type Stage = MaterialScene<IndexedMesh>;

/// Triangles, with position, normal, tangent and uv.
pub struct Model {
    pub vertices: PersistentBuffer,
    pub indices: PersistentBuffer,
    radius: f32,
}

pub fn layout() -> VertexLayout {
    let layout = VertexLayout::per_vertex().attribute("position", VertexFormat::Float3);
    let layout = layout.attribute("normal", VertexFormat::Float3).attribute("tangent", VertexFormat::Float4);
    layout.attribute("uv", VertexFormat::Float2)
}

impl Model {
    /// A grid over the unit square. `at` gives each corner's position, normal, tangent and uv.
    pub fn grid([columns, rows]: [u32; 2], at: impl Fn(Vec2) -> (Vec3, Vec3, Vec4, Vec2)) -> Self {
        let (mut vertices, mut indices, mut radius) = (Vec::new(), Vec::new(), 0.0_f32);
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (position, normal, tangent, uv) = at(vec2(column as f32 / columns as f32, row as f32 / rows as f32));
            vertices
                .extend([&position.to_array()[..], &normal.to_array(), &tangent.to_array(), &uv.to_array()].concat());
            radius = radius.max(position.length());
            let (below, above) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
            if row < rows && column < columns {
                indices.extend([below, below + 1, above + 1, below, above + 1, above]);
            }
        }
        let (vertices, indices) =
            (PersistentBuffer::with_contents(&vertices), PersistentBuffer::with_contents(&indices));
        Self { vertices, indices, radius }
    }

    /// From -1 to 1 in x and y, facing +z.
    pub fn plate() -> Self {
        Self::grid([1, 1], |uv| ((uv * 2.0 - 1.0).extend(0.0), Vec3::Z, Vec4::new(1.0, 0.0, 0.0, 1.0), uv))
    }

    /// A trefoil tube, which crosses before itself three times as seen along z.
    pub fn knot() -> Self {
        let curve = |turns: f32| {
            let angle = turns * std::f32::consts::TAU;
            let radius = 0.6 + 0.27 * (3.0 * angle).cos();
            vec3(radius * (2.0 * angle).cos(), radius * (2.0 * angle).sin(), 0.3 * (3.0 * angle).sin())
        };
        Self::grid([48, 8], |uv| {
            let along = (curve(uv.x + 1e-3) - curve(uv.x - 1e-3)).normalize();
            let side = along.cross(Vec3::Z).normalize();
            let (sine, cosine) = (uv.y * std::f32::consts::TAU).sin_cos();
            let normal = side * cosine + side.cross(along) * sine;
            (curve(uv.x) + normal * 0.17, normal, along.extend(1.0), uv)
        })
    }

    pub fn object(&self, graph: &mut Graph<'_>, material: &MeshMaterial, world: Mat4) -> Object<IndexedMesh> {
        let vertices = graph.persistent_buffer("vertices", &self.vertices);
        let indices = graph.persistent_buffer("indices", &self.indices);
        let bounds = Bounds::new(Vec3::ZERO, self.radius);
        Object::new(IndexedMesh::new(&Arc::new(layout()), vertices, indices, IndexFormat::U32, bounds), material, world)
    }
}

pub fn placed(center: Vec3, size: f32) -> Mat4 {
    Mat4::from_translation(center) * Mat4::from_scale(Vec3::splat(size))
}

/// With a right angle of view, looking along `along`.
pub fn camera_at(eye: Vec3, along: Vec3, near: f32, far: f32) -> Camera {
    let along = along.normalize();
    let right = along.cross(Vec3::Y).normalize_or(Vec3::X);
    let view = Mat4::from_mat3(Mat3::from_cols(right, right.cross(along), -along).transpose());
    Camera::perspective(view * Mat4::from_translation(-eye), std::f32::consts::FRAC_PI_2, 1.0, near, far)
}

/// It sees all of a plate at the origin, and nothing else.
pub fn facing_plate() -> Camera {
    camera_at(Vec3::Z, Vec3::NEG_Z, 0.1, 20.0)
}

/// Where the ray through a pixel's centre lies at distance 1, in view space.
pub fn ray(index: usize) -> Vec3 {
    let pixel = vec2((index as u32 % SIDE) as f32, (index as u32 / SIDE) as f32);
    (((pixel + 0.5) / SIDE as f32 * 2.0 - 1.0) * vec2(1.0, -1.0)).extend(-1.0)
}

pub fn library(fill: impl FnOnce(&mut Library)) -> Arc<Library> {
    let mut library = Library::new();
    lights::install(&mut library);
    fill(&mut library);
    Arc::new(library)
}

pub fn material(material: Material) -> MeshMaterial {
    let name = material.name.to_string();
    MeshMaterial::new(&library(|library| _ = library.add_material(material)), &name).unwrap()
}

/// A pass with no programs that shows one colour.
pub fn paint(color: Vec4) -> MaterialPass {
    let mut pass = MaterialPass::default();
    (pass.surface.emissive, pass.surface.ambient, pass.surface.diffuse) = (color, Vec4::W, Vec4::W * color.w);
    pass
}

pub fn texture(side: u32, texel: impl Fn(u32, u32) -> Vec3) -> PersistentTexture {
    let texels = (0..side * side).flat_map(|index| texel(index % side, index / side).extend(1.0).to_array());
    let bytes: Vec<_> = texels.map(|share| (share * 255.0).round() as u8).collect();
    PersistentTexture::with_texels(TextureDesc::new(side, side, Format::Rgba8Unorm), bytes)
}

pub fn target(graph: &mut Graph<'_>) -> Texture {
    graph.texture("target", TextureDesc::new(SIDE, SIDE, Format::Rgba16Float))
}

/// A cleared colour and depth buffer.
pub fn attachments(graph: &mut Graph<'_>) -> Attachments {
    let color = target(graph);
    let mut attachments = Attachments::new(color, Load::Clear([0.0, 0.0, 0.0, 1.0]));
    let depth = graph.texture("depth", color.desc().format(Format::Depth32Float));
    attachments.depth = Some((depth, Load::Clear(1.0), Load::Clear(0)));
    attachments
}

pub fn draw<'f>(graph: &mut Graph<'f>, scene: &mut impl Scene<Graph<'f>>, request: &SceneRequest<'_>) -> Texture {
    let mut attachments = attachments(graph);
    scene.draw(graph, request, &mut attachments);
    attachments.finish_clears(graph, "clear");
    attachments.colors()[0].0
}

/// Runs one frame, and reads back the float texture that `declare` returns.
pub fn try_pixels<B: Backend>(
    renderer: &mut Renderer<B>,
    declare: impl FnOnce(&mut Graph<'_>) -> Texture,
) -> framewright::Result<Vec<Vec4>> {
    let mut frame = renderer.frame();
    let texture = declare(&mut frame);
    let readback = frame.read_back("read back", texture);
    frame.submit(&mut ())?;
    renderer.finish()?;
    let bytes = readback.take().unwrap().bytes;
    Ok(match texture.desc().format {
        Format::R32Float => bytemuck::pod_collect_to_vec::<_, f32>(&bytes).into_iter().map(Vec4::splat).collect(),
        _ => {
            let texels = bytemuck::pod_collect_to_vec::<_, [half::f16; 4]>(&bytes);
            texels.into_iter().map(|texel| texel.map(f32::from).into()).collect()
        }
    })
}

pub fn pixels<B: Backend>(renderer: &mut Renderer<B>, declare: impl FnOnce(&mut Graph<'_>) -> Texture) -> Vec<Vec4> {
    try_pixels(renderer, declare).unwrap()
}

/// Draws all of the scene that `fill` makes, which starts with a camera that faces a plate at the origin.
pub fn show<B: Backend>(renderer: &mut Renderer<B>, fill: impl FnOnce(&mut Graph<'_>, &mut Stage)) -> Vec<Vec4> {
    pixels(renderer, |graph| {
        let mut scene = Stage::new(facing_plate());
        fill(graph, &mut scene);
        draw(graph, &mut scene, &SceneRequest::default())
    })
}

/// Compares the colour of each pixel that `expected` has one for, within so many 255ths, and counts those.
#[track_caller]
pub fn assert_colors(pixels: &[Vec4], levels: f32, case: &str, expected: impl Fn(usize) -> Option<Vec3>) -> usize {
    let known = (0..pixels.len()).filter_map(|index| Some((index, expected(index)?)));
    let mut count = 0;
    for (index, color) in known {
        let (found, x, y) = (pixels[index].truncate(), index as u32 % SIDE, index as u32 / SIDE);
        assert!(found.abs_diff_eq(color, levels / 255.0), "{case}: ({x}, {y}) is {found}, not {color}");
        count += 1;
    }
    assert!(count > 0, "{case}: no pixel was compared");
    count
}

pub const MIDDLE: usize = (SIDE * SIDE / 2 + SIDE / 2) as usize;
