//! Where `apply` and `inspect` get their frames.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use anyhow::{Result, bail, ensure};
use framewright::backend::DeviceFacts;
use framewright::{Graph, PersistentTexture, Texture, TextureDesc};
use framewright_assets::{Picture, PictureFile};

use crate::picture::{self, Depth};
use crate::video::{self, Clip, Decoder, Matrix, Planes, Reader};
use crate::{console, gpu};

/// Inputs whose headers have been read.
pub enum Input {
    Pictures(Vec<PictureFile>),
    Clip(Reader),
}

/// One frame of the input, in memory.
pub enum Decoded {
    Picture(Picture),
    Planes(Planes),
}

/// Frames in order, each with whether it is the last.
pub type Frames = Receiver<Result<(Decoded, bool)>>;

impl Input {
    /// Pictures past the first `frames` are not read.
    pub fn open(inputs: &[PathBuf], frames: Option<u32>, matrix: Matrix) -> Result<Self> {
        if let Some(path) = inputs.iter().find(|path| video::is_clip(path)) {
            ensure!(inputs.len() == 1, "\"{}\" is a clip, so it must be the only input", path.display());
            return Reader::open(path, matrix).map(Self::Clip);
        }
        let used = frames.map_or(inputs.len(), |frames| inputs.len().min(frames as usize));
        if used < inputs.len() {
            console::tell(
                "warning",
                format_args!("--frames {used} leaves out the last {} input(s)", inputs.len() - used),
            );
        }
        inputs[..used].iter().map(|path| picture::open(path)).collect::<Result<_>>().map(Self::Pictures)
    }

    pub fn clip(&self) -> Option<&Clip> {
        match self {
            Self::Clip(reader) => Some(&reader.clip),
            Self::Pictures(_) => None,
        }
    }

    /// How many frames it has, if that is known beforehand.
    pub fn count(&self) -> Option<u32> {
        match self {
            Self::Pictures(headers) => headers.len().try_into().ok(),
            Self::Clip(_) => None,
        }
    }

    pub fn check_fits(&self, facts: &DeviceFacts) -> framewright::Result<()> {
        match self {
            Self::Pictures(headers) => headers.iter().try_for_each(|header| header.check_fits(facts)),
            Self::Clip(reader) => facts.check_fits("the clip", reader.clip.desc()),
        }
    }

    /// Decodes at most `most` frames, one ahead of the caller. Nobody waits for the thread, which a pipe may hold up.
    pub fn start(self, most: Option<u32>) -> Frames {
        let (sender, frames) = sync_channel(0);
        thread::spawn(move || match self {
            Self::Pictures(headers) => (1..).zip(&headers).try_for_each(|(count, header)| {
                let picture = header.decode().map_err(Into::into);
                sender.send(picture.map(|picture| (Decoded::Picture(picture), count == headers.len()))).ok()
            }),
            Self::Clip(mut reader) => (1..=most.unwrap_or(u32::MAX)).try_for_each(|count| {
                let frame = reader.next()?;
                let is_last = Some(count) == most || reader.is_at_end();
                sender.send(frame.map(|planes| (Decoded::Planes(planes), is_last))).ok()
            }),
        });
        frames
    }
}

/// The latest input, on the GPU.
pub enum Latest {
    Picture(PersistentTexture, Depth),
    Planes(Box<Decoder>),
}

impl Latest {
    pub fn new(input: &Input) -> Result<Self> {
        Ok(match input.clip() {
            Some(clip) => Self::Planes(Box::new(Decoder::new(clip)?)),
            None => Self::Picture(PersistentTexture::new(TextureDesc::new(0, 0, Depth::Eight.format())), Depth::Eight),
        })
    }

    /// Uploads `next`, if there is one, and gives the picture and its depth.
    pub fn show<'f>(&mut self, graph: &mut Graph<'f>, next: Option<&'f Decoded>) -> Result<(Texture, Depth)> {
        Ok(match (self, next) {
            (Self::Picture(texture, depth), Some(Decoded::Picture(picture))) => {
                gpu::fit(texture, picture.desc);
                *depth = Depth::of(picture.desc.format);
                let input = graph.persistent("input", texture);
                (graph.upload("upload", input, picture.texels.as_slice()), *depth)
            }
            (Self::Picture(texture, depth), None) => (graph.persistent("input", texture), *depth),
            (Self::Planes(decoder), Some(Decoded::Planes(planes))) => {
                (decoder.decode(graph, Some(planes)), Depth::Eight)
            }
            (Self::Planes(decoder), None) => (decoder.decode(graph, None), Depth::Eight),
            _ => bail!("pictures and clips cannot be mixed"),
        })
    }
}
