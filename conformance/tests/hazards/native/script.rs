//! A frame of native passes as plain data, which can be declared again and again, and printed when it fails.

use ash::vk::ImageAspectFlags as Aspect;
use framewright::{Buffer, Format, Frame, Native, Result, Texture, TextureDesc, Usage};
use framewright_vulkan::Vulkan;

use super::deeds::{Deed, Shader};
use super::targets::Targets;
use crate::driver::{self, Place, Touch};

pub const FLAT: TextureDesc = TextureDesc::new(32, 32, Format::Rgba8Unorm);
const BUFFER_BYTES: u64 = 4096;

/// An index into a script's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Desc {
    Buffer,
    Texture(TextureDesc),
}

#[derive(Clone, Debug)]
pub enum Work {
    Raster(Targets),
    Compute { is_async: bool },
}

#[derive(Clone, Debug)]
pub struct Step {
    pub work: Work,
    pub deeds: Vec<(Deed, Id)>,
    /// Whether it runs even if nothing reads what it writes.
    pub is_kept: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub resources: Vec<Desc>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Subject {
    Buffer(Buffer),
    Texture(Texture),
}

/// The latest handle of each resource.
pub struct Resources(Vec<Subject>);

impl Resources {
    pub fn texture(&self, id: Id) -> Texture {
        let Subject::Texture(texture) = self.0[id.0] else { panic!("{id:?} is no texture") };
        texture
    }

    pub fn wrote_texture(&mut self, id: Id, texture: Texture) {
        self.0[id.0] = Subject::Texture(texture.whole());
    }
}

impl Script {
    pub fn add(&mut self, desc: Desc) -> Id {
        self.resources.push(desc);
        Id(self.resources.len() - 1)
    }

    pub fn declare(&self, frame: &mut Frame<'_, Vulkan>) {
        let create = |(index, desc): (usize, &Desc)| match *desc {
            Desc::Buffer => Subject::Buffer(frame.buffer(&format!("buffer {index}"), BUFFER_BYTES)),
            Desc::Texture(desc) => Subject::Texture(frame.texture(&format!("texture {index}"), desc)),
        };
        let mut resources = Resources(self.resources.iter().enumerate().map(create).collect());
        for (index, step) in self.steps.iter().enumerate() {
            // The graph cannot infer a usage from an access that it does not know.
            for (_, id) in step.deeds.iter().filter(|(deed, _)| deed.is_other()) {
                match resources.0[id.0] {
                    Subject::Buffer(buffer) => frame.add_usage(buffer, Usage::STORAGE),
                    Subject::Texture(texture) => frame.add_usage(texture, Usage::STORAGE),
                }
            }
            let name = format!("step {index}");
            match &step.work {
                Work::Raster(targets) => step.declare_raster(frame, &name, targets, &mut resources),
                Work::Compute { is_async } => step.declare_compute(frame, &name, *is_async, &mut resources),
            }
        }
    }
}

impl Step {
    fn declare_raster(&self, frame: &mut Frame<'_, Vulkan>, name: &str, targets: &Targets, resources: &mut Resources) {
        let mut pass = frame.raster(name);
        if self.is_kept {
            pass.side_effect();
        }
        let sampled = targets.declare(&mut pass, resources);
        let mut done = Vec::from_iter(sampled.map(|half| (Deed::Sample(Shader::Fragment), Subject::Texture(half))));
        for &(deed, id) in &self.deeds {
            let subject = &mut resources.0[id.0];
            *subject = match *subject {
                Subject::Buffer(buffer) => Subject::Buffer(deed.declare_buffer(&mut pass, buffer)),
                Subject::Texture(texture) => Subject::Texture(deed.declare(&mut pass, texture)),
            };
            done.push((deed, *subject));
        }
        let written = targets.depth.map_or(Aspect::empty(), |(_, usage)| usage.written());
        pass.parallel(move |gpu, _| {
            driver::draw_to(gpu.command_buffer(), written);
            perform(gpu, &done)
        });
    }

    fn declare_compute(&self, frame: &mut Frame<'_, Vulkan>, name: &str, is_async: bool, resources: &mut Resources) {
        let mut pass = frame.compute(name);
        if self.is_kept {
            pass.side_effect();
        }
        if is_async {
            pass.async_compute();
        }
        let mut done = Vec::new();
        for &(deed, id) in &self.deeds {
            let subject = &mut resources.0[id.0];
            *subject = match *subject {
                Subject::Buffer(buffer) => Subject::Buffer(deed.declare_compute_buffer(&mut pass, buffer)),
                Subject::Texture(texture) => Subject::Texture(deed.declare(&mut pass, texture)),
            };
            done.push((deed, *subject));
        }
        pass.parallel(move |gpu, _| perform(gpu, &done));
    }
}

fn perform(gpu: &Native<'_, Vulkan>, deeds: &[(Deed, Subject)]) -> Result<()> {
    let mut touches = Vec::new();
    for &(deed, subject) in deeds {
        let truth = deed.truth();
        let place = match subject {
            Subject::Buffer(buffer) => Place::Buffer(gpu.buffer(buffer)?, truth.usage),
            Subject::Texture(texture) => gpu.texture(texture).map(|raw| Place::View(raw.view, raw.layout))?,
        };
        for &(kind, effect) in truth.accesses {
            touches.extend(truth.stages.iter().map(|&stage| Touch { place, stage, kind, effect }));
        }
    }
    driver::touch(gpu.command_buffer(), &touches);
    Ok(())
}
