//! The back end's pipelines: one for each [`Pipeline`] and kind of target.

use rustc_hash::FxHashMap;

use super::Graveyard;
use crate::backend::{Abilities, Device, DeviceFacts, Object, PipelineId, PipelineSpec, VertexAttribute, VertexSlot};
use crate::error::ensure;
use crate::pipeline::{Fill, Pipeline, RasterState, TargetFormats, Winding};
use crate::program::{BindingKind, Port, Program, Scalar, Stages};
use crate::resource::{Compare, Convention, Format, Identity, IdentityKey, Watch};
use crate::{Error, ErrorKind, Result};

/// What every device has, and all that a pipeline may use.
const MAX_VERTEX_INPUTS: usize = 16;
const MAX_VERTEX_STRIDE: u32 = 2048;
const MAX_BINDINGS: usize = 31;

type Key = (IdentityKey, TargetFormats, Convention);

#[derive(Default)]
pub(crate) struct Pipelines {
    built: FxHashMap<Key, (PipelineId, Watch)>,
    /// Those that the driver is still building.
    begun: Vec<(Key, PipelineId, Watch)>,
    /// Those that it could not finish.
    failed: FxHashMap<Key, (Error, Watch)>,
    /// The plans that want each generated pipeline. A rewriter remembers more kernels than a driver should hold.
    claims: FxHashMap<Key, Vec<Watch>>,
    pub builds_ended: u64,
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
        match self.built.get(&key) {
            Some(&(id, _)) => Ok(id),
            None => self.create(pipeline, key, device),
        }
    }

    #[cold]
    fn create(&mut self, pipeline: &Pipeline, key: Key, device: &mut dyn Device) -> Result<PipelineId> {
        let _span = tracing::debug_span!("create pipeline", program = pipeline.program().name()).entered();
        let id = build(pipeline, key.1, key.2, device, |device, spec| device.create_pipeline(spec))?;
        self.built.insert(key, (id, pipeline.identity().watch()));
        Ok(id)
    }

    /// Whether a top-down pass can use `pipeline` with no stall. If not, the driver starts on it.
    pub fn prepare(
        &mut self,
        pipeline: &Pipeline,
        target: TargetFormats,
        waits: bool,
        device: &mut dyn Device,
    ) -> Result<bool> {
        let key = (pipeline.key(), target, Convention::TopDown);
        if !self.built.contains_key(&key) && !self.failed.contains_key(&key) {
            if self.begun.iter().all(|begun| begun.0 != key) {
                if waits {
                    return self.get(pipeline, target, key.2, device).map(|_| true);
                }
                tracing::debug!(program = pipeline.program().name(), "a pipeline is begun in the background");
                let id = build(pipeline, target, key.2, device, |device, spec| device.begin_pipeline(spec))?;
                self.begun.push((key, id, pipeline.identity().watch()));
            }
            self.finish(device, |begun| (begun == key).then_some(waits));
        }
        match self.failed.get(&key) {
            // Memory may be free by the next try.
            Some((error, _)) if error.kind() == ErrorKind::OutOfMemory => {
                Err(self.failed.remove(&key).expect("it was found").0)
            }
            Some((error, _)) => Err(error.clone()),
            None => Ok(self.built.contains_key(&key)),
        }
    }

    /// Lets the driver's pipeline go once all that have claimed it are gone.
    pub fn claim(&mut self, pipeline: &Pipeline, target: TargetFormats, claimant: &Identity) {
        self.claims.entry((pipeline.key(), target, Convention::TopDown)).or_default().push(claimant.watch());
    }

    /// Takes in those that the driver has finished. It never waits.
    pub fn poll(&mut self, device: &mut dyn Device) {
        if !self.begun.is_empty() {
            self.finish(device, |_| Some(false));
        }
    }

    /// `waits_for` says which of the begun pipelines to ask about, and whether to wait for each.
    fn finish(&mut self, device: &mut dyn Device, waits_for: impl Fn(Key) -> Option<bool>) {
        let before = self.begun.len();
        for (key, id, watch) in std::mem::take(&mut self.begun) {
            match waits_for(key).map_or(Ok(false), |waits| device.finish_pipeline(id, waits)) {
                Ok(false) => self.begun.push((key, id, watch)),
                Ok(true) => drop(self.built.insert(key, (id, watch))),
                Err(error) => {
                    device.destroy(Object::Pipeline(id));
                    self.failed.insert(key, (error, watch));
                }
            }
        }
        self.builds_ended += (before - self.begun.len()) as u64;
    }

    pub fn sweep(&mut self, graveyard: &mut Graveyard, drops_all: bool) {
        self.failed.retain(|_, (_, watch)| !drops_all && watch.is_alive());
        self.begun.extract_if(.., |_| drops_all).for_each(|(_, id, _)| graveyard.bury(Object::Pipeline(id)));
        self.claims.retain(|key, claims| {
            claims.retain(Watch::is_alive);
            let is_wanted = !claims.is_empty() || self.begun.iter().any(|begun| begun.0 == *key);
            if !is_wanted && let Some((id, _)) = self.built.remove(key) {
                graveyard.bury(Object::Pipeline(id));
            }
            is_wanted
        });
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
    create: impl FnOnce(&mut dyn Device, &PipelineSpec<'_>) -> Result<PipelineId>,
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
    let is_legal = |slot: &VertexSlot| (1..=MAX_VERTEX_STRIDE).contains(&slot.stride) && slot.stride.is_multiple_of(4);
    ensure!(
        slots.len() <= MAX_VERTEX_INPUTS && slots.iter().all(is_legal),
        Limit,
        "a pipeline has at most {MAX_VERTEX_INPUTS} vertex buffers, with strides of whole words up to {MAX_VERTEX_STRIDE} bytes"
    );
    let attributes =
        program.interface().inputs.iter().map(|input| attribute(pipeline, input)).collect::<Result<Vec<_>>>()?;
    let state = state_for(*pipeline.state(), &target, convention);
    create(device, &PipelineSpec { program, state, slots: &slots, attributes: &attributes, target })
}

fn state_for(mut state: RasterState, target: &TargetFormats, convention: Convention) -> RasterState {
    if convention == Convention::BottomUp {
        state.front = if state.front == Winding::Clockwise { Winding::CounterClockwise } else { Winding::Clockwise };
    }
    if !target.depth().is_some_and(Format::has_depth) {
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
        (input.location as usize) < MAX_VERTEX_INPUTS,
        Limit,
        "\"{program}\" has more than {MAX_VERTEX_INPUTS} vertex inputs"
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
    for (location, &format) in target.colors().iter().enumerate() {
        let blend = state.output_at(location).blend;
        ensure!(
            blend.is_none() || facts.format(format).blends,
            UnsupportedFormat,
            "the device cannot blend into {format:?}"
        );
        if blend != state.output_at(0).blend {
            facts.require(Abilities::INDEPENDENT_BLEND)?;
        }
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
    // A program that was put together by hand may leave these out of its interface.
    facts.require(program.check()?.iter().map(|needs| needs.abilities()).collect())?;
    let compute = program.check()?.iter().find(|needs| needs.stage == Stages::COMPUTE);
    let group = compute.map_or(interface.group_size, |needs| needs.group_size);
    let group = if program.is_compute() { group.map(u64::from) } else { [0; 3] };
    let shared_bytes = compute.map_or(0, |needs| needs.shared_bytes).max(interface.shared_bytes.into());
    let demands = [
        ("textures and buffers", count(|_| true), MAX_BINDINGS as u64),
        (
            "sampled textures",
            count(|kind| matches!(kind, BindingKind::Sampled { .. } | BindingKind::Texture { .. })),
            limits.sampled_textures.into(),
        ),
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
        (
            "samplers",
            count(|kind| matches!(kind, BindingKind::Sampled { .. } | BindingKind::Sampler)),
            limits.sampled_textures.into(),
        ),
        match interface.has_push_constants {
            true => ("bytes of push constants", interface.defaults.len() as u64, limits.push_constant_bytes.into()),
            false => ("bytes of loose uniforms", interface.defaults.len() as u64, limits.uniform_bytes),
        },
        ("bytes of shared memory", shared_bytes, limits.shared_bytes.into()),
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
