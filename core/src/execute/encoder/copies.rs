//! The commands of a portable transfer pass.

use super::Encoder;
use crate::backend::{Transfer, View};
use crate::resource::{Access, Buffer, Filter, Texture};
use crate::{Result, check};

impl Encoder<'_> {
    /// Copies between textures of one size and format. The commands of one pass must not write the same texels.
    pub fn copy(&mut self, from: Texture, to: Texture) -> &mut Self {
        self.attempt_on(to.reference, |this| {
            check::check_texture_copy(from, to)?;
            this.transfer_levels(from, to, |from, to| Transfer::Texture { from, to })
        })
    }

    /// Scales a texture into another, and converts its format through linear colour.
    pub fn blit(&mut self, from: Texture, to: Texture, filter: Filter) -> &mut Self {
        self.attempt_on(to.reference, |this| {
            check::check_flat_blit(from, to, filter, this.device.facts())?;
            this.transfer_levels(from, to, |from, to| Transfer::Blit { from, to, filter, flip: false })
        })
    }

    /// Copies between buffers, or slices of them, of one size.
    pub fn copy_buffer(&mut self, from: Buffer, to: Buffer) -> &mut Self {
        self.attempt_on(to.reference, |this| {
            check::check_buffer_copy(from, to)?;
            let (from, to) = (this.slice(from, Access::COPY_READ)?, this.slice(to, Access::COPY_WRITE)?);
            if to.bytes == 0 { Ok(()) } else { this.device.transfer(&Transfer::Buffer { from, to }) }
        })
    }

    /// Fills one mip level from tightly packed texels.
    pub fn copy_to_texture(&mut self, from: Buffer, to: Texture) -> &mut Self {
        self.attempt_on(to.reference, |this| {
            check::check_buffer_texture_copy(from, to)?;
            let transfer =
                Transfer::BufferToTexture(this.slice(from, Access::COPY_READ)?, this.view(to, Access::COPY_WRITE)?);
            this.device.transfer(&transfer)
        })
    }

    /// Copies one mip level into a buffer, tightly packed.
    pub fn copy_to_buffer(&mut self, from: Texture, to: Buffer) -> &mut Self {
        self.attempt_on(to.reference, |this| {
            check::check_buffer_texture_copy(to, from)?;
            let transfer =
                Transfer::TextureToBuffer(this.view(from, Access::COPY_READ)?, this.slice(to, Access::COPY_WRITE)?);
            this.device.transfer(&transfer)
        })
    }

    fn transfer_levels(
        &mut self,
        from: Texture,
        to: Texture,
        transfer: impl Fn(View, View) -> Transfer<'static>,
    ) -> Result<()> {
        let (from, to) = (self.view(from, Access::COPY_READ)?, self.view(to, Access::COPY_WRITE)?);
        from.levels().zip(to.levels()).try_for_each(|(from, to)| self.device.transfer(&transfer(from, to)))
    }
}
