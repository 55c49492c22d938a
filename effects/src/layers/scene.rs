//! The passes around the host's slices: clearing depth between them, and combining it.

use framewright::{
    Attachments, Encoding, Format, Graph, Load, Result, Sampler, Scene, SceneRequest, Texture, TextureDesc,
};
use framewright_compositor::SCENE_QUEUES;
use framewright_shader::automatic::Camera;

use super::{DepthMode, Layers, Slice};

/// One frame's scene, from [`Layers::scene`].
pub struct LayeredScene<'a, D> {
    layers: &'a Layers,
    camera: Camera,
    background: [f32; 4],
    draw: D,
    /// A compositor may ask for some queues now and for others later, over the same depth.
    parts: smallvec::SmallVec<[Part; 2]>,
}

/// What one request left behind.
#[derive(Clone, Copy)]
struct Part {
    /// The depth buffer that the request came with.
    given: Texture,
    /// The one that was drawn with.
    depth: Texture,
    linear: Texture,
}

impl<'a, D> LayeredScene<'a, D> {
    pub(super) fn new(layers: &'a Layers, camera: Camera, draw: D) -> Self {
        Self { layers, camera, background: [0.0, 0.0, 0.0, 1.0], draw, parts: Default::default() }
    }

    /// With another colour behind everything.
    #[must_use]
    pub fn with_background(self, background: [f32; 4]) -> Self {
        Self { background, ..self }
    }

    /// Whether the slices can be drawn with the depth buffer that a request came with.
    fn can_use(&self, given: Texture, request: &SceneRequest<'_>) -> bool {
        let format = given.desc().format;
        let is_float = matches!(format, Format::Depth32Float | Format::Depth32FloatStencil8);
        let is_wanted = self
            .layers
            .depth_format
            .map_or(self.layers.mode != DepthMode::Reversed || is_float, |wanted| wanted == format);
        is_wanted || (request.stencil.is_some() && format.encoding() == Encoding::DepthStencil)
    }

    fn draw_slices<'f, F>(
        &mut self,
        frame: &mut F,
        request: &SceneRequest<'_>,
        attachments: &mut Attachments,
    ) -> Result<()>
    where
        F: AsMut<Graph<'f>>,
        D: FnMut(&mut F, &Slice, &SceneRequest<'_>, &mut Attachments),
    {
        let (layers, camera, [width, height]) = (self.layers, self.camera, attachments.size());
        let slices = layers.slices(&camera)?;
        let given = attachments.depth;
        let earlier = given.and_then(|(given, load, _)| {
            let index = self.parts.iter().position(|part| part.given.is_same_resource(&given))?;
            Some(self.parts.swap_remove(index)).filter(|_| load == Load::Keep)
        });
        let any = attachments.colors().first().map(|color| color.0).or(given.map(|given| given.0));
        // A dynamic size carries over, or each new size would need a new plan.
        let whole = any.filter(|texture| texture.size() == [width, height]);
        let alike = |format| whole.map_or(TextureDesc::new(width, height, format), |whole| whole.desc().flat(format));
        let shared = given.filter(|&(given, ..)| self.can_use(given, request));
        let (mut depth, mut stencil) = match shared {
            Some((depth, _, stencil)) => (depth, stencil),
            None => {
                let desc = alike(layers.depth_format.unwrap_or(Format::Depth32Float));
                let desc = desc.samples(any.map_or(1, |texture| texture.desc().samples));
                let kept = earlier.map(|part| part.depth).filter(|depth| depth.desc() == desc);
                (kept.unwrap_or_else(|| frame.as_mut().texture("slice depth", desc)), Load::Clear(0))
            }
        };
        let mut linear = match earlier {
            Some(part) => (part.linear, Load::Keep),
            None => {
                let texture = frame.as_mut().texture("linear depth", alike(Format::R32Float));
                (texture, Load::Clear([camera.far.min(f32::MAX); 4]))
            }
        };

        for slice in slices {
            let load = match earlier {
                None => Load::Clear(slice.far_depth()),
                Some(part) if slice.count() == 1 && part.depth.is_same_resource(&depth) => Load::Keep,
                Some(_) => {
                    let mut pass = frame.as_mut().fullscreen("restore depth", &layers.restore);
                    pass.set("slice_depth", slice.depth_terms()).set("far", slice.range().end.min(f32::MAX));
                    pass.texture("linear", linear.0, Sampler::NEAREST);
                    (depth, stencil) = (pass.depth_stencil(depth, Load::Overwrite, stencil), Load::Keep);
                    Load::Keep
                }
            };
            attachments.depth = Some((depth, load, stencil));
            (self.draw)(frame, &slice, &narrowed(request, &slice), attachments);
            attachments.finish_clears(frame.as_mut(), "empty slice");
            (depth, stencil) = (attachments.depth.map_or(depth, |drawn| drawn.0), Load::Keep);

            let mut pass =
                frame.as_mut().fullscreen("linear depth", &layers.linearize[usize::from(depth.desc().samples > 1)]);
            pass.set("slice_depth", slice.depth_terms()).set("far", slice.range().end.min(f32::MAX));
            pass.texture("depth", depth, Sampler::NEAREST);
            linear = (pass.color(linear.0, linear.1), Load::Keep);
        }

        if shared.is_none() {
            attachments.depth = given.map(|given| settle(frame.as_mut(), given));
        }
        self.parts.extend(given.map(|(given, ..)| Part { given, depth, linear: linear.0 }));
        attachments.set_input("depth", linear.0);
        Ok(())
    }
}

/// Overlays are no part of a slice: the host draws them once, after the effects.
fn narrowed<'r>(request: &SceneRequest<'r>, slice: &Slice) -> SceneRequest<'r> {
    let mut request = request.clone();
    request.queues = *request.queues.start()..=*request.queues.end().min(SCENE_QUEUES.end());
    request.visibility_mask &= slice.visibility_mask;
    request.shadows &= slice.shadows;
    request
}

/// Does the clear of a depth buffer that was not drawn with, so that a later request shows whether it wants another.
fn settle(
    graph: &mut Graph<'_>,
    (texture, depth, stencil): (Texture, Load<f32>, Load<u8>),
) -> (Texture, Load<f32>, Load<u8>) {
    match depth {
        Load::Clear(_) => (graph.raster("clear depth").depth_stencil(texture, depth, stencil), Load::Keep, Load::Keep),
        _ => (texture, depth, stencil),
    }
}

impl<'f, F, D> Scene<F> for LayeredScene<'_, D>
where
    F: AsMut<Graph<'f>>,
    D: FnMut(&mut F, &Slice, &SceneRequest<'_>, &mut Attachments),
{
    fn draw(&mut self, frame: &mut F, request: &SceneRequest<'_>, attachments: &mut Attachments) {
        if let Err(error) = self.draw_slices(frame, request, attachments) {
            frame.as_mut().fail(error);
        }
    }

    fn background(&self) -> [f32; 4] {
        self.background
    }
}
