//! The attachments of a native raster pass, and how they are declared.

use std::ops::Range;

use ash::vk::ImageAspectFlags as Aspect;
use framewright::{Format, Load, Pass, ResolveMode, Texture, kind};

use super::script::{Id, Resources};

/// The width and height of what one texel of a shading-rate image stands for.
pub const TILE: u8 = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Layers {
    #[default]
    Flat,
    /// These layers of arrays.
    Layered(Range<u16>),
    Multiview(Range<u16>),
    /// These slices of a volume.
    Slices(Range<u16>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthUse {
    Clear,
    Keep,
    Test,
    /// This and the rest are for formats with both depth and stencil.
    ClearStencil,
    ClearDepth,
    WriteStencil,
    WriteStencilSampleDepth,
    WriteDepthSampleStencil,
}

impl DepthUse {
    pub const ALL: [Self; 8] = [
        Self::Clear,
        Self::Keep,
        Self::Test,
        Self::ClearStencil,
        Self::ClearDepth,
        Self::WriteStencil,
        Self::WriteStencilSampleDepth,
        Self::WriteDepthSampleStencil,
    ];

    pub fn needs_both_aspects(self) -> bool {
        !matches!(self, Self::Clear | Self::Keep | Self::Test)
    }

    /// What the pass's draws write.
    pub fn written(self) -> Aspect {
        match self {
            Self::Test => Aspect::empty(),
            Self::WriteStencil | Self::WriteStencilSampleDepth => Aspect::STENCIL,
            Self::WriteDepthSampleStencil => Aspect::DEPTH,
            Self::Clear | Self::Keep | Self::ClearStencil | Self::ClearDepth => Aspect::DEPTH | Aspect::STENCIL,
        }
    }

    fn declare<X>(self, pass: &mut Pass<'_, '_, kind::Raster, X>, texture: Texture) -> Texture {
        match self {
            Self::Clear => pass.depth(texture, Load::Clear(1.0)),
            Self::Keep | Self::WriteDepthSampleStencil => pass.depth(texture, Load::Keep),
            Self::ClearStencil => pass.depth_stencil(texture, Load::Keep, Load::Clear(1)),
            Self::ClearDepth => pass.depth_stencil(texture, Load::Clear(1.0), Load::Keep),
            Self::WriteStencil => pass.stencil(texture, Load::Clear(1)),
            Self::WriteStencilSampleDepth => pass.stencil(texture, Load::Keep),
            Self::Test => {
                pass.depth_test(texture);
                texture
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub layers: Layers,
    pub color: Option<(Id, Load<[f32; 4]>)>,
    pub color_resolve: Option<Id>,
    pub depth: Option<(Id, DepthUse)>,
    pub depth_resolve: Option<Id>,
    pub shading_rate: Option<Id>,
}

impl Targets {
    /// Gives the half of the depth attachment that the fragment shader samples, if it does.
    pub fn declare<X>(&self, pass: &mut Pass<'_, '_, kind::Raster, X>, resources: &mut Resources) -> Option<Texture> {
        match &self.layers {
            Layers::Flat => &mut *pass,
            Layers::Layered(_) => pass.layered(),
            Layers::Multiview(_) => pass.multiview(),
            Layers::Slices(slices) => pass.layered().slices(slices.clone()),
        };
        if let Some(id) = self.shading_rate {
            pass.shading_rate(resources.texture(id), [TILE; 2]);
        }
        if let Some((id, load)) = self.color {
            let color = self.part(resources, id);
            resources.wrote_texture(id, pass.color(color, load));
            if let Some(id) = self.color_resolve {
                resources.wrote_texture(id, pass.resolve(color, self.part(resources, id)));
            }
        }
        let (id, usage) = self.depth?;
        let depth = self.part(resources, id);
        let sampled = match usage {
            DepthUse::WriteStencilSampleDepth => Some(depth),
            DepthUse::WriteDepthSampleStencil => Some(depth.view_as(Format::Stencil8)),
            _ => None,
        };
        resources.wrote_texture(id, usage.declare(pass, depth));
        if let Some(half) = sampled {
            pass.sample(half);
        }
        if let Some(id) = self.depth_resolve {
            let target = self.part(resources, id);
            resources.wrote_texture(id, pass.resolve_depth(depth, target, ResolveMode::Min, ResolveMode::First));
        }
        sampled
    }

    fn part(&self, resources: &Resources, id: Id) -> Texture {
        match &self.layers {
            Layers::Layered(layers) | Layers::Multiview(layers) => resources.texture(id).layers(layers.clone()),
            Layers::Flat | Layers::Slices(_) => resources.texture(id),
        }
    }
}
