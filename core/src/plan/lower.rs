//! Puts the rewriter's kernels in the place of separable filters.

use super::Blame;
use crate::backend::{DeviceFacts, Load, ResourceDesc};
use crate::check::{binding_access, check_desc, check_groups};
use crate::declared::{
    Body, Kernel, KernelBinding, KernelSource, Pass, PassIndex, PassKind, Payload, ResourceIndex, Role, Span,
    Structure, Use,
};
use crate::pipeline::{Pipeline, find_uniform};
use crate::program::Uniform;
use crate::resource::{Access, Sampler, Subresources, TextureDesc};
use crate::rewrite::{self, Axis, FilterShape, Operand, Rewriter, WeightFormula};
use crate::{Error, ErrorKind, Result};

/// Fills one uniform from some of `Payload::weights`.
pub(crate) struct Feed {
    pub uniform: Uniform,
    /// Its own axis's, and the other's.
    pub weights: [Span; 2],
    pub formula: WeightFormula,
}

pub(crate) struct Generated {
    pub pipeline: Pipeline,
    pub uniforms: Vec<u8>,
    pub feeds: Vec<Feed>,
    pub groups: [u32; 3],
}

#[derive(Default)]
pub(crate) struct Lowered {
    pub generated: Vec<Generated>,
    /// Why each declared pass that was replaced got its form, in order.
    pub reasons: Vec<(PassIndex, String)>,
}

impl Lowered {
    pub fn pipeline<'a>(&'a self, source: KernelSource, payload: &'a Payload) -> &'a Pipeline {
        match source {
            KernelSource::Declared(index) => &payload.kernels[index as usize].pipeline,
            KernelSource::Generated(index) => &self.generated[index as usize].pipeline,
        }
    }
}

pub(super) fn lower(
    graph: &mut Structure,
    rewriter: &mut Option<Box<dyn Rewriter>>,
    facts: &DeviceFacts,
    blame: Blame<'_>,
) -> Result<Lowered> {
    let mut lowered = Lowered::default();
    if !graph.passes.iter().any(|pass| matches!(pass.body, Body::Filter { .. })) {
        return Ok(lowered);
    }
    for pass in std::mem::take(&mut graph.passes) {
        match pass.body {
            Body::Filter { radii, is_signed, weights } if !pass.is_skipped() => {
                let site = Site::new(graph, pass, radii, weights);
                site.replace(graph, is_signed, rewriter, facts, &mut lowered)
                    .map_err(|error| blame.pass(error, &pass))?;
            }
            _ => graph.passes.push(pass),
        }
    }
    Ok(lowered)
}

/// A filter pass, and what its kernels can refer to.
struct Site {
    pass: Pass,
    source: Use,
    target: Use,
    scratch: Vec<ResourceIndex>,
    weights: [Span; 2],
}

impl Site {
    fn new(graph: &Structure, pass: Pass, radii: [u16; 2], first_weight: u32) -> Self {
        let uses = graph.uses_of(&pass);
        let middle = first_weight + u32::from(radii[0]) + 1;
        let weights =
            [Span { start: first_weight, end: middle }, Span { start: middle, end: middle + u32::from(radii[1]) + 1 }];
        Self { pass, source: uses[0], target: uses[1], scratch: Vec::new(), weights }
    }

    fn replace(
        mut self,
        graph: &mut Structure,
        is_signed: bool,
        rewriter: &mut Option<Box<dyn Rewriter>>,
        facts: &DeviceFacts,
        lowered: &mut Lowered,
    ) -> Result<()> {
        let rewriter = rewriter.as_mut().ok_or_else(|| {
            Error::new(
                ErrorKind::Unsupported,
                "a filter needs a rewriter; give the renderer framewright_shader::Optimizer",
            )
        })?;
        let picture = |usage: &Use| {
            let desc = graph[usage.resource].texture().expect("filters work on textures");
            let [width, height, _] = desc.extent(usage.range.mip);
            TextureDesc::new(width, height, desc.format)
        };
        let (source, target) = (picture(&self.source), picture(&self.target));
        let offered = facts.format(target.format).usage;
        let target_usage = graph[self.target.resource].external.map_or(offered, |external| external.usage & offered);
        let radii = self.weights.map(|span| span.end - span.start - 1);
        let replacement = rewriter.filter(&FilterShape { source, target, target_usage, radii, is_signed }, facts)?;

        for desc in replacement.scratch.into_iter().map(ResourceDesc::Texture) {
            check_desc(&desc, facts)?;
            self.scratch.push(graph.add_stand_in(desc, self.target.resource));
        }
        for kernel in replacement.kernels {
            self.add_kernel(graph, kernel, facts, lowered)?;
        }
        lowered.reasons.push((self.pass.origin, replacement.reason));
        Ok(())
    }

    fn use_of(&self, operand: Operand, access: Access) -> Result<Use> {
        let (resource, range) = match operand {
            Operand::Source => (Some(self.source.resource).filter(|_| !access.writes()), self.source.range),
            Operand::Target => (Some(self.target.resource), self.target.range),
            Operand::Scratch(index) => (self.scratch.get(index).copied(), Subresources::FIRST),
        };
        let resource =
            resource.ok_or_else(|| Error::new(ErrorKind::Invalid, format!("the rewriter misuses {operand:?}")))?;
        Ok(Use::added(resource, range, access))
    }

    fn add_kernel(
        &self,
        graph: &mut Structure,
        kernel: rewrite::Kernel,
        facts: &DeviceFacts,
        lowered: &mut Lowered,
    ) -> Result<()> {
        let rewrite::Kernel { pipeline, uniforms, inputs, output, dispatch, feeds } = kernel;
        let first_binding = graph.bindings.len();
        graph.bindings.resize(first_binding + pipeline.program().interface().bindings.len(), None);
        let mut uses = Vec::new();
        let storage = dispatch.as_ref().map(|(name, _)| (name.clone(), output, Sampler::NEAREST));
        for (name, operand, sampler) in inputs.into_iter().chain(storage) {
            let (slot, binding) = pipeline.binding(&name)?;
            if !binding.stages.is_empty() {
                graph.bindings[first_binding + slot] =
                    Some(KernelBinding { use_offset: uses.len() as u32, sampler, slice: 0 });
                uses.push(self.use_of(operand, binding_access(binding))?);
            }
        }
        let (kind, groups) = dispatch.map_or((PassKind::Raster, [1; 3]), |(_, groups)| (PassKind::Compute, groups));
        check_groups(groups, facts)?;
        if kind == PassKind::Raster {
            // Nothing is cleared, so the value is never looked up.
            let role = Role::Color { load: Load::Overwrite, value: 0 };
            uses.push(Use { role, ..self.use_of(output, Access::COLOR_ATTACHMENT)? });
        }

        let feed = |(name, axis, formula): (String, Axis, WeightFormula)| {
            Ok(Feed {
                uniform: find_uniform(pipeline.program(), &name)?.clone(),
                weights: [self.weights[axis as usize], self.weights[1 - axis as usize]],
                formula,
            })
        };
        let feeds = feeds.into_iter().map(feed).collect::<Result<_>>()?;
        let (body, source) =
            (Body::Kernel(graph.kernels.len() as u32), KernelSource::Generated(lowered.generated.len() as u32));
        graph.kernels.push(Kernel {
            pipeline: pipeline.key(),
            source,
            bindings: Span::new(first_binding..graph.bindings.len()),
        });
        let uses = graph.add_uses(uses);
        graph.passes.push(Pass { kind, uses, body, ..self.pass });
        let uniforms = uniforms.block_for(pipeline.program())?.to_vec();
        lowered.generated.push(Generated { pipeline, uniforms, feeds, groups });
        Ok(())
    }
}
