//! Y4M clips: their files and pipes, and their conversion on the GPU.
//!
//! The `y4m` crate cannot serve here. Its reader gives the same error for a clip that is cut short as for one that
//! has ended, multiplies the header's sides unchecked, and does not say which word of a header is wrong. Its writer
//! has no way to keep the interlacing. The tests use it as a second opinion on what is written.

mod convert;
mod read;
mod write;

use std::path::Path;

use clap::ValueEnum;
pub use convert::{Decoder, Encoder};
use framewright::{Format, TextureDesc};
use framewright_assets::has_extension;
pub use read::{Reader, is_clip};
pub use write::Writer;

/// The name of standard input and of standard output.
const STANDARD_STREAM: &str = "-";
const SIGNATURE: &str = "YUV4MPEG2";

/// One frame's luma, blue chroma and red chroma, a byte a sample, from the top row.
pub type Planes = [Vec<u8>; 3];

/// Whether the name is `-`, or ends in `.y4m`.
pub fn is_clip_name(path: &Path) -> bool {
    path == Path::new(STANDARD_STREAM) || has_extension(path, "y4m")
}

/// How luma is mixed from red, green and blue. Y4M does not record it.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Matrix {
    #[value(alias = "601")]
    Bt601,
    #[value(alias = "709")]
    Bt709,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Range {
    /// Luma from 16 to 235
    #[value(alias = "tv")]
    Limited,
    /// Luma from 0 to 255
    #[value(alias = "pc")]
    Full,
}

/// How many chroma samples there are, and where they lie, under Y4M's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Chroma {
    #[value(name = "420", alias = "420jpeg")]
    Centred420,
    #[value(name = "420mpeg2")]
    Left420,
    #[value(name = "420paldv")]
    Corner420,
    #[value(name = "422")]
    Left422,
    #[value(name = "444")]
    Full,
    #[value(name = "mono")]
    None,
}

impl Chroma {
    fn tag(self) -> &'static str {
        match self {
            Self::Centred420 => "420jpeg",
            Self::Left420 => "420mpeg2",
            Self::Corner420 => "420paldv",
            Self::Left422 => "422",
            Self::Full => "444",
            Self::None => "mono",
        }
    }

    /// In luma samples: from one chroma sample to the next, and where the first one lies.
    fn grid(self) -> ([u32; 2], [f32; 2]) {
        match self {
            Self::Centred420 => ([2, 2], [1.0, 1.0]),
            Self::Left420 => ([2, 2], [0.5, 1.0]),
            Self::Corner420 => ([2, 2], [0.5, 0.5]),
            Self::Left422 => ([2, 1], [0.5, 0.5]),
            Self::Full | Self::None => ([1, 1], [0.5, 0.5]),
        }
    }
}

/// What a clip's header says, and its matrix.
#[derive(Clone, Debug)]
pub struct Clip {
    pub size: [u32; 2],
    pub chroma: Chroma,
    pub range: Range,
    pub matrix: Matrix,
    /// So many frames in so many seconds. Either may be 0 for an unknown rate.
    pub rate: [u64; 2],
    /// The header's other words, such as the interlacing and the pixels' shape, which an output keeps.
    pub notes: Vec<String>,
}

impl Clip {
    /// A clip for pictures that come `delta` seconds apart.
    pub fn of_pictures(size: [u32; 2], matrix: Matrix, delta: f64) -> Self {
        // Time may stand still for the effects, but a player needs a rate.
        let delta = if delta == 0.0 { 1.0 / 60.0 } else { delta };
        // Rates such as 30000/1001 have a thousandth that is near enough, and whole ones stay whole.
        let thousandths = (1000.0 / delta.abs()).round().clamp(1.0, 1e9) as u64;
        let rate = if thousandths.is_multiple_of(1000) { [thousandths / 1000, 1] } else { [thousandths, 1000] };
        let notes = vec!["Ip".to_owned(), "A1:1".to_owned()];
        Self { size, chroma: Chroma::Centred420, range: Range::Limited, matrix, rate, notes }
    }

    /// The seconds from one frame to the next, if the clip says.
    pub fn delta(&self) -> Option<f64> {
        let [frames, seconds] = self.rate;
        (frames > 0 && seconds > 0).then(|| seconds as f64 / frames as f64)
    }

    /// A frame as a picture.
    pub fn desc(&self) -> TextureDesc {
        TextureDesc::new(self.size[0], self.size[1], Format::Rgba8Unorm)
    }

    /// The planes that a frame has: three, or luma alone.
    fn planes(&self) -> impl Iterator<Item = TextureDesc> {
        let ([width, height], ([across, down], _)) = (self.size, self.chroma.grid());
        let chroma = TextureDesc::new(width.div_ceil(across), height.div_ceil(down), Format::R8Unorm);
        [chroma.sized(width, height), chroma, chroma].into_iter().take(if self.chroma == Chroma::None { 1 } else { 3 })
    }
}
