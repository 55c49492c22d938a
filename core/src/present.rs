//! What the back ends' windows have in common.

use crate::{Backend, Format, Renderer, Result};

/// A window's images. Acquire one, import it into a frame, submit the frame, and present.
///
/// Each back end's `Swapchain` implements it, so one loop serves them all.
pub trait Presenter {
    /// The back end that draws into the window.
    type Backend: Backend;

    /// Gives the window's new inner size in pixels. A size of zero means that it is minimised.
    fn resize(&mut self, size: [u32; 2]);

    /// Whether to wait for the display's refresh, as it does at first.
    fn set_vsync(&mut self, vsync: bool);

    /// Whether the images encode linear colour as sRGB, as they do at first if they can, or show values as they are
    /// written.
    fn set_srgb(&mut self, srgb: bool);

    /// The format of the images to come.
    fn format(&self) -> Format;

    /// The image to draw next, or `None` while the window has no area. Each frame must draw all of it.
    ///
    /// Until it is presented, this gives the same image. Do not import it after that.
    fn acquire(
        &mut self,
        renderer: &mut Renderer<Self::Backend>,
    ) -> Result<Option<<Self::Backend as Backend>::TextureImport>>;

    /// Shows the acquired image, after the frames submitted so far. It does nothing if there is none.
    fn present(&mut self, renderer: &mut Renderer<Self::Backend>) -> Result<()>;
}
