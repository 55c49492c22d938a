//! Goes through a technique's targets and passes.

use framewright::{Load, Result, Sampler, SceneRequest, Stage, Texture};

use super::Instance;
use super::canvas::Canvas;
use super::draw::{declare_quad, open_for_quad, read};
use super::member::Before;
use super::shared::Shared;
use super::surface::Need;
use crate::hooks::{CustomContext, Listener};
use crate::link::{Action, LinkedTarget, LinkedTechnique, Variant};
use crate::model::{Clear, ClearColor, ScenePass, Target};
use crate::problem::Name;
use crate::queues::MAIN_QUEUE;

/// The target that an instance lends to the one before it, for `input previous`.
#[derive(Default)]
struct Lent(Option<Canvas>);

impl Instance {
    fn listeners(&mut self) -> impl Iterator<Item = &mut Box<dyn Listener>> {
        self.active.logic.iter_mut().chain(&mut self.listeners)
    }

    pub(super) fn run_targets(&mut self, stage: &mut Stage<'_, '_>) -> Result<()> {
        let (technique, index) = (self.active.technique.clone(), self.active.membership.index);
        let (shared, graph) = stage.shared::<Shared>();
        shared.settle(index);
        let (generation, member) = (shared.generation, &mut shared.members[index]);
        let is_initial = technique.targets.iter().any(|target| target.settings.only_initial)
            && (member.initialised.replace(generation) != Some(generation)
                || !member.surfaces.iter().flatten().flatten().all(|surface| surface.is_on_device(graph)));

        for target in technique.targets.iter().filter(|target| is_initial || !target.settings.only_initial) {
            let link = target.texture.as_ref().expect("only the output has no texture");
            let canvas = Canvas::of(stage.shared::<Shared>().0, index, target, link)?;
            let canvas = self.run_target(stage, &technique, target, canvas)?;
            let (shared, graph) = stage.shared::<Shared>();
            canvas.close(shared, graph, &target.label);
        }
        Ok(())
    }

    pub(super) fn run_output(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Result<Texture> {
        let technique = self.active.technique.clone();
        let lent = stage.shared::<Lent>().0.0.take();
        let is_lent = lent.is_some();
        let canvas = lent.unwrap_or_else(|| Canvas::given(target, stage.background()));
        let canvas = self.run_target(stage, &technique, &technique.output, canvas)?;
        if is_lent {
            *stage.shared().0 = Lent(Some(canvas));
            return Ok(target);
        }
        let (shared, graph) = stage.shared::<Shared>();
        Ok(canvas.close(shared, graph, &technique.output.label).unwrap_or(target))
    }

    fn run_target(
        &mut self,
        stage: &mut Stage<'_, '_>,
        technique: &LinkedTechnique,
        target: &LinkedTarget,
        mut canvas: Canvas,
    ) -> Result<Canvas> {
        if target.only_rounds {
            let stencil = stage.shared::<Shared>().0.stencil.take();
            for action in &target.actions {
                self.run_action(stage, technique, target, action, &mut canvas)?;
            }
            stage.shared::<Shared>().0.stencil = stencil;
            return Ok(canvas);
        }
        let name = target.texture.as_ref().map(|link| link.def.name.as_str());
        self.listeners().for_each(|listener| listener.before_target(stage, name));
        canvas.scene.narrow(&target.settings);
        if target.settings.takes_previous {
            canvas = self.draw_previous(stage, technique, target, canvas)?;
        }
        for action in &target.actions {
            self.run_action(stage, technique, target, action, &mut canvas)?;
        }
        if !self.listeners.is_empty() || self.active.logic.is_some() {
            let (shared, graph) = stage.shared::<Shared>();
            if !target
                .actions
                .iter()
                .all(|action| matches!(action, &Action::Draw(draw) if technique.draws[draw].groups.is_some()))
                || name.is_none()
            {
                canvas.open_colors(shared, graph, Need::Contents);
            }
            self.listeners().for_each(|listener| listener.after_target(stage, name, &mut canvas.attachments));
        }
        Ok(canvas)
    }

    /// `input previous` is no copy: what comes before draws its output again, into this target.
    fn draw_previous(
        &mut self,
        stage: &mut Stage<'_, '_>,
        technique: &LinkedTechnique,
        target: &LinkedTarget,
        mut canvas: Canvas,
    ) -> Result<Canvas> {
        let (index, background) = (self.active.membership.index, stage.background());
        let (shared, graph) = stage.shared::<Shared>();
        let before = shared.members[index].before;
        if before == Before::Scene {
            canvas.scene.narrow(&Target::default());
            canvas.clear(shared, graph, Some(background), Some(1.0), None);
            draw_scene(stage, technique, &target.label, &ScenePass::default(), &mut canvas);
            return Ok(canvas);
        }
        let is_replaced = shared.previous_covers(index) && canvas.color_count() == 1;
        canvas.open_colors(shared, graph, if is_replaced { Need::Nothing } else { Need::Contents });
        let Some(&(color, _)) = canvas.attachments.colors().first() else { return Ok(canvas) };
        if before == Before::OtherEffect {
            canvas.attachments.colors_mut()[0] = (stage.draw_input(color), Load::Keep);
            return Ok(canvas);
        }
        *stage.shared().0 = Lent(Some(canvas));
        let _ = stage.draw_input(color);
        let failed = || framewright::Error::new(framewright::ErrorKind::Invalid, "the compositor before it has failed");
        stage.shared::<Lent>().0.0.take().ok_or_else(failed)
    }

    fn run_action(
        &mut self,
        stage: &mut Stage<'_, '_>,
        technique: &LinkedTechnique,
        target: &LinkedTarget,
        action: &Action,
        canvas: &mut Canvas,
    ) -> Result<()> {
        match action {
            &Action::Draw(draw) => self.run_draw(stage, &technique.draws[draw], draw, &target.label, canvas)?,
            &Action::Clear(Clear { color, depth, stencil }) => {
                let color = color.map(|color| match color {
                    ClearColor::Background => stage.background(),
                    ClearColor::Rgba(color) => color,
                });
                let (shared, graph) = stage.shared::<Shared>();
                canvas.clear(shared, graph, color, depth, stencil);
            }
            &Action::Stencil(stencil) => stage.shared::<Shared>().0.stencil = stencil,
            Action::Scene(scene) => draw_scene(stage, technique, &target.label, scene, canvas),
            Action::Custom(custom, identifier, inputs) => {
                let ((shared, graph), index) = (stage.shared::<Shared>(), self.active.membership.index);
                let inputs = inputs.iter().map(|input| {
                    input.as_ref().map(|input| read(shared, graph, index, input, canvas, &target.label)).transpose()
                });
                let inputs = inputs.collect::<Result<Vec<_>>>()?;
                canvas.open_colors(shared, graph, Need::Contents);
                canvas.open_depth(shared, graph);
                let inputs: Vec<_> = inputs
                    .into_iter()
                    .map(|input| input.map(|texture| canvas.apart(graph, texture, &target.label)))
                    .collect();
                let context =
                    CustomContext { identifier: *identifier, inputs: &inputs, attachments: &mut canvas.attachments };
                self.active.custom_passes[*custom].declare(stage, context);
            }
        }
        Ok(())
    }
}

fn draw_scene(
    stage: &mut Stage<'_, '_>,
    technique: &LinkedTechnique,
    label: &str,
    pass: &ScenePass,
    canvas: &mut Canvas,
) {
    let source = stage.source();
    let (shared, graph) = stage.shared::<Shared>();
    // A source picture stands for a scene that is one backdrop, in the main queue.
    if let Some(picture) = source {
        if pass.queues.contains(&MAIN_QUEUE) && canvas.scene.visibility_mask != 0 {
            let (linked, variant) = (&technique.picture_pass, Variant { stencil: shared.stencil, is_opaque: false });
            let has_depth = open_for_quad(shared, graph, linked, canvas);
            let textures = [(linked.bound.slots[0].binding.as_str(), picture, Sampler::NEAREST)];
            declare_quad(graph, label, &linked.pipeline(variant), &linked.bound.uniforms, &textures, has_depth, canvas);
        }
        return;
    }
    canvas.open_colors(shared, graph, Need::Contents);
    canvas.open_depth(shared, graph);
    let textures = shared.offered(|texture| canvas.holds(texture));
    let [material_scheme, camera] = [&pass.material_scheme, &pass.camera].map(|name| name.as_ref().map(Name::as_str));
    let mut request = SceneRequest::default();
    (request.queues, request.camera, request.face) =
        (pass.queues.clone(), camera, pass.aligns_to_face.then(|| canvas.slice()));
    (request.visibility_mask, request.lod_bias, request.shadows) =
        (canvas.scene.visibility_mask, canvas.scene.lod_bias, canvas.scene.shadows);
    (request.material_scheme, request.stencil, request.textures) =
        (material_scheme.or(canvas.scene.material_scheme.as_deref()), shared.stencil, &textures);
    stage.draw_scene(&request, &mut canvas.attachments);
}
