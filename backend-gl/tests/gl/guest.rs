//! The host's state, and native passes.

use framewright::{Convention, ErrorKind, Format, Frame, Load, Readback, Rect, Timing};
use framewright_gl::glow::{self, HasContext};
use framewright_gl::{Gl, HostState, TextureImport};

use crate::common::{Effects, SMALL, Validated, flipped, halves, inverted, picture, upload};
use crate::host::Host;

const POLICIES: [HostState; 2] = [HostState::Restore, HostState::Reset];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn color(bytes: [u8; 4]) -> [f32; 4] {
    bytes.map(|byte| f32::from(byte) / 255.0)
}

/// Uploads, draws with multisampling, resolves and reads back.
fn invert_the_picture(effects: &Effects, frame: &mut Frame<'_, Gl, ()>) -> Readback {
    let (source, samples, resolved) =
        (upload(frame), frame.texture("samples", SMALL.samples(4)), frame.texture("resolved", SMALL));
    let samples = effects.invert(frame, source, samples);
    let mut pass = frame.raster("resolve");
    let samples = pass.color(samples, Load::Keep);
    let resolved = pass.resolve(samples, resolved);
    pass.encode(|_| {});
    frame.read_back("result", resolved)
}

#[test]
fn odd_host_state_does_not_change_our_output() {
    for policy in POLICIES {
        let (host, effects) = (Host::new(), Effects::new());
        host.make_a_mess(1);
        let mut guest = host.guest(policy);
        guest.options().timing = Timing::Passes;
        for seed in 1..4 {
            host.make_a_mess(seed);
            assert_eq!(guest.run(|frame| invert_the_picture(&effects, frame)), inverted(&picture()), "{policy:?}");
        }
        assert!(guest.timings().is_some());
    }
}

#[test]
fn all_state_comes_back_even_after_a_messy_native_pass_or_a_failure() {
    let (host, effects) = (Host::new(), Effects::new());
    for is_messy in [false, true] {
        if is_messy {
            host.make_a_mess(1);
        }
        let before = host.state();
        let mut guest = host.guest(HostState::Restore);
        guest.run(|frame| invert_the_picture(&effects, frame));
        assert_eq!(host.state(), before);

        let texels = guest.run(|frame| {
            let mut pass = frame.transfer("idle");
            pass.side_effect();
            pass.native(|_, _| ());
            invert_the_picture(&effects, frame)
        });
        assert_eq!(texels, inverted(&picture()));

        let mut frame = guest.frame();
        let undeclared = upload(&mut frame);
        let mut pass = frame.transfer("fails");
        pass.side_effect();
        pass.native(|gpu, _| {
            host.make_a_mess(2);
            gpu.texture(undeclared).map(drop)
        });
        assert_eq!(frame.submit(&mut ()).unwrap_err().kind(), ErrorKind::Undeclared);
        assert_eq!(host.state(), before);
        drop(guest);
        assert_eq!(host.state(), before);
    }
}

#[test]
fn the_host_draws_the_same_pixels_before_and_after_the_graph() {
    for policy in POLICIES {
        let (host, effects) = (Host::new(), Effects::new());
        let mut guest = host.guest(policy);
        let draw = || {
            // SAFETY: the context is current.
            unsafe { host.gl.clear(glow::COLOR_BUFFER_BIT) };
            host.draw();
            host.pixels()
        };
        host.bind(color(RED));
        assert_eq!(draw(), halves(RED, [0; 4]));
        guest.run(|frame| invert_the_picture(&effects, frame));
        if policy == HostState::Reset {
            host.bind(color(RED));
        }
        assert_eq!(draw(), halves(RED, [0; 4]), "{policy:?}");
    }
}

#[test]
fn the_whole_picture_reaches_the_screen_after_a_scissored_masked_pass() {
    let (host, effects) = (Host::new(), Effects::new());
    let (mut guest, screen) = (host.guest(HostState::Restore), host.screen());
    let mut frame = guest.frame();
    let (source, screen) = (upload(&mut frame), frame.import("screen", &screen));
    let mut pass = frame.raster("mess");
    let source = pass.color(source, Load::Keep);
    pass.viewport(Rect::new(1, 1, 1, 1));
    pass.native(|_, _| host.make_a_mess(1));
    let _ = effects.copy(&mut frame, source, screen);
    frame.submit(&mut ()).unwrap();
    assert_eq!(host.pixels(), flipped(&picture()));
}

/// The host's own draw code, with culling and a depth test.
fn draw_lower_half(host: &Host, tint: [u8; 4]) {
    // SAFETY: the context is current.
    unsafe { [glow::CULL_FACE, glow::DEPTH_TEST].into_iter().for_each(|switch| host.gl.enable(switch)) };
    host.bind(color(tint));
    host.draw();
}

#[test]
fn bottom_up_draw_code_works_unchanged_in_a_native_pass() {
    let (host, effects) = (Host::new(), Effects::new());
    let mut guest = host.guest(HostState::Restore);
    host.make_a_mess(1);
    for reads_depth in [false, true] {
        let mut frame = guest.frame();
        let (scene, depth) =
            (frame.texture("scene", SMALL), frame.texture("depth", SMALL.format(Format::Depth32Float)));
        let mut pass = frame.raster("scene");
        pass.convention(Convention::BottomUp);
        let (scene, depth) = (pass.color(scene, Load::Clear(color(BLUE))), pass.depth(depth, Load::Clear(1.0)));
        pass.native(|_, _| draw_lower_half(&host, RED));
        let result = effects.look_at(&mut frame, if reads_depth { depth } else { scene });
        frame.submit(&mut ()).unwrap();
        guest.finish().unwrap();
        // Clip depth -0.5 is a quarter of the way in.
        let expected = if reads_depth { halves(RED, [64, 0, 0, 255]) } else { halves(BLUE, RED) };
        assert_eq!(result.take().unwrap().bytes, expected);
    }
}

#[test]
fn framebuffer_0_is_drawn_with_its_own_depth_or_with_a_transient_one() {
    let host = Host::new();
    let mut guest = host.guest(HostState::Reset);
    let depth_desc = SMALL.format(Format::Depth24Stencil8);
    // SAFETY: framebuffer 0 was made so.
    let (screen, screen_depth) = (host.screen(), unsafe { TextureImport::default_framebuffer(depth_desc) });
    for (imports_depth, nearest, lower) in [(true, 1.0, RED), (true, 0.1, BLUE), (false, 1.0, RED), (false, 0.1, BLUE)]
    {
        let mut frame = guest.frame();
        let target = frame.import("screen", &screen);
        let target = frame.clear("clear", target, color(BLUE));
        let depth =
            if imports_depth { frame.import("depth", &screen_depth) } else { frame.texture("depth", depth_desc) };
        let mut pass = frame.raster("scene");
        pass.convention(Convention::BottomUp);
        let _ = (pass.color(target, Load::Keep), pass.depth(depth, Load::Clear(nearest)));
        pass.native(|gpu, _| {
            assert_eq!(gpu.framebuffer().is_none(), imports_depth);
            draw_lower_half(&host, RED);
        });
        frame.submit(&mut ()).unwrap();
        assert_eq!(host.pixels(), halves(lower, BLUE));
    }
}

#[test]
fn what_the_host_drew_in_framebuffer_0_can_go_through_an_effect_and_back() {
    let (host, effects) = (Host::new(), Effects::new());
    let (mut guest, screen) = (host.guest(HostState::Restore), host.screen());
    // SAFETY: the context is current.
    unsafe { host.gl.clear(glow::COLOR_BUFFER_BIT) };
    host.bind(color(RED));
    host.draw();
    let upright = guest.run(|frame| {
        let (screen, between) = (frame.import("screen", &screen), frame.texture("between", SMALL));
        let between = effects.invert(frame, screen, between);
        let _ = effects.copy(frame, between, screen);
        frame.read_back("result", between)
    });
    assert_eq!(upright, inverted(&halves([0; 4], RED)));
    assert_eq!(host.pixels(), flipped(&upright));
}

#[test]
fn each_native_pass_starts_from_defaults_whatever_the_last_one_left() {
    let (host, effects) = (Host::new(), Effects::new());
    let mut guest = host.guest(HostState::Reset);
    for keeps_state in [false, true] {
        let mut frame = guest.frame();
        let (source, mut target) = (upload(&mut frame), frame.texture("target", SMALL));
        target = effects.copy(&mut frame, source, target);
        for tint in [BLUE, RED] {
            let mut pass = frame.raster("half");
            pass.convention(Convention::BottomUp);
            target = pass.color(target, Load::Keep);
            let host = &host;
            pass.native(move |gpu, _| {
                host.bind(color(tint));
                host.draw();
                // SAFETY: only the program and the vertex array have changed.
                if keeps_state { unsafe { gpu.keep_state() } } else { host.make_a_mess(2) }
            });
        }
        let result = effects.look_at(&mut frame, target);
        frame.submit(&mut ()).unwrap();
        guest.finish().unwrap();
        assert_eq!(result.take().unwrap().bytes, [&picture()[..32], &RED.repeat(8)].concat());
    }
}

#[test]
fn a_headless_renderer_gives_way_to_the_hosts_context() {
    let (host, effects) = (Host::new(), Effects::new());
    host.make_a_mess(1);
    let before = host.state();
    let mut other = Validated::headless();
    assert_eq!(other.run(|frame| invert_the_picture(&effects, frame)), inverted(&picture()));
    assert_eq!(host.state(), before);
    drop(other);
    assert_eq!(host.state(), before);
}
