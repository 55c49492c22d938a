//! A frame's resources and passes.

use framewright::{Load, Subresources, TextureDesc};

/// An index into a list of images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageId(pub usize);

/// An index into [`Outline::buffers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub usize);

/// An index into [`Outline::shaders`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderId(pub usize);

/// How long an image's contents are needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// Within a frame.
    Transient,
    /// For ever.
    Lasting,
    /// It holds what the frame before wrote to the image that follows it in the list.
    Previous,
    /// The other half of that history.
    Next,
}

/// A texture.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// Its name.
    pub name: &'static str,
    /// Its size and format.
    pub desc: TextureDesc,
    /// How long its contents are needed.
    pub life: Life,
}

/// A buffer.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// Its name.
    pub name: &'static str,
    /// What is uploaded to it.
    pub words: Vec<u32>,
    /// Whether it is uploaded once, and not in each frame.
    pub is_lasting: bool,
}

impl Buffer {
    /// Its contents.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

/// Some mip levels and layers of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// The image.
    pub image: ImageId,
    /// The size and format of all of it.
    pub whole: TextureDesc,
    /// Which levels and layers.
    pub range: Subresources,
}

impl Part {
    /// The width and height of its first level.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.whole.extent(self.range.mip);
        [width, height]
    }

    /// Whether shaders see it as an array.
    pub fn is_array(&self) -> bool {
        self.range.layers > 1
    }
}

/// What a pass does with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Samples it.
    Sample,
    /// Reads it as a storage image.
    StorageRead,
    /// Writes it as a storage image.
    StorageWrite,
    /// Draws to it. What is kept is added to.
    Color(Load<()>),
    /// Clears its depth and writes it.
    Depth,
    /// Tests against its depth.
    DepthTest,
    /// Copies from it.
    CopyRead,
    /// Copies to it.
    CopyWrite,
}

impl Access {
    /// Whether it changes the image.
    pub fn writes(self) -> bool {
        matches!(self, Self::StorageWrite | Self::Color(_) | Self::Depth | Self::CopyWrite)
    }
}

/// One access of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// What is used.
    pub part: Part,
    /// How.
    pub access: Access,
}

/// A pass's loose uniform. No two passes have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Amount(pub u32);

impl Amount {
    /// The bytes of its std140 block.
    pub const BYTES: u32 = 16;

    /// Where it lies in a uniform buffer that holds them all.
    #[inline]
    pub fn offset(self) -> u32 {
        self.0 * 256
    }
}

/// Indexed draws, each of one triangle over the target and with an instance of its own.
#[derive(Clone, Copy, Debug)]
pub struct Meshes {
    /// The vertices, the instances and the 32-bit indices.
    pub buffers: [BufferId; 3],
    /// How many draws there are.
    pub draws: u32,
}

impl Meshes {
    /// Bytes from one vertex to the next. Each starts with two floats, at location 0.
    pub const VERTEX_STRIDE: u32 = 48;
    /// Bytes from one instance to the next. Each starts with an unsigned integer, at location 1.
    pub const INSTANCE_STRIDE: u32 = 128;
}

/// How a shader is started.
#[derive(Clone, Copy, Debug)]
pub enum Launch {
    /// As this many work groups.
    Dispatch([u32; 3]),
    /// As one triangle with no buffers.
    Screen,
    /// From vertex buffers.
    Meshes(Meshes),
}

/// A shader with all that it is given.
#[derive(Clone, Debug)]
pub struct Run {
    /// The shader.
    pub shader: ShaderId,
    /// How it is started.
    pub launch: Launch,
    /// Its first bindings.
    pub images: Vec<Use>,
    /// A uniform buffer, at the binding after those.
    pub constants: Option<BufferId>,
    /// Its loose uniform.
    pub amount: Option<Amount>,
    /// What it draws to: the colours, and then the depth.
    pub attachments: Vec<Use>,
}

impl Run {
    /// The work group of every compute shader is a square with this side.
    pub const GROUP_SIDE: u32 = 16;
    /// What shaders call their [`images`](Self::images).
    pub const IMAGE_NAMES: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

    /// Whether it is a dispatch.
    #[inline]
    pub fn is_compute(&self) -> bool {
        matches!(self.launch, Launch::Dispatch(_))
    }

    /// What it draws, if it has vertex buffers.
    #[inline]
    pub fn meshes(&self) -> Option<Meshes> {
        if let Launch::Meshes(meshes) = self.launch { Some(meshes) } else { None }
    }

    /// Its buffers, as `find` gives each.
    #[inline]
    pub fn buffers<T>(&self, find: impl Fn(BufferId) -> T) -> Buffers<T> {
        Buffers { constants: self.constants.map(&find), geometry: self.meshes().map(|meshes| meshes.buffers.map(find)) }
    }

    /// Its colour attachments.
    pub fn colors(&self) -> &[Use] {
        &self.attachments[..self.attachments.len() - usize::from(self.depth().is_some())]
    }

    /// Its depth attachment. A depth that is written passes any test, and any other must be at least the stored one.
    pub fn depth(&self) -> Option<&Use> {
        self.attachments.last().filter(|last| last.part.whole.format.is_depth())
    }

    /// Whether it adds to what its attachments hold.
    pub fn blends(&self) -> bool {
        self.attachments.iter().any(|target| target.access == Access::Color(Load::Keep))
    }
}

/// The buffers of a [`Run`], in the terms of some API.
#[derive(Clone, Copy, Debug)]
pub struct Buffers<T> {
    /// The uniform buffer.
    pub constants: Option<T>,
    /// As [`Meshes::buffers`].
    pub geometry: Option<[T; 3]>,
}

/// What a pass does.
#[derive(Clone, Debug)]
pub enum Job {
    /// Draws or dispatches.
    Run(Run),
    /// Fills a buffer from the CPU.
    Upload(BufferId),
    /// Copies the first image to the second.
    Copy([Use; 2]),
    /// Brings an image's first texel to the CPU.
    ReadBack(Use),
}

impl Job {
    /// Its run, unless it is a transfer.
    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }

    pub(super) fn uses_mut(&mut self) -> Vec<&mut Use> {
        match self {
            Self::Run(run) => run.images.iter_mut().chain(&mut run.attachments).collect(),
            Self::Upload(_) => Vec::new(),
            Self::Copy(ends) => ends.iter_mut().collect(),
            Self::ReadBack(source) => vec![source],
        }
    }
}

/// A pass.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub job: Job,
}

/// A frame that repeats.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Its images.
    pub images: Vec<Image>,
    /// Its buffers.
    pub buffers: Vec<Buffer>,
    /// One run of each shader. The others have the same kinds of bindings and attachments.
    pub shaders: Vec<Run>,
    /// The size of a uniform buffer that holds every [`Amount`]; 0 if there is none.
    pub amount_bytes: u32,
    /// What fills the lasting resources and the histories, once.
    pub setup: Vec<Pass>,
    /// The frame.
    pub passes: Vec<Pass>,
    /// What brings its result, in RGBA8, to the CPU.
    pub read_back: Pass,
}
