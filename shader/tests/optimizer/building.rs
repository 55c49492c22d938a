//! When kernels are built, where they are kept, and how the device is probed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use framewright::backend::DeviceFacts;
use framewright::report::RewriteKind;
use framewright::rewrite::{Group, Replacement, Rewriter, Urgency};
use framewright::{Backend, Graph, Optimize, PersistentTexture, Pipeline, Promotion, Result, Sampler, Texture};
use framewright_shader::Optimizer;

use crate::rig::{AS_WRITTEN, DRAWN, Mode, Outcome, PROMOTED, Rig, apply, noise, shader};

const LEVELS: f32 = 2.02 / 255.0;

struct Pair {
    picture: PersistentTexture,
    shaders: [Pipeline; 2],
}

impl Pair {
    fn new(second: &str) -> Self {
        Self { picture: noise([19, 11]), shaders: [shader("color = 1.0 - texture(source, uv);"), shader(second)] }
    }

    fn declare(&self, gain: f32) -> impl Fn(&mut Graph<'_>) -> Texture {
        move |graph| {
            let source = graph.persistent("source", &self.picture);
            let (first, target) =
                (apply(graph, "first", &self.shaders[0], source), graph.texture("target", source.desc()));
            graph
                .fullscreen("second", &self.shaders[1])
                .texture("source", first, Sampler::LINEAR)
                .set("gain", gain)
                .draw(target)
        }
    }
}

const SCALE: &str = "color = gain * texture(source, uv);";

fn run_until<B: Backend>(rig: &mut Rig<B>, mode: Mode, pair: &Pair, is_reached: impl Fn(&Outcome) -> bool) -> Outcome {
    let (expected, start) = (rig.run(AS_WRITTEN, pair.declare(0.5)), Instant::now());
    loop {
        let outcome = rig.run(mode, pair.declare(0.5));
        outcome.assert_near(&expected, LEVELS, "a live frame");
        if is_reached(&outcome) {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(300), "it never came: {:#?}", outcome.report.rewrites);
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn a_live_frame_runs_as_written_until_its_kernel_is_ready<B: Backend>(rig: &mut Rig<B>) {
    let pair = Pair::new(SCALE);
    rig.renderer.options().waits_for_kernels = false;
    let first = rig.check(DRAWN, LEVELS, pair.declare(0.5));
    first.assert_refused(RewriteKind::Fusion, &["first", "second"], "still being built");
    assert!(first.report.is_provisional);

    run_until(rig, DRAWN, &pair, |outcome| !outcome.report.is_provisional)
        .assert_done(RewriteKind::Fusion, &["first", "second"]);
    let expected = rig.run(AS_WRITTEN, pair.declare(0.9));
    let plans = rig.renderer.plans_made();
    rig.run(DRAWN, pair.declare(0.9)).assert_near(&expected, LEVELS, "another gain");
    assert_eq!(rig.renderer.plans_made(), plans);
}

pub fn the_probe_decides_and_the_host_overrides<B: Backend>(rig: &mut Rig<B>) {
    let (pair, second) = (Pair::new(SCALE), ["second"]);
    rig.renderer.options().waits_for_kernels = false;
    let reason = |outcome: &Outcome| outcome.verdict(RewriteKind::Promotion, &second).reason.clone();
    let probed = run_until(rig, (Optimize::Faithful, Promotion::Probe), &pair, |outcome| {
        reason(outcome).contains("probe found")
    });
    let gain = rig.renderer.probe().unwrap().unwrap();
    assert_eq!(probed.verdict(RewriteKind::Promotion, &second).done, gain >= 2.5, "the gain was {gain}");

    rig.renderer.options().waits_for_kernels = true;
    rig.run(PROMOTED, pair.declare(0.5)).assert_done(RewriteKind::Promotion, &second);
    rig.run(DRAWN, pair.declare(0.5)).assert_refused(RewriteKind::Promotion, &second, "host");
}

fn kernels(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Builds nothing in the background, so each kernel in its folder was compiled on the frame's thread.
struct NeverReady(Optimizer);

impl Rewriter for NeverReady {
    fn replace(&mut self, group: &Group, facts: &DeviceFacts, urgency: Urgency) -> Result<Option<Replacement>> {
        if urgency == Urgency::Background { Ok(None) } else { self.0.replace(group, facts, urgency) }
    }
}

#[test]
fn new_weights_compile_nothing_on_the_frames_thread() {
    let (folder, picture) = (tempfile::tempdir().unwrap(), noise([40, 30]));
    let (mut waiting, mut live) = (crate::vulkan(), crate::vulkan());
    live.renderer.set_rewriter(NeverReady(Optimizer::new().cache_dir(folder.path())));
    live.renderer.options().waits_for_kernels = false;
    for weights in [&[0.5, 0.25][..], &[1.0], &[1.5, -0.25], &[1.0 / 61.0; 31]] {
        let declare = |graph: &mut Graph<'_>| {
            let (source, target) = (graph.persistent("source", &picture), graph.texture("target", picture.desc()));
            graph.filter("filter", source, target, weights, weights)
        };
        live.run(DRAWN, declare).assert_near(&waiting.run(DRAWN, declare), LEVELS, "the makeshift filter");
        assert_eq!(kernels(folder.path()).len(), 2, "one for each axis");
    }
}

#[test]
fn kernels_on_disk_are_keyed_on_their_inputs_and_mended() {
    let (root, rig) = (tempfile::tempdir().unwrap(), &mut crate::vulkan());
    let mut run = |folder: &Path, second: &str, mode| {
        rig.renderer.set_rewriter(Optimizer::new().cache_dir(folder));
        rig.check(mode, LEVELS, Pair::new(second).declare(0.5)).assert_done(RewriteKind::Fusion, &["first", "second"]);
    };
    let folder = &root.path().join("not yet there");
    run(folder, SCALE, DRAWN);
    let [path] = &kernels(folder)[..] else { panic!("one kernel is one file") };
    let (whole, written) = (fs::read(path).unwrap(), fs::metadata(path).unwrap().modified().unwrap());
    run(folder, SCALE, DRAWN);
    assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), written);

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&[][..], &whole[..whole.len() / 2], &flipped] {
        fs::write(path, damaged).unwrap();
        run(folder, SCALE, DRAWN);
        assert!(fs::read(path).unwrap() == whole);
    }

    run(folder, "color = gain * texture(source, uv).bgra;", DRAWN);
    run(folder, SCALE, PROMOTED);
    run(folder, SCALE, (Optimize::Fast, Promotion::Never));
    assert_eq!(kernels(folder).len(), 4);
    run(&path.join("inside a file"), SCALE, DRAWN);
}

#[test]
fn the_driver_keeps_a_kernel_only_while_a_plan_wants_it() {
    let (rig, pair) = (&mut crate::vulkan(), Pair::new(SCALE));
    let mut objects_after = |mode| {
        rig.run(mode, pair.declare(0.5));
        rig.renderer.trim().unwrap();
        rig.renderer.census().objects
    };
    let as_written = objects_after(AS_WRITTEN);
    assert_eq!([objects_after(DRAWN), objects_after(PROMOTED)], [as_written; 2]);
}
