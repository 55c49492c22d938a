//! Puts an outline together.

use std::collections::HashMap;

use framewright::{Load, Subresources, TextureDesc};

use super::outline::{
    Access, Amount, Buffer, BufferId, Image, ImageId, Job, Launch, Life, Outline, Part, Pass, Run, ShaderId, Use,
};

pub const OVERWRITE: Access = Access::Color(Load::Overwrite);

/// Something that a pass is given.
#[derive(Clone, Copy)]
pub enum Given {
    Image(Part, Access),
    Constants(BufferId),
    Amount,
}

pub fn sample(part: Part) -> Given {
    Given::Image(part, Access::Sample)
}

pub fn mip(part: Part, mip: u8) -> Part {
    Part { range: Subresources { mip, mips: 1, ..part.range }, ..part }
}

pub fn layer(part: Part, layer: u16) -> Part {
    Part { range: Subresources { layer, layers: 1, ..part.range }, ..part }
}

#[derive(Default)]
pub struct Builder {
    images: Vec<Image>,
    buffers: Vec<Buffer>,
    shaders: Vec<Run>,
    shader_ids: HashMap<&'static str, ShaderId>,
    amounts: u32,
    setup: Vec<Pass>,
    passes: Vec<Pass>,
}

impl Builder {
    pub fn image(&mut self, name: &'static str, desc: TextureDesc, life: Life) -> Part {
        self.images.push(Image { name, desc, life });
        Part { image: ImageId(self.images.len() - 1), whole: desc, range: desc.whole() }
    }

    pub fn transient(&mut self, name: &'static str, desc: TextureDesc) -> Part {
        self.image(name, desc, Life::Transient)
    }

    /// An image that is drawn to before the first frame.
    pub fn seeded(&mut self, name: &'static str, desc: TextureDesc, life: Life) -> Part {
        let part = self.image(name, desc, life);
        let pass = self.run(name, name, Launch::Screen, &[Given::Image(part, OVERWRITE)]);
        self.setup.push(pass);
        part
    }

    /// What the frame before wrote, and what this one writes.
    pub fn history(&mut self, name: &'static str, desc: TextureDesc) -> [Part; 2] {
        [self.image(name, desc, Life::Previous), self.seeded(name, desc, Life::Next)]
    }

    /// A buffer, with the pass that fills it.
    pub fn upload(&mut self, name: &'static str, buffer: Buffer) -> BufferId {
        let id = BufferId(self.buffers.len());
        if buffer.is_lasting { &mut self.setup } else { &mut self.passes }.push(Pass { name, job: Job::Upload(id) });
        self.buffers.push(buffer);
        id
    }

    pub fn copy(&mut self, name: &'static str, from: Part, to: Part) {
        let ends = [Use { part: from, access: Access::CopyRead }, Use { part: to, access: Access::CopyWrite }];
        self.passes.push(Pass { name, job: Job::Copy(ends) });
    }

    pub fn draw(&mut self, name: &'static str, shader: &'static str, launch: Launch, given: &[Given]) {
        let pass = self.run(name, shader, launch, given);
        self.passes.push(pass);
    }

    /// A dispatch that writes all of `target`.
    pub fn dispatch(&mut self, name: &'static str, shader: &'static str, given: &[Given], target: Part) {
        let [across, down] = target.size().map(|side| side.div_ceil(Run::GROUP_SIDE));
        let given = [given, &[Given::Image(target, Access::StorageWrite)]].concat();
        self.draw(name, shader, Launch::Dispatch([across, down, 1]), &given);
    }

    pub fn finish(self, result: Part) -> Outline {
        let Self { images, buffers, shaders, amounts, setup, passes, .. } = self;
        let read_back = Pass { name: "check", job: Job::ReadBack(Use { part: result, access: Access::CopyRead }) };
        Outline { images, buffers, shaders, amount_bytes: Amount(amounts).offset(), setup, passes, read_back }
    }

    fn run(&mut self, name: &'static str, shader: &'static str, launch: Launch, given: &[Given]) -> Pass {
        let shader = *self.shader_ids.entry(shader).or_insert(ShaderId(self.shaders.len()));
        let mut run = Run { shader, launch, images: vec![], constants: None, amount: None, attachments: vec![] };
        for &given in given {
            match given {
                Given::Image(part, access @ (Access::Color(_) | Access::Depth | Access::DepthTest)) => {
                    run.attachments.push(Use { part, access });
                }
                Given::Image(part, access) => run.images.push(Use { part, access }),
                Given::Constants(buffer) => run.constants = Some(buffer),
                Given::Amount => (run.amount, self.amounts) = (Some(Amount(self.amounts)), self.amounts + 1),
            }
        }
        if shader.0 == self.shaders.len() {
            self.shaders.push(run.clone());
        }
        Pass { name, job: Job::Run(run) }
    }
}
