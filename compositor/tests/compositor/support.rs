use std::fs;
use std::sync::LazyLock;

use framewright::{
    Backend, Chain, Format, Graph, Pipeline, Promotion, Renderer, Severity, Stages, Texture, TextureDesc,
};
use framewright_compositor::model::ProgramDef;
use framewright_compositor::{Library, Strictness};
use framewright_gl::Gl;
use framewright_shader::{Compiler, Source};
use framewright_vulkan::Vulkan;
use tempfile::TempDir;

pub const MEDIA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compositor/media");
pub const BLACK: Pixel = [0, 0, 0, 255];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];

pub type Pixel = [u8; 4];
/// What becomes of a channel, from 0 to 1.
pub type Formula = fn(f64) -> f64;

fn run<B: Backend>(mut renderer: Renderer<B>, test: fn(&mut Renderer<B>)) {
    // No result may depend on how long a kernel or the probe takes.
    renderer.options().waits_for_kernels = true;
    renderer.options().promotion = if renderer.facts().is_software { Promotion::Never } else { Promotion::Always };
    test(&mut renderer);
    renderer.finish().unwrap();
    assert_eq!(renderer.take_messages(), [""; 0]);
}

pub fn on_vulkan(test: fn(&mut Renderer<Vulkan>)) {
    run(Vulkan::headless(&framewright_vulkan::Settings::new().validate(true)).unwrap(), test);
}

pub fn on_gl(test: fn(&mut Renderer<Gl>)) {
    run(Gl::headless(&framewright_gl::Settings::new().validate(true)).unwrap(), test);
}

/// Lets a short script stand on few lines: `;` ends a line.
pub fn lines(script: &str) -> String {
    script.replace(';', "\n")
}

/// The media folder, and a script that can inherit from all that is in it.
pub fn library(script: &str) -> Library {
    let mut library = Library::new();
    library.add_sample_logics().load([MEDIA]).unwrap();
    let imports = "import * from common.material; import * from common.compositor;";
    library.load_text("test.compositor", &lines(&format!("{imports}{script}")));
    library
}

pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

/// A library of one script, in which nothing else is defined.
pub fn alone(script: &str) -> Library {
    let mut library = Library::new();
    library.load_text("test.os", script);
    library
}

pub fn errors(library: &Library) -> Vec<framewright::Diagnostic> {
    library.check(Strictness::Full).into_iter().filter(|problem| problem.severity() > Severity::Warning).collect()
}

#[track_caller]
pub fn refusal(library: &Library, compositor: &str) -> String {
    library.instantiate(compositor).expect_err("it should be refused").to_string()
}

#[track_caller]
pub fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "expected \"{words}\" in: {text}");
}

pub fn chain_of(library: &Library, compositors: &[&str]) -> Chain {
    const COPY: &str =
        "uniform sampler2D source; in vec2 uv; out vec4 color; void main() { color = texture(source, uv); }";
    static PIPELINE: LazyLock<Pipeline> =
        LazyLock::new(|| Pipeline::new(&Compiler::new().fullscreen(&Source::new("copy.frag", COPY)).unwrap()));
    let mut chain = Chain::new(&PIPELINE);
    for name in compositors {
        chain.push(library.instantiate(name).unwrap_or_else(|error| panic!("{error}")));
    }
    chain
}

/// Eight bits a channel, from the top row.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    pub fn sized(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Pixel) -> Self {
        Self { width, height, pixels: (0..width * height).map(|index| pixel(index % width, index / width)).collect() }
    }

    /// At the size of most tests, 16x8.
    pub fn new(pixel: impl Fn(u32, u32) -> Pixel) -> Self {
        Self::sized(16, 8, pixel)
    }

    pub fn flat(pixel: Pixel) -> Self {
        Self::new(|_, _| pixel)
    }

    /// Opaque. No flip, shift or swap of channels leaves it the same.
    pub fn busy(variant: u32) -> Self {
        Self::new(|x, y| [x * 15 + y + variant * 70, y * 31 + x, x * y * 2 + 20, 255].map(|value| value as u8))
    }

    pub fn at(&self, x: u32, y: u32) -> Pixel {
        self.pixels[(y * self.width + x) as usize]
    }

    /// Changes red, green and blue, each from 0 to 1.
    pub fn graded(&self, change: impl Fn(f64) -> f64) -> Self {
        let level = |level: u8| (change(f64::from(level) / 255.0) * 255.0).round() as u8;
        self.map(|[red, green, blue, alpha]| [level(red), level(green), level(blue), alpha])
    }

    pub fn map(&self, change: impl Fn(Pixel) -> Pixel) -> Self {
        Self { pixels: self.pixels.iter().copied().map(change).collect(), ..*self }
    }

    pub fn mixed(&self, other: &Self, amount: f64) -> Self {
        let mix = |ours: u8, theirs: u8| (f64::from(ours) * (1.0 - amount) + f64::from(theirs) * amount).round() as u8;
        Self::sized(self.width, self.height, |x, y| [0, 1, 2, 3].map(|at| mix(self.at(x, y)[at], other.at(x, y)[at])))
    }

    pub fn desc(&self) -> TextureDesc {
        TextureDesc::new(self.width, self.height, Format::Rgba8Unorm)
    }

    pub fn upload(&self, graph: &mut Graph<'_>) -> Texture {
        let texture = graph.texture("picture", self.desc());
        graph.upload("upload", texture, self.pixels.concat())
    }

    /// To within one level.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, case: &str) {
        assert_eq!((self.width, self.height), (expected.width, expected.height), "{case}");
        let is_far = |(ours, theirs): (&Pixel, &Pixel)| (0..4).any(|at| ours[at].abs_diff(theirs[at]) > 1);
        if let Some(index) = self.pixels.iter().zip(&expected.pixels).position(is_far) {
            let (x, y) = (index as u32 % self.width, index as u32 / self.width);
            panic!("{case}: ({x}, {y}) is {:?}, not {:?}", self.pixels[index], expected.pixels[index]);
        }
    }
}

/// Runs one frame, and reads back the texture that `declare` returns.
pub fn try_render<B: Backend>(
    renderer: &mut Renderer<B>,
    declare: impl FnOnce(&mut Graph<'_>) -> Texture,
) -> framewright::Result<Picture> {
    let mut frame = renderer.frame();
    let texture = declare(&mut frame);
    let readback = frame.read_back("read back", texture);
    frame.submit(&mut ())?;
    renderer.finish()?;
    let [width, height] = texture.size();
    Ok(Picture { width, height, pixels: bytemuck::cast_slice(&readback.take().unwrap().bytes).to_vec() })
}

pub fn apply_in(graph: &mut Graph<'_>, chain: &mut Chain, source: &Picture) -> Texture {
    let (uploaded, target) = (source.upload(graph), graph.texture("target", source.desc()));
    chain.apply(graph, uploaded, target)
}

#[track_caller]
pub fn apply<B: Backend>(renderer: &mut Renderer<B>, chain: &mut Chain, source: &Picture) -> Picture {
    try_render(renderer, |graph| apply_in(graph, chain, source)).unwrap()
}

/// One frame of the compositor `Test` over `Picture::busy(0)`.
#[track_caller]
pub fn draw<B: Backend>(renderer: &mut Renderer<B>, library: &Library) -> Picture {
    apply(renderer, &mut chain_of(library, &["Test"]), &Picture::busy(0))
}

/// A compositor `Test` with one technique.
pub fn technique(body: &str) -> String {
    format!("compositor Test {{ technique {{ {body} }} }}\n")
}

/// A compositor `Test` that draws the scene through the material `Test`.
pub const THROUGH_TEST_MATERIAL: &str = "compositor Test : Filter { set $material Test };";

/// Adds the material `Lookup`, which samples its one unit at `place`, a GLSL expression of `uv`.
pub fn add_lookup(library: &mut Library, sampler: &str, place: &str, unit: &str) {
    let source = Source::new("lookup.frag", include_str!("media/lookup.glsl"));
    let source = source.define("SAMPLER", sampler).define("WHERE", place);
    let pass = format!("vertex_program_ref Quad {{}}; fragment_program_ref Lookup {{}}; texture_unit {{ {unit} }}");
    library.load_text("lookup.material", &lines(&format!("material Lookup {{ technique {{ pass {{ {pass} }} }} }}")));
    library.add_program(ProgramDef::new("Lookup", Stages::FRAGMENT, source));
}
