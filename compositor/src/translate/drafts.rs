//! A material's passes and texture units while their keywords are read, in any order.

use framewright::BlendFactor::{self, One, Zero};
use framewright::{Blend, Compare, Fill, RasterState, Sampler};

use crate::model::{MaterialPass, TextureUnit};
use crate::problem::{Name, Problem};

pub(super) struct PassDraft {
    pub pass: MaterialPass,
    pub state: StateDraft,
    /// What only a pass with no fragment program would need, and Framewright lacks.
    pub fixed_fragments: Option<Problem>,
    /// The same for a pass that lacks either program.
    pub fixed_vertices: Option<Problem>,
    /// The same, if it draws points.
    pub fixed_points: Option<Problem>,
    /// `shading flat`.
    pub flat_shading: Option<Problem>,
}

impl PassDraft {
    pub fn new(pass: MaterialPass) -> Self {
        let state = StateDraft::new(pass.state);
        Self { pass, state, fixed_fragments: None, fixed_vertices: None, fixed_points: None, flat_shading: None }
    }

    /// What the pass lacks is known only now, since its programs may have come after the keywords.
    pub fn finish(self) -> MaterialPass {
        let mut pass = MaterialPass { state: self.state.finish(), ..self.pass };
        if pass.fragment.is_none() {
            pass.lacks.extend(self.fixed_fragments);
        }
        if pass.fragment.is_none() || pass.vertex.is_none() {
            pass.lacks.extend(self.fixed_vertices);
            pass.lacks.extend(self.fixed_points.clone().filter(|_| pass.state.fill == Fill::Points));
            pass.lacks_on_meshes.extend(self.fixed_points);
        }
        if pass.vertex.is_none() && pass.lighting {
            pass.lacks_on_meshes.extend(self.flat_shading);
        }
        pass
    }
}

pub(super) struct StateDraft {
    pub state: RasterState,
    pub blend: Blend,
    pub checks_depth: bool,
}

const REPLACE: Blend = Blend::new(One, Zero);

impl StateDraft {
    pub fn new(state: RasterState) -> Self {
        Self { state, blend: REPLACE, checks_depth: true }
    }

    pub fn finish(self) -> RasterState {
        let mut state = self.state;
        // As in OpenGL, depth that is not tested is not written either.
        if !self.checks_depth {
            state = state.depth_test(Compare::Always);
        }
        // Ogre blends only if a factor asks for it, whatever the operation.
        let is_plain =
            [self.blend.color, self.blend.alpha].iter().all(|side| (side.source, side.destination) == (One, Zero));
        state.blend = (!is_plain).then_some(self.blend);
        state
    }

    pub fn set_factors(&mut self, color: (BlendFactor, BlendFactor), alpha: (BlendFactor, BlendFactor)) {
        (self.blend.color.source, self.blend.color.destination) = color;
        (self.blend.alpha.source, self.blend.alpha.destination) = alpha;
    }
}

pub(super) struct UnitDraft {
    pub unit: TextureUnit,
    pub sampler: SamplerDraft,
    /// The name by which `set_texture_alias` finds it.
    pub alias: Option<Name>,
    pub lacks: Option<Problem>,
    /// `env_map`, which programs replace.
    pub generates_coordinates: Option<Problem>,
}

impl Default for UnitDraft {
    fn default() -> Self {
        let unit = TextureUnit::default();
        Self { sampler: SamplerDraft::new(unit.sampler), unit, alias: None, lacks: None, generates_coordinates: None }
    }
}

pub(super) struct SamplerDraft {
    pub sampler: Sampler,
    pub compares: bool,
    pub compare: Compare,
}

impl SamplerDraft {
    pub fn new(sampler: Sampler) -> Self {
        Self {
            sampler,
            compares: sampler.compare.is_some(),
            compare: sampler.compare.unwrap_or(Compare::GreaterOrEqual),
        }
    }

    pub fn finish(&self) -> Sampler {
        if self.compares { self.sampler.compare(self.compare) } else { self.sampler }
    }
}
