//! Starts a back end, and holds it to `--validate`.

use anyhow::{Result, bail, ensure};
use framewright::backend::DeviceFacts;
use framewright::{Backend, Renderer, TextureDesc};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;

use crate::arguments::{Api, GpuOptions};
use crate::console;

/// Work that can run on any back end.
pub trait Job {
    type Output;

    fn run<B: Backend>(self, renderer: &mut Renderer<B>) -> Result<Self::Output>;
}

pub enum Gpu {
    Vulkan(Box<Renderer<Vulkan>>),
    Gl(Box<Renderer<Gl>>),
}

impl Gpu {
    /// The back end that is named, or else the first that starts.
    pub fn choose(options: &GpuOptions) -> Result<Self> {
        if let Some(api) = options.backend {
            return Self::start(api, options);
        }
        let gpu = Self::start(Api::Vulkan, options).or_else(|vulkan| match Self::start(Api::Gl, options) {
            Ok(gpu) => {
                console::tell("note", vulkan);
                Ok(gpu)
            }
            Err(gl) => bail!("no back end starts\n  {vulkan}\n  {gl}"),
        })?;
        let (api, facts) = match &gpu {
            Self::Vulkan(renderer) => (Api::Vulkan, renderer.facts()),
            Self::Gl(renderer) => (Api::Gl, renderer.facts()),
        };
        console::tell("note", format_args!("using {} on {}", api.title(), facts.name));
        Ok(gpu)
    }

    pub fn start(api: Api, options: &GpuOptions) -> Result<Self> {
        let device = options.device.iter();
        let started = match api {
            Api::Vulkan => {
                let settings = framewright_vulkan::Settings::new().validate(options.validate);
                let settings = device.fold(settings, |settings, device| settings.device(device));
                Vulkan::headless(&settings).map(|renderer| Self::Vulkan(Box::new(renderer)))
            }
            Api::Gl => {
                let settings = framewright_gl::Settings::new().validate(options.validate);
                let settings = device.fold(settings, |settings, device| settings.device(device));
                Gl::headless(&settings).map(|renderer| Self::Gl(Box::new(renderer)))
            }
        };
        started.or_else(|error| bail!("cannot start {}: {error}", api.title()))
    }

    /// Runs `job` and shuts the device down. Any message from the driver's validation is a failure.
    pub fn run<J: Job>(self, job: J) -> Result<J::Output> {
        match self {
            Self::Vulkan(renderer) => {
                let messages = renderer.backend().messages();
                let output = run_and_drop(*renderer, job)?;
                ensure_silent(&messages.take()).map(|()| output)
            }
            Self::Gl(renderer) => run_and_drop(*renderer, job),
        }
    }
}

fn run_and_drop<B: Backend, J: Job>(mut renderer: Renderer<B>, job: J) -> Result<J::Output> {
    let output = job.run(&mut renderer)?;
    renderer.finish()?;
    ensure_silent(&renderer.take_messages()).map(|()| output)
}

fn ensure_silent(messages: &[String]) -> Result<()> {
    const MOST_SHOWN: usize = 10;
    let (count, shown) = (messages.len(), &messages[..messages.len().min(MOST_SHOWN)]);
    ensure!(count == 0, "the driver's validation reported {count} message(s):\n  {}", shown.join("\n  "));
    Ok(())
}

/// Refuses a picture that the device cannot hold. `what` names it.
pub fn check_fits(what: &str, desc: TextureDesc, facts: &DeviceFacts) -> Result<()> {
    let (TextureDesc { width, height, .. }, device) = (desc, &facts.name);
    let most = facts.limits.texture_size;
    ensure!(width.max(height) <= most, "{what} is {width}x{height}, but {device} allows at most {most}x{most}");
    let (bytes, most) = (desc.packed_bytes(desc.whole()), facts.limits.heap_bytes);
    ensure!(bytes <= most, "{what} is {width}x{height} and takes {bytes} bytes, but {device} allows at most {most}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::ensure_silent;

    #[test]
    fn any_validation_message_is_a_failure_that_quotes_it() {
        assert!(ensure_silent(&[]).is_ok());
        assert!(ensure_silent(&["write after read".into()]).unwrap_err().to_string().contains("write after read"));
    }
}
