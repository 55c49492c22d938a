//! Finds out from a draw's SPIR-V how it reads its textures, and whether it needs the rasteriser.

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
use framewright::{Cull, Fill, RasterState, TextureDesc};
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

/// A draw, the size of its target, and its inputs.
type Setting = (Drawn, [u32; 2], Vec<Option<Input>>);
type Found<T> = Result<Arc<T>, String>;

pub(super) struct Studies {
    shadings: LruCache<Drawn, Found<Shading>>,
    findings: LruCache<Setting, Found<Findings>>,
}

impl Default for Studies {
    fn default() -> Self {
        Self { shadings: LruCache::new(MAX_SHADINGS), findings: LruCache::new(MAX_FINDINGS) }
    }
}

impl Studies {
    pub fn of(&mut self, member: &Member) -> Found<Findings> {
        let Task::Draw(pipeline) = &member.task else { return Ok(Arc::new(without_shader(member))) };
        let drawn = Drawn { program: pipeline.program().clone(), topology: pipeline.state().topology };
        check_state(pipeline.state())?;
        let shading = self.shadings.get_or_insert_ref(&drawn, || Shading::of(&drawn).map(Arc::new)).clone()?;
        let (cull, shows_front) = (pipeline.state().cull, shading.outline.winding == pipeline.state().front);
        if cull != Cull::None && shows_front != (cull == Cull::Back) {
            return Err("is culled by its winding".into());
        }
        // Drivers fill the rest in different ways.
        if shading.color.1 < member.target.format.channels() {
            return Err("writes fewer channels than its target has".into());
        }
        let mut inputs = member.inputs.clone();
        inputs.iter_mut().flatten().for_each(|input| input.writer = None);
        let study = |(_, size, inputs): &Setting| reads::study(shading, *size, inputs).map(Arc::new);
        self.findings.get_or_insert_with_key((drawn, size(member.target), inputs), study).clone()
    }
}

fn size(desc: TextureDesc) -> [u32; 2] {
    [desc.width, desc.height]
}

fn check_state(state: &RasterState) -> Result<(), &'static str> {
    match state {
        RasterState { blend: Some(_), .. } => Err("blends"),
        _ if state.write_mask != [true; 4] => Err("leaves some channels unwritten"),
        _ if state.fill != Fill::Solid => Err("draws lines or points"),
        _ => Ok(()),
    }
}

fn without_shader(member: &Member) -> Findings {
    let mut findings = Findings::default();
    for input in member.inputs.iter().flatten() {
        let is_scaled = size(input.desc) != size(member.target);
        findings.study.reach.push(is_scaled.then(|| "scales it".into()));
        findings.study.copies = (matches!(member.task, Task::Copy) && !is_scaled).then_some(0);
    }
    findings
}
