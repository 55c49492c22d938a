//! A frame whose plan is cached allocates nothing, and frames that keep changing pile nothing up.

use framewright::{Backend, Format, PersistentTexture, Renderer, TextureDesc};
use framewright_benches::cpu::null::Null;
use framewright_benches::cpu::ours::Form;
use framewright_benches::cpu::{Api, Chain, Contender, Programs, Role, Work, contenders};
use framewright_benches::heap::{Counting, allocations_in};
use framewright_gl::Gl;
use framewright_samples::deferred::Deferred;
use framewright_vulkan::Vulkan;

/// More than the frames between two sweeps of the renderer's caches.
const FRAMES: usize = 20;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn run_frames(contender: &mut dyn Contender, chain: Chain) {
    for _ in 0..FRAMES {
        contender.frame(chain).unwrap();
        contender.finish().unwrap();
    }
}

/// Frames with a new plan do allocate, which shows that the count works.
fn check_chains(api: Api) {
    for mut entry in contenders(api, &Programs::compile().unwrap()).unwrap() {
        for chain in Work::ALL.map(|work| Chain { work, passes: 15 }) {
            // These also free the last check's read-back.
            run_frames(entry.contender.as_mut(), chain);
            let count = allocations_in(|| run_frames(entry.contender.as_mut(), chain));
            assert_eq!(count > 0, entry.role == Role::NewPlan, "{} allocates {count} times in {chain:?}", entry.name);
            entry.check(chain).unwrap();
        }
    }
}

fn check_deferred<B: Backend>(mut renderer: Renderer<B>) {
    let mut deferred = Deferred::new().unwrap();
    let screen = PersistentTexture::new(TextureDesc::new(128, 72, Format::Rgba8Unorm));
    let mut run_frames = |renderer: &mut Renderer<B>, frames: std::ops::Range<usize>| {
        for number in frames {
            let mut frame = renderer.frame();
            let target = frame.persistent("screen", &screen);
            let _shown = deferred.declare(&mut frame, target, number as f32 / 60.0);
            frame.submit(&mut ()).unwrap();
            renderer.finish().unwrap();
        }
    };
    run_frames(&mut renderer, 0..6);
    let before = (renderer.census(), renderer.plans_made());
    assert_eq!(allocations_in(|| run_frames(&mut renderer, 6..FRAMES)), 0);
    assert_eq!((renderer.census(), renderer.plans_made()), before);
}

#[test]
fn a_cached_chain_makes_no_heap_allocation_in_the_graph() {
    check_chains(Api::Null);
}

#[test]
fn a_cached_chain_is_right_and_makes_no_heap_allocation_on_vulkan() {
    check_chains(Api::Vulkan);
}

#[test]
fn a_cached_chain_is_right_and_makes_no_heap_allocation_on_gl() {
    check_chains(Api::Gl);
}

#[test]
fn a_repeated_chain_asks_the_back_end_for_no_object_even_with_a_new_plan() {
    let programs = Programs::compile().unwrap();
    for form in Form::ALL {
        for mut ours in [Null::contender(&programs, form), Null::contender(&programs, form).replanning()] {
            for chain in Work::ALL.map(|work| Chain { work, passes: 100 }) {
                ours.frame(chain).unwrap();
                let made = ours.renderer().backend().objects_made();
                run_frames(&mut ours, chain);
                assert!(made > 0);
                assert_eq!(ours.renderer().backend().objects_made(), made, "{form:?}, {chain:?}");
            }
        }
    }
}

#[test]
fn the_cached_deferred_frame_allocates_nothing_in_the_graph() {
    check_deferred(Null::renderer());
}

#[test]
fn the_cached_deferred_frame_allocates_nothing_on_vulkan() {
    check_deferred(Vulkan::headless(&framewright_vulkan::Settings::new()).unwrap());
}

#[test]
fn the_cached_deferred_frame_allocates_nothing_on_gl() {
    check_deferred(Gl::headless(&framewright_gl::Settings::new()).unwrap());
}

#[cfg(feature = "soak")]
#[test]
fn a_short_soak_stays_flat_on_both_back_ends() {
    for api in ["vulkan", "gl"] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_soak"));
        // Mesa would spend most of the time optimising shaders.
        let output =
            command.args([api, "--frames", "1000", "--as-written"]).env("GALLIVM_PERF", "nopt").output().unwrap();
        let [table, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        assert!(output.status.success(), "{api}:\n{table}{errors}");
    }
}
