//! The separable filter: a declarative pass given by its weights.

use super::Graph;
use crate::Result;
use crate::check::Size;
use crate::declared::{Body, Contents, PassKind, Role};
use crate::error::ensure;
use crate::resource::{Access, Shape, Texture};

/// Radii are rounded up to one of these, so that an animated filter needs few kernels and few plans.
const RADIUS_CLASSES: [u16; 20] = [0, 1, 2, 3, 5, 7, 10, 14, 19, 24, 32, 40, 48, 64, 96, 128, 176, 240, 352, 512];

impl Graph<'_> {
    /// Convolves `source` into `target`, of the same size, along rows and then columns. Edges clamp.
    ///
    /// The filter is symmetric: each list of weights runs from the centre outward, to a radius of at most 512.
    /// `&[1.0]` leaves an axis alone. The renderer needs a [rewriter](Self::ensure_filter_rewriter).
    #[track_caller]
    #[must_use = "later passes need the new handle"]
    pub fn filter(
        &mut self,
        name: &str,
        source: Texture,
        target: Texture,
        horizontal: &[f32],
        vertical: &[f32],
    ) -> Texture {
        self.begin_pass(name, PassKind::Compute, Body::Empty);
        let radii =
            check_pictures(source, target).and_then(|()| Ok([radius_class(horizontal)?, radius_class(vertical)?]));
        if let Some(radii) = self.require(target, radii) {
            let stored = &mut self.declared.payload.weights;
            let weights = stored.len() as u32;
            for (given, radius) in [horizontal, vertical].into_iter().zip(radii) {
                let end = stored.len() + usize::from(radius) + 1;
                stored.extend_from_slice(given);
                stored.resize(end, 0.0);
            }
            let is_signed = horizontal.iter().chain(vertical).any(|&weight| weight < 0.0);
            self.open_pass().body = Body::Filter { radii, is_signed, weights };
        }
        self.add_use(source, Access::COMPUTE_SAMPLE, Contents::Read, Role::Plain);
        self.add_use(target, Access::COMPUTE_WRITE, Contents::Replace, Role::Plain)
    }
}

fn radius_class(weights: &[f32]) -> Result<u16> {
    ensure!(
        !weights.is_empty() && weights.iter().all(|weight| weight.is_finite()),
        Invalid,
        "a filter needs at least one weight, and all finite"
    );
    let radius = weights.len() - 1;
    let class = RADIUS_CLASSES.into_iter().find(|&class| usize::from(class) >= radius);
    class.ok_or_else(|| {
        crate::Error::new(crate::ErrorKind::Limit, format!("a filter's radius is at most 512, not {radius}"))
    })
}

fn check_pictures(source: Texture, target: Texture) -> Result<()> {
    let is_viewed = source.reference.view.or(target.reference.view).is_some();
    ensure!(!is_viewed, Invalid, "a filter takes textures in their own formats");
    let (source, target) = (source.desc(), target.desc());
    for desc in [source, target] {
        let is_picture = desc.layers == 1 && desc.mips == 1 && desc.samples == 1 && desc.shape != Shape::Volume;
        ensure!(is_picture, Invalid, "a filter works on one flat picture, not on {}", Size(desc));
        ensure!(!desc.format.is_integer(), UnsupportedFormat, "a filter cannot work on {:?}", desc.format);
    }
    ensure!(target.format.is_writable_color(), UnsupportedFormat, "a filter cannot write {:?}", target.format);
    let is_skipped = source.is_empty() || target.is_empty();
    ensure!(
        is_skipped || source.extent(0) == target.extent(0),
        SizeMismatch,
        "a filter needs equal sizes, not {} and {}",
        Size(source),
        Size(target)
    );
    Ok(())
}
