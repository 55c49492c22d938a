//! Declaring the accesses that only native code can make.

use super::{Pass, kind};
use crate::Result;
use crate::declared::{Contents, PassFlags, Role};
use crate::error::ensure;
use crate::resource::{Access, Buffer, Handle};

impl<K: kind::RunsShaders, X> Pass<'_, '_, K, X> {
    /// Traces rays through the acceleration structures in a buffer. Declare those of the bottom level too.
    pub fn trace(&mut self, structures: Buffer) -> &mut Self {
        self.read(structures, Access::trace(self.stages_for(false)))
    }

    /// Reads the condition of conditional rendering.
    pub fn condition(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::CONDITION)
    }
}

impl<X> Pass<'_, '_, kind::Compute, X> {
    /// Reads shader binding tables.
    pub fn binding_table(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::BINDING_TABLE)
    }

    /// Reads the vertices, indices, transforms, boxes or instances that acceleration structures are built from.
    pub fn build_input(&mut self, buffer: Buffer) -> &mut Self {
        self.read(buffer, Access::BUILD_INPUT)
    }

    /// Reads acceleration structures: to build a top level over them, or to copy, compact or measure them.
    pub fn build_source(&mut self, structures: Buffer) -> &mut Self {
        self.read(structures, Access::BUILD_READ)
    }

    /// Builds or copies acceleration structures into a buffer. What it held is lost.
    #[must_use = "later passes need the new handle"]
    pub fn build(&mut self, structures: Buffer) -> Buffer {
        self.graph.add_use(structures, Access::BUILD_WRITE, Contents::Replace, Role::Plain)
    }

    /// Updates the acceleration structures in a buffer.
    #[must_use = "later passes need the new handle"]
    pub fn refit(&mut self, structures: Buffer) -> Buffer {
        self.graph.add_use(structures, Access::BUILD_READ | Access::BUILD_WRITE, Contents::Modify, Role::Plain)
    }

    /// Uses a buffer as the scratch space of builds. The handle that it returns serves a later pass in the same way.
    pub fn build_scratch(&mut self, buffer: Buffer) -> Buffer {
        self.graph.add_use(buffer, Access::BUILD_SCRATCH, Contents::Replace, Role::Plain)
    }
}

impl<K: kind::HasClosure, X> Pass<'_, '_, K, X> {
    /// Reads a resource in any of the ways that [`Access`] names. `ANY_READ` stands for those that it does not: then a
    /// texture is in `Layout::General`, and a transient needs [its usage](crate::Graph::add_usage) stated.
    pub fn reads(&mut self, handle: impl Handle, access: Access) -> &mut Self {
        self.declare(handle, access, Contents::Read);
        self
    }

    /// Likewise writes all of a resource. What it held is lost.
    #[must_use = "later passes need the new handle"]
    pub fn overwrites<R: Handle>(&mut self, handle: R, access: Access) -> R {
        self.declare(handle, access, Contents::Replace)
    }

    /// Likewise reads and writes a resource, or writes only some of it.
    #[must_use = "later passes need the new handle"]
    pub fn modifies<R: Handle>(&mut self, handle: R, access: Access) -> R {
        self.declare(handle, access, Contents::Modify)
    }

    fn declare<R: Handle>(&mut self, handle: R, access: Access, contents: Contents) -> R {
        self.graph.require(handle, check_access(access, contents));
        if access.contains(Access::INDIRECT) {
            self.flag(PassFlags::INDIRECT, true);
        }
        self.graph.add_use(handle, access, contents, Role::Plain)
    }
}

fn check_access(access: Access, contents: Contents) -> Result<()> {
    ensure!(!access.is_empty() && Access::all().contains(access), Invalid, "{access:?} names no access");
    ensure!(!access.intersects(Access::ATTACHMENTS), Invalid, "declare an attachment with color() or depth()");
    ensure!(!access.contains(Access::HOST_READ), Invalid, "no pass reads on the CPU; use a read-back");
    ensure!(contents.writes() || !access.writes(), Invalid, "{access:?} writes; use overwrites() or modifies()");
    ensure!(access.writes() || !contents.writes(), Invalid, "{access:?} only reads; use reads()");
    Ok(())
}
