//! Running out of memory, and losing the device, at each call in turn.

use framewright::{ErrorKind, Frame, History, Load, PersistentTexture, Readback, Renderer, Result, Timing};
use framewright_conformance::random::RandomGraph;
use framewright_vulkan::Vulkan;

use crate::checker::FaultKind;
use crate::driver::{Counts, Driver, Queues};
use crate::passes::*;
use crate::rig::{has_arrived, start};

const FRAMES: usize = 5;

/// Frames that make every kind of object, and keep textures from one to the next.
struct Scene {
    history: History,
    texture: PersistentTexture,
}

impl Scene {
    fn new() -> Self {
        let texels = vec![1; PICTURE.packed_bytes(PICTURE.whole()) as usize];
        Self { history: History::new(), texture: PersistentTexture::with_texels(PICTURE.mips(2), texels) }
    }

    fn declare(&self, frame: &mut Frame<'_, Vulkan>, index: usize) -> Readback {
        let (texture, sides) =
            (frame.persistent("texture", &self.texture), frame.history("history", &self.history, PICTURE));
        let large = frame.texture("large", PICTURE.scaled(if index < 2 { 1.0 } else { 5.0 }));
        let large = draw_into(frame, texture, large);
        let mut pass = frame.raster("overlay");
        let large = pass.color(large, Load::Keep);
        pass.parallel(|_, _| ());
        let past = dispatch(frame, "past", sides.previous.unwrap_or(texture), true);
        consume(frame, past);
        let next = dispatch_into(frame, large, sides.next, true);
        frame.read_back("result", next)
    }

    fn submit(&self, renderer: &mut Renderer<Vulkan>, index: usize) -> Result<Readback> {
        (renderer.options().timing, renderer.options().threads) = (Timing::Passes, 2);
        let mut frame = renderer.frame();
        let readback = self.declare(&mut frame, index);
        frame.submit(&mut ()).map(|_| readback)
    }

    fn run(&self, renderer: &mut Renderer<Vulkan>) -> Result<()> {
        let readbacks = (0..FRAMES).map(|index| self.submit(renderer, index)).collect::<Result<Vec<_>>>()?;
        renderer.finish()?;
        assert!(readbacks.iter().all(has_arrived));
        Ok(())
    }
}

fn counts_of(queues: Queues, run: impl FnOnce(&mut Renderer<Vulkan>) -> Result<()>) -> Counts {
    let driver = Driver::new(queues);
    let mut renderer = start(&driver).unwrap();
    run(&mut renderer).unwrap();
    driver.counts()
}

/// Runs out of memory at each call in turn, once or for good. Then the same work is done with memory to spare.
fn run_out_at_each_call<T>(
    queues: Queues,
    make: impl Fn() -> T,
    run: impl Fn(&T, &mut Renderer<Vulkan>) -> Result<()>,
) {
    let calls = counts_of(queues, |renderer| run(&make(), renderer)).fallible_calls;
    let mut failures = 0;
    for failing in (0..calls).flat_map(|call| [call..call + 1, call..usize::MAX]) {
        let (driver, work) = (Driver::new(queues), make());
        driver.state().sabotage.out_of_memory = failing.clone();
        let outcome = start(&driver).and_then(|mut renderer| {
            let outcome = run(&work, &mut renderer);
            driver.state().sabotage.out_of_memory = 0..0;
            let again = run(&work, &mut renderer).map_err(|error| error.kind());
            // A frame that is half submitted can be neither finished nor taken back.
            if driver.counts().refused_submissions > 1 {
                let first = outcome.map_err(|error| error.kind());
                assert_eq!([first, again], [Err(ErrorKind::DeviceLost); 2], "calls {failing:?}");
                return Ok(());
            }
            assert_eq!(again, Ok(()), "after the calls {failing:?} failed");
            outcome
        });
        // A second try can get over one failure: with another type of memory, or once the GPU has caught up.
        if let Err(error) = outcome {
            assert_eq!(error.kind(), ErrorKind::OutOfMemory, "calls {failing:?}: {error}");
            failures += 1;
        }
        let faults = driver.verdict();
        assert!(faults.is_empty(), "calls {failing:?} on {queues:?}: {faults:#?}");
    }
    assert!(failures > calls * 3 / 2, "{failures} failures in {calls} calls");
}

#[test]
fn out_of_memory_is_an_error_that_leaks_nothing_and_leaves_the_renderer_working() {
    Queues::ALL.into_iter().for_each(|queues| run_out_at_each_call(queues, Scene::new, Scene::run));
}

#[test]
fn a_random_graph_survives_running_out_of_memory_at_any_call() {
    run_out_at_each_call(Queues::TwoFamilies, || RandomGraph::new(1), |graph, renderer| graph.run(renderer).map(drop));
}

#[test]
fn a_lost_device_is_an_error_from_then_on_and_leaks_nothing() {
    for queues in Queues::ALL {
        let calls = counts_of(queues, |renderer| Scene::new().run(renderer)).device_calls;
        assert!(calls > 2 * FRAMES);
        for call in 0..calls {
            let (driver, scene) = (Driver::new(queues), Scene::new());
            driver.state().sabotage.lost_at = Some(call);
            let mut renderer = start(&driver).unwrap();
            for _ in 0..2 {
                assert_eq!(
                    scene.run(&mut renderer).map_err(|error| error.kind()),
                    Err(ErrorKind::DeviceLost),
                    "{call}"
                );
            }
            drop(renderer);
            let faults: Vec<FaultKind> = driver.verdict().iter().map(|fault| fault.kind).collect();
            assert_eq!(faults, [], "lost at call {call} on {queues:?}");
        }
    }
}
