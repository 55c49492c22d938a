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
            Action::Custom(.., inputs) => inputs,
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
            Action::Scene(_) | Action::Custom(..) => true,
            Action::Clear(_) | Action::Stencil(_) => false,
        };
        let is_table = |target: &LinkedTarget| {
            let settings = &target.settings;
            settings.only_initial && !settings.takes_previous && !target.actions.iter().any(reads_a_picture)
        };
        // With no target of its own, a compute pass or another compositor may write it.
        let mut targets = self.targets_of(texture).filter(|target| !target.only_rounds).peekable();
        targets.peek().is_none() || !targets.all(is_table)
    }

    /// Whether the first use of a texture in a frame can show what it held before.
    fn shows_old_contents(&self, texture: usize) -> bool {
        let replaces = |action: &Action| match action {
            Action::Clear(clear) => clear.color.is_some(),
            &Action::Draw(draw) => self.draws[draw].pass.replaces_all && !self.reads(action, texture),
            _ => false,
        };
        let first_use = self.targets.iter().chain([&self.output]).find_map(|target| {
            if target.texture.as_ref().is_some_and(|link| is_own(link, texture)) {
                let is_replaced = target.settings.takes_previous || target.actions.first().is_some_and(replaces);
                return Some(target.settings.only_initial || !is_replaced);
            }
            target.actions.iter().any(|action| self.reads(action, texture)).then_some(true)
        });
        first_use.unwrap_or(false)
    }
}

fn are_alike(first: &TextureDef, second: &TextureDef, size: [u32; 2]) -> bool {
    let key = |def: &TextureDef| (def.desc(0, size), def.samples, def.keeps_samples);
    first.formats == second.formats && key(first) == key(second)
}

/// Sets each member's `homes`.
pub(super) fn assign(members: &mut [Member], size: [u32; 2]) {
    let technique = |member: usize| &*members[member].technique;
    let def = |(member, texture): Owner| &*technique(member).textures[texture].0;
    let owners =
        (0..members.len()).flat_map(|member| (0..technique(member).textures.len()).map(move |at| (member, at)));
    let mut groups = Vec::<Vec<Owner>>::new();
    for owner @ (member, texture) in owners.filter(|&owner| def(owner).pooled && def(owner).scope == Scope::Local) {
        // The compositor before draws its output into such a texture, so it cannot also read it there.
        let takes_previous = technique(member).targets_of(texture).any(|target| target.settings.takes_previous);
        let clashes = |&(other, theirs): &Owner| {
            let is_read =
                || technique(other).output.actions.iter().any(|action| technique(other).reads(action, theirs));
            other == member || (takes_previous && other + 1 == member && is_read())
        };
        match groups.iter_mut().find(|group| are_alike(def(group[0]), def(owner), size) && !group.iter().any(clashes)) {
            Some(group) => group.push(owner),
            None => groups.push(vec![owner]),
        }
    }
    groups.retain(|group| group.iter().any(|&(member, texture)| technique(member).shows_old_contents(texture)));
    for (index, member) in members.iter_mut().enumerate() {
        member.homes = (0..member.surfaces.len()).map(|texture| (index, texture)).collect();
    }
    for group in &groups {
        group.iter().for_each(|&(member, texture)| members[member].homes[texture] = group[0]);
    }
}
