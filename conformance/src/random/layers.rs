//! Random attachments that have several layers, or are slices of a volume.

use framewright::{Abilities, Convention, Format, Pass, Shape, Subresources, TextureDesc, kind};

use super::builder::{Attachments, Builder, COMMON, DEPTH, Part};

/// How a pass's draws reach the layers of its attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spread {
    Single,
    /// Clears reach every layer, and draws the first.
    Layered,
    /// Clears and draws reach every layer.
    Multiview,
    /// Several count as layers.
    Slices {
        first: u16,
        count: u16,
    },
}

impl Spread {
    pub fn is_layered(self) -> bool {
        matches!(self, Self::Layered | Self::Slices { count: 2.., .. })
    }

    /// Declares all but that a pass is layered, which a full-screen pass cannot be.
    pub fn declare<K: kind::Draws>(self, pass: &mut Pass<'_, '_, K>) {
        match self {
            Self::Single | Self::Layered => pass,
            Self::Multiview => pass.multiview(),
            Self::Slices { first, count } => pass.slices(first..first + count),
        };
    }
}

impl Builder<'_, '_> {
    /// Now and then gives attachments other than one layer of a texture.
    pub fn spread_attachments(&mut self) -> Option<Attachments> {
        if !self.may_use(Abilities::LAYERED) {
            return None;
        }
        // Mesa 22's lavapipe gives wrong texels in multiview passes, which its later versions get right.
        let is_old_mesa = self.graph.facts().driver.contains("Mesa 22.");
        let (first, spread) = match self.rng.u8(..6) {
            0 => (self.some_layers(), Spread::Layered),
            1 if self.may_use(Abilities::MULTIVIEW) && !is_old_mesa => (self.some_layers(), Spread::Multiview),
            2 if self.may_use(Abilities::VOLUME_SLICES) => self.some_slices(),
            _ => return None,
        };
        let layers = if let Spread::Slices { count, .. } = spread { count } else { first.range.layers };
        let mut attachments = Attachments { colors: vec![first], depth: None, spread, convention: Convention::TopDown };
        // OpenGL wants all of a layered pass's colours to be of one shape.
        let is_array = self.whole_desc(first).shape == Shape::Array;
        match self.rng.u8(..3) {
            0 if is_array || layers == 1 => attachments.colors.push(self.layers_beside(first, layers, COMMON)),
            1 if is_array || layers == 1 => attachments.depth = Some(self.layers_beside(first, layers, DEPTH)),
            _ => {}
        }
        Some(attachments)
    }

    /// Two or three layers of one mip level.
    fn some_layers(&mut self) -> Part {
        let cut = |this: &mut Self, part| {
            let part = this.narrow(part);
            this.one_mip(part)
        };
        let suits = |this: &Self, part: Part| {
            let has_room = u32::from(part.range.layers) <= this.graph.facts().limits.views.max(2);
            this.whole_desc(part).format == COMMON && (2..=3).contains(&part.range.layers) && has_room
        };
        self.find_part(cut, suits).unwrap_or_else(|| {
            let layers = self.rng.u16(2..=3);
            let part = self.new_picture(TextureDesc::new(6, 5, COMMON).array(layers.into()));
            Part { range: Subresources { layer: self.rng.u16(..=layers - 2), layers: 2, ..part.range }, ..part }
        })
    }

    fn some_slices(&mut self) -> (Part, Spread) {
        let is_volume = |this: &Self, part| this.whole_desc(part).shape == Shape::Volume;
        let existing = self.find_part(Self::one_mip, is_volume);
        let part = existing.unwrap_or_else(|| self.new_picture(TextureDesc::new(6, 5, COMMON).volume(3)));
        let depth = self.handle(part).desc().depth as u16;
        // OpenGL draws to one slice or to all, and a level counts as written only when all its slices are.
        if self.is_written(part) && !self.one_in(4) {
            (part, Spread::Slices { first: self.rng.u16(..depth), count: 1 })
        } else {
            (part, Spread::Slices { first: 0, count: depth })
        }
    }

    fn layers_beside(&mut self, first: Part, layers: u16, format: Format) -> Part {
        let [width, height] = self.handle(first).size();
        self.new_picture(TextureDesc::new(width, height, format).array(layers.into()))
    }
}
