//! Which `pooled` textures of a chain are one texture.
//!
//! The planner shares memory better than a pool does. So textures are joined only where that shows: where one of them
//! is used before it is replaced, and Ogre would give it what another compositor left there.

use super::member::{Member, Owner};
use crate::link::{Action, Home, Input, LinkedTarget, LinkedTechnique, TextureLink};
use crate::model::{Scope, TextureDef};

fn is_own(link: &TextureLink, texture: usize) -> bool {
    matches!(link.home, Home::Own(own) if own == texture)
}

impl LinkedTechnique {
    fn reads(&self, action: &Action, texture: usize) -> bool {
        let inputs: &[Option<Input>] = match action {
            Action::Draw(draw) => &self.draws[*draw].inputs,
            Action::Custom { inputs, .. } => inputs,
            Action::Clear(_) | Action::Stencil(_) | Action::Scene(_) => &[],
        };
        inputs.iter().flatten().any(|input| is_own(&input.texture, texture))
    }

    pub(super) fn targets_of(&self, texture: usize) -> impl Iterator<Item = &LinkedTarget> {
        self.targets.iter().filter(move |target| target.texture.as_ref().is_some_and(|link| is_own(link, texture)))
    }

    /// False for a texture that is drawn once and from no other picture, such as a table.
    pub(super) fn depends_on_view(&self, texture: usize) -> bool {
        let reads_a_picture = |action: &Action| match action {
            Action::Draw(draw) => self.draws[*draw].inputs.iter().any(Option::is_some),
            Action::Scene(_) | Action::Custom { .. } => true,
            Action::Clear(_) | Action::Stencil(_) => false,
        };
        let is_table = |target: &LinkedTarget| {
            let settings = &target.settings;
            settings.only_initial && !settings.takes_previous && !target.actions.iter().any(reads_a_picture)
        };
        // With no target of its own, a compute pass or another compositor may write it.
        let mut targets = self.targets_of(texture).filter(|target| !target.is_quantize_pass).peekable();
        targets.peek().is_none() || !targets.all(is_table)
    }

    /// Whether the first use of a texture in a frame can show what it held before.
    fn shows_old_contents(&self, texture: usize) -> bool {
        let replaces = |action: &Action| match action {
            Action::Clear(clear) => clear.color.is_some(),
            &Action::Draw(draw) => self.draws[draw].pass.replaces_all && !self.reads(action, texture),
            _ => false,
        };
        for target in self.targets.iter().chain([&self.output]) {
            if target.texture.as_ref().is_some_and(|link| is_own(link, texture)) {
                let is_replaced = target.settings.takes_previous || target.actions.first().is_some_and(replaces);
                return target.settings.only_initial || !is_replaced;
            }
            if target.actions.iter().any(|action| self.reads(action, texture)) {
                return true;
            }
        }
        false
    }
}

fn are_alike(first: &TextureDef, second: &TextureDef, size: [u32; 2]) -> bool {
    let key = |def: &TextureDef| (def.desc(0, size), def.samples, def.keeps_samples);
    first.formats == second.formats && key(first) == key(second)
}

/// Sets each member's `homes`.
pub(super) fn assign(members: &mut [Member], size: [u32; 2]) {
    let mut groups = groups_in_ogre(members, size);
    let shows_old_contents = |owner: &Owner| members[owner.member].technique.shows_old_contents(owner.texture);
    groups.retain(|group| group.iter().any(shows_old_contents));

    for (index, member) in members.iter_mut().enumerate() {
        member.homes = (0..member.surfaces.len()).map(|texture| Owner { member: index, texture }).collect();
    }
    for group in &groups {
        for owner in group {
            members[owner.member].homes[owner.texture] = group[0];
        }
    }
}

/// The pooled textures that are one in Ogre. Each joins the first group that is like it, and that it may share with.
fn groups_in_ogre(members: &[Member], size: [u32; 2]) -> Vec<Vec<Owner>> {
    let def_of = |owner: Owner| &*members[owner.member].technique.textures[owner.texture].def;
    let mut groups: Vec<Vec<Owner>> = Vec::new();
    for (member, Member { technique, .. }) in members.iter().enumerate() {
        for texture in 0..technique.textures.len() {
            let owner = Owner { member, texture };
            let def = def_of(owner);
            if !def.pooled || def.scope != Scope::Local {
                continue;
            }
            let suits = |group: &&mut Vec<Owner>| {
                are_alike(def_of(group[0]), def, size)
                    && group.iter().all(|&earlier| may_share(members, earlier, owner))
            };
            match groups.iter_mut().find(suits) {
                Some(group) => group.push(owner),
                None => groups.push(vec![owner]),
            }
        }
    }
    groups
}

fn may_share(members: &[Member], earlier: Owner, later: Owner) -> bool {
    if earlier.member == later.member {
        return false;
    }
    // A compositor draws its output into the texture that takes it as `input previous`, so it cannot also read that.
    let (giver, taker) = (&members[earlier.member].technique, &members[later.member].technique);
    let is_next = earlier.member + 1 == later.member;
    let takes_output = is_next && taker.targets_of(later.texture).any(|target| target.settings.takes_previous);
    let output_reads_it = giver.output.actions.iter().any(|action| giver.reads(action, earlier.texture));
    !(takes_output && output_reads_it)
}
