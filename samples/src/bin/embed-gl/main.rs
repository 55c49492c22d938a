//! A small glow engine that adopts Framewright, and keeps its context, programs, buffers and bottom-up draw code.
//!
//! `passes.rs` declares the frame. `draw.rs` and `world.rs` know nothing of it.

mod draw;
mod engine;
mod passes;
mod surface;
mod world;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use framewright_gl::{HeadlessContext, Settings};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::engine::Engine;
use crate::surface::Surface;

const SIZE: [u32; 2] = [960, 540];

/// A small OpenGL engine with Framewright as its guest.
#[derive(Parser)]
struct Arguments {
    /// Writes one frame to this picture, and opens no window.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Closes the window after this many frames.
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Fails on any error or warning from the driver.
    #[arg(long)]
    validate: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let settings = Settings::new().validate(arguments.validate);
    if let Some(path) = arguments.screenshot {
        return screenshot(&path, &settings);
    }
    let mut app =
        App { running: None, settings, start: Instant::now(), frames_left: arguments.frames, outcome: Ok(()) };
    EventLoop::new().context("cannot open a window; try --screenshot FILE")?.run_app(&mut app)?;
    app.outcome
}

fn screenshot(path: &Path, settings: &Settings) -> Result<()> {
    let context = HeadlessContext::new(SIZE, settings)?;
    // SAFETY: the context is current, and outlives the engine.
    let mut engine = unsafe { Engine::new(|name| context.proc_address(name), settings) }?;
    engine.draw(SIZE, 0.0)?;
    engine.read_screen(SIZE).save(path).with_context(|| format!("cannot write {}", path.display()))
}

struct App {
    /// The engine comes first, so that it is dropped while its context lives.
    running: Option<(Engine, Surface)>,
    settings: Settings,
    start: Instant,
    frames_left: Option<u64>,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_title("embed-gl");
        let surface = Surface::new(events.create_window(attributes.with_inner_size(PhysicalSize::<u32>::from(SIZE)))?)?;
        // SAFETY: the surface's context is current, is the only one, and outlives the engine.
        let engine = unsafe { Engine::new(|name| surface.proc_address(name), &self.settings) }?;
        self.running = Some((engine, surface));
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let Some((engine, surface)) = &mut self.running else { return Ok(()) };
        // A minimised window is drawn again when it is resized.
        let Some(size) = surface.fit() else { return Ok(()) };
        self.frames_left = self.frames_left.map(|frames| frames - 1);
        engine.draw(size, self.start.elapsed().as_secs_f32())?;
        surface.present()
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = self.open(events).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if events.exiting() => {}
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested if self.frames_left == Some(0) => events.exit(),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) if self.frames_left != Some(0) => {
                self.outcome = self.redraw().inspect_err(|_| events.exit());
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
