//! The chain on Framewright, with a new transient for each pass.

use anyhow::{Context, Result};
use framewright::{
    Backend, Format, Frame, Load, Native, PersistentTexture, Pipeline, Renderer, Sampler, Texture, TextureDesc,
};

use super::{Chain, Contender, Entry, Link, Programs, Role, SEED, SIDE, Slot, Work};

const PICTURE: TextureDesc = TextureDesc::new(SIDE, SIDE, Format::Rgba8Unorm);

/// The kind of pass that a chain is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Closures that call the GPU API.
    Native,
    /// Closures that call the encoder.
    Portable,
    /// No closures.
    Declarative,
}

impl Form {
    /// Every form.
    pub const ALL: [Self; 3] = [Self::Native, Self::Portable, Self::Declarative];

    fn name(self) -> String {
        format!("Framewright {}", format!("{self:?}").to_lowercase())
    }
}

/// The host's own draw code.
pub trait DrawCode<B: Backend> {
    /// Records one pass.
    fn record(&self, gpu: &Native<'_, B>, work: Work, link: Link, from: B::RawTexture, to: B::RawTexture);
}

/// Framewright as a contender.
pub struct Ours<B: Backend, D> {
    /// Dropped first, which waits for the frames that use the draw code.
    renderer: Renderer<B>,
    scene: Scene<D>,
    /// Counts the frames, if each is to need a new plan.
    variant: Option<u64>,
    has_gpu: bool,
}

struct Scene<D> {
    form: Form,
    code: D,
    compute: [Pipeline; 2],
    raster: [Pipeline; 2],
    source: PersistentTexture,
    result: PersistentTexture,
}

impl<B: Backend, D: DrawCode<B> + 'static> Ours<B, D> {
    /// A contender whose frames repeat.
    pub fn new(renderer: Renderer<B>, code: D, programs: &Programs, form: Form) -> Self {
        let scene = Scene {
            form,
            code,
            compute: programs.compute.each_ref().map(Pipeline::new),
            raster: programs.raster.each_ref().map(Pipeline::new),
            source: PersistentTexture::with_texels(PICTURE, [SEED, 0, 0, 255].repeat((SIDE * SIDE) as usize)),
            result: PersistentTexture::new(PICTURE),
        };
        Self { renderer, scene, variant: None, has_gpu: true }
    }

    /// Gives each frame a structure that no earlier one had, but the same images.
    #[must_use]
    pub fn replanning(self) -> Self {
        Self { variant: Some(0), ..self }
    }

    /// Says that the back end makes no pictures.
    #[must_use]
    pub fn without_gpu(self) -> Self {
        Self { has_gpu: false, ..self }
    }

    /// Its renderer.
    pub fn renderer(&self) -> &Renderer<B> {
        &self.renderer
    }

    /// An entry for each form, with a cached plan and with a new one.
    pub fn entries(mut make: impl FnMut(Form) -> Result<Self>) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for form in Form::ALL {
            entries.push(Entry::new(form.name(), Role::Cached, make(form)?));
        }
        for form in Form::ALL {
            entries.push(Entry::new(form.name() + ", new plan", Role::NewPlan, make(form)?.replanning()));
        }
        Ok(entries)
    }
}

impl<B: Backend, D: DrawCode<B>> Contender for Ours<B, D> {
    fn frame(&mut self, chain: Chain) -> Result<()> {
        let (scene, mut frame) = (&self.scene, self.renderer.frame());
        if let Some(variant) = &mut self.variant {
            *variant += 1;
            frame.buffer("unused", *variant);
        }
        let mut picture = frame.persistent("source", &scene.source);
        for link in chain.links() {
            let target = match link.to {
                Slot::Result => frame.persistent("result", &scene.result),
                _ => frame.texture("link", PICTURE),
            };
            picture = match scene.form {
                Form::Native => scene.native(&mut frame, chain.work, link, picture, target),
                Form::Portable => scene.portable(&mut frame, chain.work, link, picture, target),
                Form::Declarative => scene.declarative(&mut frame, chain.work, link, picture, target),
            };
        }
        frame.submit(&mut ())?;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.renderer.finish()?)
    }

    fn result(&mut self) -> Result<Option<u8>> {
        if !self.has_gpu {
            return Ok(None);
        }
        let mut frame = self.renderer.frame();
        let result = frame.persistent("result", &self.scene.result);
        let readback = frame.read_back("check", result);
        frame.submit(&mut ())?;
        self.renderer.finish()?;
        Ok(Some(readback.take().context("the read-back did not arrive")?.bytes[0]))
    }
}

impl<D> Scene<D> {
    #[inline]
    fn native<'f, B: Backend>(
        &'f self,
        frame: &mut Frame<'f, B>,
        work: Work,
        link: Link,
        from: Texture,
        to: Texture,
    ) -> Texture
    where
        D: DrawCode<B>,
    {
        let body = move |gpu: &Native<'_, B>, _: &mut ()| -> framewright::Result<()> {
            self.code.record(gpu, work, link, gpu.texture(from)?, gpu.texture(to)?);
            Ok(())
        };
        let written;
        match work {
            Work::Compute => {
                let mut pass = frame.compute("add");
                written = pass.read_storage(from).write_storage(to);
                pass.native(body);
            }
            Work::Copy => {
                let mut pass = frame.transfer("copy");
                written = pass.source(from).destination(to);
                pass.native(body);
            }
            Work::Raster => {
                let mut pass = frame.raster("add");
                written = pass.sample(from).color(to, Load::Overwrite);
                pass.native(body);
            }
        }
        written
    }

    #[inline]
    fn portable<'f, B: Backend>(
        &'f self,
        frame: &mut Frame<'f, B>,
        work: Work,
        link: Link,
        from: Texture,
        to: Texture,
    ) -> Texture {
        let written;
        match work {
            Work::Compute => {
                let (mut pass, pipeline) = (frame.compute("add"), &self.compute[link.program]);
                written = pass.read_storage(from).write_storage(to);
                pass.encode(move |encoder| {
                    encoder.pipeline(pipeline).image("source", from).image("target", to).dispatch([1; 3]);
                });
            }
            Work::Copy => {
                let mut pass = frame.transfer("copy");
                written = pass.source(from).destination(to);
                pass.encode(move |encoder| {
                    encoder.copy(from, to);
                });
            }
            Work::Raster => {
                let (mut pass, pipeline) = (frame.raster("add"), &self.raster[link.program]);
                written = pass.sample(from).color(to, Load::Overwrite);
                pass.encode(move |encoder| {
                    encoder.pipeline(pipeline).texture("source", from, Sampler::NEAREST).draw(0..3, 1);
                });
            }
        }
        written
    }

    #[inline]
    fn declarative<B: Backend>(
        &self,
        frame: &mut Frame<'_, B>,
        work: Work,
        link: Link,
        from: Texture,
        to: Texture,
    ) -> Texture {
        match work {
            Work::Compute => {
                let mut pass = frame.kernel("add", &self.compute[link.program], [1; 3]);
                let _unchanged = pass.image("source", from);
                pass.image("target", to)
            }
            Work::Copy => frame.copy("copy", from, to),
            Work::Raster => {
                frame.fullscreen("add", &self.raster[link.program]).texture("source", from, Sampler::NEAREST).draw(to)
            }
        }
    }
}
