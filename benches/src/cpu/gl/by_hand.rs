//! Hand-written glow as a contender. A frame only makes calls whose arguments were found before the first.

use std::rc::Rc;

use anyhow::Result;
use framewright::{Encoding, Load};
use framewright_gl::glow::{self, HasContext};

use super::barriers::Barriers;
use super::engine::{Bound, Engine, Switches};
use super::objects::Objects;
use crate::cpu::entry::Contender;
use crate::cpu::workload::{Access, Buffers, Job, Run, Step, Turn, Workload};

enum Call {
    Barrier(u32),
    Framebuffer(glow::Framebuffer),
    Viewport([u32; 2]),
    Srgb(bool),
    DepthMask(bool),
    ClearColor(u32),
    ClearDepth,
    Run(Run, Vec<glow::Texture>, Buffers<glow::Buffer>),
    Upload(glow::Buffer, Vec<u8>),
    Copy([glow::Texture; 2], [u32; 2]),
    ReadBack(glow::Framebuffer),
}

/// What goes with a framebuffer. `None` is unknown.
#[derive(Default)]
struct Target {
    size: Option<[u32; 2]>,
    is_srgb: Option<bool>,
    writes_depth: Option<bool>,
}

impl Target {
    fn open(&mut self, run: &Run, calls: &mut Vec<Call>) {
        fn change<T: Copy + PartialEq>(known: &mut Option<T>, wanted: T) -> Option<T> {
            (known.replace(wanted) != Some(wanted)).then_some(wanted)
        }
        let is_srgb = run.colors().iter().any(|color| color.part.whole.format.encoding() == Encoding::Srgb);
        calls.extend(change(&mut self.size, run.attachments[0].part.size()).map(Call::Viewport));
        calls.extend(change(&mut self.is_srgb, is_srgb).map(Call::Srgb));
        calls
            .extend(run.depth().and_then(|it| change(&mut self.writes_depth, it.access.writes())).map(Call::DepthMask));
        calls.extend((0..).zip(&run.attachments).filter_map(|(index, target)| match target.access {
            Access::Color(Load::Clear(())) => Some(Call::ClearColor(index)),
            Access::Depth => Some(Call::ClearDepth),
            _ => None,
        }));
    }
}

pub struct ByHand {
    engine: Rc<Engine>,
    turns: Vec<Vec<Call>>,
    texel: [u8; 4],
}

impl ByHand {
    pub fn new(engine: &Rc<Engine>, workload: &Workload) -> Result<Self> {
        let (mut objects, mut barriers) =
            (Objects::new(engine, workload)?, Barriers::new(workload.script.images.len()));
        let prepare = |steps: &Vec<Step>| {
            let (mut calls, mut target) = (Vec::new(), Target::default());
            for step in steps {
                calls.extend(Some(barriers.before(step)).filter(|&bits| bits != 0).map(Call::Barrier));
                if let Some(run) = step.opener() {
                    calls.push(Call::Framebuffer(objects.framebuffer(&run.attachments)?));
                    target.open(run, &mut calls);
                }
                for job in &step.jobs {
                    calls.push(call(job, &mut objects, workload)?);
                }
            }
            Ok(calls)
        };
        let turns = workload.script.turns.iter().map(prepare).collect::<Result<_>>()?;
        Ok(Self { engine: engine.clone(), turns, texel: [0; 4] })
    }
}

fn call(job: &Job, objects: &mut Objects<'_>, workload: &Workload) -> Result<Call> {
    Ok(match job {
        Job::Run(run) => {
            let textures = run.images.iter().map(|used| objects.texture(used.part)).collect::<Result<_>>()?;
            Call::Run(run.clone(), textures, run.buffers(|id| objects.buffers[id.0]))
        }
        Job::Upload(id) => Call::Upload(objects.buffers[id.0], workload.outline.buffers[id.0].bytes().into()),
        Job::Copy([from, to]) => Call::Copy([objects.texture(from.part)?, objects.texture(to.part)?], from.part.size()),
        Job::ReadBack(source) => Call::ReadBack(objects.framebuffer(&[*source])?),
    })
}

impl Contender for ByHand {
    fn submit(&mut self, turn: Turn) -> Result<()> {
        let (engine, gl, mut bound) = (&self.engine, &self.engine.gl, Bound::default());
        // SAFETY: the context is current, a clear value has room for four numbers, and a texel takes four bytes.
        unsafe {
            for call in &self.turns[turn as usize] {
                match call {
                    Call::Barrier(bits) => gl.memory_barrier(*bits),
                    Call::Framebuffer(framebuffer) => gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(*framebuffer)),
                    Call::Viewport([width, height]) => gl.viewport(0, 0, *width as i32, *height as i32),
                    Call::Srgb(true) => gl.enable(glow::FRAMEBUFFER_SRGB),
                    Call::Srgb(false) => gl.disable(glow::FRAMEBUFFER_SRGB),
                    Call::DepthMask(writes) => gl.depth_mask(*writes),
                    Call::ClearColor(index) => gl.clear_buffer_f32_slice(glow::COLOR, *index, &[0.0; 4]),
                    Call::ClearDepth => gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[0.0; 4]),
                    Call::Run(run, textures, buffers) => engine.run(&mut bound, run, textures.iter().copied(), buffers),
                    Call::Upload(buffer, bytes) => gl.named_buffer_sub_data_u8_slice(*buffer, 0, bytes),
                    Call::Copy(textures, size) => engine.copy(*textures, *size),
                    Call::ReadBack(framebuffer) => {
                        let texel = glow::PixelPackData::Slice(Some(&mut self.texel));
                        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(*framebuffer));
                        gl.read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, texel);
                    }
                }
            }
            engine.switch(&mut bound, Switches::default());
            gl.flush();
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        // SAFETY: the context is current.
        unsafe { self.engine.gl.finish() };
        Ok(())
    }

    fn result(&mut self) -> Result<Option<u8>> {
        Ok(Some(self.texel[0]))
    }
}
