//! A real window, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use framewright::{ErrorKind, Format, Pipeline, Presenter};
use framewright_gl::{Gl, Settings, Swapchain};
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::common::{Effects, Validated, fullscreen, run_again};

/// Set in the process that has the display.
const INSIDE: &str = "FRAMEWRIGHT_TEST_DISPLAY";
const UPRIGHT: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [188; 3]];
const INVERTED: [[u8; 3]; 4] = [[0, 255, 255], [255, 0, 255], [255, 255, 0], [188; 3]];

struct Xvfb(Child);

impl Drop for Xvfb {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn an_egl_window_shows_each_frame_upright_at_each_size() {
    on_a_display(None);
}

#[test]
fn with_no_egl_driver_a_glx_window_does_too_and_headless_says_what_to_install() {
    if on_a_display(Some(("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"))) {
        let error = Gl::headless(&Settings::new()).err().unwrap();
        assert!(error.kind() == ErrorKind::NoDriver && error.to_string().contains("install"), "{error}");
    }
}

/// winit finds its display in the environment and allows one event loop, so the test runs itself again.
/// Returns whether this is that second run.
fn on_a_display(variable: Option<(&str, &str)>) -> bool {
    if std::env::var_os(INSIDE).is_some() {
        Stage::new().run();
        return true;
    }
    let arguments = ["-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp"];
    let server = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn();
    let mut server = Xvfb(server.expect("Xvfb is installed"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let environment: Vec<_> = [(INSIDE, "1"), ("DISPLAY", &display)].into_iter().chain(variable).collect();
    run_again(&["--exact", std::thread::current().name().unwrap()], &environment);
    false
}

struct Stage {
    renderer: Validated,
    swapchain: Swapchain,
    window: Arc<Window>,
    corners: Pipeline,
    effects: Effects,
    server: RustConnection,
    _events: EventLoop<()>,
}

impl Stage {
    fn new() -> Self {
        let events = EventLoop::builder().with_any_thread(true).build().unwrap();
        #[expect(deprecated, reason = "the test drives the window itself, with no event handler")]
        let window = events.create_window(Window::default_attributes().with_inner_size(PhysicalSize::new(800, 600)));
        let window = Arc::new(window.unwrap());
        let (renderer, swapchain) = Gl::windowed(window.clone(), [800, 600], &Settings::new().validate(true)).unwrap();
        let (corners, server) = (fullscreen(include_str!("corners.frag")), x11rb::connect(None).unwrap().0);
        Self {
            renderer: Validated(renderer),
            swapchain,
            window,
            corners,
            effects: Effects::new(),
            server,
            _events: events,
        }
    }

    fn run(mut self) {
        for effects in 0..=3 {
            self.swapchain.set_vsync(effects < 2);
            assert_eq!(self.draw(effects), Some([800, 600]));
            self.expect([UPRIGHT, INVERTED][effects % 2]);
        }
        self.swapchain.set_srgb(false);
        self.draw(0);
        self.expect([UPRIGHT[0], UPRIGHT[1], UPRIGHT[2], [128; 3]]);
        self.swapchain.set_srgb(true);

        for (size, expected) in [([0, 0], None), ([800, 0], None), ([800, 600], Some([800, 600]))] {
            self.swapchain.resize(size);
            assert_eq!(self.draw(0), expected);
        }
        self.expect(UPRIGHT);

        // Minimising unmaps a window. An application that has not heard of it yet goes on drawing.
        let window = u64::from(self.window.id()) as u32;
        self.server.unmap_window(window).unwrap().check().unwrap();
        (0..4).for_each(|_| _ = self.draw(0));
        self.server.map_window(window).unwrap().check().unwrap();
        self.draw(1);
        self.expect(INVERTED);

        for (effects, size) in [[100, 90], [1000, 700], [333, 77], [640, 480]].into_iter().enumerate() {
            let _ = self.window.request_inner_size(PhysicalSize::<u32>::from(size));
            self.swapchain.resize(self.window.inner_size().into());
            assert_eq!(self.draw(effects), Some(size));
            self.expect([UPRIGHT, INVERTED][effects % 2]);
        }
        self.renderer.finish().unwrap();
        self.renderer.trim().unwrap();
        assert_eq!(self.renderer.census().bytes, 0);
    }

    /// Shows the corners through `effects` inversions, and returns the size drawn.
    fn draw(&mut self, effects: usize) -> Option<[u32; 2]> {
        let image = self.swapchain.acquire(&mut self.renderer).unwrap()?;
        let mut frame = self.renderer.frame();
        let screen = frame.import("screen", &image);
        let mut targets = vec![screen];
        targets.extend((0..effects).map(|_| frame.texture("between", screen.desc().format(Format::Rgba16Float))));
        let mut picture = frame.fullscreen("corners", &self.corners).draw(targets.pop().unwrap());
        for target in targets.into_iter().rev() {
            picture = self.effects.invert(&mut frame, picture, target);
        }
        frame.submit(&mut ()).unwrap();
        self.swapchain.present(&mut self.renderer).unwrap();
        Some(screen.size())
    }

    /// Waits for the X server to show these colours in the window's very corners.
    #[track_caller]
    fn expect(&self, expected: [[u8; 3]; 4]) {
        let window = u64::from(self.window.id()) as u32;
        let [right, bottom] = <[u32; 2]>::from(self.window.inner_size()).map(|length| length as i16 - 1);
        let pixel = |(x, y)| {
            let image = self.server.get_image(ImageFormat::Z_PIXMAP, window, x, y, 1, 1, u32::MAX);
            let bgr = image.unwrap().reply().unwrap().data;
            [bgr[2], bgr[1], bgr[0]]
        };
        let start = Instant::now();
        loop {
            let shown = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(pixel);
            if shown.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(10), "the window shows {shown:?}, not {expected:?}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
