//! One pass, with its resources resolved.

use crate::backend::{DeviceFacts, NativeSetup, ResourceId, Slice, View};
use crate::declared::{Names, Pass, PassFlags, PassIndex, PassKind, Structure, Target, Use};
use crate::resource::{Access, Convention, FrameTag, Queue, Rect, Reference, Subresources, foreign_handle};
use crate::{Error, ErrorKind};

/// A frame whose resources all exist.
#[derive(Clone, Copy)]
pub(crate) struct Resolved<'a> {
    pub tag: FrameTag,
    pub facts: &'a DeviceFacts,
    pub graph: &'a Structure,
    pub targets: &'a [Target],
    pub names: &'a Names,
    /// For each resource.
    pub ids: &'a [ResourceId],
}

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub frame: &'a Resolved<'a>,
    pub pass: &'a Pass,
    pub uses: &'a [Use],
    pub target: &'a Target,
}

impl<'a> Site<'a> {
    #[inline]
    pub fn new(frame: &'a Resolved<'a>, index: PassIndex) -> Self {
        let pass = &frame.graph[index];
        Self { frame, pass, uses: frame.graph.uses_of(pass), target: &frame.targets[index.get()] }
    }

    #[inline]
    pub fn name(&self) -> &'a str {
        self.frame.names.pass(self.pass.origin)
    }

    /// The pass's viewport, from the top left.
    #[inline]
    pub fn area(&self) -> Rect {
        self.pass.area.unwrap_or(Rect::new(0, 0, self.target.size[0], self.target.size[1]))
    }

    /// A rectangle of the attachments, with `y` counted from row 0.
    #[inline]
    pub fn stored(&self, rect: Rect) -> Rect {
        match self.pass.convention() {
            Convention::TopDown => rect,
            Convention::BottomUp => Rect { y: self.target.size[1] - rect.y - rect.height, ..rect },
        }
    }

    #[inline]
    pub fn opens_rendering(&self) -> bool {
        self.pass.kind == PassKind::Raster && !self.pass.flags.contains(PassFlags::OWN_RENDERING)
    }

    #[inline]
    pub fn native_setup(&self, queue: Queue) -> NativeSetup {
        let rendering = self.opens_rendering().then(|| (self.target.formats, self.stored(self.area())));
        let is_indirect = self.pass.flags.contains(PassFlags::INDIRECT);
        NativeSetup { convention: self.pass.convention(), queue, rendering, is_indirect }
    }

    #[inline]
    pub fn view(&self, usage: &Use, range: Subresources) -> View {
        let texture = self.frame.ids[usage.resource.get()].texture();
        View { texture, range, layout: usage.access.layout(), format: usage.view }
    }

    pub fn slice(&self, usage: &Use, bytes: &std::ops::Range<u64>) -> Slice {
        // An empty slice may start at the buffer's end, where no API lets a binding start.
        let offset = if bytes.is_empty() { 0 } else { bytes.start };
        Slice { buffer: self.frame.ids[usage.resource.get()].buffer(), offset, bytes: bytes.end - bytes.start }
    }

    /// The use that declares a handle for `access`. Bodies tend to go through their uses in order, so the search
    /// starts at `hint`, which is best one past the last find.
    #[inline(always)]
    pub fn find(
        &self,
        handle: Reference,
        access: Access,
        hint: usize,
        covers: impl Fn(Subresources, Subresources) -> bool,
    ) -> Option<usize> {
        if handle.frame != self.frame.tag {
            return None;
        }
        if let Some(usage) = self.uses.get(hint)
            && usage.range.packed() == handle.range.packed()
            && self.declares(usage, &handle, access)
        {
            return Some(hint);
        }
        (hint..self.uses.len()).chain(0..hint).find(|&index| {
            let usage = &self.uses[index];
            self.declares(usage, &handle, access) && (usage.range == handle.range || covers(usage.range, handle.range))
        })
    }

    #[inline(always)]
    fn declares(&self, usage: &Use, handle: &Reference, access: Access) -> bool {
        self.frame.graph[usage.resource].origin == handle.resource
            && usage.view == handle.view
            && usage.access.contains(access)
    }

    /// Why `find` found nothing.
    #[cold]
    pub fn undeclared(&self, handle: Reference, access: Access) -> Error {
        if handle.frame != self.frame.tag {
            return foreign_handle();
        }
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
