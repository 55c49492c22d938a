//! A material, with what has been linked of it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use framewright::program::{BindingKind, Dimension};
use framewright::{
    BlendFactor, Error, Format, PersistentTexture, Pipeline, RasterState, Result, Stages, TextureDesc, VertexLayout,
};
use framewright_compositor::{Library, MeshPass, MeshSetup, MeshTexture};
use framewright_shader::{ClipDepth, Source};

use crate::layers::depth_per_fragment;

/// A material of a [`Library`], for drawing meshes. Make it once and keep it; clones are cheap.
///
/// It is linked when a frame first draws it with a scheme, a vertex layout and a depth mode. A fault in its
/// script, shaders or textures fails that frame.
#[derive(Clone)]
pub struct MeshMaterial(Arc<Shared>);

struct Shared {
    library: Arc<Library>,
    name: String,
    receives_shadows: bool,
    transparency_casts_shadows: bool,
    lod_distances: Vec<f32>,
    schemes: Vec<String>,
    techniques: Mutex<Vec<(Key, Result<Technique>)>>,
}

struct Key {
    scheme: Option<usize>,
    layouts: Vec<VertexLayout>,
    device: String,
    variant: Variant,
}

/// What a technique is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variant {
    pub depth: DepthOutput,
    pub lod: u32,
    pub casts_shadow: bool,
}

/// How a material's shaders give their depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DepthOutput {
    /// From -1 to 1, as they were written to.
    AsWritten,
    /// From 0 to 1. Remapping would round away what reversed depth gains.
    Direct,
    PerFragment,
    /// As written, by a fragment shader that does nothing.
    Alone,
}

pub(super) type Technique = Arc<[Arc<ReadyPass>]>;

pub(super) struct ReadyPass {
    pub linked: MeshPass,
    pub depth: DepthOutput,
    /// How many of a draw's lights it takes the shadow maps of.
    pub shadow_units: usize,
    pipelines: Mutex<Vec<Pipeline>>,
    /// By binding.
    stand_ins: Vec<OnceLock<PersistentTexture>>,
}

impl MeshMaterial {
    /// The material called `name`.
    pub fn new(library: &Arc<Library>, name: &str) -> Result<Self> {
        let Some(material) = library.material(name) else {
            // Linking knows the names to suggest.
            let unknown = library.link_for_mesh(name, MeshSetup::new(&[])).err();
            return Err(unknown.unwrap_or_else(|| Error::unknown_name("material", name, [])));
        };
        let schemes = material.techniques.iter().filter_map(|technique| technique.scheme.as_ref());
        Ok(Self(Arc::new(Shared {
            library: library.clone(),
            name: name.to_owned(),
            receives_shadows: material.receives_shadows,
            transparency_casts_shadows: material.transparency_casts_shadows,
            lod_distances: material.lod_distances.clone(),
            schemes: schemes.map(ToString::to_string).collect(),
            techniques: Mutex::default(),
        })))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(super) fn receives_shadows(&self) -> bool {
        self.0.receives_shadows
    }

    pub(super) fn transparency_casts_shadows(&self) -> bool {
        self.0.transparency_casts_shadows
    }

    /// The level of detail at a distance.
    pub(super) fn lod(&self, squared_distance: f32) -> u32 {
        self.0.lod_distances.iter().take_while(|&&start| start * start <= squared_distance).count() as u32
    }

    pub(super) fn technique(
        &self,
        scheme: Option<&str>,
        layouts: &[VertexLayout],
        device: &str,
        variant: Variant,
    ) -> Result<Technique> {
        let Variant { depth, lod, casts_shadow } = variant;
        let scheme = self.0.schemes.iter().position(|known| Some(known.as_str()) == scheme);
        let mut techniques = self.0.techniques.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |(key, _): &&(Key, _)| {
            (key.scheme, key.variant) == (scheme, variant) && key.layouts == layouts && key.device == device
        };
        if let Some((_, technique)) = techniques.iter().find(fits) {
            return technique.clone();
        }
        let adapt = |stage: Stages, source: Source| match depth {
            DepthOutput::Alone if stage == Stages::FRAGMENT => Source::new("caster.frag", include_str!("caster.frag")),
            DepthOutput::AsWritten | DepthOutput::Alone => source,
            DepthOutput::Direct => source.clip_depth(ClipDepth::ZeroToOne),
            DepthOutput::PerFragment => depth_per_fragment(stage, source),
        };
        let mut setup = MeshSetup::new(layouts);
        (setup.scheme, setup.adapt) = (scheme.map(|index| self.0.schemes[index].as_str()), &adapt);
        (setup.lod, setup.device, setup.casts_shadow) = (lod, device, casts_shadow);
        let passes = self.0.library.link_for_mesh(&self.0.name, setup);
        let technique: Result<Technique> =
            passes.map(|passes| passes.into_iter().map(|pass| Arc::new(ReadyPass::new(pass, depth))).collect());
        techniques
            .push((Key { scheme, layouts: layouts.to_vec(), device: device.to_owned(), variant }, technique.clone()));
        technique
    }
}

/// Whether what lies behind shows through: the first pass decides.
pub(super) fn is_translucent(technique: &Technique) -> bool {
    use BlendFactor::{DestinationAlpha, DestinationColor, OneMinusDestinationAlpha, OneMinusDestinationColor, Zero};
    technique.first().and_then(|pass| pass.linked.state().blend).is_some_and(|blend| {
        let reads_target = [DestinationColor, OneMinusDestinationColor, DestinationAlpha, OneMinusDestinationAlpha];
        blend.color.destination != Zero || reads_target.contains(&blend.color.source)
    })
}

impl ReadyPass {
    fn new(linked: MeshPass, depth: DepthOutput) -> Self {
        let shadows = linked.textures(0.0, &[]).filter_map(|(_, texture, _)| match texture {
            Ok(MeshTexture::Shadow(light)) => Some(light + 1),
            _ => None,
        });
        let shadow_units = shadows.max().unwrap_or(0);
        let stand_ins = linked.program().interface().bindings.iter().map(|_| OnceLock::new()).collect();
        Self { linked, depth, shadow_units, pipelines: Mutex::default(), stand_ins }
    }

    pub fn has_outputs(&self) -> bool {
        !self.linked.program().interface().outputs.is_empty()
    }

    pub fn pipeline(&self, state: RasterState) -> Pipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.iter().find(|pipeline| *pipeline.state() == state).cloned().unwrap_or_else(|| {
            let pipeline = Pipeline::raster(self.linked.program(), state, self.linked.layouts());
            pipelines.push(pipeline.clone());
            pipeline
        })
    }

    /// What a binding samples when its unit holds nothing: black, or for a shadow unit a map with no caster in it.
    pub fn stand_in(&self, binding: usize, is_shadow: bool) -> &PersistentTexture {
        self.stand_ins[binding].get_or_init(|| {
            let kind = self.linked.program().interface().bindings[binding].kind;
            let is_depth = is_shadow || matches!(kind, BindingKind::Sampled { compares: true, .. });
            let flat = TextureDesc::new(1, 1, if is_depth { Format::Depth16Unorm } else { Format::Rgba8Unorm });
            let desc = match kind {
                BindingKind::Sampled { dimension: Dimension::Cube, .. } => flat.cube(),
                BindingKind::Sampled { dimension: Dimension::Volume, .. } => flat.volume(1),
                _ => flat,
            };
            PersistentTexture::cleared(desc, [f32::from(is_depth), 0.0, 0.0, 1.0])
        })
    }
}
