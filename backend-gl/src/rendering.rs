//! Render passes: their framebuffers, clears and resolves.

use framewright::backend::{DepthAttachment, Load, Rendering, View};
use framewright::{Layout, Rect, Result, Shape, Subresources};

use crate::clear::{clear_color, clear_depth};
use crate::device::Gl;
use crate::format::{attachment_point, is_srgb};
use crate::image::{Origin, Plane};
use crate::raster::Masks;
use crate::sys;
use crate::texture::Sight;
use crate::transfer::Blit;

impl Gl {
    pub(crate) fn plane(&self, view: View) -> Plane {
        let image = self.resources.textures[view.texture].image;
        Plane { image, mip: view.range.mip, layer: view.range.layer, more_layers: 0 }
    }

    /// All that a pass draws to of a view.
    #[inline]
    fn attachment(&mut self, view: View, rendering: &Rendering<'_>) -> Result<Plane> {
        let image = self.resources.seen_by(&self.api, view)?.image;
        let is_sliced = rendering.first_slice > 0 && self.resources.images[image].desc.shape == Shape::Volume;
        let layer = if is_sliced { rendering.first_slice } else { view.range.layer };
        Ok(Plane { image, mip: view.range.mip, layer, more_layers: rendering.layers - 1 })
    }

    pub(crate) fn is_window(&self, plane: Plane) -> bool {
        self.resources.images[plane.image].origin == Origin::Window
    }

    /// A texture like a plane of the window, with any contents.
    pub(crate) fn window_stand_in(&mut self, plane: Plane) -> Result<Plane> {
        let target = self.resources.images[plane.image].target();
        let sight = Sight::new(Subresources::FIRST, target);
        let stand_in = self.resources.images.stand_in(&self.api, plane.image, sight)?;
        stand_in.filled = None;
        Ok(Plane { image: stand_in.image, ..plane })
    }

    pub(crate) fn open_pass(&mut self, rendering: &Rendering<'_>) -> Result<()> {
        self.geometry.prepare(&self.api)?;
        self.moment.advance();
        self.shadow.speak_any(&self.api);
        self.visibility.require(&self.api, sys::FRAMEBUFFER_BARRIER_BIT);
        self.pass.planes.clear();
        self.pass.blits.clear();
        self.pass.discards.clear();

        let is_read_only = |depth: &DepthAttachment| depth.view.layout == Layout::ReadOnly;
        let colors = rendering.colors.iter().map(|color| (color.view, color.load == Load::Keep, color.store));
        let depth = rendering.depth.iter().map(|depth| (depth.view, true, depth.store || is_read_only(depth)));
        // Framebuffer 0 takes no textures, and cannot lose its colour: in such company its planes have stand-ins.
        let is_direct = rendering.colors.len() == 1
            && colors.clone().chain(depth.clone()).all(|(view, ..)| self.is_window(self.plane(view)));
        for (location, (view, keeps, stores)) in colors.chain(depth).enumerate() {
            let (mut plane, format) = (self.attachment(view, rendering)?, self.resources.textures[view.texture].format);
            if self.is_window(plane) && !is_direct {
                let window = plane;
                plane = self.window_stand_in(window)?;
                if keeps {
                    self.blit_planes(window, plane, Blit::within(rendering.area))?;
                }
                if stores && view.layout != Layout::ReadOnly {
                    self.pass.blits.push([plane, window]);
                }
            } else if !stores && !is_direct && self.api.features.full {
                self.pass.discards.push(attachment_point(format, location));
            }
            let resolve = match rendering.colors.get(location) {
                Some(color) => color.resolve,
                None => rendering.depth.and_then(|depth| depth.resolve).map(|resolve| resolve.view),
            };
            if let Some(resolve) = resolve {
                let target = self.attachment(resolve, rendering)?;
                self.pass.blits.push([plane, target]);
            }
            self.pass.planes.push(plane);
        }

        let pass = &mut self.pass;
        pass.framebuffer = self.resources.images.framebuffer(&self.api, pass.planes.all())?;
        (pass.size, pass.area) = (rendering.size, rendering.area);
        (pass.viewport, pass.scissor) = (rendering.area, rendering.area);
        pass.encodes_srgb = rendering.formats.colors().iter().copied().any(is_srgb);
        pass.depth_layout = rendering.depth.as_ref().map_or(Layout::Attachment, |depth| depth.view.layout);
        pass.is_open = true;
        self.clear_attachments(rendering);
        Ok(())
    }

    fn clear_attachments(&mut self, rendering: &Rendering<'_>) {
        for (location, color) in (0..).zip(rendering.colors) {
            if let Load::Clear(value) = color.load {
                self.prepare_clear();
                clear_color(&self.api, location, value);
            }
        }
        if let Some((attachment, format)) = rendering.depth.zip(rendering.formats.depth()) {
            let (depth, stencil) = (cleared(attachment.depth), cleared(attachment.stencil));
            let depth = depth.filter(|_| format.has_depth());
            let stencil = stencil.filter(|_| format.has_stencil());
            if depth.is_some() || stencil.is_some() {
                self.prepare_clear();
                clear_depth(&self.api, depth, stencil);
            }
        }
    }

    fn prepare_clear(&mut self) {
        self.resume_pass();
        self.shadow.masks(&self.api, &Masks::ALL);
    }

    pub(crate) fn close_pass(&mut self) -> Result<()> {
        self.pass.is_open = false;
        self.moment.advance();
        if !self.pass.blits.all().is_empty() {
            let blits = self.pass.blits;
            self.shadow.speak_any(&self.api);
            for &[from, to] in blits.all() {
                // Samples are averaged as linear colour.
                let from_desc = self.resources.images[from.image].desc;
                let converts = is_srgb(from_desc.format) && from_desc.samples > 1;
                for step in 0..=from.more_layers {
                    let [from, to] = [from, to].map(|all| Plane { layer: all.layer + step, more_layers: 0, ..all });
                    self.blit_planes(from, to, Blit { converts, ..Blit::within(self.pass.area) })?;
                }
            }
        }
        let discards = self.pass.discards.all();
        if !discards.is_empty() {
            let Rect { x, y, width, height } = self.pass.area;
            let [x, y, width, height] = [x, y, width, height].map(|number| number as i32);
            let (count, points) = (discards.len() as i32, discards.as_ptr());
            self.shadow.draw_framebuffer(&self.api, self.pass.framebuffer);
            // SAFETY: the context is current, and reads `count` attachment points.
            unsafe { self.api.InvalidateSubFramebuffer(sys::DRAW_FRAMEBUFFER, count, points, x, y, width, height) };
        }
        Ok(())
    }
}

fn cleared<T>(load: Load<T>) -> Option<T> {
    if let Load::Clear(value) = load { Some(value) } else { None }
}
