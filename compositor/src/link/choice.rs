//! Chooses a material's technique.
//!
//! The first that works counts. But a quad's material is linked before the device is known, so techniques with rules
//! for the device are all linked, up to the first that has none. Each of their passes carries the [`Condition`] under
//! which it is drawn.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{LinkedMaterial, LinkedPass, Linker, MeshSetup, Purpose};
use crate::model::{DeviceRules, Material, MaterialPass, MaterialTechnique};
use crate::problem::{Fallback, Name, Problem, Result};

/// The devices on which one of several linked techniques is the first choice.
pub(crate) struct Condition {
    earlier: Vec<DeviceRules>,
    own: DeviceRules,
    /// For the last technique, the error on a device that no technique is for.
    otherwise: Option<Problem>,
}

impl Condition {
    pub fn holds_on(&self, device: &str) -> Result<bool> {
        if self.earlier.iter().any(|rules| rules.admit(device)) {
            return Ok(false);
        }
        if self.own.admit(device) {
            return Ok(true);
        }
        self.otherwise.clone().map_or(Ok(false), Err)
    }
}

/// A technique that works.
struct Candidate<'m> {
    devices: &'m DeviceRules,
    passes: Vec<LinkedPass>,
}

/// The techniques, best first. With none that fits the scheme, Ogre takes any.
fn preferred<'m>(material: &'m Material, scheme: Option<&Name>, lod: u32) -> Vec<&'m MaterialTechnique> {
    let mut techniques = Vec::from_iter(&material.techniques);
    techniques.sort_by_key(|technique| {
        let own = technique.scheme.as_ref().map(Name::as_str);
        let is_too_coarse = technique.lod_index > lod;
        let is_of_other_scheme = own != scheme.map(Name::as_str);
        (is_too_coarse, is_of_other_scheme, own.is_some(), Reverse(technique.lod_index.min(lod)))
    });
    techniques
}

fn with_conditions(candidates: Vec<Candidate<'_>>, otherwise: Problem) -> LinkedMaterial {
    let (count, mut earlier, mut all) = (candidates.len(), Vec::new(), Vec::new());
    for Candidate { devices, passes } in candidates {
        let otherwise = (earlier.len() + 1 == count).then(|| otherwise.clone());
        let condition = Arc::new(Condition { earlier: earlier.clone(), own: devices.clone(), otherwise });
        earlier.push(devices.clone());
        for mut pass in passes {
            // A pass that may not be drawn cannot be counted on to replace its target.
            pass.replaces_all = false;
            pass.condition = Some(condition.clone());
            all.push(Arc::new(pass));
        }
    }
    all.into()
}

/// The pass that draws `pass` into a shadow map.
fn as_caster(pass: &MaterialPass) -> MaterialPass {
    let mut caster = pass.clone();
    if pass.caster_vertex.is_some() {
        // Its own fragment program may read what the caster's vertex program does not write.
        (caster.vertex, caster.fragment) = (pass.caster_vertex.clone(), None);
    }
    caster.fragment = pass.caster_fragment.clone().or(caster.fragment);
    if caster.fragment.is_none() {
        caster.units.truncate(1);
    }
    caster
}

impl Linker<'_> {
    pub(super) fn best_technique(
        &mut self,
        material: &Material,
        scheme: Option<&Name>,
        purpose: Purpose,
    ) -> Result<LinkedMaterial> {
        let (linked, met) = self.apart(|this| this.search(material, scheme, purpose));
        self.note_techniques(met, linked.is_ok());
        linked
    }

    fn search(&mut self, material: &Material, scheme: Option<&Name>, purpose: Purpose) -> Result<LinkedMaterial> {
        let (name, mesh) = (&material.name, self.mesh);
        let (mut candidates, mut gravest) = (Vec::new(), None::<Problem>);
        for technique in preferred(material, scheme, mesh.map_or(0, |mesh| mesh.lod)) {
            if mesh.is_some_and(|mesh| !technique.devices.admit(mesh.device)) {
                continue;
            }
            if let (Some(mesh), Some(caster)) = (mesh.filter(|mesh| mesh.casts_shadow), &technique.shadow_caster) {
                return self.mesh_material(caster, MeshSetup { casts_shadow: false, ..mesh });
            }
            let (passes, met) = self.apart(|this| this.passes(technique, name, purpose));
            let may_fall_back = met.iter().any(|problem| problem.is_fatal() && problem.fallback != Fallback::Refused);
            self.problems.extend(met);
            let suits_the_device = mesh.is_some() || technique.devices.is_empty();
            match passes {
                Ok(passes) if suits_the_device && candidates.is_empty() => {
                    return Ok(passes.into_iter().map(Arc::new).collect());
                }
                Ok(passes) => {
                    candidates.push(Candidate { devices: &technique.devices, passes });
                    if suits_the_device {
                        break;
                    }
                }
                Err(problem) if may_fall_back => {
                    gravest = gravest.filter(|earlier| earlier.severity() >= problem.severity()).or(Some(problem));
                }
                Err(problem) => {
                    gravest = Some(problem);
                    break;
                }
            }
        }
        let reason = if material.techniques.is_empty() { "" } else { " for this device" };
        let failure = gravest.unwrap_or_else(|| name.place.error(format!("\"{name}\" has no technique{reason}")));
        if candidates.is_empty() { Err(failure) } else { Ok(with_conditions(candidates, failure)) }
    }

    fn passes(&mut self, technique: &MaterialTechnique, material: &Name, purpose: Purpose) -> Result<Vec<LinkedPass>> {
        let casts_shadow = self.mesh.is_some_and(|mesh| mesh.casts_shadow);
        self.each(technique.passes.iter().zip(0..), |this, (pass, number)| {
            let caster = casts_shadow.then(|| as_caster(pass));
            let mut linked = this.pass(caster.as_ref().unwrap_or(pass), material, purpose)?;
            linked.number = number;
            Ok(linked)
        })
    }
}
