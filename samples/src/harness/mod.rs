//! Runs a sample on either back end, in a window or into a picture file.

mod headless;
mod options;
mod window;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use framewright::{Backend, Graph, Renderer, Report, Texture, Timings};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;
pub use headless::{Capture, Shot, capture};
pub use options::{Api, Options, Switch};
use winit::event::WindowEvent;
use winit::window::Window;

/// A program that draws frames.
pub trait Sample {
    /// Declares the frame at `time`, in seconds, and returns the written target.
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture;

    /// Hears of keys, the mouse and all else that happens to the window.
    fn event(&mut self, _event: &WindowEvent) {}

    /// Hears that a window has opened, and which back end draws in it. Holding on to it would keep it open.
    fn opened(&mut self, _window: &Arc<Window>, _api: Api) {}

    /// Comes before each frame, with the renderer's options and the latest times that they asked for.
    fn steer(&mut self, _options: &mut framewright::Options, _timings: Option<&Timings>) {}

    /// Asks, once, for the window to open again on another back end.
    fn take_wanted_backend(&mut self) -> Option<Api> {
        None
    }
}

/// Runs `sample` as the options say, until it has drawn its frames or its window is closed.
pub fn run(title: &str, options: &Options, sample: &mut dyn Sample) -> Result<()> {
    let Some(path) = &options.screenshot else { return window::run(title, options, sample) };
    match options.backend {
        Api::Vulkan => headless::screenshot(Vulkan::headless(&options.vulkan())?, options, sample, path),
        Api::Gl => headless::screenshot(Gl::headless(&options.gl())?, options, sample, path),
    }
}

fn steer(renderer: &mut Renderer<impl Backend>, sample: &mut dyn Sample) {
    let mut options = *renderer.options();
    sample.steer(&mut options, renderer.timings());
    *renderer.options() = options;
}

/// Fails if the driver's validation has said anything.
fn check_messages(renderer: &mut Renderer<impl Backend>) -> Result<()> {
    let messages = renderer.take_messages();
    ensure!(messages.is_empty(), "validation reported:\n{}", messages.join("\n"));
    Ok(())
}

/// Writes the report, if the options ask for it, and prints its main figures.
pub fn save_report(options: &Options, report: Option<&Report>) -> Result<()> {
    let Some(path) = &options.report else { return Ok(()) };
    let report = report.context("no frame was drawn, so there is nothing to report")?;
    let json = serde_json::to_string_pretty(report)?;
    std::fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))?;
    let Report { device, passes_run, bytes_allocated, bytes_lower_bound, bytes_unaliased, .. } = report;
    let ratio = *bytes_allocated as f64 / (*bytes_lower_bound).max(1) as f64;
    eprintln!(
        "{device}: {passes_run} passes; {bytes_allocated} bytes allocated, {ratio:.4} times the lower bound of \
         {bytes_lower_bound}; {bytes_unaliased} unaliased"
    );
    Ok(())
}
