//! A chain of small passes, each of which reads what the one before wrote.

use framewright::{Format, TextureDesc};

use super::builder::{Builder, Given, OVERWRITE, sample};
use super::outline::{Access, Launch, Life, Outline};

const PICTURE: TextureDesc = TextureDesc::new(16, 16, Format::Rgba8Unorm);

/// What each pass of a chain does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Dispatches one work group, from one storage image to another.
    Compute,
    /// Copies an image.
    Copy,
    /// Draws one triangle that samples an image.
    Raster,
}

impl Link {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Compute, Self::Copy, Self::Raster];
}

pub fn outline(link: Link, passes: usize) -> Outline {
    let mut frame = Builder::default();
    let mut from = frame.seeded("source", PICTURE, Life::Lasting);
    for number in 1..=passes {
        let to = frame.image("link", PICTURE, if number == passes { Life::Lasting } else { Life::Transient });
        // The shaders alternate, since real passes seldom share one.
        let shader = ["even", "odd"][number % 2];
        match link {
            Link::Compute => frame.dispatch("add", shader, &[Given::Image(from, Access::StorageRead)], to),
            Link::Copy => frame.copy("copy", from, to),
            Link::Raster => frame.draw("add", shader, Launch::Screen, &[sample(from), Given::Image(to, OVERWRITE)]),
        }
        from = to;
    }
    frame.finish(from)
}
