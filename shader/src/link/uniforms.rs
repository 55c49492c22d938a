//! The block of loose uniforms.

use framewright::program::Interface;
use rspirv::spirv::Decoration;

use super::Stage;
use crate::error::{ErrorKind, Result};
use crate::types::Type;

/// The block's name.
pub(crate) const LOOSE_UNIFORMS: &str = "fw_uniforms";
pub(crate) const MAX_BLOCK_BYTES: u64 = 65_536;

/// Lists the block's members, with zeros as their defaults, and gives it binding 0.
pub(super) fn link(stages: &mut [Stage], interface: &mut Interface) -> Result<()> {
    let mut is_listed = false;
    for stage in stages {
        let variables = stage.module.variables();
        let Some(variable) = variables.iter().find(|variable| variable.name == LOOSE_UNIFORMS) else { continue };
        let Some(ty @ Type::Struct(block)) = &stage.module.type_of(variable.pointee) else {
            return Err(stage.error(variable, ErrorKind::Unsupported, "must be made of float, int or uint"));
        };
        if ty.std140_size() > MAX_BLOCK_BYTES {
            return Err(stage.error(variable, ErrorKind::Limit, &format!("takes over {MAX_BLOCK_BYTES} bytes")));
        }
        let uniforms = block.std140_members().flat_map(|(name, ty, offset)| ty.uniforms(name, offset)).collect();
        if is_listed && interface.uniforms != uniforms {
            return Err(stage.error(variable, ErrorKind::Link, "has other members in each stage"));
        }
        interface.uniforms = uniforms;
        interface.defaults = vec![0; ty.std140_size() as usize];
        is_listed = true;

        let module = &mut stage.module;
        module.decorate(variable, Decoration::DescriptorSet, 0);
        module.decorate(variable, Decoration::Binding, 0);
        module.rename(variable.id, "fw_loose");
        super::name_inner_structs(module, variable.pointee);
    }
    Ok(())
}
