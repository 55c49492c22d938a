//! A swapchain, for those who have none.

mod images;
mod output;
mod surface;

use std::sync::Arc;

use ash::{khr, vk};
use framewright::backend::{FrameId, with_drivers_locked};
use framewright::{Error, ErrorKind, Format, Presenter, Renderer, Result, TextureDesc, Usage};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use self::images::Images;
pub use self::output::{Output, PresentMode};
use self::surface::{Chain, Surface};
use crate::backend::Vulkan;
use crate::error::{During, ensure};
use crate::facts::own_usage;
use crate::format::{flags_where, format_to_vk, image_usage};
use crate::gpu::Gpu;
use crate::headless;
use crate::import::TextureImport;
use crate::instance::{Instance, load_entry};
use crate::settings::Settings;

impl Vulkan {
    /// Starts a device of its own that can draw into `window`, whose inner size in pixels is `size`.
    pub fn windowed(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        size: [u32; 2],
        settings: &Settings,
    ) -> Result<(Renderer<Self>, Swapchain)> {
        with_drivers_locked(|| Self::open_window(window, size, settings))
    }

    fn open_window(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        size: [u32; 2],
        settings: &Settings,
    ) -> Result<(Renderer<Self>, Swapchain)> {
        let no_handle = |error: HandleError| Error::new(ErrorKind::Unsupported, format!("no window handle: {error}"));
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display).during("use this window system")?;
        let instance = Arc::new(Instance::new(load_entry()?, settings, extensions)?);
        // SAFETY: the instance has the extensions, and the surface keeps both it and the window alive.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) };
        let surface = Arc::new(Surface {
            raw: raw.during("make a surface")?,
            api: khr::surface::Instance::new(&instance.entry, &instance.raw),
            _instance: instance.clone(),
            _window: window,
        });

        // SAFETY: the device and the surface are of one instance, and the family exists.
        let presents = |device, family| unsafe {
            surface.api.get_physical_device_surface_support(device, family, surface.raw) == Ok(true)
        };
        let renderer = headless::start(instance, settings, &[khr::swapchain::NAME], &presents)?;
        let gpu = renderer.backend().gpu.clone();
        // SAFETY: the device can present to the surface.
        let formats = unsafe { surface.api.get_physical_device_surface_formats(gpu.physical, surface.raw) };
        let outputs = Output::among(&formats.during("list the window's formats")?);
        ensure!(!outputs.is_empty(), UnsupportedFormat, "the window offers no format that Framewright knows");
        // SAFETY: as above.
        let modes = unsafe { surface.api.get_physical_device_surface_present_modes(gpu.physical, surface.raw) };
        let modes = PresentMode::among(&modes.during("list the window's present modes")?);
        let (output, format) = outputs[0];
        let wanted = Wanted { size, output, format, mode: PresentMode::Fifo };
        Ok((
            renderer,
            Swapchain {
                images: None,
                unretired: None,
                held: None,
                is_stale: false,
                made_for: None,
                wanted,
                outputs,
                modes,
                surface,
                gpu,
            },
        ))
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Wanted {
    size: [u32; 2],
    output: Output,
    format: Format,
    mode: PresentMode,
}

/// A window's images. Acquire one, import it into a frame, submit the frame, and present.
pub struct Swapchain {
    images: Option<Images>,
    /// The chain that has the window. The next one must name it, even if the window was minimised in between.
    unretired: Option<Arc<Chain>>,
    /// The image that has been acquired and not yet presented.
    held: Option<u32>,
    is_stale: bool,
    /// What was wanted when the images were made, and the size that the surface gave.
    made_for: Option<(Wanted, vk::Extent2D)>,
    wanted: Wanted,
    /// Those that the window offers, sRGB first.
    outputs: Vec<(Output, Format)>,
    modes: Vec<PresentMode>,
    surface: Arc<Surface>,
    gpu: Arc<Gpu>,
}

impl Presenter for Swapchain {
    type Backend = Vulkan;

    fn resize(&mut self, size: [u32; 2]) {
        self.wanted.size = size;
    }

    fn set_vsync(&mut self, vsync: bool) {
        let mut unpaced = [PresentMode::Mailbox, PresentMode::Immediate].into_iter();
        self.wanted.mode = unpaced.find(|mode| !vsync && self.modes.contains(mode)).unwrap_or(PresentMode::Fifo);
    }

    fn set_srgb(&mut self, srgb: bool) {
        let suitable: &[Output] = if srgb { &[Output::Srgb] } else { &[Output::Unorm, Output::TenBit] };
        if let Some(&offered) = self.outputs.iter().find(|(output, _)| suitable.contains(output)) {
            (self.wanted.output, self.wanted.format) = offered;
        }
    }

    fn format(&self) -> Format {
        self.wanted.format
    }

    fn acquire(&mut self, renderer: &mut Renderer<Vulkan>) -> Result<Option<TextureImport>> {
        self.check(renderer)?;
        self.next_image().map_err(|error| self.name_frame(error, renderer))
    }

    fn present(&mut self, renderer: &mut Renderer<Vulkan>) -> Result<()> {
        self.check(renderer)?;
        if let (Some(index), Some(images)) = (self.held.take(), &mut self.images) {
            self.is_stale = true;
            let presented = images.present(index);
            self.is_stale = !presented.map_err(|error| self.name_frame(error, renderer))?;
        }
        Ok(())
    }
}

impl Swapchain {
    /// What the window's images can hold.
    pub fn outputs(&self) -> Vec<Output> {
        self.outputs.iter().map(|&(output, _)| output).collect()
    }

    /// Chooses what the images hold, from the next that is acquired.
    pub fn set_output(&mut self, output: Output) -> Result<()> {
        let offered = self.outputs.iter().find(|offered| offered.0 == output);
        let refusal =
            || Error::new(ErrorKind::Unsupported, format!("the window offers {:?}, not {output:?}", self.outputs()));
        (self.wanted.output, self.wanted.format) = *offered.ok_or_else(refusal)?;
        Ok(())
    }

    /// The ways in which the window can show its images.
    pub fn present_modes(&self) -> &[PresentMode] {
        &self.modes
    }

    /// Chooses among them, from the next image that is acquired.
    pub fn set_present_mode(&mut self, mode: PresentMode) -> Result<()> {
        ensure!(self.modes.contains(&mode), Unsupported, "the window offers {:?}, not {mode:?}", self.modes);
        self.wanted.mode = mode;
        Ok(())
    }

    fn next_image(&mut self) -> Result<Option<TextureImport>> {
        // A window that is being dragged can outdate a swapchain as soon as it is made.
        const ATTEMPTS: usize = 3;
        for _ in 0..ATTEMPTS {
            if self.wanted.size.contains(&0) {
                break;
            }
            let offers = self.surface.offers(&self.gpu)?;
            // Not every driver reports a swapchain that no longer fits its window.
            if self.is_stale || self.made_for != Some((self.wanted, offers.current_extent)) {
                self.rebuild(&offers)?;
            }
            let Some(images) = &mut self.images else { break };
            if self.held.is_none() {
                // It stays so if the next step fails halfway.
                self.is_stale = true;
                self.held = images.acquire()?;
                self.is_stale = self.held.is_none();
            }
            if let Some(index) = self.held {
                return Ok(Some(images.each[index as usize].import.clone()));
            }
        }
        Ok(None)
    }

    /// Says which frame a wait that timed out was for.
    #[cold]
    fn name_frame(&self, error: Error, renderer: &mut Renderer<Vulkan>) -> Error {
        if error.kind() != ErrorKind::Timeout {
            return error;
        }
        let next = renderer.backend().next_frame();
        match renderer.poll().map(|retired| FrameId(retired.0 + 1)) {
            Ok(oldest) if oldest < next => self.gpu.timeout.unfinished(oldest),
            Ok(_) => self.gpu.timeout.expired(format_args!("the window has no image free for frame {}", next.0)),
            Err(error) => error,
        }
    }

    fn check(&self, renderer: &Renderer<Vulkan>) -> Result<()> {
        ensure!(Arc::ptr_eq(&self.gpu, &renderer.backend().gpu), ForeignHandle, "the swapchain is another renderer's");
        Ok(())
    }

    fn rebuild(&mut self, offers: &vk::SurfaceCapabilitiesKHR) -> Result<()> {
        let (gpu, surface) = (&self.gpu, &self.surface);
        let (least, most, [width, height]) = (offers.min_image_extent, offers.max_image_extent, self.wanted.size);
        let extent = match offers.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => vk::Extent2D {
                width: width.max(least.width).min(most.width),
                height: height.max(least.height).min(most.height),
            },
            fixed => fixed,
        };

        // Dropping the images would wait too, but could only leak them if that timed out.
        self.images.as_mut().map_or(Ok(()), Images::await_queue)?;
        let mut old = self.images.take();
        (self.held, self.made_for) = (None, None);
        old.iter_mut().flat_map(|old| &mut old.each).for_each(|image| image.import.end_turn());
        let desc = TextureDesc::new(extent.width, extent.height, self.wanted.format);
        if desc.is_empty() {
            return Ok(());
        }
        let is_offered = |usage| offers.supported_usage_flags.contains(image_usage(usage, desc.format));
        let usage =
            flags_where(Usage::TEXTURE.iter().map(|usage| (is_offered(usage), usage))) & own_usage(gpu, desc.format);
        let max_images = if offers.max_image_count == 0 { u32::MAX } else { offers.max_image_count };
        // The lowest bit is the most opaque.
        let alpha = 1 << offers.supported_composite_alpha.as_raw().trailing_zeros();
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // Naming it retires it, even if the call fails.
        let replaced = self.unretired.take();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(offers.min_image_count.max(3).min(max_images))
            .image_format(format_to_vk(desc.format))
            .image_color_space(self.wanted.output.color_space())
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(image_usage(usage, desc.format))
            .pre_transform(if offers.supported_transforms.contains(upright) {
                upright
            } else {
                offers.current_transform
            })
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(self.wanted.mode.raw())
            .old_swapchain(replaced.as_ref().map_or(vk::SwapchainKHR::null(), |chain| chain.raw));
        let api = khr::swapchain::Device::new(&gpu.instance, &gpu.device);
        // SAFETY: the surface offers each of these values.
        let raw = unsafe { api.create_swapchain(&info, None) }.during("make a swapchain")?;
        let chain = Arc::new(Chain { raw, api, _surface: surface.clone(), _gpu: gpu.clone() });
        self.unretired = Some(chain.clone());
        self.images = Some(Images::new(gpu, chain, desc, usage)?);
        self.made_for = Some((self.wanted, offers.current_extent));
        self.is_stale = false;
        Ok(())
    }
}
