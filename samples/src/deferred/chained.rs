//! The deferred renderer as the scene of a chain of effects.

use framewright::{
    Attachments, Compare, Cull, Fill, Format, Graph, History, Load, Pipeline, RasterState, Sampler, Scene,
    SceneRequest, Texture,
};
use framewright_shader::{ShaderError, Source};

use super::instances::Instance;
use super::pipelines::{compiler, source};
use super::{Deferred, Shared};
use crate::scene::{Finish, Shape, Vertex};

/// The material scheme that the effect `heat-vision` asks for.
const HEAT_SCHEME: &str = "heat-vision";

/// Draws the demo scene for a chain: lit, as heat, or in lines.
pub struct Chained {
    deferred: Deferred,
    pipelines: Pipelines,
    /// Whether the last frame added to the history of anti-aliasing.
    was_lit: bool,
}

struct Pipelines {
    faces: Pipeline,
    lines: Pipeline,
    develop: Pipeline,
    distance: Pipeline,
}

impl Chained {
    /// Generates the scene and compiles the shaders. It needs no device.
    pub fn new() -> Result<Self, ShaderError> {
        let compiler = compiler();
        let (caster, layouts) =
            (compiler.raster(&source!("mesh.vert"), &source!("caster.frag"))?, [Vertex::layout(), Instance::layout()]);
        let solid = RasterState::default().cull(Cull::Back).depth(Compare::Greater);
        let pipelines = Pipelines {
            faces: Pipeline::raster(&caster, solid, &layouts),
            lines: Pipeline::raster(&caster, solid.fill(Fill::Lines), &layouts),
            develop: Pipeline::new(&compiler.fullscreen(&source!("develop.frag"))?),
            distance: Pipeline::new(&compiler.fullscreen(&source!("distance.frag"))?),
        };
        Ok(Self { deferred: Deferred::new()?, pipelines, was_lit: false })
    }

    /// The scene at `time`, for one frame of a chain of this size.
    pub fn at<'f>(
        &'f mut self,
        graph: &mut Graph<'f>,
        size: [u32; 2],
        time: f32,
        is_wireframe: bool,
    ) -> ChainedScene<'f> {
        if !std::mem::take(&mut self.was_lit) {
            // Starting afresh also holds the camera's jitter still, where nothing would average it.
            (self.deferred.last, self.deferred.picture_history) = (None, History::new());
        }
        let shared = self.deferred.begin(graph, size, time);
        ChainedScene { shared, pipelines: &self.pipelines, is_wireframe, lit: None, was_lit: &mut self.was_lit }
    }
}

/// One frame's scene. Its colours are ready for a display, but highlights go on past 1. It supplies `"depth"`.
pub struct ChainedScene<'f> {
    shared: Shared<'f>,
    pipelines: &'f Pipelines,
    is_wireframe: bool,
    /// The light and the depth. A history advances once in a frame, however often effects ask.
    lit: Option<(Texture, Texture)>,
    was_lit: &'f mut bool,
}

impl<'f> ChainedScene<'f> {
    /// Draws every mesh in one pass with no lights, and gives the colour and the depth.
    fn cast(&self, graph: &mut Graph<'f>, is_heat: bool) -> (Texture, Texture) {
        let Shared { drawable, constants, screen, .. } = self.shared;
        let pipeline = if self.is_wireframe { &self.pipelines.lines } else { &self.pipelines.faces };
        let name = if is_heat { "heat casters" } else { "wireframe" };
        let (color, depth) = (graph.texture(name, screen), graph.texture("depth", screen.format(Format::Depth32Float)));
        let background = if is_heat { [0.0, 0.0, 0.0, 1.0] } else { [0.04, 0.05, 0.09, 1.0] };

        let mut pass = graph.raster(name);
        let drawn = (pass.color(color, Load::Clear(background)), pass.depth(depth, Load::Clear(0.0)));
        drawable.declare_reads(pass.uniform(constants));
        pass.encode(move |encoder| {
            encoder.pipeline(pipeline).buffer("Constants", constants).set("is_heat", is_heat);
            for (warmth, is_warm) in [(1.0, true), (0.5, false)] {
                encoder.set("warmth", warmth);
                drawable.draw(encoder, |finish, shape| {
                    is_warm == (finish != Finish::Glass && matches!(shape, Shape::Knot | Shape::Sphere))
                });
            }
        });
        drawn
    }
}

impl<'f> Scene<Graph<'f>> for ChainedScene<'f> {
    fn draw(&mut self, graph: &mut Graph<'f>, request: &SceneRequest<'_>, attachments: &mut Attachments) {
        if !request.queues.contains(&framewright_compositor::MAIN_QUEUE) {
            return;
        }
        let is_heat = request.material_scheme == Some(HEAT_SCHEME);
        let is_lit = !is_heat && !self.is_wireframe;
        *self.was_lit |= is_lit;
        let (picture, depth) = match is_lit {
            true => *self.lit.get_or_insert_with(|| self.shared.draw_light(graph)),
            false => self.cast(graph, is_heat),
        };

        let mut pass = graph.fullscreen("develop", &self.pipelines.develop);
        attachments.attach_colors(pass.texture("picture", picture, Sampler::LINEAR).set("is_light", is_lit));

        // It is culled unless an effect reads it.
        let distance = graph.texture("distance", self.shared.screen.format(Format::R32Float));
        let mut pass = graph.fullscreen("distance", &self.pipelines.distance);
        let _ = pass.buffer("Constants", self.shared.constants);
        attachments.set_input("depth", pass.texture("depths", depth, Sampler::NEAREST).draw(distance));
    }
}
