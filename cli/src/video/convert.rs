//! From planes to a picture and back, through the shader library's video skeletons.

use anyhow::Result;
use framewright::{Format, Graph, PersistentTexture, Pipeline, Readback, Sampler, Texture, TextureDesc};
use framewright_shader::nodes::Composer;

use super::{Chroma, Clip, Planes};

const SAMPLERS: [&str; 3] = ["luma", "blue_chroma", "red_chroma"];

/// As in `Bt601Limited`.
fn node(clip: &Clip) -> String {
    format!("{:?}{:?}", clip.matrix, clip.range)
}

/// Holds the latest frame of a clip on the GPU.
pub struct Decoder {
    pipeline: Pipeline,
    clip: Clip,
    planes: [PersistentTexture; 3],
}

impl Decoder {
    pub fn new(clip: &Clip) -> Result<Self> {
        let pipeline = Pipeline::new(&Composer::new().program(&format!("VideoPlanes<{}>", node(clip)))?);
        let mut planes = clip.planes().map(PersistentTexture::new);
        let grey = || PersistentTexture::with_texels(TextureDesc::new(1, 1, Format::R8Unorm), [128]);
        Ok(Self { pipeline, clip: clip.clone(), planes: [(); 3].map(|()| planes.next().unwrap_or_else(grey)) })
    }

    /// The picture of `planes`, or with none that of the frame before.
    pub fn decode<'f>(&self, graph: &mut Graph<'f>, planes: Option<&'f Planes>) -> Texture {
        let textures = [0, 1, 2].map(|index| {
            let texture = graph.persistent(SAMPLERS[index], &self.planes[index]);
            match planes.map(|planes| planes[index].as_slice()) {
                Some(bytes @ [_, ..]) => graph.upload("upload", texture, bytes),
                _ => texture,
            }
        });
        let (picture, (step, site)) = (graph.texture("input", self.clip.desc()), self.clip.chroma.grid());
        let mut pass = graph.fullscreen("from YUV", &self.pipeline);
        for (name, texture) in SAMPLERS.into_iter().zip(textures) {
            let is_whole = texture.size() == self.clip.size;
            pass.texture(name, texture, if is_whole { Sampler::NEAREST } else { Sampler::LINEAR });
        }
        pass.set("chroma_step", step).set("chroma_site", site).draw(picture)
    }
}

pub struct Encoder {
    pipeline: Pipeline,
    clip: Clip,
}

impl Encoder {
    pub fn new(clip: &Clip) -> Result<Self> {
        let pipeline = Pipeline::new(&Composer::new().program(&format!("VideoEncode<To{}>", node(clip)))?);
        Ok(Self { pipeline, clip: clip.clone() })
    }

    /// Reads back each plane of `picture`, which has the clip's size and a format that can be filtered.
    pub fn encode(&self, graph: &mut Graph<'_>, picture: Texture) -> Vec<Readback> {
        let planes = self.clip.planes().zip(SAMPLERS).zip(0..).map(|((desc, name), index)| {
            let (step, site) = if index == 0 { Chroma::Full } else { self.clip.chroma }.grid();
            let plane = graph.texture(name, desc);
            let mut pass = graph.fullscreen("to YUV", &self.pipeline);
            pass.texture("source", picture, if step == [1, 1] { Sampler::NEAREST } else { Sampler::LINEAR });
            let plane = pass.set("plane", index).set("plane_step", step).set("plane_site", site).draw(plane);
            graph.read_back("read back", plane)
        });
        planes.collect()
    }
}
