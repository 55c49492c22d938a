//! The window and its events.

use std::time::Instant;

use anyhow::{Context, Result};
use framewright_samples::harness::save_report;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Window, WindowId};

use crate::Arguments;
use crate::engine::Engine;
use crate::present::Presenter;

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut app = App { arguments, presenter: None, start: Instant::now(), frames: 0, outcome: Ok(()) };
    EventLoop::new().context("cannot open a window; try --screenshot FILE")?.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    arguments: &'a Arguments,
    presenter: Option<Presenter>,
    start: Instant,
    frames: u32,
    outcome: Result<()>,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let size = PhysicalSize::<u32>::from(self.arguments.options.size);
        let window = events.create_window(Window::default_attributes().with_title("modern").with_inner_size(size))?;
        let engine = Engine::new(self.arguments, Some(window.display_handle()?.as_raw()))?;
        self.presenter = Some(Presenter::new(engine, window)?);
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        let Some(presenter) = &mut self.presenter else { return Ok(()) };
        let options = &self.arguments.options;
        let is_done = options.frames.is_some_and(|frames| self.frames >= frames.get());
        match event {
            WindowEvent::Resized(_) => presenter.swapchain.is_stale = true,
            WindowEvent::RedrawRequested if !is_done => {
                let elapsed = options.dt.map_or(self.start.elapsed().as_secs_f32(), |dt| self.frames as f32 * dt);
                self.frames += 1;
                presenter.swapchain.window.request_redraw();
                presenter.draw(options.time + elapsed)?;
            }
            WindowEvent::RedrawRequested | WindowEvent::CloseRequested => {
                events.exit();
                save_report(options, presenter.engine.renderer.report().as_ref())?;
                self.presenter = None;
            }
            _ => {}
        }
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            self.presenter = None;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = self.open(events);
        self.exit_on_error(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(events, &event);
        self.exit_on_error(events, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.presenter = None;
    }
}
