//! Seeded random frames of native passes.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use framewright::{Format, Load, TextureDesc};
use framewright_conformance::random::RandomGraph;

use super::deeds::Deed;
use super::script::{Desc, FLAT, Id, Script, Step, Work};
use super::targets::{DepthUse, Layers, TILE, Targets};
use crate::driver::Queues;
use crate::random::graph_count;
use crate::rig::{Form, Rig};

const GRAPHS_PER_RENDERER: u64 = 5;
/// How many layers an array has, and how many slices a volume.
const LAYERS: u16 = 3;
const RATES: TextureDesc = TextureDesc::new(FLAT.width / TILE as u32, FLAT.height / TILE as u32, Format::R8Uint);

struct Author {
    rng: Rng,
    script: Script,
    /// The resources that earlier steps have written all of.
    written: Vec<Id>,
    /// Those that the step in hand uses.
    busy: Vec<Id>,
}

impl Author {
    fn write(seed: u64) -> Script {
        let (script, written, busy) = Default::default();
        let mut author = Self { rng: Rng::with_seed(seed), script, written, busy };
        for _ in 0..author.rng.u8(6..24) {
            author.add_step();
        }
        author.script
    }

    fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// A resource with contents that the step does not use yet.
    fn old(&mut self, suits: impl Fn(Desc) -> bool) -> Option<Id> {
        let is_free = |id: &Id| !self.busy.contains(id) && suits(self.script.resources[id.0]);
        let free: Vec<_> = self.written.iter().copied().filter(is_free).collect();
        let id = self.rng.choice(free)?;
        self.busy.push(id);
        Some(id)
    }

    /// A resource that the step will write all of.
    fn old_or_new(&mut self, desc: Desc) -> Id {
        let old = if self.one_in(3) { None } else { self.old(|other| other == desc) };
        old.unwrap_or_else(|| {
            let id = self.script.add(desc);
            self.busy.push(id);
            id
        })
    }

    fn add_step(&mut self) {
        let is_raster = self.rng.bool();
        let work = if is_raster { Work::Raster(self.targets()) } else { Work::Compute { is_async: self.one_in(3) } };
        let choices = Deed::all(is_raster);
        let mut deeds = Vec::new();
        for _ in 0..self.rng.u8(u8::from(!is_raster)..6) {
            let deed = self.pick(&choices);
            deeds.extend(self.subject_of(deed).map(|id| (deed, id)));
        }
        let is_kept = self.rng.bool();
        self.script.steps.push(Step { work, deeds, is_kept });
        let new: Vec<_> = self.busy.drain(..).filter(|id| !self.written.contains(id)).collect();
        self.written.extend(new);
    }

    fn subject_of(&mut self, deed: Deed) -> Option<Id> {
        let is_sample = matches!(deed, Deed::Sample(_));
        if deed.needs_contents() {
            return self.old(|desc| match desc {
                Desc::Buffer => deed.takes_buffers(),
                Desc::Texture(desc) => {
                    deed.takes_textures() && (is_sample || (desc.samples == 1 && !desc.format.is_depth()))
                }
            });
        }
        let textures = [FLAT, RATES, RATES, FLAT.array(LAYERS.into()), FLAT.volume(LAYERS.into())];
        let is_texture = deed.takes_textures() && self.rng.bool();
        let desc = if is_texture { Desc::Texture(self.pick(&textures)) } else { Desc::Buffer };
        Some(self.old_or_new(desc))
    }

    fn targets(&mut self) -> Targets {
        let last = self.script.steps.last().map(|step| step.work.clone());
        match last {
            Some(Work::Raster(targets)) if self.one_in(3) => self.continued(targets),
            _ => self.fresh_targets(),
        }
    }

    fn some_layers(&mut self) -> Range<u16> {
        let first = self.rng.u16(..LAYERS);
        first..self.rng.u16(first + 1..=LAYERS)
    }

    /// Draws on to the attachments of the step before. The two may become one render pass, unless they differ.
    fn continued(&mut self, mut targets: Targets) -> Targets {
        let (color, depth) = (targets.color.map(|(id, _)| id), targets.depth.map(|(id, _)| id));
        let all = [color, depth, targets.color_resolve, targets.depth_resolve, targets.shading_rate];
        self.busy.extend(all.into_iter().flatten());
        targets.color = color.map(|id| (id, Load::Keep));
        targets.depth = depth.map(|id| (id, if self.rng.bool() { DepthUse::Keep } else { self.depth_use(id) }));
        targets.color_resolve = targets.color_resolve.filter(|_| self.rng.bool());
        targets.depth_resolve = targets.depth_resolve.filter(|_| self.rng.bool());
        targets.shading_rate = targets.shading_rate.filter(|_| self.rng.bool());
        if self.one_in(3) {
            targets.layers = match targets.layers {
                Layers::Flat => Layers::Flat,
                Layers::Layered(layers) => Layers::Multiview(layers),
                Layers::Multiview(_) => Layers::Layered(self.some_layers()),
                Layers::Slices(_) => Layers::Slices(self.some_layers()),
            };
        }
        targets
    }

    fn fresh_targets(&mut self) -> Targets {
        let (arrangement, array) = (self.rng.u8(..5), FLAT.array(LAYERS.into()));
        let is_volume = arrangement == 0;
        let single = [FLAT.volume(LAYERS.into()), array, array, FLAT, FLAT][usize::from(arrangement)];
        let desc = if !is_volume && self.one_in(3) { single.samples(4) } else { single };

        let mut targets = Targets::default();
        if is_volume || !self.one_in(4) {
            let id = self.old_or_new(Desc::Texture(desc));
            let keeps = self.written.contains(&id) && self.rng.bool();
            targets.color = Some((id, if keeps { Load::Keep } else { Load::Clear([0.0; 4]) }));
            targets.color_resolve = self.resolve_target(desc);
        }
        if !is_volume && (targets.color.is_none() || !self.one_in(3)) {
            let both = Format::Depth24Stencil8;
            let desc = desc.format(self.pick(&[both, both, both, Format::Depth32Float, Format::Stencil8]));
            let id = self.old_or_new(Desc::Texture(desc));
            targets.depth = Some((id, self.depth_use(id)));
            targets.depth_resolve = self.resolve_target(desc);
        }
        let can_be_partial = self.busy.iter().all(|id| self.written.contains(id));
        let layers = if can_be_partial { self.some_layers() } else { 0..LAYERS };
        targets.layers = match arrangement {
            0 => Layers::Slices(layers),
            1 => Layers::Layered(layers),
            2 => Layers::Multiview(layers),
            _ => Layers::Flat,
        };
        if self.rng.bool() {
            targets.shading_rate = self.old(|desc| desc == Desc::Texture(RATES));
        }
        targets
    }

    fn resolve_target(&mut self, desc: TextureDesc) -> Option<Id> {
        (desc.samples > 1 && !self.one_in(4)).then(|| self.old_or_new(Desc::Texture(desc.samples(1))))
    }

    fn depth_use(&mut self, id: Id) -> DepthUse {
        let Desc::Texture(desc) = self.script.resources[id.0] else { unreachable!("an attachment is a texture") };
        let usage = self.pick(&DepthUse::ALL);
        let has_both = desc.format.has_depth() && desc.format.has_stencil();
        match self.written.contains(&id) {
            false => DepthUse::Clear,
            true if usage.needs_both_aspects() && !has_both => DepthUse::Keep,
            true => usage,
        }
    }
}

/// Runs a script twice, so that its plan is cached and each frame follows another that is in flight.
fn check_graph(rig: &mut Rig, seed: u64, deeds: &mut BTreeSet<Deed>) {
    let mut options = RandomGraph::new(seed).options();
    options.threads = if seed.is_multiple_of(4) { 2 } else { 1 };
    *rig.renderer.options() = options;
    let script = Author::write(seed);
    for _ in 0..2 {
        let outcome = rig.try_frame(|frame| script.declare(frame));
        outcome.unwrap_or_else(|error| panic!("graph {seed}: {error}\n{script:?}"));
    }
    let faults = rig.driver.state().checker.faults.clone();
    assert!(faults.is_empty(), "graph {seed}, {:?}, {options:?}: {faults:#?}\n{script:?}", rig.form);
    deeds.extend(script.steps.iter().filter(|step| step.is_kept).flat_map(|step| &step.deeds).map(|&(deed, _)| deed));
}

#[test]
fn random_native_graphs_have_no_hazard() {
    const MIN_GRAPHS: u64 = 200;
    let graphs = (graph_count() / 2).max(MIN_GRAPHS);
    let (mut deeds, mut totals) = (BTreeSet::new(), [0; 8]);
    for first in (0..graphs).step_by(GRAPHS_PER_RENDERER as usize) {
        let mut rng = Rng::with_seed(first);
        let queues = [Queues::TwoFamilies, Queues::TwoFamilies, Queues::TwoOfOneFamily, Queues::One][rng.usize(..4)];
        let mut rig = Rig::with_native_abilities(queues, Form::ALL[rng.usize(..Form::ALL.len())]);
        (first..first + GRAPHS_PER_RENDERER).for_each(|seed| check_graph(&mut rig, seed, &mut deeds));
        let (counts, met) = (rig.driver.counts(), rig.driver.met());
        let seen = [
            counts.layered_passes,
            counts.multiview_passes,
            counts.slice_attachments,
            counts.depth_resolves,
            counts.half_written_depths,
            counts.shading_rates,
            met.takeovers,
            met.handovers,
        ];
        totals.iter_mut().zip(seen).for_each(|(total, count)| *total += count);
        rig.assert_sound((first, queues));
    }
    println!("{graphs} graphs: {totals:?}");
    assert!(totals.iter().all(|&total| total > graphs as usize / 10), "{totals:?}");
    assert_eq!(deeds, [true, false].into_iter().flat_map(Deed::all).collect());
}
