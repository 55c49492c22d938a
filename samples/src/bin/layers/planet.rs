//! Land, sea, clouds and knots around one spot of a planet. That spot is the origin, so floats are finest there.

use std::f32::consts::TAU;

use framewright::{Attachments, Blend, Compare, Cull, Graph, IndexFormat, PersistentBuffer, RasterState, Result};
use framewright_effects::layers::Slice;
use framewright_samples::scene::{Geometry, Shape, Vertex};
use framewright_shader::Compiler;
use glam::{Mat4, Quat, Vec3, vec3};

use crate::shaders::{Shading, glsl};

/// The ground is rings about the origin, each wider than the last by one cell. So it looks equally fine from every
/// point of the flight.
const SECTORS: u32 = 160;
const FIRST_RADIUS: f32 = 1e-4;
const LAST_RADIUS: f32 = 1.3e7;
/// The sea and the clouds are smooth, so their rings start wide.
const FIRST_SMOOTH_RADIUS: f32 = 300.0;
const PLANET_RADIUS: f32 = 6.371e6;
/// Neither lies farther than this from the ground.
const GREATEST_HEIGHT: f32 = 12_000.0;

fn ring_at(radius: f32) -> u32 {
    ((radius.clamp(FIRST_RADIUS, LAST_RADIUS) / FIRST_RADIUS).ln() * SECTORS as f32 / TAU) as u32
}

pub struct Planet {
    rings: PersistentBuffer,
    geometry: Geometry,
    /// Land, sea and clouds.
    shells: [Shading; 3],
    knots: Shading,
}

impl Planet {
    pub fn new(compiler: &Compiler) -> Self {
        let cell = |index: u32| {
            let (first, next) = (index, index / SECTORS * SECTORS + (index + 1) % SECTORS);
            [first, next, next + SECTORS, first, next + SECTORS, first + SECTORS]
        };
        let indices: Vec<_> = (0..ring_at(LAST_RADIUS) * SECTORS).map(cell).collect();
        let solid = RasterState::default().depth(Compare::LessOrEqual);
        let shell = |fragment, height: &str, first_radius: f32, state| {
            let vertex = glsl!("ground.vert").define("SECTORS", SECTORS).define("FIRST_RADIUS", FIRST_RADIUS);
            let vertex = vertex.define("FIRST_RING", ring_at(first_radius)).define("HEIGHT", height);
            Shading::new(compiler, [vertex, fragment], state, &[])
        };
        let veil = solid.depth_test(Compare::LessOrEqual).blend(Blend::ALPHA);
        let shells = [
            shell(glsl!("land.frag"), "land_at(map, 0.08 * length(map)).z", FIRST_RADIUS, solid),
            shell(glsl!("sea.frag"), "SEA_LEVEL", FIRST_SMOOTH_RADIUS, solid),
            shell(glsl!("clouds.frag"), "CLOUD_LEVEL", FIRST_SMOOTH_RADIUS, veil),
        ];
        let knots = [glsl!("knot.vert"), glsl!("knot.frag")];
        let knots = Shading::new(compiler, knots, solid.cull(Cull::Back), &[Vertex::layout()]);
        Self { rings: PersistentBuffer::with_contents(&indices), geometry: Geometry::generate(), shells, knots }
    }

    pub fn draw(&self, graph: &mut Graph<'_>, slice: &Slice, attachments: &mut Attachments) {
        if let Err(error) = self.declare(graph, slice, attachments) {
            graph.fail(error);
        }
    }

    fn declare(&self, graph: &mut Graph<'_>, slice: &Slice, attachments: &mut Attachments) -> Result<()> {
        let [land, sea, clouds] = self.shells.each_ref().map(|shell| shell.for_slice(slice));
        let (land, sea, clouds, knots) = (land?, sea?, clouds?, self.knots.for_slice(slice)?);
        let camera = slice.camera();
        let (eye, view_projection) = (camera.position(), (camera.projection * camera.view).to_cols_array());
        // Only the rings that the slice can reach. Its corners are farther away than its far plane.
        let (corner, away) = (camera.far_corners()[0].length(), eye.length());
        let rings = move |first_radius: f32, rise: f32| {
            let inner = ring_at((0.7 * (camera.near - away - rise)).max(first_radius));
            let outer = if corner + rise < 0.5 * away { 0 } else { ring_at(1.7 * (corner + away) + first_radius) };
            inner * SECTORS * 6..outer.max(inner) * SECTORS * 6
        };
        let cells = graph.persistent_buffer("rings", &self.rings);
        let vertices = graph.persistent_buffer("vertices", &self.geometry.vertices);
        let indices = graph.persistent_buffer("indices", &self.geometry.indices);
        let knot = self.geometry.range(Shape::Knot);

        let mut pass = graph.raster("planet");
        attachments.attach(&mut pass);
        pass.vertices(vertices).indices(indices).indices(cells);
        pass.encode(move |encoder| {
            knots.bind(encoder);
            encoder.set("view_projection", view_projection).set("eye", eye.to_array());
            encoder.vertices(&[vertices]).indices(indices, IndexFormat::U32);
            for (world, paint) in (-2..7).map(knot_of_decade) {
                let (depth, size) = (-(camera.view * world).w_axis.z, 1.2 * world.x_axis.length());
                if depth + size > camera.near && depth - size < camera.far && size > 1e-4 * depth {
                    encoder.set("world", world.to_cols_array()).set("paint", paint).draw_indexed(knot.clone(), 0, 1);
                }
            }
            let smooth = rings(FIRST_SMOOTH_RADIUS, GREATEST_HEIGHT);
            for (shell, range) in [(land, rings(FIRST_RADIUS, 0.0)), (sea, smooth.clone()), (clouds, smooth)] {
                shell.bind(encoder);
                encoder.set("view_projection", view_projection).set("eye", eye.to_array());
                encoder.indices(cells, IndexFormat::U32).draw_indexed(range, 0, 1);
            }
        });
        Ok(())
    }
}

/// Each stands as far from the origin as its decade says, and looks equally large from there.
fn knot_of_decade(decade: i32) -> (Mat4, [f32; 3]) {
    const PAINTS: [[f32; 3]; 3] = [[1.0, 0.62, 0.2], [0.85, 0.25, 0.12], [0.85, 0.87, 0.9]];
    let (distance, place) = (10.0_f32.powi(decade), decade.rem_euclid(6) as usize);
    let (sine, cosine) = [-0.7_f32, 0.62, -0.5, 0.32, -0.2, 0.05][place].sin_cos();
    let size = 0.13 * distance;
    let lift = 1.1 * size - distance * distance / (2.0 * PLANET_RADIUS);
    let center = vec3(sine * distance, lift, -cosine * distance);
    let world = Mat4::from_scale_rotation_translation(Vec3::splat(size), Quat::from_rotation_y(0.3 - sine), center);
    (world, PAINTS[place % 3])
}
