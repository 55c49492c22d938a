//! What the instances of one chain share: their textures, depth buffers and the stencil test.

use std::sync::{Arc, Weak};

use framewright::{
    Chain, Format, Graph, OfferedTexture, PersistentTexture, Stage, Stencil, Texture, TextureDesc, Usage,
};
use framewright_shader::automatic::{Camera, Light};
use glam::Vec4;

use super::Instance;
use super::canvas::Canvas;
use super::pool::{self, Owner};
use super::surface::{Keeper, Need, Surface};
use crate::link::{Action, Home, LinkedTarget, LinkedTechnique, TextureLink};
use crate::model::{PassKind, Scope, TextureDef};
use crate::problem::Result;

/// What a chain's quads know of the scene, through their automatic values and far corners.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The viewport's camera.
    pub camera: Camera,
    /// The lights.
    pub lights: Vec<Light>,
    /// The ambient light.
    pub ambient: Vec4,
}

impl Default for View {
    fn default() -> Self {
        Self { camera: Camera::default(), lights: Vec::new(), ambient: Vec4::W }
    }
}

impl View {
    /// The view of a chain, to keep up to date.
    pub fn of(chain: &mut Chain) -> &mut Self {
        &mut chain.shared::<Shared>().view
    }
}

/// An instance's place in its chain. A new one has no textures yet.
pub(super) struct Membership {
    keeper: Arc<Keeper>,
    pub index: usize,
    /// Whether any pass can tell what another left in a depth or stencil buffer.
    observes_depth: bool,
    sets_stencil: bool,
}

impl Membership {
    pub fn new(technique: &LinkedTechnique) -> Self {
        let actions = || technique.targets.iter().chain([&technique.output]).flat_map(|target| &target.actions);
        let sets_stencil = actions().any(|action| matches!(action, Action::Plain(PassKind::Stencil(Some(_)))));
        let draws_scene =
            actions().any(|action| matches!(action, Action::Custom(..) | Action::Plain(PassKind::Scene { .. })));
        let observes_depth = sets_stencil
            || draws_scene
            || technique.draws.iter().any(|draw| draw.groups.is_none() && draw.pass.may_fail_depth);
        Self { keeper: Arc::default(), index: 0, observes_depth, sets_stencil }
    }
}

/// A texture's attachment, and its multisampled twin.
pub(super) type SurfacePair = [Surface; 2];

pub(super) struct Member {
    /// It also tells which instance this is.
    keeper: Weak<Keeper>,
    pub technique: Arc<LinkedTechnique>,
    /// By texture and attachment.
    pub surfaces: Vec<Vec<SurfacePair>>,
    /// By texture, whose surfaces it uses: its own, unless it is pooled.
    pub homes: Vec<Owner>,
    pub before: Before,
    /// Whether its output replaces every texel of its target.
    pub covers: bool,
    /// The generation in which its `only_initial` targets last ran.
    pub initialised: Option<u64>,
}

/// What an instance's `input previous` draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Scene,
    Compositor,
    OtherEffect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DepthKey {
    pub pool: u16,
    pub size: [u32; 2],
    pub samples: u8,
}

#[derive(Default)]
pub(super) struct Shared {
    pub view: View,
    pub frame: u64,
    pub members: Vec<Member>,
    /// How many instances have announced themselves in this frame, and in the one before.
    announced: [usize; 2],
    /// Counts the changes of the chain's members and size.
    pub generation: u64,
    /// The generation for which pooled textures were assigned.
    pooled_for: Option<u64>,
    pub size: [u32; 2],
    pub final_desc: Option<TextureDesc>,
    pub observes_depth: bool,
    pub sets_stencil: bool,
    pub stencil: Option<Stencil>,
    depths: Vec<(DepthKey, Surface)>,
    /// The target that an instance lends to the one before it, for `input previous`.
    pub lent: Option<Canvas>,
    pub black: Vec<PersistentTexture>,
}

impl Shared {
    pub fn announce(stage: &mut Stage<'_, '_>, membership: &mut Membership, technique: &Arc<LinkedTechnique>) {
        let (frame, size, final_desc) =
            (stage.frame_number(), [stage.desc().width, stage.desc().height], stage.final_desc());
        let before =
            stage.previous().map_or(Before::Scene, |effect| match (effect as &dyn std::any::Any).is::<Instance>() {
                true => Before::Compositor,
                false => Before::OtherEffect,
            });
        let (shared, _) = stage.shared::<Self>();
        if shared.frame != frame {
            shared.depths.retain(|(_, surface)| surface.has_keeper() && surface.was_used_since(shared.frame));
            shared.generation += u64::from(shared.size != size || shared.final_desc != Some(final_desc));
            (shared.frame, shared.size, shared.final_desc, shared.announced) =
                (frame, size, Some(final_desc), [0, shared.announced[0]]);
            (shared.observes_depth, shared.sets_stencil, shared.lent) = (false, false, None);
        }
        let index = shared.announced[0];
        let found =
            shared.members[index..].iter().position(|member| member.keeper.as_ptr() == Arc::as_ptr(&membership.keeper));
        if found != Some(0) || shared.members[index].before != before {
            let keeper = Arc::downgrade(&membership.keeper);
            let member = found.map(|offset| shared.members.remove(index + offset)).unwrap_or_else(|| Member {
                keeper: keeper.clone(),
                technique: technique.clone(),
                surfaces: technique
                    .textures
                    .iter()
                    .map(|(def, _)| def.formats.iter().map(|_| [(); 2].map(|()| Surface::new(&keeper))).collect())
                    .collect(),
                homes: Vec::new(),
                before,
                covers: false,
                initialised: None,
            });
            shared.members.insert(index, Member { before, ..member });
            shared.generation += 1;
        }
        membership.index = index;
        shared.announced[0] += 1;
        shared.observes_depth |= membership.observes_depth;
        shared.sets_stencil |= membership.sets_stencil;
    }

    /// Called by each instance once all have announced themselves.
    pub fn settle(&mut self, index: usize) {
        if index == 0 {
            self.generation += u64::from(self.announced[0] != self.announced[1]);
            self.members.truncate(self.announced[0]);
            self.stencil = self.stencil.filter(|_| self.sets_stencil);
            if self.pooled_for.replace(self.generation) != Some(self.generation) {
                pool::assign(&mut self.members, self.size);
            }
        }
        let LinkedTechnique { output, draws, .. } = &*self.members[index].technique;
        self.members[index].covers = match output.actions.first() {
            _ if output.settings.takes_previous => self.previous_covers(index),
            Some(Action::Plain(PassKind::Clear { color, .. })) => color.is_some(),
            Some(&Action::Draw(draw)) => {
                let pass = &draws[draw].pass;
                pass.replaces_all
                    && pass.fills(1)
                    && !pass.may_fail_depth
                    && !self.sets_stencil
                    && pass.iteration.count > 0
            }
            _ => false,
        };
    }

    pub fn previous_covers(&self, index: usize) -> bool {
        self.members[index].before != Before::Compositor || self.members[index - 1].covers
    }

    /// The member that owns a texture, and the texture's place there. `None` for a global one.
    pub fn owner(&self, index: usize, link: &TextureLink) -> Result<Option<Owner>> {
        let owner = match &link.home {
            Home::Global(_) => return Ok(None),
            Home::Own(texture) => return Ok(Some(self.members[index].homes[*texture])),
            Home::Chain(owner) => owner,
        };
        let fits = |def: &TextureDef| {
            def.name.text == link.def.name.text
                && def.formats.len() == link.def.formats.len()
                && def.scope == Scope::Chain
        };
        let found = self.members[..index]
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, member)| member.technique.compositor == owner.text);
        let found = found
            .filter_map(|(at, member)| Some((at, member.technique.textures.iter().position(|(def, _)| fits(def))?)))
            .next();
        found.map(Some).ok_or_else(|| {
            owner.place.error(format!(
                "\"{}\" belongs to \"{owner}\", which must be earlier in the chain and switched on",
                link.def.name
            ))
        })
    }

    /// Describes an attachment, with the samples that it is drawn with.
    pub fn desc(&self, (member, texture): Owner, attachment: usize, graph: &Graph<'_>) -> TextureDesc {
        let Member { technique, before, .. } = &self.members[member];
        let def = &technique.textures[texture].0;
        let mut desc = def.desc(attachment, self.size);
        if desc.format == Format::Depth24Stencil8 {
            desc.format = stencil_format(graph);
        }
        let is_special = |last: &TextureDesc| last.samples > 1 || last.format.encoding() == framewright::Encoding::Srgb;
        let draws_scene = |target: &LinkedTarget| {
            (target.settings.takes_previous && *before == Before::Scene)
                || target.actions.iter().any(|action| matches!(action, Action::Plain(PassKind::Scene { .. })))
        };
        let inherited =
            self.final_desc.filter(|last| is_special(last) && technique.targets_of(texture).any(draws_scene));
        if let Some(last) = inherited {
            desc.format = if desc.format == Format::Rgba8Unorm && last.format.encoding() == framewright::Encoding::Srgb
            {
                Format::Rgba8Srgb
            } else {
                desc.format
            };
        }
        let can_inherit = desc.layers == 1 && def.formats.iter().all(|format| !format.format.is_depth());
        let wanted = def.samples.or(inherited.filter(|_| can_inherit).map(|last| last.samples)).unwrap_or(1);
        // As Ogre does, take the most samples that the device has.
        let offered =
            def.formats.iter().fold(u8::MAX, |all, format| all & graph.facts().format(format.format).samples) | 1;
        desc.samples(
            (0..8).rev().map(|bit| 1 << bit).find(|&count| count <= wanted && offered & count != 0).unwrap_or(1),
        )
    }

    /// Opens an attachment as it is drawn into or, with `is_sampled`, as shaders read it.
    pub fn open(
        &mut self,
        graph: &mut Graph<'_>,
        owner: Owner,
        attachment: usize,
        is_sampled: bool,
        need: Need,
    ) -> Texture {
        let desc = self.desc(owner, attachment, graph);
        let Member { technique, surfaces, .. } = &mut self.members[owner.0];
        let (def, name) = &technique.textures[owner.1];
        let desc = if is_sampled && !def.keeps_samples { desc.samples(1) } else { desc };
        surfaces[owner.1][attachment][usize::from(desc.samples > 1)].open(graph, self.frame, name, desc, need)
    }

    pub fn update(&mut self, owner: Owner, attachment: usize, texture: Texture) {
        self.members[owner.0].surfaces[owner.1][attachment][usize::from(texture.desc().samples > 1)]
            .update(self.frame, texture);
    }

    pub fn depth(&mut self, key: DepthKey) -> &mut Surface {
        let index = self.depths.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.depths.push((key, Surface::new(&self.members[0].keeper)));
            self.depths.len() - 1
        });
        &mut self.depths[index].1
    }

    /// The textures of chain scope that this frame has used so far, but for those that `is_drawn_into`.
    pub fn offered(&self, is_drawn_into: impl Fn(&Texture) -> bool) -> Vec<OfferedTexture> {
        let mut offered = Vec::new();
        for Member { technique, surfaces, .. } in &self.members {
            for ((def, _), pairs) in
                technique.textures.iter().zip(surfaces).filter(|((def, _), _)| def.scope == Scope::Chain)
            {
                let current = pairs.iter().enumerate().filter_map(|(attachment, pair)| {
                    Some((attachment, pair[usize::from(def.keeps_samples)].current(self.frame)?))
                });
                let current = current.filter(|(_, texture)| !is_drawn_into(texture));
                offered.extend(current.map(|(attachment, texture)| {
                    OfferedTexture::new(technique.compositor.clone(), def.name.text.clone(), attachment, texture)
                }));
            }
        }
        offered
    }
}

pub(super) fn stencil_format(graph: &Graph<'_>) -> Format {
    let has = graph.facts().format(Format::Depth24Stencil8).usage.contains(Usage::ATTACHMENT);
    if has { Format::Depth24Stencil8 } else { Format::Depth32FloatStencil8 }
}
