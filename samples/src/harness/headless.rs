//! Draws a sample with no display.

use std::io::Cursor;
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result};
use framewright::{Backend, Format, PersistentTexture, Renderer, Report, TextureDesc};
use framewright_inspect::{Inspection, Inspector};
use image::buffer::ConvertBuffer;
use image::{ImageFormat, RgbImage, RgbaImage};

use super::{Options, Sample, check_messages, save_report};

/// Which frames to draw.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Their width and height.
    pub size: [u32; 2],
    /// How many.
    pub frames: u32,
    /// The time of the first, in seconds.
    pub time: f32,
    /// The seconds from each to the next.
    pub dt: f32,
}

/// The last frame of a [`Shot`].
#[derive(Debug)]
pub struct Capture {
    /// Its picture, in sRGB.
    pub picture: RgbImage,
    /// Its plan.
    pub report: Report,
}

/// Draws the frames, and waits for the last. A validation message is an error.
pub fn capture(renderer: &mut Renderer<impl Backend>, sample: &mut dyn Sample, shot: Shot) -> Result<Capture> {
    let [width, height] = shot.size;
    // Like a window's image, it is no transient, so the report counts the same bytes with and without a display.
    let screen = PersistentTexture::new(TextureDesc::new(width, height, Format::Rgba8Srgb));
    renderer.options().waits_for_kernels = true;
    for index in 0..shot.frames {
        super::steer(renderer, sample);
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", &screen);
        sample.declare(&mut frame, target, shot.time + index as f32 * shot.dt);
        frame.submit(&mut ())?;
    }
    let report = renderer.report().context("no frame was drawn")?;

    let mut frame = renderer.frame();
    let target = frame.persistent("screen", &screen);
    let readback = frame.read_back("screenshot", target);
    frame.submit(&mut ())?;
    renderer.finish()?;
    check_messages(renderer)?;
    let picture = readback.take().and_then(|data| RgbaImage::from_raw(width, height, data.bytes));
    Ok(Capture { picture: picture.context("the picture did not come back")?.convert(), report })
}

/// Inspects further frames like the shot's last.
fn inspect(renderer: &mut Renderer<impl Backend>, sample: &mut dyn Sample, shot: Shot) -> Result<Inspection> {
    let screen = PersistentTexture::new(TextureDesc::new(shot.size[0], shot.size[1], Format::Rgba8Srgb));
    let mut inspector = Inspector::new();
    inspector.request(renderer);
    loop {
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", &screen);
        sample.declare(&mut frame, target, shot.time + (shot.frames - 1) as f32 * shot.dt);
        inspector.attach(&mut frame);
        frame.submit(&mut ())?;
        renderer.finish()?;
        if let Some(inspection) = inspector.poll(renderer) {
            return check_messages(renderer).map(|()| inspection);
        }
    }
}

pub(super) fn screenshot(
    mut renderer: Renderer<impl Backend>,
    options: &Options,
    sample: &mut dyn Sample,
    path: &Path,
) -> Result<()> {
    let failure = || format!("cannot write {}", path.display());
    let format = ImageFormat::from_path(path).with_context(failure)?;
    options.configure(&mut renderer);
    let frames = options.frames.map_or(1, NonZeroU32::get);
    let shot = Shot { size: options.size, frames, time: options.time, dt: options.dt.unwrap_or(0.0) };
    let Capture { picture, report } = capture(&mut renderer, sample, shot)?;

    // Encoding comes first, so that its failure leaves no broken file.
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format).with_context(failure)?;
    std::fs::write(path, encoded.into_inner()).with_context(failure)?;
    if let Some(path) = &options.inspect {
        let page = inspect(&mut renderer, sample, shot)?.to_html();
        std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))?;
    }
    save_report(options, Some(&report))
}
