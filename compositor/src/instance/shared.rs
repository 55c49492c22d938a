//! What the instances of one chain share: their textures, depth buffers and the stencil test.

use std::sync::Arc;

use framewright::{
    Encoding, Error, ErrorKind, Format, Graph, OfferedTexture, PersistentTexture, Stage, Stencil, Texture, TextureDesc,
    Usage,
};

use super::member::{Before, Member, Membership, Owner};
use super::pool;
use super::surface::{Need, Surface};
use crate::link::{Action, Home, LinkedTarget, LinkedTechnique, TextureLink};
use crate::model::{Scope, TextureDef};
use crate::problem::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DepthKey {
    pub pool: u16,
    pub size: [u32; 2],
    pub samples: u8,
}

#[derive(Default)]
pub(super) struct Shared {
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
    pub black: Vec<PersistentTexture>,
}

impl Shared {
    pub fn announce(
        stage: &mut Stage<'_, '_>,
        membership: &mut Membership,
        technique: &Arc<LinkedTechnique>,
        before: Before,
    ) {
        let (frame, size, final_desc) =
            (stage.frame_number(), [stage.desc().width, stage.desc().height], stage.final_desc());
        let (shared, _) = stage.shared::<Self>();
        if shared.frame != frame {
            shared.depths.retain(|(_, surface)| surface.has_keeper() && surface.was_used_since(shared.frame));
            shared.generation += u64::from(shared.size != size || shared.final_desc != Some(final_desc));
            (shared.frame, shared.size, shared.final_desc, shared.announced) =
                (frame, size, Some(final_desc), [0, shared.announced[0]]);
            (shared.observes_depth, shared.sets_stencil) = (false, false);
        }
        let index = shared.announced[0];
        let found =
            shared.members[index..].iter().position(|member| member.keeper.as_ptr() == Arc::as_ptr(&membership.keeper));
        if found != Some(0) || shared.members[index].before != before {
            let member = found.map(|offset| shared.members.remove(index + offset));
            let member = member.unwrap_or_else(|| Member::new(membership, technique, before));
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
            Some(Action::Clear(clear)) => clear.color.is_some(),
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
        let is_special = |last: &TextureDesc| last.samples > 1 || last.format.encoding() == Encoding::Srgb;
        let draws_scene = |target: &LinkedTarget| {
            (target.settings.takes_previous && *before == Before::Scene)
                || target.actions.iter().any(|action| matches!(action, Action::Scene(_)))
        };
        let inherited =
            self.final_desc.filter(|last| is_special(last) && technique.targets_of(texture).any(draws_scene));
        if desc.format == Format::Rgba8Unorm && inherited.is_some_and(|last| last.format.encoding() == Encoding::Srgb) {
            desc.format = Format::Rgba8Srgb;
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
        let surface = &mut surfaces[owner.1][attachment][usize::from(desc.samples > 1)];
        if need == Need::Contents
            && surface.is_kept_by_other_run(graph, self.frame, name, desc)
            && technique.depends_on_view(owner.1)
        {
            let message = format!(
                "\"{name}\" keeps its contents from frame to frame, so two views in one frame would mix theirs; use one chain for each view"
            );
            graph.fail(Error::new(ErrorKind::Conflict, message));
        }
        surface.open(graph, self.frame, name, desc, need)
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
