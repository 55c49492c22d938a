//! Turns the scene's objects into a few instanced draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use framewright::{Buffer, Encoder, Graph, IndexFormat, Pass, VertexFormat, VertexLayout, kind};
use glam::Vec4;

use crate::scene::{Finish, Geometry, Object, Scene, Shape};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    rows: [Vec4; 3],
    previous_rows: [Vec4; 3],
    color: Vec4,
    material: Vec4,
}

impl Instance {
    const BYTES: u64 = size_of::<Self>() as u64;

    pub fn layout() -> VertexLayout {
        let names = ["row0", "row1", "row2", "previous_row0", "previous_row1", "previous_row2", "color", "material"];
        names
            .into_iter()
            .fold(VertexLayout::per_instance(), |layout, name| layout.attribute(name, VertexFormat::Float4))
    }
}

/// A run of instances that one call draws.
struct Batch {
    finish: Finish,
    shape: Shape,
    instances: Range<u64>,
}

pub struct Instances {
    /// Each instance's index among the scene's objects.
    order: Vec<usize>,
    instances: Vec<Instance>,
    batches: Vec<Batch>,
}

impl Instances {
    pub fn new(scene: &Scene) -> Self {
        let key = |&index: &usize| (scene.objects[index].material.finish, scene.objects[index].shape);
        let mut order: Vec<usize> = (0..scene.objects.len()).collect();
        order.sort_by_key(key);
        let mut batches: Vec<Batch> = Vec::new();
        for run in order.chunk_by(|a, b| key(a) == key(b)) {
            let ((finish, shape), start) = (key(&run[0]), batches.last().map_or(0, |last| last.instances.end));
            batches.push(Batch { finish, shape, instances: start..start + run.len() as u64 });
        }
        Self { instances: vec![Instance::zeroed(); order.len()], order, batches }
    }

    pub fn update(&mut self, scene: &Scene, has_past: bool) {
        for (instance, &index) in self.instances.iter_mut().zip(&self.order) {
            let Object { transform, material, .. } = scene.objects[index];
            let rows = [0, 1, 2].map(|row| transform.row(row));
            *instance = Instance {
                rows,
                previous_rows: if has_past { instance.rows } else { rows },
                color: material.color.extend(1.0),
                material: Vec4::new(material.roughness, material.metallic, f32::from(material.pattern as u8), 0.0),
            };
        }
    }

    pub fn upload<'f>(&'f self, graph: &mut Graph<'f>, geometry: &'f Geometry) -> Drawable<'f> {
        let instances = graph.buffer("instances", self.instances.len() as u64 * Instance::BYTES);
        Drawable {
            vertices: graph.persistent_buffer("vertices", &geometry.vertices),
            indices: graph.persistent_buffer("indices", &geometry.indices),
            instances: graph.upload_buffer("upload instances", instances, &self.instances),
            batches: &self.batches,
            geometry,
        }
    }
}

/// The scene's buffers within one frame.
#[derive(Clone, Copy)]
pub struct Drawable<'f> {
    vertices: Buffer,
    indices: Buffer,
    instances: Buffer,
    batches: &'f [Batch],
    geometry: &'f Geometry,
}

impl Drawable<'_> {
    pub fn declare_reads(&self, pass: &mut Pass<'_, '_, kind::Raster>) {
        pass.vertices(self.vertices).vertices(self.instances).indices(self.indices);
    }

    pub fn draw(&self, encoder: &mut Encoder<'_>, is_wanted: impl Fn(Finish, Shape) -> bool) {
        encoder.indices(self.indices, IndexFormat::U32);
        for batch in self.batches.iter().filter(|batch| is_wanted(batch.finish, batch.shape)) {
            let Range { start, end } = batch.instances;
            let instances = self.instances.slice(start * Instance::BYTES..end * Instance::BYTES);
            encoder.vertices(&[self.vertices, instances]);
            encoder.draw_indexed(self.geometry.range(batch.shape), 0, (end - start) as u32);
        }
    }
}
