//! Which passes of which objects are drawn, with which lights, and in what order.
//!
//! Each object's passes keep their order. Among the opaque objects of a queue, those passes that sample shadow maps
//! are gathered by light, so that a map is drawn once and is free before the next is needed.

use std::sync::Arc;

use framewright::Result;
use framewright_compositor::model::{Iteration, Sorting};
use framewright_shader::automatic::{Light, LightKind};
use smallvec::SmallVec;

use super::material::{DepthOutput, ReadyPass, Technique, Variant, is_translucent};
use super::view::{View, is_in_view};
use super::{Bounds, Mesh, Object};
use crate::layers::DepthMode;

/// Places in the scene's list of lights.
pub(super) type LightIndices = SmallVec<[usize; 4]>;

/// One pass of one object, with one group of lights.
pub(super) struct Step {
    pub object: usize,
    pub pass: Arc<ReadyPass>,
    /// The pass's place in its technique.
    pub number: u32,
    pub lights: LightIndices,
    /// How many of the first lights have their shadow maps sampled, if they cast shadows.
    pub shadowed: usize,
    rank: (u8, Turn),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// `round` counts the object's shadowed passes before this one. The light is that of a shadowed pass.
    Opaque { round: u32, light: Option<usize> },
    /// Translucent, and in the scene's order.
    Unsorted,
    /// The bits of a positive float order as it does.
    Sorted { distance: std::cmp::Reverse<u32> },
}

/// The lights that reach an object: the directional ones first, and then the nearest.
fn lights_of(lights: &[Light], bounds: Bounds) -> SmallVec<[usize; 16]> {
    let distance = |&index: &usize| match lights[index] {
        Light { kind: LightKind::Directional, .. } => f32::NEG_INFINITY,
        Light { position, .. } => position.distance(bounds.center),
    };
    let reaches = |index: &usize| distance(index) <= lights[*index].attenuation.x + bounds.radius;
    let mut reaching: SmallVec<[usize; 16]> = (0..lights.len()).filter(reaches).collect();
    reaching.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    reaching
}

/// The lights of each time that a pass is drawn.
fn groups(iteration: Iteration, reaching: &[usize], lights: &[Light]) -> SmallVec<[LightIndices; 4]> {
    let seen = reaching.iter().copied().skip(iteration.first_light as usize).take(iteration.max_lights as usize);
    let Some(each) = iteration.lights_each else { return smallvec::smallvec![seen.collect()] };
    let fitting: SmallVec<[usize; 16]> =
        seen.filter(|&index| iteration.only.is_none_or(|kind| kind == lights[index].kind)).collect();
    fitting.chunks(each.max(1) as usize).map(LightIndices::from_slice).collect()
}

impl<M: Mesh> View<'_, M> {
    /// The technique that draws an object here, and whether it is translucent.
    fn technique(&self, object: &Object<M>) -> Result<(Technique, bool)> {
        let scheme = self.request.material_scheme.or(self.scene.scheme.as_deref());
        let link = |depth| {
            let variant = Variant { depth, lod: self.lod(object), casts_shadow: false };
            object.material.technique(scheme, object.mesh.layouts(), &self.device, variant)
        };
        let usual = link(match self.slice {
            Some(slice) if slice.needs_depth_per_fragment(false) => DepthOutput::PerFragment,
            Some(slice) if slice.mode() == DepthMode::Reversed => DepthOutput::Direct,
            _ => DepthOutput::AsWritten,
        })?;
        let is_translucent = is_translucent(&usual);
        let is_cut = is_translucent && self.slice.is_some_and(|slice| slice.needs_depth_per_fragment(true));
        Ok((if is_cut { link(DepthOutput::PerFragment)? } else { usual }, is_translucent))
    }

    pub fn steps(&self) -> Result<Vec<Step>> {
        let (scene, eye, mut steps) = (self.scene, self.camera.position(), Vec::new());
        let has_shadows = self.request.shadows && scene.shadows.is_some();
        for (index, object) in scene.objects.iter().enumerate() {
            let bounds = object.mesh.bounds().transformed(object.world);
            if !(self.request.queues.contains(&object.queue) && self.shows(object) && is_in_view(&self.camera, bounds))
            {
                continue;
            }
            let (technique, is_translucent) = self.technique(object)?;
            let receives = has_shadows && !is_translucent && object.material.receives_shadows();
            let sorting = technique.first().map(|pass| pass.linked.sorting()).unwrap_or_default();
            let (reaching, mut round) = (lights_of(&scene.lights, bounds), 0);
            for (pass, number) in technique.iter().zip(0..) {
                let shadowed = if receives { pass.shadow_units } else { 0 };
                for lights in groups(pass.linked.iteration(), &reaching, &scene.lights) {
                    let turn = match (sorting, is_translucent) {
                        (Sorting::Never, true) => Turn::Unsorted,
                        (Sorting::Always, _) | (_, true) => {
                            Turn::Sorted { distance: std::cmp::Reverse(eye.distance(bounds.center).to_bits()) }
                        }
                        (_, false) => Turn::Opaque { round, light: lights.first().copied().filter(|_| shadowed > 0) },
                    };
                    steps.push(Step {
                        object: index,
                        pass: pass.clone(),
                        number,
                        lights,
                        shadowed,
                        rank: (object.queue, turn),
                    });
                }
                round += u32::from(shadowed > 0);
            }
        }
        steps.sort_by_key(|step| step.rank);
        Ok(steps)
    }
}
