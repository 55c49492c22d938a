//! An effect's view of its chain.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::{Attachments, Clock, Member, SceneRequest};
use crate::limits::MOST_PASSES;
use crate::pipeline::Pipeline;
use crate::resource::{Format, Sampler, Texture, TextureDesc};
use crate::{Graph, Load, Rect};

/// The frame, and the picture that a chain starts from.
pub(super) trait Origin<'f> {
    fn graph(&self) -> &Graph<'f>;
    fn graph_mut(&mut self) -> &mut Graph<'f>;
    fn draw_scene(&mut self, request: &SceneRequest<'_>, attachments: &mut Attachments);
    fn background(&self) -> [f32; 4];
}

#[derive(Default)]
pub(super) struct Shared {
    /// How often the chain has been applied.
    pub frame: u64,
    /// What an effect has asked for in this frame.
    pub material_scheme: Option<&'static str>,
    values: Vec<Box<dyn Any + Send>>,
    /// The host's textures for this frame. Names stay, so that a steady frame allocates nothing.
    inputs: Vec<(String, Option<Texture>)>,
}

impl Shared {
    pub fn set_input(&mut self, name: &str, texture: Texture) {
        match self.inputs.iter_mut().find(|input| input.0 == name) {
            Some(input) => input.1 = Some(texture),
            None => self.inputs.push((name.to_owned(), Some(texture))),
        }
    }

    pub fn forget_inputs(&mut self) {
        self.inputs.iter_mut().for_each(|input| input.1 = None);
    }

    pub fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        let index = self.values.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.values.push(Box::new(T::default()));
            self.values.len() - 1
        });
        self.values[index].downcast_mut().expect("its type was just checked")
    }
}

pub(super) struct Setting<'a> {
    pub copy: &'a Pipeline,
    pub source: Option<Texture>,
    pub desc: TextureDesc,
    pub target: TextureDesc,
    pub clock: Clock,
}

/// Where an effect stands in its chain. It derefs to the frame's [`Graph`].
pub struct Stage<'s, 'f> {
    pub(super) origin: &'s mut dyn Origin<'f>,
    pub(super) setting: &'s Setting<'s>,
    pub(super) shared: &'s mut Shared,
    pub(super) earlier: &'s mut [Member],
    pub(super) input: &'s mut Option<Texture>,
}

impl<'f> Stage<'_, 'f> {
    /// The chain's one value of type `T`, through which its effects can work together, and the graph beside it.
    pub fn shared<T: Any + Default + Send>(&mut self) -> (&mut T, &mut Graph<'f>) {
        (self.shared.get(), self.origin.graph_mut())
    }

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
        // Effects that each draw their input twice double the passes, and would never end. The frame is refused.
        if self.declared.structure.passes.len() > MOST_PASSES {
            return target;
        }
        match (self.earlier.iter().rposition(|member| member.is_enabled), self.setting.source) {
            (Some(index), _) => {
                let (earlier, rest) = self.earlier.split_at_mut(index);
                let Member { effect, input, .. } = &mut rest[0];
                effect.draw(
                    &mut Stage { origin: self.origin, setting: self.setting, shared: self.shared, earlier, input },
                    target,
                )
            }
            (None, Some(source)) => self.show("source", source, target),
            (None, None) => self.draw_whole_scene(&SceneRequest::default(), target),
        }
    }

    /// Has the host draw over its background into `target`, with a depth buffer of its own.
    #[must_use = "later passes need the new handle"]
    pub fn draw_whole_scene(&mut self, request: &SceneRequest<'_>, target: Texture) -> Texture {
        let ([width, height], samples) = (target.size(), target.desc().samples);
        let depth = self.texture("scene depth", TextureDesc::new(width, height, Format::Depth32Float).samples(samples));
        let mut attachments = Attachments::new(target, Load::Clear(self.background()));
        attachments.depth = Some((depth, Load::Clear(1.0), Load::Clear(0)));
        self.draw_scene(request, &mut attachments);
        attachments.depth = None;
        attachments.finish_clears(self, "scene");
        attachments.colors.first().map_or(target, |color| color.0)
    }

    /// Has the host draw part of its scene, with no effect. It does nothing if the chain has a [source](Self::source).
    pub fn draw_scene(&mut self, request: &SceneRequest<'_>, attachments: &mut Attachments) {
        let material_scheme = request.material_scheme.or(self.shared.material_scheme);
        self.origin.draw_scene(&SceneRequest { material_scheme, ..request.clone() }, attachments);
        for (name, texture) in attachments.inputs.drain(..) {
            self.shared.set_input(name, texture);
        }
    }

    /// Has the scene drawn with this material scheme for the rest of the frame, wherever a request names none.
    /// Call it in [`Effect::announce`](super::Effect::announce). Of several effects, the last one decides.
    pub fn set_material_scheme(&mut self, scheme: &'static str) {
        self.shared.material_scheme = Some(scheme);
    }

    /// The latest texture that the host supplied as `name` in this frame, through
    /// [`Chain::set_input`](super::Chain::set_input) or [`Attachments::set_input`]. A scene supplies its own as it is
    /// drawn, so ask for the [input](Self::input) first.
    pub fn named_input(&self, name: &str) -> Option<Texture> {
        self.shared.inputs.iter().find(|input| input.0 == name)?.1
    }

    /// The colour behind the scene.
    pub fn background(&self) -> [f32; 4] {
        self.origin.background()
    }

    /// The texture that the chain starts from, unless it starts from a scene.
    pub fn source(&self) -> Option<Texture> {
        self.setting.source
    }

    /// Describes the target of the whole chain.
    pub fn final_desc(&self) -> TextureDesc {
        self.setting.target
    }

    /// The nearest effect before this one that is switched on.
    pub fn previous(&self) -> Option<&dyn super::Effect> {
        self.earlier.iter().rfind(|member| member.is_enabled).map(|member| &*member.effect)
    }

    /// How often the chain has been applied, this time included.
    pub fn frame_number(&self) -> u64 {
        self.shared.frame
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
