//! A user who never stops switching effects, resizing the window and editing a shader.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use framewright::{Backend, Chain, Clock, EffectId, Format, History, Readback, Renderer, TextureDesc, Timing};
use framewright_effects::{Effects, ShaderEffect};
use framewright_shader::{Compiler, Source};

const BUILT_INS: [&str; 4] = ["exposure", "gaussian-blur", "heat-vision", "vignette"];
const SCENE: [u8; 3] = [51, 102, 204];
const MAX_SIDE: u32 = 32;

/// How often each kind of change was made.
#[derive(Debug, Default)]
pub struct Changes {
    switches: u32,
    resizes: u32,
    reloads: u32,
    broken_edits: u32,
}

pub struct Session {
    pub changes: Changes,
    random: Rng,
    chain: Chain,
    built_ins: Vec<EffectId>,
    edited: EffectId,
    size: [u32; 2],
    screen: History,
}

/// Each has a compiler of its own, since one's cache of 512 programs would still be filling when the run ends.
fn edit(number: impl ToString) -> framewright::Result<ShaderEffect> {
    let source = Source::new("edited.frag", include_str!("edited.frag")).define("EDIT", number.to_string());
    ShaderEffect::new(&Compiler::new(), &source)
}

impl Session {
    pub fn new(seed: u64) -> Result<Self> {
        let effects = Effects::new()?;
        let mut chain = effects.chain();
        let built_ins = BUILT_INS.iter().map(|name| Ok(chain.push(effects.create(name)?))).collect::<Result<_>>()?;
        let edited = chain.push(edit(0)?);
        let (changes, random, screen) = (Changes::default(), Rng::with_seed(seed), History::new());
        Ok(Self { changes, random, chain, built_ins, edited, size: [MAX_SIDE; 2], screen })
    }

    /// Perhaps changes something, and then draws a frame.
    pub fn step<B: Backend>(&mut self, renderer: &mut Renderer<B>, number: u32) -> Result<()> {
        let id = self.built_ins[self.random.usize(..BUILT_INS.len())];
        match self.random.u32(..200) {
            0..10 => {
                self.chain.set_enabled(id, !self.chain.is_enabled(id));
                self.changes.switches += 1;
            }
            10..20 => {
                self.size = [(); 2].map(|()| self.random.u32(..=MAX_SIDE));
                self.changes.resizes += 1;
            }
            20..24 => self.chain.set("gaussian-blur.sigma", &[self.random.f64() * 2.0])?,
            24..26 => renderer.options().timing = if self.random.bool() { Timing::Passes } else { Timing::Off },
            // Software drivers take most of a second over all the kernels that a new shader is fused into.
            26 if self.changes.reloads < 2 || self.random.u8(..8) == 0 => self.reload()?,
            27 => {
                ensure!(edit(")").is_err(), "a broken shader compiles");
                self.changes.broken_edits += 1;
            }
            _ => {}
        }
        self.chain.set_clock(Clock::new(f64::from(number) / 60.0, 1.0 / 60.0));
        let reads_back = self.random.u8(..8) == 0;
        self.draw(renderer, reads_back).map(drop)
    }

    /// Fails unless the latest edit shows, once the other effects are off.
    pub fn check_picture<B: Backend>(&mut self, renderer: &mut Renderer<B>) -> Result<()> {
        self.built_ins.iter().for_each(|&id| self.chain.set_enabled(id, false));
        self.size = [MAX_SIDE; 2];
        let readback = self.draw(renderer, true)?;
        renderer.finish()?;
        let bytes = readback.and_then(|readback| readback.take()).context("no picture came back")?.bytes;
        let expected = [!SCENE[0], !SCENE[1], !SCENE[2], (self.changes.reloads % 251) as u8];
        ensure!(bytes.chunks(4).all(|texel| texel == expected), "the picture is {:?}, not {expected:?}", &bytes[..4]);
        self.built_ins.iter().for_each(|&id| self.chain.set_enabled(id, true));
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        self.changes.reloads += 1;
        let new = self.chain.push(edit(self.changes.reloads)?);
        self.chain.remove(std::mem::replace(&mut self.edited, new));
        Ok(())
    }

    fn draw<B: Backend>(&mut self, renderer: &mut Renderer<B>, reads_back: bool) -> Result<Option<Readback>> {
        let desc = TextureDesc::new(self.size[0], self.size[1], Format::Rgba8Unorm);
        let [red, green, blue] = SCENE.map(|level| f32::from(level) / 255.0);
        let mut frame = renderer.frame();
        let (scene, screen) = (frame.texture("scene", desc), frame.history("screen", &self.screen, desc).next);
        let scene = frame.clear("scene", scene, [red, green, blue, 1.0]);
        let screen = self.chain.apply(&mut frame, scene, screen);
        let readback = reads_back.then(|| frame.read_back("screenshot", screen));
        frame.submit(&mut ())?;
        Ok(readback)
    }
}
