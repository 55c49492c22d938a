//! Finds out from a draw's SPIR-V how it reads its textures, and whether it needs the rasteriser.
//!
//! # Method
//!
//! A pass can fuse with the writer of a texture only if each pixel reads just the texel under it. To prove that, the
//! shader is run on the CPU once, for all pixels and all uniforms together (`crate::evaluate`). A value in that run is
//! a constant, a *ramp* `a + b·x + c·y` over the pixel's column and row, a texel, or unknown. Uniforms are unknown.
//!
//! | Step | File | Finds | Kept for each |
//! |---|---|---|---|
//! | 1 | `shading.rs` | That the draw covers its target, and the ramp of each varying | Program |
//! | 2 | `specialize.rs` | Which texture each instruction reads, by copying the functions that are passed one | Program |
//! | 3 | `flows.rs`, `gradients.rs`, `loops.rs` | What depends on what; the *sites* that need neighbouring pixels; how long loops run | Program |
//! | 4 | `reads.rs` | Where each read lands | Size and set of textures |
//! | 5 | `deviation.rs` | Whether the last bit of a varying can show | Size and set of textures |
//!
//! Whatever is not proved counts against fusing, and gives its reason for the frame's report.
//!
//! # Example
//!
//! ```glsl
//! color = texture(scene, uv) + texture(glow, uv + offset);
//! ```
//!
//! On a target 100 pixels wide, `uv.x` is the ramp `0.005 + 0.01·x`. Times the width, that is `x + 0.5`: the centre of
//! texel `x`. So `scene` is read only under each pixel, and its writer may fuse with this pass. `offset` is a uniform,
//! so `uv + offset` is unknown, and `glow` must be a real texture.

mod deviation;
mod flows;
mod gradients;
mod loops;
mod reads;
mod shading;
mod specialize;

use std::num::NonZero;
use std::sync::Arc;

use framewright::rewrite::{Input, Member, Study, Task};
use framewright::{Cull, Fill, RasterState, TextureDesc, Winding};
pub(super) use gradients::{Site, SiteKind};
pub(super) use loops::Turns;
use lru::LruCache;
pub(super) use shading::{Drawn, Shading};

const MAX_SHADINGS: NonZero<usize> = NonZero::new(256).unwrap();
const MAX_FINDINGS: NonZero<usize> = NonZero::new(512).unwrap();

/// What a member does at one size, with one set of textures.
#[derive(Default)]
pub(super) struct Findings {
    pub study: Study,
    /// `None` for a copy, a clear or a filter.
    pub shading: Option<Arc<Shading>>,
    /// The places where it needs its neighbours' values, in the order in which they run.
    pub sites: Vec<Site>,
    /// For each channel of the result: the input whose own texel gives it unchanged, if one does.
    pub passed_on: [Option<usize>; 4],
}

/// All that [`Findings`] depend on.
#[derive(PartialEq, Eq, Hash)]
struct Situation {
    drawn: Drawn,
    target_size: [u32; 2],
    inputs: Vec<Option<Input>>,
}

/// The error is why the pass must run as written.
type Found<T> = Result<Arc<T>, String>;

pub(super) struct Studies {
    shadings: LruCache<Drawn, Found<Shading>>,
    findings: LruCache<Situation, Arc<Findings>>,
}

impl Default for Studies {
    fn default() -> Self {
        Self { shadings: LruCache::new(MAX_SHADINGS), findings: LruCache::new(MAX_FINDINGS) }
    }
}

impl Studies {
    pub fn of(&mut self, member: &Member) -> Found<Findings> {
        let Task::Draw(pipeline) = &member.task else { return Ok(Arc::new(without_shader(member))) };
        check_state(pipeline.state())?;
        let drawn = Drawn { program: pipeline.program().clone(), topology: pipeline.state().topology };
        let shading = self.shadings.get_or_insert_ref(&drawn, || Shading::of(&drawn).map(Arc::new)).clone()?;
        if is_culled(shading.outline.winding, pipeline.state()) {
            return Err("is culled by its winding".into());
        }
        // Drivers fill the rest in different ways.
        if shading.color.channels < member.target.format.channels() {
            return Err("writes fewer channels than its target has".into());
        }

        // Who writes an input changes nothing about how it is read.
        let mut inputs = member.inputs.clone();
        for input in inputs.iter_mut().flatten() {
            input.writer = None;
        }
        let situation = Situation { drawn, target_size: size(member.target), inputs };
        let study = |situation: &Situation| Arc::new(reads::study(shading, situation.target_size, &situation.inputs));
        Ok(self.findings.get_or_insert_with_key(situation, study).clone())
    }
}

fn size(desc: TextureDesc) -> [u32; 2] {
    [desc.width, desc.height]
}

fn check_state(state: &RasterState) -> Result<(), &'static str> {
    let output = state.output_at(0);
    if output.blend.is_some() {
        Err("blends")
    } else if output.write_mask != [true; 4] {
        Err("leaves some channels unwritten")
    } else if state.fill != Fill::Solid {
        Err("draws lines or points")
    } else {
        Ok(())
    }
}

fn is_culled(winding: Winding, state: &RasterState) -> bool {
    let side_shown = if winding == state.front { Cull::Front } else { Cull::Back };
    state.cull == side_shown
}

fn without_shader(member: &Member) -> Findings {
    let mut findings = Findings::default();
    for input in member.inputs.iter().flatten() {
        let is_scaled = size(input.desc) != size(member.target);
        let is_exact_copy = matches!(member.task, Task::Copy) && !is_scaled;
        findings.study.reach.push(is_scaled.then(|| "scales it".into()));
        findings.study.copies = is_exact_copy.then_some(0);
    }
    findings
}
