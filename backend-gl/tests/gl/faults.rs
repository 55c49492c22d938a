//! A driver that runs out of memory at each allocation in turn, is reset, or stalls.

use std::time::Duration;

use framewright::{ErrorKind, Format, History, Load, PersistentTexture, Renderer, Result, Sampler, Timing};
use framewright_gl::glow::{self, HasContext};
use framewright_gl::{Gl, HeadlessContext, Settings};

use crate::common::{Effects, SMALL, fullscreen, inverted, picture, upload};
use crate::saboteur::{self, CALLS, FAILING, GROUPS, IS_RESET, IS_STALLED};

fn guest(context: &HeadlessContext) -> Renderer<Gl> {
    let mut renderer = saboteur::guest(context, &Settings::new().labels(true));
    renderer.options().timing = Timing::Passes;
    renderer
}

/// Frames that make every kind of object, and keep textures from one to the next.
struct Scene<'a> {
    effects: &'a Effects,
    texture: PersistentTexture,
    history: History,
}

impl<'a> Scene<'a> {
    fn new(effects: &'a Effects) -> Self {
        Self { effects, texture: PersistentTexture::with_texels(SMALL.mips(2), picture()), history: History::new() }
    }

    fn run(&self, renderer: &mut Renderer<Gl>) -> Result<()> {
        for format in [Format::Rgba8Unorm, Format::Rgba16Float] {
            let mut frame = renderer.frame();
            let source = frame.persistent("source", &self.texture);
            let between = frame.texture("between", SMALL.format(format));
            let between = self.effects.invert(&mut frame, source.mip(0), between);
            let next = frame.history("history", &self.history, SMALL).next;
            let next = self.effects.copy(&mut frame, between, next);
            let result = frame.read_back("result", next);
            let buffer = frame.buffer("buffer", 16);
            let buffer = frame.fill("fill", buffer, u32::MAX);
            let words = frame.read_back_buffer("words", buffer);
            frame.submit(&mut ())?;
            renderer.finish()?;
            assert_eq!(result.take().unwrap().bytes, inverted(&picture()));
            assert_eq!(words.take().unwrap().bytes, [u8::MAX; 16]);
        }
        Ok(())
    }
}

/// Asks the driver itself, name by name.
fn living_objects(context: &HeadlessContext) -> usize {
    let kinds = [
        c"glIsBuffer",
        c"glIsFramebuffer",
        c"glIsProgram",
        c"glIsQuery",
        c"glIsSampler",
        c"glIsShader",
        c"glIsTexture",
    ];
    let count = |name| {
        // SAFETY: each of these takes a name and gives a boolean, and the context is current.
        let exists: extern "system" fn(u32) -> u8 = unsafe { std::mem::transmute(context.proc_address(name)) };
        (1..10_000).filter(|&name| exists(name) != 0).count()
    };
    kinds.into_iter().chain([c"glIsVertexArray"]).map(count).sum()
}

#[test]
fn each_failed_allocation_is_an_error_that_leaks_nothing_and_leaves_the_renderer_working() {
    let (context, effects) = (HeadlessContext::new([1; 2], &Settings::new()).unwrap(), Effects::new());
    let mut renderer = guest(&context);
    Scene::new(&effects).run(&mut renderer).unwrap();
    assert!(living_objects(&context) > 10);
    drop(renderer);

    let (calls, mut survived) = (CALLS.get(), 0);
    for failing in (0..calls).flat_map(|call| [call..call + 1, call..usize::MAX]) {
        let (mut renderer, scene) = (guest(&context), Scene::new(&effects));
        CALLS.set(0);
        FAILING.set(failing.clone());
        match scene.run(&mut renderer) {
            Ok(()) => survived += 1,
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory, "calls {failing:?}: {error}"),
        }
        FAILING.set(0..0);
        scene.run(&mut renderer).unwrap_or_else(|error| panic!("after the calls {failing:?} failed: {error}"));
    }
    // A frame can do without its fence: either frame's, once.
    assert_eq!(survived, 2, "of {calls} calls");
    assert_eq!(living_objects(&context), 0);
}

#[test]
fn on_gl_4_5_a_reset_is_a_lost_device_from_then_on() {
    let (context, effects) = (HeadlessContext::new([1; 2], &Settings::new()).unwrap(), Effects::new());
    let (mut renderer, scene) = (guest(&context), Scene::new(&effects));
    scene.run(&mut renderer).unwrap();
    IS_RESET.set(true);
    for _ in 0..2 {
        assert_eq!(scene.run(&mut renderer).unwrap_err().kind(), ErrorKind::DeviceLost);
        let others = [renderer.poll().err(), renderer.finish().err(), renderer.backend().glow().err()];
        assert_eq!(others.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::DeviceLost); 3]);
    }
    assert!(!IS_RESET.get(), "the driver has said so once");
    drop(renderer);
    assert_eq!(living_objects(&context), 0);
}

#[test]
fn each_wait_for_a_stalled_gpu_ends_and_names_the_frame() {
    let context = HeadlessContext::new([1; 2], &Settings::new()).unwrap();
    let mut renderer = saboteur::guest(&context, &Settings::new().timeout(Duration::from_millis(20)));
    IS_STALLED.set(true);
    let submit = |renderer: &mut Renderer<Gl>| {
        let mut frame = renderer.frame();
        let target = frame.texture("target", SMALL);
        let _ = frame.raster("clear").side_effect().color(target, Load::Clear([0.0; 4]));
        frame.submit(&mut ())
    };
    let refused = (0..8).find_map(|_| submit(&mut renderer).err());
    for error in [refused, renderer.finish().err()].map(Option::unwrap) {
        assert_eq!(error.kind(), ErrorKind::Timeout);
        assert!(error.to_string().contains("frame 1 after 20ms"), "{error}");
    }
    drop(renderer);
    assert_ne!(living_objects(&context), 0, "what the GPU may still use is not deleted");
}

#[test]
fn pass_names_reach_debuggers() {
    let (context, effects) = (HeadlessContext::new([1; 2], &Settings::new()).unwrap(), Effects::new());
    Scene::new(&effects).run(&mut guest(&context)).unwrap();
    assert!(GROUPS.take().ends_with(&["invert", "copy", "result", "fill", "words"].map(String::from)));
}

#[test]
fn a_frame_that_makes_nothing_leaves_the_hosts_error_flags() {
    let (context, effects) = (HeadlessContext::new([1; 2], &Settings::new()).unwrap(), Effects::new());
    let (mut renderer, scene) = (guest(&context), Scene::new(&effects));
    (0..4).for_each(|_| scene.run(&mut renderer).unwrap());
    // SAFETY: the context is current, and GL refuses this capability.
    unsafe {
        let gl = glow::Context::from_loader_function_cstr(|name| context.proc_address(name));
        gl.enable(1);
        scene.run(&mut renderer).unwrap();
        assert_eq!(gl.get_error(), glow::INVALID_ENUM);
    }
}

#[test]
fn an_animated_sampler_does_not_pile_up_objects() {
    let context = HeadlessContext::new([1; 2], &Settings::new()).unwrap();
    let (mut renderer, copy) = (guest(&context), fullscreen(include_str!("scale.frag")));
    renderer.options().timing = Timing::Off;
    for red in 0..24 {
        let mut frame = renderer.frame();
        let (source, mut target) = (upload(&mut frame), frame.texture("target", SMALL));
        for sampler in (0..64).map(|green| Sampler::NEAREST.border([red, green, 0, 0])) {
            target = frame.fullscreen("copy", &copy).side_effect().texture("source", source, sampler).draw(target);
        }
        let result = frame.read_back("result", target);
        frame.submit(&mut ()).unwrap();
        renderer.finish().unwrap();
        assert_eq!(result.take().unwrap().bytes, picture());
    }
    assert!(living_objects(&context) < 700);
}

#[test]
fn steady_uploads_allocate_nothing_and_their_staging_goes_when_they_end() {
    let context = HeadlessContext::new([1; 2], &Settings::new()).unwrap();
    let (mut renderer, data) = (guest(&context), vec![7_u8; 20 << 20]);
    renderer.options().timing = Timing::Off;
    let buffer = framewright::PersistentBuffer::with_contents(&data);
    let mut calls_of = |frames, bytes: usize| {
        let before = CALLS.get();
        for _ in 0..frames {
            let mut frame = renderer.frame();
            let buffer = frame.persistent_buffer("buffer", &buffer);
            let _ = frame.upload_buffer("upload", buffer.slice(0..bytes as u64), &data[..bytes]);
            frame.submit(&mut ()).unwrap();
        }
        CALLS.get() - before
    };
    calls_of(4, data.len());
    let (large, crowded) = (calls_of(4, data.len()), living_objects(&context));
    assert_eq!(large, calls_of(4, 16), "each frame makes only its fence");
    calls_of(50, 16);
    assert!(living_objects(&context) + 200 < crowded);
}
