//! Notes what the null back end is told.

use std::cell::RefCell;

use framewright::backend::*;
use framewright::{Format, Renderer, Usage};
use slotmap::SlotMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Barriers(Option<MemoryBarrier>, Vec<Barrier>),
    Rendering(Vec<ColorAttachment>, Option<DepthAttachment>),
    Label(String),
    Uniforms(Vec<u8>),
    Launch(Launch),
    Flip,
    Transfer,
    Signal,
    Await,
}

pub type Log = Null<Notes>;

#[derive(Default)]
pub struct Notes {
    /// The last frame's.
    pub commands: Vec<Command>,
    pub usages: Vec<(String, Usage)>,
    pub import_ids: RefCell<SlotMap<TextureId, ()>>,
}

pub fn renderer() -> Renderer<Log> {
    let facts = DeviceFacts::new("log", Sharing::Placed, |format| {
        let mut support = FormatSupport::default();
        if format != Format::Depth24Stencil8 {
            support.usage =
                if format.image_qualifier().is_some() { Usage::TEXTURE } else { Usage::TEXTURE - Usage::STORAGE };
            (support.filters, support.blends, support.blits, support.samples) = (!format.is_integer(), true, true, 4);
        }
        support
    });
    Null::observed(facts, Notes::default())
}

impl Observer for Notes {
    const HAS_COMPUTE_QUEUE: bool = true;

    fn observe(&mut self, call: Call<'_>) {
        let command = match call {
            Call::CreateResource { name, spec } => return self.usages.push((name.to_owned(), spec.usage)),
            Call::BeginFrame(_) => return self.commands.clear(),
            Call::Barriers { memory, barriers } => Command::Barriers(memory, barriers.to_vec()),
            Call::BeginRendering(rendering) => Command::Rendering(rendering.colors.to_vec(), rendering.depth),
            Call::BeginLabel(name) => Command::Label(name.to_owned()),
            Call::BindResources { uniforms, .. } => Command::Uniforms(uniforms.to_vec()),
            Call::Launch(launch) => Command::Launch(launch.clone()),
            Call::Transfer(Transfer::Blit { flip: true, .. }) => Command::Flip,
            Call::Transfer(_) => Command::Transfer,
            Call::Signal => Command::Signal,
            Call::AwaitSignal(_) => Command::Await,
            _ => return,
        };
        self.commands.push(command);
    }
}
