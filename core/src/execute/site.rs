//! One pass, with its resources resolved.

use crate::backend::{NativeSetup, ResourceId, Slice, View};
use crate::declared::{Names, Pass, PassFlags, PassKind, Structure, Use};
use crate::pipeline::TargetFormats;
use crate::resource::{Access, Convention, FrameTag, Queue, Rect, Reference, Subresources, foreign_handle};
use crate::{Error, ErrorKind, Result};

/// A frame whose resources all exist.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub tag: FrameTag,
    pub graph: &'a Structure,
    pub names: &'a Names,
    /// For each resource.
    pub ids: &'a [ResourceId],
}

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub frame: &'a Resolved<'a>,
    pub pass: &'a Pass,
    pub uses: &'a [Use],
    pub formats: TargetFormats,
    pub size: [u32; 2],
}

impl<'a> Site<'a> {
    #[inline]
    pub fn new(frame: &'a Resolved<'a>, pass: &'a Pass) -> Self {
        let (formats, size) = frame.graph.target_of(pass);
        Self { frame, pass, uses: frame.graph.uses_of(pass), formats, size }
    }

    #[inline]
    pub fn name(&self) -> &'a str {
        self.frame.names.pass(self.pass.origin)
    }

    /// The pass's viewport, from the top left.
    #[inline]
    pub fn area(&self) -> Rect {
        self.pass.area.unwrap_or(Rect::new(0, 0, self.size[0], self.size[1]))
    }

    /// A rectangle of the attachments, with `y` counted from row 0.
    #[inline]
    pub fn stored(&self, rect: Rect) -> Rect {
        match self.pass.convention() {
            Convention::TopDown => rect,
            Convention::BottomUp => Rect { y: self.size[1] - rect.y - rect.height, ..rect },
        }
    }

    #[inline]
    pub fn opens_rendering(&self) -> bool {
        self.pass.kind == PassKind::Raster && !self.pass.flags.contains(PassFlags::OWN_RENDERING)
    }

    #[inline]
    pub fn native_setup(&self, queue: Queue) -> NativeSetup {
        let rendering = self.opens_rendering().then(|| (self.formats, self.stored(self.area())));
        NativeSetup { convention: self.pass.convention(), queue, rendering }
    }

    #[inline]
    pub fn view(&self, usage: &Use, range: Subresources) -> View {
        View { texture: self.frame.ids[usage.resource.get()].texture(), range, layout: usage.access.layout() }
    }

    pub fn slice(&self, usage: &Use, bytes: &std::ops::Range<u64>) -> Slice {
        Slice {
            buffer: self.frame.ids[usage.resource.get()].buffer(),
            offset: bytes.start,
            bytes: bytes.end - bytes.start,
        }
    }

    /// The use that declares a handle for `access`. Bodies tend to go through their uses in order, so the search
    /// starts at `hint`.
    #[inline]
    pub fn find(
        &self,
        handle: Reference,
        access: Access,
        hint: usize,
        covers: impl Fn(Subresources, Subresources) -> bool,
    ) -> Result<usize> {
        if handle.frame != self.frame.tag {
            return Err(foreign_handle());
        }
        let mut index = hint;
        for _ in 0..self.uses.len() {
            let usage = &self.uses[index];
            if self.frame.graph[usage.resource].origin == handle.resource
                && covers(usage.range, handle.range)
                && usage.access.contains(access)
            {
                return Ok(index);
            }
            index = if index + 1 == self.uses.len() { 0 } else { index + 1 };
        }
        Err(self.undeclared(handle, access))
    }

    #[cold]
    fn undeclared(&self, handle: Reference, access: Access) -> Error {
        let message = match access.is_empty() {
            true => "the pass did not declare this handle".to_owned(),
            false => format!("the pass did not declare it for {access:?}"),
        };
        self.blame(Error::new(ErrorKind::Undeclared, message), handle)
    }

    #[cold]
    pub fn blame(&self, error: Error, handle: Reference) -> Error {
        let error = self.frame.names.blame_pass(error, self.pass.origin);
        if handle.frame == self.frame.tag { self.frame.names.blame_resource(error, handle.resource) } else { error }
    }
}
