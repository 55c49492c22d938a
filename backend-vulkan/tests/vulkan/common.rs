use std::ops::{Deref, DerefMut};

use framewright::{Format, Graph, Pipeline, Readback, Renderer, Sampler, Texture, TextureDesc};
use framewright_shader::{Compiler, Source};
use framewright_vulkan::{Settings, Vulkan};

pub const SIDE: u32 = 8;
pub const SMALL: TextureDesc = TextureDesc::new(SIDE, SIDE, Format::Rgba8Unorm);

/// Fails the test when dropped, if validation has said anything.
pub struct Silence(pub std::sync::Arc<framewright::backend::Messages>);

impl Drop for Silence {
    fn drop(&mut self) {
        let messages = self.0.take();
        assert!(messages.is_empty() || std::thread::panicking(), "{}", messages.join("\n\n"));
    }
}

/// A renderer whose validation is checked after it has been destroyed.
pub struct Validated {
    renderer: Renderer<Vulkan>,
    _silence: Silence,
}

impl Validated {
    pub fn new() -> Self {
        Self::with(Settings::new())
    }

    pub fn with(settings: Settings) -> Self {
        let renderer = Vulkan::headless(&settings.validate(true)).unwrap();
        Self { _silence: Silence(renderer.backend().messages()), renderer }
    }
}

impl Deref for Validated {
    type Target = Renderer<Vulkan>;

    fn deref(&self) -> &Self::Target {
        &self.renderer
    }
}

impl DerefMut for Validated {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.renderer
    }
}

/// Submits a frame, waits for it, and returns what it read back.
pub fn run(renderer: &mut Renderer<Vulkan>, declare: impl FnOnce(&mut Graph<'_>) -> Readback) -> Vec<u8> {
    let mut frame = renderer.frame();
    let readback = declare(&mut frame);
    let id = frame.submit(&mut ()).unwrap();
    renderer.wait(id).unwrap();
    readback.take().unwrap().bytes
}

pub fn fullscreen(text: &str) -> Pipeline {
    Pipeline::new(&Compiler::new().fullscreen(&Source::new("test.frag", text)).unwrap())
}

/// A picture in which no two bytes are alike, and the passes that work on it.
pub struct Kit {
    invert: Pipeline,
    brighten: Pipeline,
}

impl Kit {
    pub fn new() -> Self {
        let brighten = Compiler::new().compute(&Source::new("brighten.comp", include_str!("brighten.comp"))).unwrap();
        Self { invert: fullscreen(include_str!("invert.frag")), brighten: Pipeline::new(&brighten) }
    }

    pub fn picture() -> Vec<u8> {
        (0..=u8::MAX).collect()
    }

    pub fn upload(graph: &mut Graph<'_>) -> Texture {
        let picture = graph.texture("picture", SMALL);
        graph.upload("upload", picture, Self::picture())
    }

    pub fn invert(&self, graph: &mut Graph<'_>, source: Texture, target: Texture) -> Texture {
        graph.fullscreen("invert", &self.invert).texture("source", source, Sampler::NEAREST).draw(target)
    }

    /// Adds `levels` to each byte, on the compute queue.
    pub fn brighten(&self, graph: &mut Graph<'_>, source: Texture, levels: u8) -> Texture {
        let target = graph.texture("brightened", SMALL);
        let mut pass = graph.kernel("brighten", &self.brighten, [1; 3]);
        pass.async_compute().set("levels", f32::from(levels)).texture("source", source, Sampler::NEAREST);
        pass.image("target", target)
    }

    /// A frame that goes to the compute queue and back twice.
    pub fn relay(&self, graph: &mut Graph<'_>, levels: u8) -> Readback {
        let mut picture = Self::upload(graph);
        for _ in 0..2 {
            let (bright, inverted) = (self.brighten(graph, picture, levels), graph.texture("inverted", SMALL));
            picture = self.invert(graph, bright, inverted);
        }
        graph.read_back("result", picture)
    }

    pub fn relayed(levels: u8) -> Vec<u8> {
        let leg = |byte: u8| !byte.saturating_add(levels);
        Self::picture().into_iter().map(leg).map(leg).collect()
    }
}
