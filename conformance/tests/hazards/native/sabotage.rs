//! The checker notices when the driver drops any one stage, access or layout that a native pass needs.

use ash::vk::{AccessFlags2 as Does, ImageLayout, PipelineStageFlags2 as Stage};
use framewright::{ErrorKind, Format, Load, TextureDesc};

use super::deeds::{Deed, Shader};
use super::script::{Desc, FLAT, Id, Script, Step, Work};
use super::targets::{DepthUse, Layers, Targets};
use crate::checker::{Barrier, FaultKind, is_write};
use crate::driver::Queues;
use crate::rig::{Form, Rig};

const BOTH: TextureDesc = FLAT.format(Format::Depth24Stencil8);
const CLEAR: Load<[f32; 4]> = Load::Clear([0.0; 4]);

/// What is done to every barrier.
#[derive(Clone, Copy, Debug)]
enum Damage {
    /// Later work in these stages does not wait.
    LaterStages(Stage),
    /// Nothing is made visible to these accesses.
    LaterAccesses(Does),
    /// Earlier work in these stages is not waited for.
    EarlierStages(Stage),
    /// These writes are not made available.
    EarlierAccesses(Does),
    /// No barrier into this layout is made.
    Layout(ImageLayout),
    /// Each covers only its first layer or slice.
    OneLayer,
    /// Each covers only the depth of an image.
    NoStencil,
    /// No transition keeps the contents.
    Discards,
}

impl Damage {
    /// Shorthands go too, for they would bring back what is taken away.
    fn apply(self, barrier: &mut Barrier) -> bool {
        let shorthands = Does::SHADER_READ | Does::MEMORY_READ | Does::MEMORY_WRITE;
        match (self, &mut barrier.target, &mut barrier.layouts) {
            (Self::LaterStages(stages), ..) => barrier.destination.stages &= !(stages | Stage::ALL_COMMANDS),
            (Self::LaterAccesses(kinds), ..) => barrier.destination.accesses &= !(kinds | shorthands),
            (Self::EarlierStages(stages), ..) => barrier.source.stages &= !(stages | Stage::ALL_COMMANDS),
            (Self::EarlierAccesses(kinds), ..) => barrier.source.accesses &= !(kinds | shorthands),
            (Self::Layout(layout), _, Some([_, new])) => return *new != layout,
            (Self::OneLayer, Some((_, region)), Some(_)) => region.span.end = region.span.start + 1,
            (Self::NoStencil, Some((_, region)), _) => region.aspects &= !ash::vk::ImageAspectFlags::STENCIL,
            (Self::Discards, _, Some([old, _])) => *old = ImageLayout::UNDEFINED,
            _ => {}
        }
        true
    }
}

/// Requires that a script has no fault, and has one with each damage.
#[track_caller]
fn assert_caught(script: &Script, damages: impl IntoIterator<Item = Damage>) {
    let run = |damage: Option<Damage>| {
        let mut rig = Rig::with_native_abilities(Queues::One, Form::Submitted);
        rig.renderer.options().debugging.no_aliasing = true;
        rig.driver.state().sabotage.barriers =
            Some(Box::new(move |barrier, _| damage.is_none_or(|damage| damage.apply(barrier))));
        rig.frame(|frame| script.declare(frame));
        rig
    };
    run(None).assert_sound(script);
    for damage in damages {
        let kinds = run(Some(damage)).fault_kinds();
        assert!(kinds.iter().any(|&kind| kind != FaultKind::Misuse), "{damage:?} goes unnoticed in {script:?}");
    }
}

impl Script {
    fn dispatch(&mut self, deed: Deed, id: Id) {
        self.steps.push(Step { work: Work::Compute { is_async: false }, deeds: vec![(deed, id)], is_kept: true });
    }

    fn draw(&mut self, targets: Targets, deeds: &[(Deed, Id)]) {
        self.steps.push(Step { work: Work::Raster(targets), deeds: deeds.to_vec(), is_kept: true });
    }

    fn new_color(&mut self) -> Targets {
        Targets { color: Some((self.add(Desc::Texture(FLAT)), CLEAR)), ..Targets::default() }
    }

    fn draw_depth(&mut self, id: Id, usage: DepthUse) {
        self.draw(Targets { depth: Some((id, usage)), ..Targets::default() }, &[]);
    }

    fn sample(&mut self, id: Id) {
        self.dispatch(Deed::Sample(Shader::Compute), id);
    }
}

/// Writes a resource, does the deed to it, and writes it again. The writes are in a stage that the deed is not.
fn between_writes(deed: Deed, desc: Desc, is_raster: bool) -> Script {
    let is_compute = deed.truth().stages.contains(&Stage::COMPUTE_SHADER);
    let write = Deed::Write(if is_compute { Shader::RayTracing } else { Shader::Compute });
    let mut script = Script::default();
    let id = script.add(desc);
    script.dispatch(write, id);
    if is_raster {
        let targets = script.new_color();
        script.draw(targets, &[(deed, id)]);
    } else {
        script.dispatch(deed, id);
    }
    script.dispatch(write, id);
    script
}

fn damages_to(deed: Deed) -> Vec<Damage> {
    let truth = deed.truth();
    let stages = truth.stages.iter().fold(Stage::NONE, |all, &stage| all | stage);
    let mut damages = Vec::from_iter(truth.stages.iter().map(|&stage| Damage::LaterStages(stage)));
    let kinds = truth.accesses.iter().map(|&(kind, _)| kind);
    // A write that follows a read of the same command needs no more to be visible than the read did.
    damages.extend(kinds.clone().take(1).map(Damage::LaterAccesses));
    damages.extend(kinds.filter(|&kind| is_write(kind)).map(Damage::EarlierAccesses));
    // Waiting for the earlier dispatch again also waits for the fetch of arguments, which comes before it.
    if deed != Deed::Indirect {
        damages.push(Damage::EarlierStages(stages));
    }
    damages
}

#[test]
fn each_stage_and_access_that_is_dropped_is_caught() {
    for is_raster in [true, false] {
        for deed in Deed::all(is_raster) {
            let buffer = deed.takes_buffers().then_some(Desc::Buffer);
            let texture = deed.takes_textures().then_some(Desc::Texture(FLAT));
            for desc in buffer.into_iter().chain(texture) {
                assert_caught(&between_writes(deed, desc, is_raster), damages_to(deed));
            }
        }
    }
}

#[test]
fn a_weakened_barrier_of_a_shading_rate_image_is_caught() {
    let mut script = Script::default();
    let rates = script.add(Desc::Texture(FLAT.format(Format::R8Uint)));
    script.dispatch(Deed::Write(Shader::Compute), rates);
    let targets = Targets { shading_rate: Some(rates), ..script.new_color() };
    script.draw(targets, &[]);
    script.dispatch(Deed::Write(Shader::Compute), rates);
    let stage = Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR;
    assert_caught(
        &script,
        [
            Damage::LaterStages(stage),
            Damage::LaterAccesses(Does::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR),
            Damage::EarlierStages(stage),
            Damage::Layout(ImageLayout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR),
        ],
    );
}

#[test]
fn a_weakened_barrier_of_a_half_written_depth_is_caught() {
    for (usage, layout) in [
        (DepthUse::WriteStencilSampleDepth, ImageLayout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL),
        (DepthUse::WriteDepthSampleStencil, ImageLayout::DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL),
    ] {
        let mut script = Script::default();
        let depth = script.add(Desc::Texture(BOTH));
        script.draw_depth(depth, DepthUse::Clear);
        script.draw_depth(depth, usage);
        script.draw_depth(depth, DepthUse::Test);
        assert_caught(
            &script,
            [
                Damage::Layout(layout),
                Damage::LaterStages(Stage::FRAGMENT_SHADER),
                Damage::LaterAccesses(Does::SHADER_SAMPLED_READ),
                Damage::LaterAccesses(Does::DEPTH_STENCIL_ATTACHMENT_READ),
                Damage::EarlierAccesses(Does::DEPTH_STENCIL_ATTACHMENT_WRITE),
                Damage::NoStencil,
            ],
        );
    }
}

#[test]
fn a_weakened_barrier_of_a_depth_resolve_is_caught() {
    for format in [Format::Depth32Float, Format::Depth24Stencil8, Format::Stencil8] {
        let mut script = Script::default();
        let [samples, resolved] = [4, 1].map(|count| script.add(Desc::Texture(FLAT.format(format).samples(count))));
        script.draw_depth(samples, DepthUse::Clear);
        // This keeps the two from becoming one render pass.
        script.sample(samples);
        let depth = Some((samples, DepthUse::Test));
        script.draw(Targets { depth, depth_resolve: Some(resolved), ..Targets::default() }, &[]);
        script.sample(resolved);
        assert_caught(
            &script,
            [
                Damage::LaterStages(Stage::COLOR_ATTACHMENT_OUTPUT),
                Damage::LaterAccesses(Does::COLOR_ATTACHMENT_READ),
                Damage::LaterAccesses(Does::COLOR_ATTACHMENT_WRITE),
                Damage::EarlierStages(Stage::COLOR_ATTACHMENT_OUTPUT),
                Damage::EarlierAccesses(Does::COLOR_ATTACHMENT_WRITE),
            ],
        );
    }
}

#[test]
fn a_barrier_that_misses_or_discards_layers_is_caught() {
    for (desc, layers) in [
        (FLAT.array(3), Layers::Layered(1..3)),
        (FLAT.array(3), Layers::Multiview(1..3)),
        (FLAT.volume(3), Layers::Slices(1..3)),
    ] {
        let mut script = Script::default();
        let target = script.add(Desc::Texture(desc));
        script.dispatch(Deed::Write(Shader::Compute), target);
        script.draw(Targets { layers, color: Some((target, CLEAR)), ..Targets::default() }, &[]);
        script.sample(target);
        assert_caught(
            &script,
            [Damage::OneLayer, Damage::Discards, Damage::Layout(ImageLayout::COLOR_ATTACHMENT_OPTIMAL)],
        );
    }
}

#[test]
fn a_stage_that_the_device_lacks_never_reaches_the_driver() {
    let lacking = [Deed::Read(Shader::RayTracing), Deed::Trace(Shader::Compute), Deed::Build, Deed::Condition];
    let scripts = lacking.map(|deed| between_writes(deed, Desc::Buffer, false));
    for script in scripts.into_iter().chain([between_writes(Deed::Read(Shader::Mesh), Desc::Buffer, true)]) {
        let mut rig = Rig::new(Queues::One, Form::Submitted);
        let error = rig.try_frame(|frame| script.declare(frame)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        rig.assert_sound(script);
    }
}
