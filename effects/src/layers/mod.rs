//! Views that reach from centimetres to thousands of kilometres, with no z-fighting.
//!
//! [`Layers`] splits a camera's frustum into [`Slice`]s, and calls the host back to draw each, from far to near.
//! Reversed and logarithmic depth go through the same callback, with one slice.

mod mode;
mod scene;
mod slice;

use framewright::{
    Attachments, Compare, Error, ErrorKind, Format, Pipeline, RasterState, Result, SceneRequest, Stages,
};
use framewright_shader::automatic::Camera;
use framewright_shader::{ClipDepth, Compiler, Source};
pub use mode::DepthMode;
pub use scene::LayeredScene;
pub use slice::Slice;

use crate::pictures::pipeline;

const MAX_SLICES: usize = 32;

type Switches = Box<dyn Fn(&mut Slice) + Send + Sync>;

/// Draws a scene in slices, and combines their depths. It is tied to no device.
pub struct Layers {
    mode: DepthMode,
    greatest_ratio: f32,
    depth_format: Option<Format>,
    switches: Option<Switches>,
    /// For depth with one sample, and with several.
    linearize: [Pipeline; 2],
    restore: Pipeline,
}

impl Layers {
    /// Layers whose slices have a far/near ratio of at most 1,000.
    pub fn new(mode: DepthMode) -> Result<Self> {
        let compiler = Compiler::new().include_text("depth.glsl", include_str!("depth.glsl"));
        let linearize = |sampler: &str| {
            let source = Source::new("linearize.frag", include_str!("linearize.frag")).define("SAMPLER", sampler);
            pipeline(&compiler, &source)
        };
        let restore = compiler.fullscreen(&Source::new("restore.frag", include_str!("restore.frag")))?;
        Ok(Self {
            mode,
            greatest_ratio: 1000.0,
            depth_format: None,
            switches: None,
            linearize: [linearize("sampler2D")?, linearize("sampler2DMS")?],
            restore: Pipeline::raster(&restore, RasterState::default().depth(Compare::Always), &[]),
        })
    }

    /// Changes the mode.
    pub fn set_mode(&mut self, mode: DepthMode) -> &mut Self {
        self.mode = mode;
        self
    }

    /// Sets the greatest far/near ratio of a slice. A smaller one gives more slices, each more precise.
    /// A camera that needs over 32 is an error.
    pub fn set_greatest_ratio(&mut self, ratio: f32) -> &mut Self {
        self.greatest_ratio = ratio;
        self
    }

    /// Draws with a depth buffer of this format. By default it is the one that the scene is handed, or
    /// `Depth32Float` if there is none or if reversed depth needs it.
    pub fn set_depth_format(&mut self, format: Option<Format>) -> &mut Self {
        self.depth_format = format;
        self
    }

    /// Lets `switch` change each slice's visibility mask and switches before it is drawn.
    pub fn set_switches(&mut self, switch: impl Fn(&mut Slice) + Send + Sync + 'static) -> &mut Self {
        self.switches = Some(Box::new(switch));
        self
    }

    /// The slices of a perspective camera, from far to near. All have the same far/near ratio.
    pub fn slices(&self, camera: &Camera) -> Result<impl Iterator<Item = Slice>> {
        let count = self.count(camera)?;
        Ok((0..count).rev().map(move |index| {
            let mut slice = Slice::new(camera, self.mode, index, count);
            self.switches.iter().for_each(|switch| switch(&mut slice));
            slice
        }))
    }

    /// The scene of one frame, for [`Chain::render`](framewright::Chain::render). `draw` is called for each slice as
    /// [`Scene::draw`](framewright::Scene::draw) is, with a request that the slice has narrowed.
    ///
    /// The scene supplies the input `"depth"`: the distance along the view axis, over all slices, as `R32Float`.
    pub fn scene<F, D>(&self, camera: &Camera, draw: D) -> LayeredScene<'_, D>
    where
        D: FnMut(&mut F, &Slice, &SceneRequest<'_>, &mut Attachments),
    {
        LayeredScene::new(self, *camera, draw)
    }

    fn count(&self, camera: &Camera) -> Result<usize> {
        let (near, far, ratio) = (camera.near, camera.far, self.greatest_ratio);
        let invalid = |message: String| Err(Error::new(ErrorKind::Invalid, message));
        if camera.projection.row(3).truncate() == glam::Vec3::ZERO {
            return invalid("layers need a perspective camera; an orthographic one has even depth as it is".into());
        }
        if !(near.is_normal() && near > 0.0 && far > near) {
            return invalid(format!("layers need a camera with 0 < near < far, not near {near} and far {far}"));
        }
        if far.is_infinite() && self.mode != DepthMode::Reversed {
            return invalid(format!("only reversed depth can have no far plane, and the mode is {:?}", self.mode));
        }
        if self.mode != DepthMode::Sliced {
            return Ok(1);
        }
        if ratio.is_nan() || ratio <= 1.0 {
            return invalid(format!("a slice's far/near ratio must be above 1, not {ratio}"));
        }
        // 0.01 is no exact float, and its rounding must not cost a slice.
        let count = ((f64::from(far) / f64::from(near)).log(ratio.into()) - 1e-6).ceil().max(1.0);
        if count > MAX_SLICES as f64 {
            let message =
                format!("{near} to {far} at a ratio of {ratio} takes {count} slices; the most is {MAX_SLICES}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(count as usize)
    }
}

/// Wraps a vertex or a fragment shader, so that a program made of two such writes its slice's depth for each fragment
/// and drops the fragments that belong to another slice. Give it its [uniforms](Slice::uniforms).
///
/// With logarithmic depth every program needs this. With slices only those that blend do: they then rasterise alike
/// in every slice, so that each fragment is blended exactly once.
pub fn depth_per_fragment(stage: Stages, source: Source) -> Source {
    let wrapper = match stage {
        Stages::VERTEX => Source::new("slice.vert", include_str!("slice.vert")),
        _ => Source::new("slice.frag", include_str!("slice.frag"))
            .attach(Source::new("depth.glsl", include_str!("depth.glsl"))),
    };
    source.define("main", "slice_wrapped_main").attach(wrapper).clip_depth(ClipDepth::ZeroToOne)
}
