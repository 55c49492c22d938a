use std::ops::{Deref, DerefMut};
use std::process::Command;

use framewright::{Format, Graph, Pipeline, Readback, Renderer, Sampler, Texture, TextureDesc};
use framewright_gl::{Gl, Settings};
use framewright_shader::{Compiler, Source};

pub const SIDE: u32 = 4;
pub const SMALL: TextureDesc = TextureDesc::new(SIDE, SIDE, Format::Rgba8Unorm);

/// A renderer that fails the test if the driver's debug output says anything.
pub struct Validated(pub Renderer<Gl>);

impl Validated {
    pub fn headless() -> Self {
        Self(Gl::headless(&Settings::new().validate(true)).unwrap())
    }

    /// Submits a frame, waits for it, and returns what it read back.
    pub fn run(&mut self, declare: impl FnOnce(&mut framewright::Frame<'_, Gl, ()>) -> Readback) -> Vec<u8> {
        let mut frame = self.frame();
        let readback = declare(&mut frame);
        let id = frame.submit(&mut ()).unwrap();
        self.wait(id).unwrap();
        readback.take().unwrap().bytes
    }
}

impl Deref for Validated {
    type Target = Renderer<Gl>;

    fn deref(&self) -> &Renderer<Gl> {
        &self.0
    }
}

impl DerefMut for Validated {
    fn deref_mut(&mut self) -> &mut Renderer<Gl> {
        &mut self.0
    }
}

impl Drop for Validated {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.finish().unwrap();
            self.trim().unwrap();
            assert_eq!(self.take_messages(), [""; 0]);
        }
    }
}

pub fn fullscreen(text: &str) -> Pipeline {
    Pipeline::new(&Compiler::new().fullscreen(&Source::new("test.frag", text)).unwrap())
}

/// The texels of a small picture in which no two bytes are alike.
pub fn picture() -> Vec<u8> {
    (0..64).map(|index| 4 * index + 1).collect()
}

pub fn upload(graph: &mut Graph<'_>) -> Texture {
    let texture = graph.texture("picture", SMALL);
    graph.upload("upload", texture, picture())
}

pub fn flipped(texels: &[u8]) -> Vec<u8> {
    texels.chunks(4 * SIDE as usize).rev().flatten().copied().collect()
}

pub fn inverted(texels: &[u8]) -> Vec<u8> {
    texels.iter().map(|byte| !byte).collect()
}

/// A small picture whose first two rows have one colour, and the last two another.
pub fn halves(first: [u8; 4], last: [u8; 4]) -> Vec<u8> {
    [first.repeat(8), last.repeat(8)].concat()
}

pub struct Effects(Pipeline);

impl Effects {
    pub fn new() -> Self {
        Self(fullscreen(include_str!("scale.frag")))
    }

    pub fn copy(&self, graph: &mut Graph<'_>, source: Texture, target: Texture) -> Texture {
        graph.fullscreen("copy", &self.0).texture("source", source, Sampler::NEAREST).draw(target)
    }

    pub fn invert(&self, graph: &mut Graph<'_>, source: Texture, target: Texture) -> Texture {
        let mut pass = graph.fullscreen("invert", &self.0);
        pass.set("gain", [-1.0_f32; 4]).set("offset", [1.0_f32; 4]).texture("source", source, Sampler::NEAREST);
        pass.draw(target)
    }

    /// Reads back what a shader sees of `source`.
    pub fn look_at(&self, graph: &mut Graph<'_>, source: Texture) -> Readback {
        let seen = graph.texture("seen", SMALL);
        let seen = self.copy(graph, source, seen);
        graph.read_back("result", seen)
    }
}

/// Runs some of this program's tests in another environment.
pub fn run_again(arguments: &[&str], environment: &[(&str, &str)]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(arguments).envs(environment.iter().copied()).env_remove("WAYLAND_DISPLAY");
    let output = command.output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success() && !report.contains(" 0 passed"), "{report}{errors}");
}
