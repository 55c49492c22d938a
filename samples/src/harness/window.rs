//! Draws a sample in a window.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use framewright::{Presenter, Renderer, Report};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::{Api, Options, Sample, check_messages, save_report, steer};

pub(super) fn run(title: &str, options: &Options, sample: &mut dyn Sample) -> Result<()> {
    let events = &mut EventLoop::new().context("cannot open a window; --screenshot FILE needs no display")?;
    let (mut options, mut working) = (options.clone(), None);
    loop {
        let outcome = match options.backend {
            Api::Vulkan => Application::<framewright_vulkan::Swapchain>::run(events, title, &options, sample),
            Api::Gl => Application::<framewright_gl::Swapchain>::run(events, title, &options, sample),
        };
        match outcome? {
            Ending::Closed => return Ok(()),
            Ending::Switched(next) => working = Some(std::mem::replace(&mut options, next).backend),
            Ending::NotOpened(error) => {
                let Some(api) = working.take() else { return Err(error) };
                eprintln!("warning: the back end stays as it was: {error:#}");
                options.backend = api;
            }
        }
    }
}

/// Why there is no window any more.
enum Ending {
    Closed,
    /// The sample wants another, with these options.
    Switched(Options),
    NotOpened(anyhow::Error),
}

trait Swapchain: Presenter + Sized {
    fn open(window: Arc<Window>, options: &Options) -> Result<(Renderer<Self::Backend>, Self)>;
}

impl Swapchain for framewright_vulkan::Swapchain {
    fn open(window: Arc<Window>, options: &Options) -> Result<(Renderer<Vulkan>, Self)> {
        Ok(Vulkan::windowed(window.clone(), window.inner_size().into(), &options.vulkan())?)
    }
}

impl Swapchain for framewright_gl::Swapchain {
    fn open(window: Arc<Window>, options: &Options) -> Result<(Renderer<Gl>, Self)> {
        Ok(Gl::windowed(window.clone(), window.inner_size().into(), &options.gl())?)
    }
}

struct Screen<S: Swapchain> {
    renderer: Renderer<S::Backend>,
    swapchain: S,
    window: Arc<Window>,
}

struct Application<'a, S: Swapchain> {
    title: &'a str,
    options: &'a Options,
    sample: &'a mut dyn Sample,
    screen: Option<Screen<S>>,
    start: Instant,
    frames_drawn: u32,
    report: Option<Report>,
    outcome: Result<Ending>,
}

impl<'a, S: Swapchain> Application<'a, S> {
    fn run(
        events: &mut EventLoop<()>,
        title: &'a str,
        options: &'a Options,
        sample: &'a mut dyn Sample,
    ) -> Result<Ending> {
        let (start, outcome) = (Instant::now(), Ok(Ending::Closed));
        let mut application =
            Self { title, options, sample, screen: None, start, frames_drawn: 0, report: None, outcome };
        events.run_app_on_demand(&mut application)?;
        if matches!(application.outcome, Ok(Ending::Closed)) {
            save_report(options, application.report.as_ref())?;
        }
        application.outcome
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let size = PhysicalSize::<u32>::from(self.options.size);
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title(self.title).with_inner_size(size))?);
        let (mut renderer, swapchain) = S::open(window.clone(), self.options)?;
        self.options.configure(&mut renderer);
        self.sample.opened(&window, self.options.backend);
        window.request_redraw();
        self.screen = Some(Screen { renderer, swapchain, window });
        Ok(())
    }

    fn draw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(Screen { renderer, swapchain, window }) = &mut self.screen else { return Ok(()) };
        // A minimised window asks for no more frames, so it sleeps until its next resize.
        let Some(image) = swapchain.acquire(renderer)? else { return Ok(()) };
        let elapsed = self.options.dt.map_or(self.start.elapsed().as_secs_f32(), |dt| dt * self.frames_drawn as f32);
        steer(renderer, self.sample);
        let mut frame = renderer.frame();
        let target = frame.import("screen", &image);
        self.sample.declare(&mut frame, target, self.options.time + elapsed);
        frame.submit(&mut ())?;
        if self.options.report.is_some() {
            self.report = renderer.report();
        }
        window.pre_present_notify();
        swapchain.present(renderer)?;

        self.frames_drawn += 1;
        match self.options.frames {
            Some(frames) if self.frames_drawn >= frames.get() => events.exit(),
            _ => window.request_redraw(),
        }
        if let Some(backend) = self.sample.take_wanted_backend().filter(|_| !events.exiting()) {
            let (size, time) = (window.inner_size().into(), self.options.time + elapsed);
            let frames = self.options.frames.and_then(|frames| (frames.get() - self.frames_drawn).try_into().ok());
            self.outcome = Ok(Ending::Switched(Options { backend, size, time, frames, ..self.options.clone() }));
            events.exit();
        }
        check_messages(renderer)
    }

    fn close(&mut self) -> Result<()> {
        let Some(mut screen) = self.screen.take() else { return Ok(()) };
        screen.renderer.finish()?;
        check_messages(&mut screen.renderer)
    }

    /// Keeps the first error, and stops at it.
    fn settle(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let (Err(error), Ok(_)) = (result, &self.outcome) {
            self.outcome = Err(error);
            events.exit();
        }
    }
}

impl<S: Swapchain> ApplicationHandler for Application<'_, S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none()
            && let Err(error) = self.open(events)
        {
            self.outcome = Ok(Ending::NotOpened(error));
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // The window of the back end before may still have events on their way.
        if self.screen.as_ref().is_none_or(|screen| screen.window.id() != id) {
            return;
        }
        self.sample.event(&event);
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(NamedKey::Escape), state: ElementState::Pressed, .. },
                ..
            } => events.exit(),
            WindowEvent::Resized(size) => {
                if let Some(screen) = &mut self.screen {
                    screen.swapchain.resize(size.into());
                    screen.window.request_redraw();
                }
            }
            WindowEvent::RedrawRequested if !events.exiting() => {
                let result = self.draw(events);
                self.settle(events, result);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        // The swapchain must go while the display is still connected.
        let result = self.close();
        self.settle(events, result);
    }
}
