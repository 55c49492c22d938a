//! Declares one material pass: a quad or a dispatch.

use framewright::program::{BindingKind, Dimension, Scalar};
use framewright::{
    Attachments, Channels, Format, Graph, Load, PersistentTexture, Pipeline, Result, Sampler, Stage, Texture,
    TextureDesc, Uniforms,
};
use framewright_shader::automatic::UnitState;
use smallvec::SmallVec;

use super::canvas::Canvas;
use super::shared::Shared;
use super::surface::Need;
use super::view::View;
use super::{DrawState, Instance};
use crate::hooks::Parameters;
use crate::link::{Draw, FAR_CORNERS, Home, Input, LinkedPass, Variant, quad_context};
use crate::model::{Normals, TextureUnit};
use crate::numbers::set_rows;

type Bindings<'a> = SmallVec<[(&'a str, Texture, Sampler); 4]>;

/// The latest version of one of the chain's textures.
pub(super) fn read(
    shared: &mut Shared,
    graph: &mut Graph<'_>,
    index: usize,
    input: &Input,
    canvas: &mut Canvas,
    label: &str,
) -> Result<Texture> {
    let owner = shared.owner(index, &input.texture)?;
    let latest = |shared: &mut Shared, graph: &mut Graph<'_>| match (&input.texture.home, owner) {
        (Home::Global(textures), _) => graph.persistent(input.texture.def.name.as_str(), &textures[input.attachment]),
        (_, owner) => shared.open(
            graph,
            owner.expect("only a global texture has no owner"),
            input.attachment,
            true,
            Need::Contents,
        ),
    };
    let texture = latest(shared, graph);
    if !canvas.holds(&texture) {
        return Ok(texture);
    }
    canvas.attachments.finish_clears(graph, label);
    canvas.publish(shared);
    Ok(latest(shared, graph))
}

/// Readies the attachments that a quad needs, and says whether depth is one of them.
pub(super) fn open_for_quad(
    shared: &mut Shared,
    graph: &mut Graph<'_>,
    pass: &LinkedPass,
    canvas: &mut Canvas,
) -> bool {
    let is_tested = pass.may_fail_depth || shared.stencil.is_some();
    let replaces_all = pass.replaces_all && !is_tested && pass.fills(canvas.color_count());
    canvas.open_colors(shared, graph, if replaces_all { Need::Nothing } else { Need::Contents });
    let needs_depth = is_tested
        || canvas.color_count() == 0
        || (pass.state.depth_write && (shared.observes_depth || canvas.owns_depth()));
    if needs_depth {
        canvas.open_depth(shared, graph);
    }
    needs_depth
}

pub(super) fn declare_quad(
    graph: &mut Graph<'_>,
    label: &str,
    pipeline: &Pipeline,
    uniforms: &Uniforms,
    textures: &[(&str, Texture, Sampler)],
    has_depth: bool,
    canvas: &mut Canvas,
) {
    let spares = spare_attachments(graph, pipeline, &canvas.attachments);
    let mut pass = graph.fullscreen(label, pipeline);
    pass.uniforms(uniforms);
    for &(binding, texture, sampler) in textures {
        pass.texture(binding, texture, sampler);
    }
    if has_depth {
        canvas.attachments.attach(&mut pass)
    } else {
        canvas.attachments.attach_colors(&mut pass)
    }
    for spare in spares {
        let _ = pass.color(spare, Load::Overwrite);
    }
}

/// OpenGL drops the outputs that have no attachment. Vulkan's validation objects to them, so each gets a transient.
fn spare_attachments(graph: &mut Graph<'_>, pipeline: &Pipeline, attachments: &Attachments) -> Vec<Texture> {
    let outputs = &pipeline.program().interface().outputs;
    let end = outputs.iter().map(|output| output.location + 1).max().unwrap_or(0);
    let spare = |location| {
        let first = attachments.colors().first().map(|color| color.0).or(attachments.depth.map(|depth| depth.0))?;
        let format = match outputs.iter().find(|output| output.location == location).map(|output| output.scalar) {
            Some(Scalar::Uint) => Format::R32Uint,
            Some(Scalar::Int) => Format::R32Sint,
            _ => Format::R8Unorm,
        };
        let [width, height] = first.size();
        Some(graph.texture("unused output", TextureDesc::new(width, height, format).samples(first.desc().samples)))
    };
    (attachments.colors().len() as u32..end).filter_map(spare).collect()
}

/// What OpenGL gives a sampler that has no texture.
fn black(shared: &mut Shared, graph: &mut Graph<'_>, kind: Option<BindingKind>) -> Texture {
    let flat = TextureDesc::new(1, 1, Format::Rgba8Unorm);
    let desc = match kind {
        Some(BindingKind::Sampled { dimension: Dimension::Cube, .. }) => flat.cube(),
        Some(BindingKind::Sampled { dimension: Dimension::Volume, .. }) => flat.volume(1),
        _ => flat,
    };
    let index = shared.black.iter().position(|texture| texture.desc() == desc).unwrap_or_else(|| {
        shared.black.push(PersistentTexture::cleared(desc, [0.0, 0.0, 0.0, 1.0]));
        shared.black.len() - 1
    });
    graph.persistent("black", &shared.black[index])
}

impl Instance {
    /// What a texture unit holds, unless it is empty.
    fn unit_texture(
        &self,
        stage: &mut Stage<'_, '_>,
        (draw, state): (&Draw, &DrawState),
        unit: usize,
        canvas: &mut Canvas,
        label: &str,
    ) -> Result<Option<(Texture, Channels)>> {
        let time = stage.clock().time;
        let (shared, graph) = stage.shared::<Shared>();
        if let Some((_, texture)) = state.textures.iter().find(|(set, _)| *set == unit) {
            return Ok(Some((graph.persistent(label, texture), Channels::Stored)));
        }
        if let Some(Some(input)) = draw.inputs.get(unit) {
            let texture = read(shared, graph, self.active.membership.index, input, canvas, label)?;
            return Ok(Some((texture, input.texture.def.formats[input.attachment].channels)));
        }
        let Some((name, file)) = draw.pass.units.get(unit).and_then(|unit| unit.frame_at(time)) else {
            return Ok(None);
        };
        let texture = self.supplied(name).map_or_else(|| file.as_ref().map_err(Clone::clone), Ok)?;
        Ok(Some((graph.persistent(name, texture), Channels::Stored)))
    }

    pub(super) fn supplied(&self, name: &str) -> Option<&PersistentTexture> {
        self.supplied.iter().find(|(known, _)| known == name).map(|(_, texture)| texture)
    }

    fn bindings<'d>(
        &self,
        stage: &mut Stage<'_, '_>,
        draw: &'d Draw,
        state: &DrawState,
        canvas: &mut Canvas,
        label: &str,
    ) -> Result<Bindings<'d>> {
        let mut bindings = Bindings::new();
        for slot in &draw.pass.bound.slots {
            if let (Some(false), Some(Some(input))) = (slot.image_is_read, draw.inputs.get(slot.unit)) {
                let (shared, graph) = stage.shared::<Shared>();
                if let Some(owner) = shared.owner(self.active.membership.index, &input.texture)? {
                    shared.open(graph, owner, input.attachment, true, Need::Nothing);
                }
            }
            let (texture, channels) = match self.unit_texture(stage, (draw, state), slot.unit, canvas, label)? {
                Some(found) => found,
                None => {
                    let (shared, graph) = stage.shared::<Shared>();
                    let kind = draw
                        .pass
                        .program
                        .interface()
                        .bindings
                        .iter()
                        .find(|binding| binding.name == slot.binding)
                        .map(|binding| binding.kind);
                    let supplied = self.supplied(&slot.binding).map(|texture| graph.persistent(&slot.binding, texture));
                    (supplied.unwrap_or_else(|| black(shared, graph, kind)), Channels::Stored)
                }
            };
            let mut sampler = draw
                .pass
                .units
                .get(slot.unit)
                .map_or_else(|| TextureUnit::new().sampler, |unit| unit.sampler)
                .channels(channels);
            if !stage.facts().format(texture.desc().format).filters {
                (sampler.min, sampler.mag, sampler.mip) = (Sampler::NEAREST.min, Sampler::NEAREST.mag, None);
            }
            bindings.push((&slot.binding, texture, sampler));
        }
        Ok(bindings)
    }

    fn set_automatics(
        &mut self,
        stage: &mut Stage<'_, '_>,
        draw: &Draw,
        index: usize,
        repeat: u32,
        canvas: &mut Canvas,
        label: &str,
    ) -> Result<()> {
        let (pass, clock) = (&draw.pass, stage.clock());
        let mut units = SmallVec::<[UnitState; 4]>::new();
        for (place, unit) in pass.units.iter().enumerate() {
            let is_asked = pass.bound.automatics.iter().any(|automatic| automatic.value.unit() == Some(place));
            let texture = if is_asked {
                self.unit_texture(stage, (draw, &self.active.draws[index]), place, canvas, label)?
            } else {
                None
            };
            let mut state = texture.map_or_else(UnitState::default, |(texture, _)| UnitState::of(texture.desc()));
            state.matrix = unit.transform.at(clock.time);
            units.push(state);
        }
        let size = canvas.size(stage.shared::<Shared>().0);
        let chain_size = [stage.desc().width, stage.desc().height];
        let (view, uniforms) = (stage.shared::<View>().0, &mut self.active.draws[index].uniforms);
        let mut context = quad_context(&view.camera, size, clock);
        (context.lights, context.ambient) = (&view.lights, view.ambient);
        context.chain_size = chain_size;
        pass.describe(&mut context);
        context.units = &units;
        (context.pass_number, context.pass_iteration) = (pass.number, repeat);
        pass.bound
            .automatics
            .iter()
            .try_for_each(|automatic| automatic.value.write(&context, &automatic.uniform, uniforms))
    }

    pub(super) fn run_draw(
        &mut self,
        stage: &mut Stage<'_, '_>,
        draw: &Draw,
        index: usize,
        label: &str,
        canvas: &mut Canvas,
    ) -> Result<()> {
        let pass = &draw.pass;
        if let Some(condition) = &pass.condition
            && !condition.holds_on(&stage.facts().name)?
        {
            return Ok(());
        }
        // Ogre draws a quad with all the lights at once, whatever the pass says of them.
        for repeat in 0..pass.iteration.count {
            if !pass.bound.automatics.is_empty() {
                self.set_automatics(stage, draw, index, repeat, canvas, label)?;
            }
            self.set_parameters(stage, draw, index)?;
            let bindings = self.bindings(stage, draw, &self.active.draws[index], canvas, label)?;
            self.declare(stage, draw, index, bindings, label, canvas)?;
        }
        Ok(())
    }

    fn set_parameters(&mut self, stage: &mut Stage<'_, '_>, draw: &Draw, index: usize) -> Result<()> {
        let (program, DrawState { uniforms, textures, .. }) = (&draw.pass.program, &mut self.active.draws[index]);
        if draw.normals != Normals::Forward {
            let camera = &stage.shared::<View>().0.camera;
            let space =
                if draw.normals == Normals::FarCornersInWorld { camera.view.inverse() } else { glam::Mat4::IDENTITY };
            uniforms.set(FAR_CORNERS, camera.far_corners().map(|corner| space.transform_point3(corner).to_array()))?;
        }
        let (clock, size) = (stage.clock(), [stage.desc().width, stage.desc().height]);
        let Some(identifier) = draw.identifier else { return Ok(()) };
        for listener in self.active.logic.iter_mut().chain(&mut self.listeners) {
            listener.before_pass(identifier, &mut Parameters { program, uniforms, textures, clock, size })?;
        }
        for (name, values) in &self.overrides {
            set_rows(program, uniforms, name, values);
        }
        Ok(())
    }

    fn declare(
        &mut self,
        stage: &mut Stage<'_, '_>,
        draw: &Draw,
        index: usize,
        mut bindings: Bindings<'_>,
        label: &str,
        canvas: &mut Canvas,
    ) -> Result<()> {
        let ((shared, graph), state) = (stage.shared::<Shared>(), &mut self.active.draws[index]);
        let variant = if draw.groups.is_some() {
            Variant::default()
        } else {
            Variant { stencil: shared.stencil, is_opaque: canvas.is_opaque() && draw.pass.state.blend.is_some() }
        };
        state.pipeline.take_if(|(known, _)| *known != variant);
        let (_, pipeline) = state.pipeline.get_or_insert_with(|| (variant, draw.pass.pipeline(variant)));
        let Some(groups) = draw.groups else {
            let has_depth = open_for_quad(shared, graph, &draw.pass, canvas);
            bindings.iter_mut().for_each(|binding| binding.1 = canvas.apart(graph, binding.1, label));
            declare_quad(graph, label, pipeline, &state.uniforms, &bindings, has_depth, canvas);
            return Ok(());
        };

        let mut pass = graph.kernel(label, pipeline, groups);
        pass.uniforms(&state.uniforms);
        for (slot, (binding, texture, sampler)) in draw.pass.bound.slots.iter().zip(bindings) {
            if slot.image_is_read.is_none() {
                pass.texture(binding, texture, sampler);
                continue;
            }
            let written =
                pass.image(binding, texture.mip(draw.pass.units.get(slot.unit).map_or(0, |unit| unit.image_mip)));
            canvas.replace(written);
            if let Some(Some(input)) = draw.inputs.get(slot.unit)
                && let Some(owner) = shared.owner(self.active.membership.index, &input.texture)?
            {
                shared.update(owner, input.attachment, written);
            }
        }
        Ok(())
    }
}
