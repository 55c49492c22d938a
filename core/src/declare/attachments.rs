//! Declaring what a pass draws to.

use std::ops::Range;

use super::{Pass, kind};
use crate::backend::{Load, ResolveMode};
use crate::declared::{Contents, PassFlags, Role, Slices};
use crate::pipeline::TargetFormats;
use crate::resource::{Access, ClearColor, Encoding, Format, Rect, Texture};
use crate::{Error, ErrorKind};

fn split<T: Default>(load: Load<T>) -> (Load<()>, T) {
    match load {
        Load::Clear(value) => (Load::Clear(()), value),
        Load::Keep => (Load::Keep, T::default()),
        Load::Overwrite => (Load::Overwrite, T::default()),
    }
}

fn contents_after(keeps: bool) -> Contents {
    if keeps { Contents::Modify } else { Contents::Replace }
}

impl<K: kind::Draws, X> Pass<'_, '_, K, X> {
    /// Adds the next colour attachment: one mip level, and one layer unless the pass is layered or multiview.
    #[must_use = "later passes need the new handle"]
    #[inline(always)]
    pub fn color(&mut self, texture: Texture, load: Load<[f32; 4]>) -> Texture {
        let (load, color) = split(load);
        let is_cleared = load == Load::Clear(());
        self.add_color(texture, load, is_cleared.then(|| ClearColor::from_floats(texture.format(), color)))
    }

    /// Adds the next colour attachment, of an integer format, cleared to exactly these numbers. A `Load::Clear` takes
    /// `f32`s, which have every whole number only up to 2²⁴.
    #[must_use = "later passes need the new handle"]
    pub fn integer_color(&mut self, texture: Texture, clear: [impl Into<i64>; 4]) -> Texture {
        let color = ClearColor::from_integers(texture.format(), clear.map(Into::into));
        let Some(color) = self.graph.require(texture, color) else { return texture };
        self.add_color(texture, Load::Clear(()), Some(color))
    }

    #[inline]
    fn add_color(&mut self, texture: Texture, load: Load<()>, clear: Option<ClearColor>) -> Texture {
        let value = clear.map_or(0, |color| self.graph.declared.payload.add_clear(color));
        let role = Role::Color { load, value };
        self.graph.add_use(texture, Access::COLOR_ATTACHMENT, contents_after(load == Load::Keep), role)
    }

    /// Sets the depth attachment. Any stencil is treated alike, and cleared to 0.
    #[must_use = "later passes need the new handle"]
    pub fn depth(&mut self, texture: Texture, load: Load<f32>) -> Texture {
        let stencil = match load {
            Load::Clear(_) => Load::Clear(0),
            Load::Keep => Load::Keep,
            Load::Overwrite => Load::Overwrite,
        };
        self.depth_stencil(texture, load, stencil)
    }

    /// Sets the depth attachment, with a choice of its own for the stencil.
    ///
    /// The pass may also sample a depth or a stencil that it keeps. That half is then only tested, and never written.
    #[must_use = "later passes need the new handle"]
    pub fn depth_stencil(&mut self, texture: Texture, depth: Load<f32>, stencil: Load<u8>) -> Texture {
        self.add_depth(texture, depth, stencil, Access::DEPTH_ATTACHMENT)
    }

    /// Sets a depth attachment whose stencil is written, and whose depth is only tested.
    #[must_use = "later passes need the new handle"]
    pub fn stencil(&mut self, texture: Texture, load: Load<u8>) -> Texture {
        let access = if texture.format() == Format::Stencil8 { Access::DEPTH_ATTACHMENT } else { Access::STENCIL_ONLY };
        self.add_depth(texture, Load::Keep, load, access)
    }

    #[inline]
    fn add_depth(&mut self, texture: Texture, depth: Load<f32>, stencil: Load<u8>, access: Access) -> Texture {
        let ((depth, far), (stencil, reference)) = (split(depth), split(stencil));
        self.graph.require(texture, check_depth_value(far));
        let (depth, stencil) = match texture.format().encoding() {
            Encoding::DepthStencil => (depth, stencil),
            Encoding::Stencil => (stencil, stencil),
            _ => (depth, depth),
        };
        let value = self.graph.declared.payload.add_clear(ClearColor::Float([far, reference.into(), 0.0, 0.0]));
        let contents = contents_after(depth == Load::Keep || stencil == Load::Keep);
        self.graph.add_use(texture, access, contents, Role::Depth { depth, stencil, value })
    }

    /// Sets a depth attachment that is tested and never written. The pass may also sample it.
    pub fn depth_test(&mut self, texture: Texture) -> &mut Self {
        let value = self.graph.declared.payload.add_clear(ClearColor::Float([0.0; 4]));
        let role = Role::Depth { depth: Load::Keep, stencil: Load::Keep, value };
        self.graph.add_use(texture, Access::DEPTH_TEST, Contents::Read, role);
        self
    }

    /// Resolves one of this pass's attachments into `target` at the end. The samples of a colour are averaged. Of
    /// integers, depth and stencil, the first is taken.
    #[must_use = "later passes need the new handle"]
    pub fn resolve(&mut self, attachment: Texture, target: Texture) -> Texture {
        if attachment.format().is_depth() {
            return self.resolve_depth(attachment, target, ResolveMode::First, ResolveMode::First);
        }
        let pass = *self.graph.open_pass();
        let uses = self.graph.declared.structure.uses_of(&pass);
        let location = (uses.iter().filter(|usage| matches!(usage.role, Role::Color { .. })))
            .position(|usage| {
                usage.resource == attachment.reference.resource && attachment.reference.frame == self.graph.tag
            })
            .ok_or_else(|| Error::new(ErrorKind::Undeclared, "only an attachment of the pass can be resolved"));
        let location = self.graph.require(attachment, location).unwrap_or(0) as u8;
        self.graph.add_use(target, Access::COLOR_ATTACHMENT, Contents::Replace, Role::Resolve { location })
    }

    /// Resolves this pass's depth attachment into `target` at the end. `facts().depth_resolves` has the device's modes.
    #[must_use = "later passes need the new handle"]
    pub fn resolve_depth(
        &mut self,
        attachment: Texture,
        target: Texture,
        depth: ResolveMode,
        stencil: ResolveMode,
    ) -> Texture {
        let span = self.graph.open_pass().uses;
        let is_ours = attachment.reference.frame == self.graph.tag;
        let source = self.graph.declared.structure.uses[span.range()].iter_mut().find(|usage| {
            is_ours && matches!(usage.role, Role::Depth { .. }) && usage.resource == attachment.reference.resource
        });
        let marked = source.map(|usage| usage.access |= Access::DEPTH_RESOLVE);
        let undeclared = || Error::new(ErrorKind::Undeclared, "only an attachment of the pass can be resolved");
        self.graph.require(attachment, marked.ok_or_else(undeclared));
        // Drivers may write it in either stage.
        let access = Access::COLOR_ATTACHMENT | Access::DEPTH_ATTACHMENT;
        self.graph.add_use(target, access, Contents::Replace, Role::DepthResolve { depth, stencil })
    }

    /// Draws everything once to each layer of the attachments, which shaders tell apart by `gl_ViewIndex`.
    pub fn multiview(&mut self) -> &mut Self {
        self.flag(PassFlags::MULTIVIEW, true)
    }

    /// Says which slices the pass draws to, of its attachments that are volumes. The others are kept. Several slices
    /// count as layers.
    pub fn slices(&mut self, slices: Range<u16>) -> &mut Self {
        self.graph.open_pass().slices = Slices { first: slices.start, count: slices.end.saturating_sub(slices.start) };
        self
    }

    /// Confines the pass, with its clears and resolves, to a viewport within the attachments. The rest is kept.
    pub fn viewport(&mut self, area: Rect) -> &mut Self {
        self.graph.open_pass().area = Some(area);
        self
    }

    /// The formats of the attachments declared so far, for building pipelines before the frame is recorded.
    pub fn formats(&self) -> TargetFormats {
        let structure = &self.graph.declared.structure;
        structure.passes.last().map_or(TargetFormats::NONE, |pass| structure.target_of(pass).formats)
    }
}

pub(super) fn check_depth_value(depth: f32) -> crate::Result<()> {
    crate::error::ensure!(
        (0.0..=1.0).contains(&depth),
        Invalid,
        "depth is cleared to a value from 0 to 1, not {depth}"
    );
    Ok(())
}

impl<X> Pass<'_, '_, kind::Raster, X> {
    /// Lets the attachments have several layers, equally many each. Clears and resolves reach them all, and a shader
    /// chooses each primitive's with `gl_Layer`.
    pub fn layered(&mut self) -> &mut Self {
        self.flag(PassFlags::LAYERED, true)
    }

    /// Sets the shading-rate image of a native pass. Each of its texels stands for a tile of this width and height.
    pub fn shading_rate(&mut self, texture: Texture, tile: [u8; 2]) -> &mut Self {
        self.graph.add_use(texture, Access::SHADING_RATE, Contents::Read, Role::ShadingRate { tile });
        self
    }
}
