//! `framewright inspect`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use framewright::{Backend, PersistentTexture, Renderer};
use framewright_inspect::{Inspection, Inspector};

use crate::arguments::Inspect;
use crate::chain::CheckedChain;
use crate::gpu::{Gpu, Job};
use crate::output::Staged;
use crate::picture::{Header, Picture};

pub fn run(arguments: &Inspect) -> Result<()> {
    let write = writer(&arguments.output)?;
    let input = arguments.input.as_deref().map(Header::read).transpose()?;
    Staged::check(&arguments.output)?;
    let chain = CheckedChain::new(&arguments.chain)?;

    let inspection = Gpu::choose(&arguments.gpu)?.run(Run { arguments, input, chain })?;
    let mut staged = Staged::default();
    staged.write(&arguments.output, write(&inspection).as_bytes())?;
    staged.commit()
}

fn writer(path: &Path) -> Result<fn(&Inspection) -> String> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Inspection::to_html,
        Some("json") => Inspection::to_json,
        Some("dot" | "gv") => Inspection::to_dot,
        _ => bail!("cannot write \"{}\": the name must end in .html, .json or .dot", path.display()),
    })
}

struct Run<'a> {
    arguments: &'a Inspect,
    input: Option<Header>,
    chain: CheckedChain,
}

impl Job for Run<'_> {
    type Output = Inspection;

    fn run<B: Backend>(mut self, renderer: &mut Renderer<B>) -> Result<Inspection> {
        let Inspect { frames, time, gpu, .. } = self.arguments;
        crate::gpu::optimize_now(renderer, gpu)?;
        let picture = match &self.input {
            Some(input) => input.check_fits(renderer.facts()).and_then(|()| input.decode())?,
            None => Picture::test_card(),
        };
        let chain = self.chain.for_device(renderer.facts())?;
        let source = PersistentTexture::with_texels(picture.desc(), picture.bytes());
        let target = PersistentTexture::new(picture.desc());

        // The first frame uploads and builds pipelines, so the inspector's two frames come after it.
        let (mut inspector, mut inspection) = (Inspector::new(), None);
        for index in 0..frames + 2 {
            if index == *frames {
                inspector.request(renderer);
            }
            let mut frame = renderer.frame();
            let (input, output) = (frame.persistent("input", &source), frame.persistent("output", &target));
            chain.set_clock(time.clock(index.min(frames - 1)));
            let _ = chain.apply(&mut frame, input, output);
            inspector.attach(&mut frame);
            frame.submit(&mut ())?;
            renderer.finish()?;
            inspection = inspector.poll(renderer);
        }
        inspection.context("the inspection did not come back from the GPU")
    }
}
