//! The test pattern: in each decade of distance, a green plate just before a red one.

use framewright::{Attachments, Compare, Graph, RasterState, Topology};
use framewright_effects::layers::Slice;
use framewright_shader::Compiler;
use framewright_shader::automatic::Camera;
use glam::Mat4;

use crate::DECADES;
use crate::shaders::{Shading, glsl};

const PAIRS: u32 = (DECADES[1] - DECADES[0]) as u32;
/// How much farther the red plate is.
const GAP: f32 = 1.001;

/// It sees a right angle each way, whatever the picture's shape, so the row of plates always fits.
pub fn camera() -> Camera {
    let [near, far] = DECADES.map(|decade| 10.0_f32.powf(decade));
    Camera::perspective(Mat4::IDENTITY, std::f32::consts::FRAC_PI_2, 1.0, near, far)
}

pub struct Pattern(Shading);

impl Pattern {
    pub fn new(compiler: &Compiler) -> Self {
        let state = RasterState::default().depth(Compare::LessOrEqual).topology(Topology::TriangleStrip);
        Self(Shading::new(compiler, [glsl!("plate.vert").define("PAIRS", PAIRS), glsl!("plate.frag")], state, &[]))
    }

    pub fn draw(&self, graph: &mut Graph<'_>, slice: &Slice, attachments: &mut Attachments) {
        let plates = match self.0.for_slice(slice) {
            Ok(plates) => plates,
            Err(error) => return graph.fail(error),
        };
        let (projection, [width, height]) = (slice.camera().projection.to_cols_array(), attachments.size());
        let mut pass = graph.raster("plates");
        attachments.attach(&mut pass);
        pass.encode(move |encoder| {
            plates.bind(encoder);
            encoder.set("projection", projection).set("aspect", width as f32 / height as f32);
            // The red one is a little smaller, so that no rounding lets it peep round the edge.
            for (scale, size, color) in [(1.0, 1.0, [0.0, 1.0, 0.0]), (GAP, 0.94, [1.0, 0.0, 0.0])] {
                encoder.set("first_distance", camera().near * 3.0 * scale).set("size", size).set("paint", color);
                encoder.draw(0..4, PAIRS);
            }
        });
    }
}
