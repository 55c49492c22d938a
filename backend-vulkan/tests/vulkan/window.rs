//! A real window, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use framewright::{ErrorKind, Format, Pipeline, Presenter, Renderer};
use framewright_vulkan::{Output, Settings, Swapchain, Vulkan};
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::common::{Kit, Silence, fullscreen};

/// Set in the process that has the display.
const INSIDE: &str = "FRAMEWRIGHT_TEST_DISPLAY";

struct Xvfb(Child);

impl Drop for Xvfb {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// winit finds its display in the environment and allows one event loop, so the test runs itself again.
#[test]
fn a_window_shows_each_frame_upright_through_resizes_and_mistakes() {
    if std::env::var_os(INSIDE).is_some() {
        return on_the_display();
    }
    let arguments = ["-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp"];
    let mut server =
        Xvfb(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .envs([(INSIDE, "1"), ("DISPLAY", &format!(":{number}"))])
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && report.contains("1 passed"),
        "{report}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn on_the_display() {
    let mut builder = EventLoop::builder();
    let events = winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true).build().unwrap();
    #[expect(deprecated, reason = "the test drives the window itself, with no event handler")]
    let window = events.create_window(Window::default_attributes().with_inner_size(PhysicalSize::new(800, 600)));
    let window = Arc::new(window.unwrap());
    let (renderer, swapchain) = Vulkan::windowed(window.clone(), [800, 600], &Settings::new().validate(true)).unwrap();
    let _silence = Silence(renderer.backend().messages());
    let (corners, server) = (fullscreen(include_str!("corners.frag")), x11rb::connect(None).unwrap().0);
    let mut stage = Stage { renderer, swapchain, window, corners, kit: Kit::new(), server };

    stage.corners_and_colour_agree_through_any_number_of_effects();
    stage.each_offered_mode_and_output_is_presented_and_the_others_are_refused();
    stage.empty_sizes_are_skipped();
    stage.drawing_goes_on_while_minimised();
    stage.a_frame_may_be_missing_dropped_failed_or_repeated();
    stage.resizing_leaks_nothing();
}

const UPRIGHT: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [188; 3]];
const INVERTED: [[u8; 3]; 4] = [[0, 255, 255], [255, 0, 255], [255, 255, 0], [188; 3]];

struct Stage {
    renderer: Renderer<Vulkan>,
    swapchain: Swapchain,
    window: Arc<Window>,
    corners: Pipeline,
    kit: Kit,
    server: RustConnection,
}

impl Stage {
    fn corners_and_colour_agree_through_any_number_of_effects(&mut self) {
        for effects in 0..=3 {
            self.swapchain.set_vsync(effects < 2);
            assert_eq!(self.draw(effects), Some([800, 600]));
            self.expect([UPRIGHT, INVERTED][effects % 2]);
        }
        self.swapchain.set_srgb(false);
        self.draw(0);
        self.expect([UPRIGHT[0], UPRIGHT[1], UPRIGHT[2], [128; 3]]);
        self.swapchain.set_srgb(true);
    }

    fn each_offered_mode_and_output_is_presented_and_the_others_are_refused(&mut self) {
        assert!(!self.swapchain.present_modes().is_empty());
        for (index, mode) in self.swapchain.present_modes().to_vec().into_iter().enumerate() {
            self.swapchain.set_present_mode(mode).unwrap();
            self.draw(index % 2);
            self.expect([UPRIGHT, INVERTED][index % 2]);
        }
        for output in [Output::Hdr10, Output::ScRgb, Output::Srgb] {
            let is_offered = self.swapchain.outputs().contains(&output);
            let refusal = self.swapchain.set_output(output).err().map(|error| error.kind());
            assert_eq!(refusal, (!is_offered).then_some(ErrorKind::Unsupported));
            assert_eq!(self.draw(0), Some([800, 600]));
        }
        self.expect(UPRIGHT);
    }

    fn empty_sizes_are_skipped(&mut self) {
        for (size, expected) in [([0, 0], None), ([800, 0], None), ([800, 600], Some([800, 600]))] {
            self.swapchain.resize(size);
            assert_eq!(self.draw(0), expected);
        }
        self.expect(UPRIGHT);
    }

    /// Minimising unmaps a window. An application that has not heard of it yet goes on drawing.
    fn drawing_goes_on_while_minimised(&mut self) {
        let window = u64::from(self.window.id()) as u32;
        self.server.unmap_window(window).unwrap().check().unwrap();
        (0..4).for_each(|_| _ = self.draw(0));
        self.server.map_window(window).unwrap().check().unwrap();
        self.draw(1);
        self.expect(INVERTED);
    }

    fn a_frame_may_be_missing_dropped_failed_or_repeated(&mut self) {
        for _ in 0..8 {
            let image = self.swapchain.acquire(&mut self.renderer).unwrap().unwrap();
            let _ = self.renderer.frame::<()>().import("dropped", &image);
            self.swapchain.present(&mut self.renderer).unwrap();
            self.swapchain.present(&mut self.renderer).unwrap();

            let mut frame = self.renderer.frame();
            let stale = frame.import("stale", &image);
            let _ = frame.fullscreen("corners", &self.corners).draw(stale);
            assert_eq!(frame.submit(&mut ()).unwrap_err().kind(), ErrorKind::StaleHandle);
        }
        self.record(0);
        self.draw(1);
        self.expect(INVERTED);
        // The image is acquired and drawn, and then its swapchain is replaced.
        self.record(0);
        self.resize([640, 480]);
        assert_eq!(self.draw(0), Some([640, 480]));
        self.expect(UPRIGHT);
    }

    fn resizing_leaks_nothing(&mut self) {
        for step in 0..12 {
            let size = [100 + 7 * step, 90 + 5 * step];
            self.resize(size);
            assert_eq!(self.draw(0), Some(size));
        }
        self.expect(UPRIGHT);
        assert!(self.renderer.census().objects < 12);

        // Nobody tells the swapchain, which has to find out.
        let _ = self.window.request_inner_size(PhysicalSize::new(320, 200));
        assert_eq!(self.window.inner_size().width, 320);
        assert!((0..4).any(|_| self.draw(1) == Some([320, 200])));
        self.expect(INVERTED);
    }

    fn resize(&mut self, size: [u32; 2]) {
        let _ = self.window.request_inner_size(PhysicalSize::<u32>::from(size));
        self.swapchain.resize(self.window.inner_size().into());
    }

    /// Submits the corners through `effects` inversions, and returns the size drawn.
    fn record(&mut self, effects: usize) -> Option<[u32; 2]> {
        let image = self.swapchain.acquire(&mut self.renderer).unwrap()?;
        let mut frame = self.renderer.frame();
        let screen = frame.import("screen", &image);
        let mut targets = vec![screen];
        targets.extend((0..effects).map(|_| frame.texture("between", screen.desc().format(Format::Rgba16Float))));
        let mut picture = frame.fullscreen("corners", &self.corners).draw(targets.pop().unwrap());
        for target in targets.into_iter().rev() {
            picture = self.kit.invert(&mut frame, picture, target);
        }
        frame.submit(&mut ()).unwrap();
        Some(screen.size())
    }

    fn draw(&mut self, effects: usize) -> Option<[u32; 2]> {
        let size = self.record(effects);
        self.swapchain.present(&mut self.renderer).unwrap();
        size
    }

    /// Waits for the X server to show these colours in the window's very corners.
    #[track_caller]
    fn expect(&self, expected: [[u8; 3]; 4]) {
        let RawWindowHandle::Xlib(handle) = self.window.window_handle().unwrap().as_raw() else { panic!("not X11") };
        let [right, bottom] = <[u32; 2]>::from(self.window.inner_size()).map(|length| length as i16 - 1);
        let pixel = |(x, y)| {
            let image = self.server.get_image(ImageFormat::Z_PIXMAP, handle.window as u32, x, y, 1, 1, u32::MAX);
            let bgr = image.unwrap().reply().unwrap().data;
            [bgr[2], bgr[1], bgr[0]]
        };
        let start = Instant::now();
        loop {
            let shown = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(pixel);
            if shown.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(20), "the window shows {shown:?}, not {expected:?}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
