//! Passes that take long enough to race on a real GPU, each with its result worked out on the CPU.

use std::cell::LazyCell;
use std::rc::Rc;

use framewright::{Backend, Graph, Load, Pass, Pipeline, Rect, Sampler, Texture, TextureDesc, kind};

use super::picture::Picture;
use super::rig::{Rig, rgba};
use super::shaders::{compute, fullscreen, glsl};

/// Worked out only when they are checked, so that frames follow each other closely.
type Texels = LazyCell<Vec<[u8; 4]>, Box<dyn FnOnce() -> Vec<[u8; 4]>>>;

/// One mip level of an 8-bit texture, and the texels that it must hold.
#[derive(Clone)]
pub(super) struct Known {
    pub texture: Texture,
    texels: Rc<Texels>,
}

impl Known {
    fn new(texture: Texture, texel: impl Fn(u32, u32) -> [u8; 4] + 'static) -> Self {
        let [width, height] = texture.size();
        let texels = move || (0..width * height).map(|index| texel(index % width, index / width)).collect();
        Self { texture, texels: Rc::new(Texels::new(Box::new(texels))) }
    }

    /// The same texels, under another handle.
    pub fn moved_to(&self, texture: Texture) -> Self {
        Self { texture, ..self.clone() }
    }

    #[track_caller]
    pub fn check(&self, what: &str, picture: &Picture) {
        picture.expect_bytes(what, self.texels.as_flattened());
    }

    fn reader(&self) -> impl Fn(u32, u32) -> [u8; 4] + use<> {
        let ([width, height], texels) = (self.texture.size(), self.texels.clone());
        move |x, y| texels[(y % height * width + x % width) as usize]
    }
}

/// How a pass that combines two textures runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum By {
    Draw,
    Dispatch,
    AsyncDispatch,
}

pub(super) struct Work {
    /// The size that makes races likely on the device.
    pub desc: TextureDesc,
    delay: u32,
    pattern: Pipeline,
    draw: Pipeline,
    dispatch: Pipeline,
}

fn pattern(x: u32, y: u32, seed: u32) -> [u8; 4] {
    [
        (7 * x + y + seed) as u8,
        (x / 8 + 5 * y + 11 * seed) as u8,
        ((x ^ y) + 29 * seed) as u8,
        (y / 4 + 47 * seed) as u8,
    ]
}

impl Work {
    pub fn on<B: Backend>(rig: &Rig<B>) -> Self {
        // Software drivers finish each command before the next, so work gains nothing there.
        let (desc, delay) = if rig.renderer.facts().is_software { (rgba(70, 46), 0) } else { (rgba(1280, 720), 4000) };
        let (pattern, draw) = (fullscreen(glsl!("pattern.frag")), fullscreen(glsl!("combine.frag")));
        Self { desc, delay, pattern, draw, dispatch: compute(glsl!("combine.comp")) }
    }

    pub fn pattern(&self, graph: &mut Graph<'_>, target: Texture, seed: u32) -> Known {
        let mut pass = graph.fullscreen("pattern", &self.pattern);
        Known::new(pass.set("seed", seed).set("delay", self.delay).draw(target), move |x, y| pattern(x, y, seed))
    }

    pub fn new_pattern(&self, graph: &mut Graph<'_>, seed: u32) -> Known {
        let target = graph.texture("pattern", self.desc);
        self.pattern(graph, target, seed)
    }

    /// Draws the left half and the right half in a pass each.
    pub fn halves(&self, graph: &mut Graph<'_>, seeds: [u32; 2]) -> Known {
        let (half, mut target) = (self.desc.width / 2, graph.texture("halves", self.desc));
        for (left, seed) in [0, half].into_iter().zip(seeds) {
            let mut pass = graph.fullscreen("half", &self.pattern);
            pass.viewport(Rect::new(left, 0, half, self.desc.height));
            target = pass.set("seed", seed).set("delay", self.delay).draw(target);
        }
        Known::new(target, move |x, y| pattern(x, y, seeds[usize::from(x >= half)]))
    }

    pub fn cleared(graph: &mut Graph<'_>, target: Texture, bytes: [u8; 4]) -> Known {
        let color = bytes.map(|byte| f32::from(byte) / 255.0);
        Known::new(graph.raster("clear").color(target, Load::Clear(color)), move |_, _| bytes)
    }

    pub fn combine(&self, graph: &mut Graph<'_>, by: By, sources: [&Known; 2]) -> Known {
        let target = graph.texture("combined", self.desc);
        self.combine_into(graph, by, sources, target)
    }

    pub fn combine_into(&self, graph: &mut Graph<'_>, by: By, sources: [&Known; 2], target: Texture) -> Known {
        let [width, height] = target.size();
        let target = if by == By::Draw {
            self.bind(&mut graph.fullscreen("combine", &self.draw), sources, target).draw(target)
        } else {
            let mut pass = graph.kernel("combine", &self.dispatch, [width.div_ceil(8), height.div_ceil(8), 1]);
            if by == By::AsyncDispatch {
                pass.async_compute();
            }
            self.bind(&mut pass, sources, target).image("target", target)
        };
        let (first, second) = (sources[0].reader(), sources[1].reader());
        Known::new(target, move |x, y| {
            let (a, b) = (first(width - 1 - x, height - 1 - y), second(x, y));
            let sum = |c: usize| (u32::from(a[c]) + 2 * u32::from(b[c]) + 1) as u8;
            [sum(0), sum(1), sum(2), sum(3)]
        })
    }

    fn bind<'a, 'p, 'f, K: kind::Declarative>(
        &self,
        pass: &'a mut Pass<'p, 'f, K>,
        [first, second]: [&Known; 2],
        target: Texture,
    ) -> &'a mut Pass<'p, 'f, K> {
        pass.set("size", target.size()).set("delay", self.delay);
        pass.texture("first", first.texture, Sampler::NEAREST).texture("second", second.texture, Sampler::NEAREST)
    }
}

impl<B: Backend> Rig<B> {
    /// Submits `frames` frames with no wait between them, and then checks all that they gave.
    pub(super) fn race<const N: usize>(
        &mut self,
        frames: u32,
        mut declare: impl FnMut(&mut Graph<'_>, u32) -> [Known; N],
    ) -> framewright::Result<()> {
        let (mut expected, mut readbacks) = (Vec::new(), Vec::new());
        for index in 0..frames {
            readbacks.extend(self.submit(|graph| {
                let results = declare(graph, index);
                expected.extend_from_slice(&results);
                results.map(|known| known.texture)
            })?);
        }
        for (index, (picture, known)) in self.collect(readbacks)?.iter().zip(expected).enumerate() {
            known.check(&format!("frame {}, result {}", index / N, index % N), picture);
        }
        Ok(())
    }
}
