//! Fits a plan to new dynamic sizes.
//!
//! No decision of a plan rests on such a size: its memory is placed for the most, a viewport counts as a part of it, and
//! passes that use it run as written. What is left is to check the sizes, and to write them where they are kept.

use super::attachments::check_attachments;
use super::{Blame, Plan};
use crate::backend::{DeviceFacts, ResourceDesc};
use crate::check::check_desc;
use crate::declared::{Body, Declared, KernelSource, PassKind};
use crate::pipeline::set_uniform;
use crate::resource::TextureDesc;

impl Plan {
    /// `None` if the frame needs a plan of its own, which also finds any mistake in it. This one is then spoilt.
    pub(super) fn resize(&mut self, declared: &Declared, facts: &DeviceFacts) -> Option<()> {
        if self.lowered.is_tied_to_size {
            return None;
        }
        for resource in self.graph.resources.iter_mut().filter(|resource| resource.is_dynamic()) {
            let &TextureDesc { width, height, .. } = declared.structure[resource.origin].texture()?;
            resource.desc = ResourceDesc::Texture(TextureDesc { width, height, ..*resource.texture()? });
            check_desc(&resource.desc, facts).ok()?;
        }
        for slot in &mut self.placement.slots {
            let tenant = &self.graph[slot.first_tenant];
            if tenant.is_dynamic() {
                slot.spec.desc = tenant.desc;
            }
        }

        let graph = &self.graph;
        for (pass, target) in graph.passes.iter().zip(&mut self.targets) {
            if pass.is_skipped() || !graph.has_dynamic_use(pass) {
                continue;
            }
            if pass.kind == PassKind::Raster {
                check_attachments(graph, pass, facts, Blame(&declared.names)).ok()?;
                *target = graph.target_of(pass);
            }
            let Body::Kernel(kernel) = pass.body else { continue };
            let KernelSource::Generated(index) = graph.kernels[kernel as usize].source else { continue };
            let generated = &mut self.lowered.generated[index as usize];
            let TextureDesc { width, height, .. } = graph.view_of(graph.uses_of(pass).last()?)?;
            let pixels = generated.pixels_per_group?;
            if pass.kind == PassKind::Compute {
                generated.groups = [width.div_ceil(pixels[0]), height.div_ceil(pixels[1]), 1];
            }
            let program = generated.pipeline.program();
            if program.interface().uniforms.iter().any(|uniform| uniform.name == "size") {
                let texel_size = [width, height].map(|side| 1.0 / f64::from(side));
                set_uniform(program, &mut generated.uniforms, "size", &[width, height]).ok()?;
                set_uniform(program, &mut generated.uniforms, "texel_size", &texel_size).ok()?;
            }
        }
        Some(())
    }
}
