//! A target while its passes are declared. Its attachments join the graph only when a pass needs them.

use std::sync::Arc;

use framewright::{Attachments, Channels, Format, Graph, Load, Texture, TextureDesc};

use super::member::Owner;
use super::shared::{DepthKey, Shared, stencil_format};
use super::surface::Need;
use crate::link::{Home, LinkedTarget, TextureLink};
use crate::model::Target;
use crate::problem::Result;

enum Ground {
    /// A texture of the chain's next effect or of the host. It starts as the background.
    Given(Texture, [f32; 4]),
    Texture {
        link: TextureLink,
        owner: Option<Owner>,
        slice: u16,
        outlasts_frame: bool,
    },
}

/// How scene passes draw. Each `input previous` narrows it, as in Ogre.
pub(super) struct SceneSettings {
    pub visibility_mask: u32,
    pub lod_bias: f32,
    pub material_scheme: Option<Arc<str>>,
    pub shadows: bool,
}

impl SceneSettings {
    pub fn narrow(&mut self, target: &Target) {
        self.visibility_mask &= target.visibility_mask;
        self.lod_bias *= target.lod_bias;
        self.material_scheme = target.material_scheme.as_ref().map(|scheme| scheme.text.clone());
        self.shadows = target.shadows;
    }
}

pub(super) struct Canvas {
    ground: Ground,
    pub attachments: Attachments,
    pub scene: SceneSettings,
    is_open: bool,
    /// Clears of a depth buffer that no pass has needed yet.
    due: (Load<f32>, Load<u8>),
    pooled: Option<DepthKey>,
}

impl Canvas {
    fn new(ground: Ground, due: (Load<f32>, Load<u8>)) -> Self {
        let scene = SceneSettings { visibility_mask: u32::MAX, lod_bias: 1.0, material_scheme: None, shadows: true };
        Self { ground, attachments: Attachments::default(), scene, is_open: false, due, pooled: None }
    }

    pub fn given(target: Texture, background: [f32; 4]) -> Self {
        Self::new(Ground::Given(target, background), (Load::Clear(1.0), Load::Keep))
    }

    pub fn of(shared: &Shared, index: usize, target: &LinkedTarget, link: &TextureLink) -> Result<Self> {
        let Target { slice, only_initial, .. } = target.settings;
        let ground = Ground::Texture {
            link: link.clone(),
            owner: shared.owner(index, link)?,
            slice,
            outlasts_frame: only_initial,
        };
        Ok(Self::new(ground, (Load::Keep, Load::Keep)))
    }

    pub fn slice(&self) -> u16 {
        if let Ground::Texture { slice, .. } = self.ground { slice } else { 0 }
    }

    /// Whether what is stored as alpha counts as 1.
    pub fn is_opaque(&self) -> bool {
        matches!(&self.ground, Ground::Texture { link, .. } if link.def.formats[0].channels == Channels::Opaque)
    }

    pub fn color_count(&self) -> usize {
        match &self.ground {
            Ground::Given(..) => 1,
            Ground::Texture { link, .. } => link.def.formats.iter().filter(|format| !format.format.is_depth()).count(),
        }
    }

    /// Whether one of the target's own attachments is its depth buffer.
    pub fn owns_depth(&self) -> bool {
        matches!(&self.ground, Ground::Texture { link, .. } if link.def.formats.len() > self.color_count())
    }

    pub fn holds(&self, texture: &Texture) -> bool {
        let mut attached =
            self.attachments.colors().iter().map(|color| color.0).chain(self.attachments.depth.map(|depth| depth.0));
        attached.any(|attachment| attachment.is_same_resource(texture))
    }

    /// `texture`, or a copy of it if it is one of the attachments. Ogre lets a pass sample its own target.
    pub fn apart(&mut self, graph: &mut Graph<'_>, texture: Texture, label: &str) -> Texture {
        if !self.holds(&texture) {
            return texture;
        }
        let copy = graph.texture(label, texture.desc());
        graph.copy(label, texture, copy)
    }

    pub fn size(&self, shared: &Shared) -> [u32; 2] {
        match &self.ground {
            Ground::Given(texture, _) => texture.size(),
            Ground::Texture { link, .. } => [0, 1].map(|axis| link.def.size[axis].of(shared.size[axis])),
        }
    }

    /// Takes up a write that did not go through the attachments.
    pub fn replace(&mut self, written: Texture) {
        let slice = self.slice();
        self.attachments
            .colors_mut()
            .iter_mut()
            .filter(|color| color.0.is_same_resource(&written))
            .for_each(|color| color.0 = written.layer(slice));
    }

    fn open_attachment(&self, shared: &mut Shared, graph: &mut Graph<'_>, attachment: usize, need: Need) -> Texture {
        let (texture, slice) = match &self.ground {
            Ground::Given(texture, _) => return *texture,
            Ground::Texture { link: TextureLink { def, home: Home::Global(textures) }, slice, .. } => {
                (graph.persistent(def.name.as_str(), &textures[attachment]), *slice)
            }
            Ground::Texture { owner, slice, outlasts_frame, .. } => {
                let need = if *outlasts_frame { Need::Contents } else { need };
                (
                    shared.open(graph, owner.expect("only a global texture has no owner"), attachment, false, need),
                    *slice,
                )
            }
        };
        texture.layer(slice)
    }

    /// The places among the texture's formats of its colours, or of its depth.
    fn places(&self, of_depth: bool) -> impl Iterator<Item = usize> {
        let formats = if let Ground::Texture { link, .. } = &self.ground { &link.def.formats[..] } else { &[] };
        let given = (formats.is_empty() && !of_depth).then_some(0);
        formats
            .iter()
            .enumerate()
            .filter(move |(_, format)| format.format.is_depth() == of_depth)
            .map(|(index, _)| index)
            .chain(given)
    }

    /// Readies the colour attachments for a pass.
    pub fn open_colors(&mut self, shared: &mut Shared, graph: &mut Graph<'_>, need: Need) {
        if !std::mem::replace(&mut self.is_open, true) {
            let load =
                if let Ground::Given(_, background) = self.ground { Load::Clear(background) } else { Load::Keep };
            let colors: smallvec::SmallVec<[_; 2]> =
                self.places(false).map(|index| (self.open_attachment(shared, graph, index, need), load)).collect();
            self.attachments.set_colors(colors);
        }
        if need == Need::Nothing {
            self.attachments.colors_mut().iter_mut().for_each(|color| color.1 = Load::Overwrite);
        }
    }

    pub fn clear(
        &mut self,
        shared: &mut Shared,
        graph: &mut Graph<'_>,
        color: Option<[f32; 4]>,
        depth: Option<f32>,
        stencil: Option<u8>,
    ) {
        if let Some(color) = color {
            self.open_colors(shared, graph, Need::Nothing);
            self.attachments.colors_mut().iter_mut().for_each(|attachment| attachment.1 = Load::Clear(color));
        }
        let loads = self
            .attachments
            .depth
            .as_mut()
            .map_or((&mut self.due.0, &mut self.due.1), |(_, depth, stencil)| (depth, stencil));
        (*loads.0, *loads.1) = (depth.map_or(*loads.0, Load::Clear), stencil.map_or(*loads.1, Load::Clear));
    }

    /// Readies the depth buffer, if the target has one.
    pub fn open_depth(&mut self, shared: &mut Shared, graph: &mut Graph<'_>) {
        if self.attachments.depth.is_some() {
            return;
        }
        let (depth, stencil) = self.due;
        let need = |format: Format| {
            if depth == Load::Keep || (format.has_stencil() && stencil == Load::Keep) {
                Need::Contents
            } else {
                Need::Nothing
            }
        };
        let (desc, pool) = match &self.ground {
            Ground::Given(texture, _) => (texture.desc(), 1),
            Ground::Texture { link, owner, .. } => (
                owner.map_or_else(|| link.def.desc(0, shared.size), |owner| shared.desc(owner, 0, graph)),
                link.def.depth_pool,
            ),
        };
        let own = self.places(true).next();
        let texture = match (own, &self.ground) {
            (Some(index), Ground::Texture { link, .. }) => {
                self.open_attachment(shared, graph, index, need(link.def.formats[index].format))
            }
            _ if pool == 0 => return,
            _ => {
                let format = if shared.sets_stencil { stencil_format(graph) } else { Format::Depth32Float };
                let (key, frame) =
                    (DepthKey { pool, size: [desc.width, desc.height], samples: desc.samples }, shared.frame);
                let desc = TextureDesc::new(desc.width, desc.height, format).samples(desc.samples);
                shared.depth(*self.pooled.insert(key)).open(graph, frame, "depth pool", desc, need(format))
            }
        };
        self.attachments.depth = Some((texture, depth, stencil));
    }

    /// Lets later passes find the attachments' latest handles.
    pub fn publish(&self, shared: &mut Shared) {
        let (depth, frame) = (self.attachments.depth.map(|depth| depth.0), shared.frame);
        if let (Some(key), Some(depth)) = (self.pooled, depth) {
            shared.depth(key).update(frame, depth);
        }
        if let Ground::Texture { owner: Some(owner), .. } = self.ground {
            let colors = self.places(false).zip(self.attachments.colors().iter().map(|color| color.0));
            colors
                .chain(self.places(true).zip(depth))
                .for_each(|(attachment, texture)| shared.update(owner, attachment, texture));
        }
    }

    /// Does the clears that are still due, and resolves. Gives the first colour attachment.
    pub fn close(mut self, shared: &mut Shared, graph: &mut Graph<'_>, label: &str) -> Option<Texture> {
        if matches!(self.ground, Ground::Given(..)) {
            self.open_colors(shared, graph, Need::Contents);
        } else if self.due != (Load::Keep, Load::Keep) && (shared.observes_depth || self.owns_depth()) {
            self.open_depth(shared, graph);
        }
        // Apart, so that a clear of depth that nothing reads is culled.
        let mut depth_alone = Attachments::default();
        depth_alone.depth = self.attachments.depth;
        depth_alone.finish_clears(graph, label);
        self.attachments.depth = depth_alone.depth;
        self.attachments.finish_clears(graph, label);
        self.resolve(shared, graph, label);
        self.publish(shared);
        self.attachments.colors().first().map(|color| color.0)
    }

    fn resolve(&mut self, shared: &mut Shared, graph: &mut Graph<'_>, label: &str) {
        let Ground::Texture { link, owner: Some(owner), outlasts_frame, .. } = &self.ground else { return };
        if link.def.keeps_samples || self.attachments.colors().first().is_none_or(|color| color.0.desc().samples == 1) {
            return;
        }
        let need = if *outlasts_frame { Need::Contents } else { Need::Nothing };
        let targets: Vec<_> = self
            .places(false)
            .map(|attachment| (attachment, shared.open(graph, *owner, attachment, true, need)))
            .collect();
        let mut pass = graph.raster(label);
        self.attachments.attach(&mut pass);
        for (color, (attachment, target)) in self.attachments.colors().iter().zip(targets) {
            shared.update(*owner, attachment, pass.resolve(color.0, target));
        }
    }
}
