//! Checks a stage's inputs and outputs against the interface, and against the other stage.

use std::collections::BTreeMap;

use super::module::{Behavior, EntryPoint, Module};
use super::numbers::{class, decoration};
use super::{Checked, agree};
use crate::program::{Port, Scalar};

/// Far more than any device has. A type that takes more is not gone through.
pub(super) const MAX_LOCATIONS: u32 = 1024;

/// The type of the numbers at each location.
pub(super) type Locations = BTreeMap<u32, Scalar>;

#[derive(Default)]
pub(super) struct Ports {
    pub inputs: Locations,
    /// Those of the inputs that the stage reads.
    pub read_inputs: Locations,
    pub outputs: Locations,
}

impl Ports {
    pub fn of(module: &Module, entry: &EntryPoint, behavior: &Behavior) -> Checked<Self> {
        let mut ports = Self::default();
        for id in &entry.variables {
            let Some(variable) = module.variables.get(id) else { continue };
            let Some(ty) = variable.ty.filter(|_| matches!(variable.class, class::INPUT | class::OUTPUT)) else {
                continue;
            };
            let count = module.types.get(ty).map_or(0, |ty| ty.locations);
            agree!(count <= MAX_LOCATIONS, "has an input or output of {count} locations");
            let locations = module.types.locations(ty, module.decorations.of(*id, decoration::LOCATION));
            if variable.class == class::OUTPUT {
                ports.outputs.extend(locations);
                continue;
            }
            if behavior.touches.contains_key(id) {
                ports.read_inputs.extend(locations.iter().copied());
            }
            ports.inputs.extend(locations);
        }
        Ok(ports)
    }
}

/// One past the last location.
pub(super) fn end(locations: &Locations) -> u32 {
    locations.last_key_value().map_or(0, |(last, _)| last.saturating_add(1))
}

/// Each of the code's locations must be listed, once, with its type. `what` is "input" or "output".
pub(super) fn check_listed(what: &str, found: &Locations, listed: &[Port]) -> Checked {
    for (&location, &scalar) in found {
        let mut ports = listed.iter().filter(|port| port.location == location);
        let port =
            ports.next().ok_or_else(|| format!("has an {what} at location {location}, which the interface lacks"))?;
        agree!(ports.next().is_none(), "has one {what} at location {location}, and the interface has several");
        agree!(
            port.scalar == scalar,
            "has {scalar:?} values in the {what} that the interface calls \"{}\", of {:?} values",
            port.name,
            port.scalar
        );
    }
    Ok(())
}

/// An attachment is written wherever the interface has an output, so one that the code lacks would get garbage.
pub(super) fn check_written(found: &Locations, listed: &[Port]) -> Checked {
    for Port { name, location, .. } in listed {
        agree!(
            found.contains_key(location),
            "has no output at location {location}, where the interface has \"{name}\""
        );
    }
    Ok(())
}

pub(super) fn check_varyings(vertex: &Ports, fragment: &Ports) -> Checked {
    for (location, scalar) in &fragment.read_inputs {
        agree!(
            vertex.outputs.get(location) == Some(scalar),
            "reads {scalar:?} values at location {location}, which the vertex shader does not write there"
        );
    }
    Ok(())
}
