use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use framewright_samples::harness::Shot;
use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, Window};

use crate::support::{deferred, difference, draw, vulkan};

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn grab(server: &impl Connection, window: Window, [width, height]: [u32; 2]) -> Option<RgbImage> {
    let request = server.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width as u16, height as u16, u32::MAX);
    let bgrx = request.ok()?.reply().ok()?.data;
    RgbImage::from_raw(width, height, bgrx.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect())
}

/// A server of the test's own, and its display's name.
pub fn start_xvfb() -> (Process, String) {
    let arguments = ["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"];
    let mut xvfb = Process(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb runs"));
    let display = format!(":{}", BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    (xvfb, display)
}

fn check_window(backend: &str) {
    let (_xvfb, display) = start_xvfb();
    let (server, screen) = x11rb::connect(Some(&display)).unwrap();
    let mut command = deferred();
    command.args(["--backend", backend, "--validate", "--size", "160x90", "--dt", "0"]);
    let mut sample = Process(command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());

    let (root, mut renderer, mut window) = (server.setup().roots[screen].root, vulkan(), None);
    for size @ [width, height] in [[160, 90], [201, 140], [120, 100]] {
        if let Some(window) = window {
            server.configure_window(window, &ConfigureWindowAux::new().width(width).height(height)).unwrap();
            server.flush().unwrap();
        }
        let expected = draw(&mut renderer, Shot { size, frames: 8, time: 0.0, dt: 0.0 }).picture;
        let shows_it =
            |&window: &Window| grab(&server, window, size).is_some_and(|seen| difference(&seen, &expected) < 3.0);
        window = Some(wait_for("the window to show the picture", || {
            assert_eq!(sample.0.try_wait().unwrap(), None, "the sample ended early");
            server.query_tree(root).unwrap().reply().unwrap().children.into_iter().find(shows_it)
        }));
    }

    let escape = ["windowfocus", "--sync", &window.unwrap().to_string(), "key", "Escape"];
    assert!(Command::new("xdotool").args(escape).env("DISPLAY", &display).status().expect("xdotool runs").success());
    assert!(wait_for("Escape to close the window", || sample.0.try_wait().unwrap()).success());
    assert!(command.args(["--frames", "2"]).status().unwrap().success());
}

#[test]
fn a_vulkan_window_shows_the_picture_through_resizes_until_escape() {
    check_window("vulkan");
}

#[test]
fn a_gl_window_shows_the_picture_through_resizes_until_escape() {
    check_window("gl");
}
