//! The engine's draw code inside Framewright's native passes.

use std::rc::Rc;

use anyhow::Result;
use framewright::{Native, Renderer};
use framewright_gl::{Gl, HostState, RawTexture, Settings, glow};

use super::engine::{Bound, Engine, Switches};
use crate::cpu::ours::{DrawCode, Handles};
use crate::cpu::workload::Run;

pub struct Guest {
    engine: Rc<Engine>,
    keeps_state: bool,
}

impl Guest {
    /// A renderer on the engine's context, which must be dropped before the draw code.
    pub fn new(engine: &Rc<Engine>, host_state: HostState, keeps_state: bool) -> Result<(Renderer<Gl>, Self)> {
        let settings = Settings::new().host_state(host_state);
        // SAFETY: the context stays current, and the draw code keeps it alive.
        let renderer = unsafe { Gl::borrow(|name| engine.context.proc_address(name), &settings) }?;
        Ok((renderer, Self { engine: engine.clone(), keeps_state }))
    }

    #[inline]
    fn leave(&self, gpu: &Native<'_, Gl>, bound: &mut Bound) {
        if self.keeps_state {
            self.engine.switch(bound, Switches::default());
            // SAFETY: but for those switches, the draw code changes only the program, the vertex array and bindings.
            unsafe { gpu.keep_state() };
        }
    }
}

#[inline]
fn name(raw: RawTexture) -> glow::Texture {
    raw.texture.expect("no image is framebuffer 0")
}

impl DrawCode<Gl> for Guest {
    #[inline]
    fn run(&self, gpu: &Native<'_, Gl>, run: &Run, handles: &Handles) {
        let (textures, mut bound) =
            (run.images.iter().map(|used| name(handles.raw_image(gpu, &used.part))), Bound::default());
        self.engine.run(&mut bound, run, textures, &handles.raw_buffers(gpu, run));
        self.leave(gpu, &mut bound);
    }

    #[inline]
    fn copy(&self, gpu: &Native<'_, Gl>, ends: [RawTexture; 2], size: [u32; 2]) {
        self.engine.copy(ends.map(name), size);
        self.leave(gpu, &mut Bound::default());
    }
}
