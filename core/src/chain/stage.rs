//! An effect's view of its chain.

use std::ops::{Deref, DerefMut};

use super::{Clock, Member};
use crate::pipeline::Pipeline;
use crate::resource::{Sampler, Texture, TextureDesc};
use crate::{Graph, Load, Rect};

/// The frame, and the picture that a chain starts from.
pub(super) trait Origin<'f> {
    fn graph(&self) -> &Graph<'f>;
    fn graph_mut(&mut self) -> &mut Graph<'f>;
    /// Draws the scene, if that is what the chain starts from.
    fn draw_scene(&mut self, target: Texture) -> Texture;
}

pub(super) struct Setting<'a> {
    pub copy: &'a Pipeline,
    pub source: Option<Texture>,
    pub desc: TextureDesc,
    pub clock: Clock,
}

/// Where an effect stands in its chain. It derefs to the frame's [`Graph`].
pub struct Stage<'s, 'f> {
    pub(super) origin: &'s mut dyn Origin<'f>,
    pub(super) setting: &'s Setting<'s>,
    pub(super) earlier: &'s mut [Member],
    pub(super) input: &'s mut Option<Texture>,
}

impl Stage<'_, '_> {
    /// The chain's size, and the format of the pictures between its effects.
    pub fn desc(&self) -> TextureDesc {
        self.setting.desc
    }

    /// The time and the seed.
    pub fn clock(&self) -> Clock {
        self.setting.clock
    }

    /// The picture so far. It is drawn once in a frame, however often it is asked for.
    /// For the first effect it is the chain's source itself, of whatever size that is.
    pub fn input(&mut self) -> Texture {
        let source = self.setting.source.filter(|_| !self.earlier.iter().rev().any(|member| member.is_enabled));
        let input = self.input.or(source).unwrap_or_else(|| {
            let name =
                self.earlier.iter().rfind(|member| member.is_enabled).map_or("scene", |member| member.effect.name());
            let target = self.origin.graph_mut().texture(name, self.setting.desc);
            self.draw_input(target)
        });
        *self.input.insert(input)
    }

    /// Draws the picture so far again, straight into `target`, at that one's size and format.
    #[must_use = "later passes need the new handle"]
    pub fn draw_input(&mut self, target: Texture) -> Texture {
        match (self.earlier.iter().rposition(|member| member.is_enabled), self.setting.source) {
            (Some(index), _) => {
                let (earlier, rest) = self.earlier.split_at_mut(index);
                let Member { effect, input, .. } = &mut rest[0];
                effect.draw(&mut Stage { origin: self.origin, setting: self.setting, earlier, input }, target)
            }
            (None, Some(source)) => self.show("source", source, target),
            (None, None) => self.origin.draw_scene(target),
        }
    }

    /// Draws `picture` over all of `target`, whatever their sizes and formats.
    #[must_use = "later passes need the new handle"]
    pub fn show(&mut self, name: &str, picture: Texture, target: Texture) -> Texture {
        self.show_within(name, picture, target, None)
    }

    pub(super) fn show_within(
        &mut self,
        name: &str,
        picture: Texture,
        target: Texture,
        viewport: Option<Rect>,
    ) -> Texture {
        let copy = self.setting.copy;
        let size = viewport.map_or(target.size(), |area| [area.width, area.height]);
        let is_filtered = picture.size() != size && self.facts().format(picture.desc().format).filters;
        let binding = copy.program().interface().bindings.first().map_or("", |binding| &binding.name);
        let mut pass = self.fullscreen(name, copy);
        pass.texture(binding, picture, if is_filtered { Sampler::LINEAR } else { Sampler::NEAREST });
        if let Some(area) = viewport {
            pass.viewport(area);
        }
        pass.color(target, Load::Overwrite)
    }
}

impl<'f> Deref for Stage<'_, 'f> {
    type Target = Graph<'f>;

    fn deref(&self) -> &Graph<'f> {
        self.origin.graph()
    }
}

impl<'f> DerefMut for Stage<'_, 'f> {
    fn deref_mut(&mut self) -> &mut Graph<'f> {
        self.origin.graph_mut()
    }
}
