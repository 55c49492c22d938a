//! A small ash engine that adopts Framewright, and keeps its device, allocator, swapchain and draw code.
//!
//! `passes.rs` declares the frame, and `engine.rs` records it into the engine's own command buffer.

mod device;
mod draw;
mod engine;
mod passes;
mod swapchain;
mod world;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Window, WindowId};

use crate::device::Gpu;
use crate::engine::Engine;
use crate::swapchain::Swapchain;

const SIZE: [u32; 2] = [960, 540];

/// A small Vulkan engine with Framewright as its guest.
#[derive(Parser)]
struct Arguments {
    /// Writes one frame to this picture, and opens no window.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Closes the window after this many frames.
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(path) = arguments.screenshot {
        let picture = image::DynamicImage::from(Engine::screenshot(SIZE)?).into_rgb8();
        return picture.save(&path).with_context(|| format!("cannot write {}", path.display()));
    }
    let mut app = App { running: None, start: Instant::now(), frames_left: arguments.frames, outcome: Ok(()) };
    EventLoop::new().context("cannot open a window; try --screenshot FILE")?.run_app(&mut app)?;
    app.outcome
}

struct App {
    running: Option<(Engine, Swapchain)>,
    start: Instant,
    frames_left: Option<u64>,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_title("embed-vulkan");
        let window = events.create_window(attributes.with_inner_size(PhysicalSize::<u32>::from(SIZE)))?;
        let gpu = Gpu::new(Some(window.display_handle()?.as_raw()))?;
        let swapchain = Swapchain::new(&gpu, window)?;
        self.running = Some((Engine::new(&gpu, swapchain.format.format)?, swapchain));
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            (self.outcome, self.running) = (outcome, None);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = self.open(events);
        self.exit_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((engine, swapchain)) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => swapchain.is_stale = true,
            WindowEvent::RedrawRequested if self.frames_left == Some(0) => events.exit(),
            WindowEvent::RedrawRequested => {
                self.frames_left = self.frames_left.map(|frames| frames - 1);
                swapchain.window.request_redraw();
                let outcome = engine.draw(swapchain, self.start.elapsed().as_secs_f32());
                self.exit_on_error(events, outcome);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
