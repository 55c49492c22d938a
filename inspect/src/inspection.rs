//! All that was found out about a frame.

use framewright::Report;
use serde::{Deserialize, Serialize};

/// A frame's plan, with its GPU times and pictures. As JSON it is a [`Report`] with one more key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The plan and the times.
    #[serde(flatten)]
    pub report: Report,
    /// What the textures held, in the order of the frame.
    #[serde(default)]
    pub thumbnails: Vec<Thumbnail>,
}

/// One layer of one mip level, at one point of a frame. The figures are of every texel and sample at full size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Thumbnail {
    /// The pass that wrote it, as an index into [`Report::passes`]. `None` if it is from before the frame.
    pub pass: Option<usize>,
    /// An index into [`Report::resources`].
    pub resource: usize,
    /// The mip level.
    pub mip: u8,
    /// The layer or cube face.
    pub layer: u16,
    /// A PNG file as a `data:` URL, with NaN in magenta and infinity in cyan. `None` if the note says why not.
    pub picture: Option<String>,
    /// How values became the picture's colours, or why there is no picture.
    pub note: String,
    /// How many texels have a NaN in any channel.
    pub nans: u64,
    /// How many have an infinity.
    pub infinities: u64,
    /// The least and the greatest finite value, of all channels but alpha.
    pub range: Option<[f32; 2]>,
}

impl From<Report> for Inspection {
    fn from(report: Report) -> Self {
        Self { report, thumbnails: Vec::new() }
    }
}

impl Inspection {
    /// One page that needs no other file and no network.
    pub fn to_html(&self) -> String {
        crate::page::fill(&serde_json::to_string(self).expect("all its keys are strings"))
    }

    /// The versioned JSON that the manual describes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all its keys are strings") + "\n"
    }

    /// The graph of passes, for Graphviz.
    pub fn to_dot(&self) -> String {
        crate::dot::Dot(&self.report).to_string()
    }
}
