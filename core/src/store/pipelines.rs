//! The back end's pipelines: one for each [`Pipeline`] and kind of target.

use rustc_hash::FxHashMap;

use super::Graveyard;
use crate::backend::{Device, DeviceFacts, Object, PipelineId, PipelineSpec, VertexAttribute, VertexSlot};
use crate::error::ensure;
use crate::pipeline::{Compare, Fill, Pipeline, RasterState, TargetFormats, Winding};
use crate::program::{BindingKind, Port, Program, Scalar, Stages};
use crate::resource::{Convention, Format, IdentityKey, Watch};
use crate::{Error, ErrorKind, Result};

/// What every device has, and all that a pipeline may use.
const MOST_VERTEX_INPUTS: usize = 16;
const MOST_VERTEX_STRIDE: u32 = 2048;
const MOST_BINDINGS: usize = 31;

type Key = (IdentityKey, TargetFormats, Convention);

#[derive(Default)]
pub(crate) struct Pipelines {
    built: FxHashMap<Key, (PipelineId, Watch)>,
    last: Option<(Key, PipelineId)>,
}

impl Pipelines {
    #[inline]
    pub fn get(
        &mut self,
        pipeline: &Pipeline,
        target: TargetFormats,
        convention: Convention,
        device: &mut dyn Device,
    ) -> Result<PipelineId> {
        let key = (pipeline.key(), target, convention);
        if let Some((_, id)) = self.last.filter(|(last, _)| *last == key) {
            return Ok(id);
        }
        let id = match self.built.get(&key) {
            Some((id, _)) => *id,
            None => {
                let id = build(pipeline, target, convention, device)?;
                self.built.insert(key, (id, pipeline.identity().watch()));
                id
            }
        };
        self.last = Some((key, id));
        Ok(id)
    }

    pub fn sweep(&mut self, graveyard: &mut Graveyard, drops_all: bool) {
        self.last = None;
        self.built
            .extract_if(|_, (_, watch)| drops_all || !watch.is_alive())
            .for_each(|(_, (id, _))| graveyard.bury(Object::Pipeline(id)));
    }
}

#[cold]
fn build(
    pipeline: &Pipeline,
    target: TargetFormats,
    convention: Convention,
    device: &mut dyn Device,
) -> Result<PipelineId> {
    let program = pipeline.program();
    check_stages(program)?;
    check_limits(program, device.facts())?;
    if !program.is_compute() {
        check_target(pipeline, &target, device.facts())?;
    }
    let slots: Vec<_> = pipeline
        .vertices()
        .iter()
        .map(|layout| VertexSlot { stride: layout.stride, per_instance: layout.per_instance })
        .collect();
    let is_legal = |slot: &VertexSlot| (1..=MOST_VERTEX_STRIDE).contains(&slot.stride) && slot.stride.is_multiple_of(4);
    ensure!(
        slots.len() <= MOST_VERTEX_INPUTS && slots.iter().all(is_legal),
        Limit,
        "a pipeline has at most {MOST_VERTEX_INPUTS} vertex buffers, with strides of whole words up to {MOST_VERTEX_STRIDE} bytes"
    );
    let attributes =
        program.interface().inputs.iter().map(|input| attribute(pipeline, input)).collect::<Result<Vec<_>>>()?;
    let state = state_for(*pipeline.state(), &target, convention);
    device.create_pipeline(&PipelineSpec { program, state, slots: &slots, attributes: &attributes, target })
}

fn state_for(mut state: RasterState, target: &TargetFormats, convention: Convention) -> RasterState {
    if convention == Convention::BottomUp {
        state.front = if state.front == Winding::Clockwise { Winding::CounterClockwise } else { Winding::Clockwise };
    }
    if target.depth().is_none() {
        (state.depth_compare, state.depth_write) = (Compare::Always, false);
    }
    state.stencil = state.stencil.filter(|_| target.depth().is_some_and(Format::has_stencil));
    state.alpha_to_coverage &= target.samples() > 1;
    state
}

fn attribute(pipeline: &Pipeline, input: &Port) -> Result<VertexAttribute> {
    let (program, name) = (pipeline.program().name(), &input.name);
    let found = pipeline.vertices().iter().zip(0..).find_map(|(layout, slot)| {
        let &(_, format, offset) = layout.attributes.iter().find(|attribute| attribute.0 == *name)?;
        Some(VertexAttribute { location: input.location, slot, offset, format })
    });
    let found = found.ok_or_else(|| {
        Error::new(ErrorKind::Binding, format!("\"{program}\" takes \"{name}\", which no vertex layout has"))
    })?;
    ensure!(
        found.format.scalar() == input.scalar,
        Binding,
        "\"{program}\" takes \"{name}\" as {:?}, not as {:?}",
        input.scalar,
        found.format
    );
    ensure!(found.offset.is_multiple_of(4), Invalid, "\"{name}\" must start at a multiple of 4 bytes");
    ensure!(
        (input.location as usize) < MOST_VERTEX_INPUTS,
        Limit,
        "\"{program}\" has more than {MOST_VERTEX_INPUTS} vertex inputs"
    );
    Ok(found)
}

fn check_target(pipeline: &Pipeline, target: &TargetFormats, facts: &DeviceFacts) -> Result<()> {
    let (program, state) = (pipeline.program(), pipeline.state());
    ensure!(facts.wireframe || state.fill == Fill::Solid, Unsupported, "the device draws only filled triangles");
    for output in &program.interface().outputs {
        if let Some(&format) = target.colors().get(output.location as usize) {
            ensure!(
                Scalar::of(format) == output.scalar,
                Binding,
                "\"{}\" writes {:?} values to \"{}\", which {format:?} does not hold",
                program.name(),
                output.scalar,
                output.name
            );
        }
    }
    for &format in target.colors() {
        ensure!(
            state.blend.is_none() || facts.format(format).blends,
            UnsupportedFormat,
            "the device cannot blend into {format:?}"
        );
    }
    Ok(())
}

fn check_stages(program: &Program) -> Result<()> {
    let (name, stages) = (program.name(), program.stages().iter().map(|code| code.stage).collect::<Vec<_>>());
    ensure!(
        matches!(
            stages[..],
            [Stages::COMPUTE] | [Stages::VERTEX, Stages::FRAGMENT] | [Stages::FRAGMENT, Stages::VERTEX]
        ),
        Shader,
        "\"{name}\" must be a compute shader, or a vertex and a fragment shader, not {stages:?}"
    );
    Ok(())
}

fn check_limits(program: &Program, facts: &DeviceFacts) -> Result<()> {
    let (name, interface, limits) = (program.name(), program.interface(), &facts.limits);
    let count = |is_kind: fn(&BindingKind) -> bool| {
        interface.bindings.iter().filter(|binding| !binding.stages.is_empty() && is_kind(&binding.kind)).count() as u64
    };
    let group = if program.is_compute() { interface.group_size.map(u64::from) } else { [0; 3] };
    let demands = [
        ("textures and buffers", count(|_| true), MOST_BINDINGS as u64),
        ("sampled textures", count(|kind| matches!(kind, BindingKind::Sampled { .. })), limits.sampled_textures.into()),
        (
            "storage images",
            count(|kind| matches!(kind, BindingKind::StorageImage { .. })),
            limits.storage_images.into(),
        ),
        (
            "storage buffers",
            count(|kind| matches!(kind, BindingKind::StorageBuffer { .. })),
            limits.storage_buffers.into(),
        ),
        (
            "uniform blocks",
            count(|kind| matches!(kind, BindingKind::UniformBuffer { .. })) + 1,
            limits.uniform_buffers.into(),
        ),
        ("bytes of loose uniforms", interface.defaults.len() as u64, limits.uniform_bytes),
        ("bytes of shared memory", interface.shared_bytes.into(), limits.shared_bytes.into()),
        (
            "invocations in a work group",
            group.into_iter().fold(1, u64::saturating_mul),
            limits.group_invocations.into(),
        ),
        ("invocations along x", group[0], limits.group_size[0].into()),
        ("invocations along y", group[1], limits.group_size[1].into()),
        ("invocations along z", group[2], limits.group_size[2].into()),
    ];
    for (what, wanted, most) in demands {
        ensure!(wanted <= most, Limit, "\"{name}\" has {wanted} {what}, and the device allows {most}");
    }
    Ok(())
}
