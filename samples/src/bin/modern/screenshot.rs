//! Draws the frames with no display, and saves the last.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result};
use framewright::{Format, PersistentTexture, TextureDesc};
use framewright_inspect::Inspector;
use framewright_samples::harness::{Options, save_report};
use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::engine::Engine;

pub fn take(engine: &mut Engine, options: &Options, path: &Path) -> Result<()> {
    let failure = || format!("cannot write {}", path.display());
    let format = ImageFormat::from_path(path).with_context(failure)?;
    let [width, height] = options.size;
    let screen = PersistentTexture::new(TextureDesc::new(width, height, Format::Rgba8Srgb));
    let frames = options.frames.map_or(1, NonZeroU32::get);
    let time_of = |index: u32| options.time + index as f32 * options.dt.unwrap_or(0.0);

    let Engine { renderer, passes, .. } = &mut *engine;
    let mut draw_count = None;
    for index in 0..frames {
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", &screen);
        let count = passes.declare(&mut frame, target, time_of(index));
        draw_count = count.map(|count| frame.read_back_buffer("count draws", count));
        frame.submit(&mut ())?;
    }
    save_report(options, renderer.report().as_ref())?;
    eprintln!("frames: {frames}; plans: {}", renderer.plans_made());
    if let Some(readback) = draw_count {
        let count: u32 = bytemuck::pod_read_unaligned(&renderer.receive(readback)?.bytes);
        eprintln!("culling kept {count} of {} objects", passes.world.objects.len());
    }

    let mut frame = renderer.frame();
    let target = frame.persistent("screen", &screen);
    let readback = frame.read_back("screenshot", target);
    frame.submit(&mut ())?;
    let picture = RgbaImage::from_raw(width, height, renderer.receive(readback)?.bytes);
    let picture = DynamicImage::from(picture.context("the picture did not come back")?).into_rgb8();
    picture.save_with_format(path, format).with_context(failure)?;

    let Some(path) = &options.inspect else { return Ok(()) };
    let page = inspect(engine, &screen, time_of(frames - 1))?;
    std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
}

/// A web page about further frames like the last.
fn inspect(engine: &mut Engine, screen: &PersistentTexture, time: f32) -> Result<String> {
    let Engine { renderer, passes, .. } = engine;
    let mut inspector = Inspector::new();
    inspector.request(renderer);
    loop {
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", screen);
        passes.declare(&mut frame, target, time);
        inspector.attach(&mut frame);
        frame.submit(&mut ())?;
        renderer.finish()?;
        if let Some(inspection) = inspector.poll(renderer) {
            return Ok(inspection.to_html());
        }
    }
}
