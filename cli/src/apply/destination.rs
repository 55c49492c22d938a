//! Where `apply` puts its frames.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result, ensure};
use framewright::{Format, Graph, PersistentTexture, Readback, ReadbackData, Texture, TextureDesc};

use super::name::OutputName;
use crate::arguments::Apply;
use crate::gpu;
use crate::output::{Staged, is_same_place};
use crate::picture::{Depth, FileType};
use crate::video::{self, Clip, Encoder, Writer};

/// An output that has been checked.
pub enum Destination {
    Pictures(OutputName, FileType),
    Clip(PathBuf),
}

/// A frame on its way out: as read-backs, and then as their data.
pub enum Outgoing<T> {
    Picture(PathBuf, FileType, T),
    Planes(PathBuf, Clip, Vec<T>),
}

impl Outgoing<Readback> {
    /// Call it once the frame has finished.
    pub fn arrive(self) -> Result<Outgoing<ReadbackData>> {
        let take = |readback: &Readback| readback.take().context("a frame did not come back from the GPU");
        Ok(match self {
            Self::Picture(path, file_type, readback) => Outgoing::Picture(path, file_type, take(&readback)?),
            Self::Planes(path, clip, planes) => {
                Outgoing::Planes(path, clip, planes.iter().map(take).collect::<Result<_>>()?)
            }
        })
    }
}

impl Destination {
    /// `frames` is how many there will be, if that is known.
    pub fn new(arguments: &Apply, frames: Option<u32>) -> Result<Self> {
        let (path, name) = (&arguments.output, OutputName::new(&arguments.output));
        if video::is_clip_name(path) || path == Path::new("/dev/stdout") {
            ensure!(matches!(name, OutputName::Single(_)), "a clip holds every frame, so its name takes no number");
            check_apart(arguments, path)?;
            return Writer::check(path).map(|()| Self::Clip(path.clone()));
        }
        let (file_type, count) = (FileType::of(path)?, frames.unwrap_or(1));
        for path in (0..count).filter_map(|frame| name.path(frame, frame + 1 == count)) {
            check_apart(arguments, &path)?;
            Staged::check(&path)?;
        }
        Ok(Self::Pictures(name, file_type))
    }
}

fn check_apart(arguments: &Apply, path: &Path) -> Result<()> {
    let is_report = arguments.report.as_deref().is_some_and(|report| is_same_place(report, path));
    ensure!(!is_report, "\"{}\" cannot be both the output and the report", path.display());
    Ok(())
}

/// The GPU's side of a destination.
pub struct Target<'a> {
    arguments: &'a Apply,
    destination: &'a Destination,
    input: Option<Clip>,
    picture: PersistentTexture,
    /// Made for the first frame, whose size every frame of a clip has.
    encoder: Option<(Clip, Encoder)>,
}

impl<'a> Target<'a> {
    pub fn new(arguments: &'a Apply, destination: &'a Destination, input: Option<&Clip>) -> Self {
        let picture = PersistentTexture::new(TextureDesc::new(0, 0, Format::Rgba8Unorm));
        Self { arguments, destination, input: input.cloned(), picture, encoder: None }
    }

    /// The texture that the chain is to draw into.
    pub fn texture(&mut self, graph: &mut Graph<'_>, input: Texture, depth: Depth) -> Texture {
        match self.destination {
            Destination::Pictures(_, file_type) => {
                gpu::fit(&mut self.picture, input.desc().format(file_type.depth(depth).format()));
                graph.persistent("output", &self.picture)
            }
            Destination::Clip(_) => {
                let desc = self.encoder.as_ref().map_or(input.desc(), |(clip, _)| clip.desc());
                graph.texture("output", desc.format(Format::Rgba8Unorm))
            }
        }
    }

    /// Reads frame `index` back, if it is wanted.
    pub fn send(
        &mut self,
        graph: &mut Graph<'_>,
        drawn: Texture,
        index: u32,
        is_last: bool,
    ) -> Result<Option<Outgoing<Readback>>> {
        match self.destination {
            Destination::Pictures(name, file_type) => {
                let Some(path) = name.path(index, is_last) else { return Ok(None) };
                check_apart(self.arguments, &path)?;
                Ok(Some(Outgoing::Picture(path, *file_type, graph.read_back("read back", drawn))))
            }
            Destination::Clip(path) => {
                let (clip, encoder) = match self.encoder.take() {
                    Some(made) => self.encoder.insert(made),
                    None => {
                        let clip = self.clip(drawn.size());
                        self.encoder.insert((clip.clone(), Encoder::new(&clip)?))
                    }
                };
                Ok(Some(Outgoing::Planes(path.clone(), clip.clone(), encoder.encode(graph, drawn))))
            }
        }
    }

    /// Like the input, but for what the options say.
    fn clip(&self, size: [u32; 2]) -> Clip {
        let Apply { video, time, .. } = self.arguments;
        let clip = self.input.clone().unwrap_or_else(|| Clip::of_pictures(size, video.matrix, time.clock(0).delta));
        let (chroma, range) = (video.chroma.unwrap_or(clip.chroma), video.range.unwrap_or(clip.range));
        Clip { chroma, range, ..clip }
    }
}

pub fn write_all(finished: Receiver<Outgoing<ReadbackData>>) -> Result<Staged> {
    let (mut staged, mut writer) = (Staged::default(), None);
    for frame in finished {
        match frame {
            Outgoing::Picture(path, file_type, texture) => {
                let file =
                    file_type.encode(texture).with_context(|| format!("cannot encode \"{}\"", path.display()))?;
                staged.write(&path, &file)?;
            }
            Outgoing::Planes(path, clip, planes) => {
                let open = writer.take().map_or_else(|| Writer::create(&path, &clip, &mut staged), Ok)?;
                writer.insert(open).write_frame(planes.iter().map(|plane| &*plane.bytes))?;
            }
        }
    }
    Ok(staged)
}
