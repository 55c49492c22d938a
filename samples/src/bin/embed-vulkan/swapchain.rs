//! The engine's own swapchain.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use framewright::{State, TextureDesc, Usage};
use framewright_vulkan::{TextureImport, format_from_vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use crate::device::Gpu;

pub struct Image {
    pub import: TextureImport,
    pub drawn: vk::Semaphore,
}

pub struct Swapchain {
    pub format: vk::SurfaceFormatKHR,
    pub images: Vec<Image>,
    pub is_stale: bool,
    raw: vk::SwapchainKHR,
    api: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    surface_api: khr::surface::Instance,
    gpu: Arc<Gpu>,
    pub window: Window,
}

impl Swapchain {
    pub fn new(gpu: &Arc<Gpu>, window: Window) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        let surface_api = khr::surface::Instance::new(&gpu.entry, &gpu.instance);
        // SAFETY: the instance has the window system's extensions, and the window outlives the surface.
        let (surface, formats) = unsafe {
            let surface = ash_window::create_surface(&gpu.entry, &gpu.instance, display, handle, None)?;
            let presents = surface_api.get_physical_device_surface_support(gpu.physical, gpu.queue.family, surface)?;
            ensure!(presents, "the device cannot present to this window");
            (surface, surface_api.get_physical_device_surface_formats(gpu.physical, surface)?)
        };
        let is_srgb = |offer: &_| {
            matches!(offer, vk::SurfaceFormatKHR { format: vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB, .. })
        };
        let format = formats.into_iter().find(is_srgb).context("the window has no sRGB format")?;
        let (raw, api) = (vk::SwapchainKHR::null(), khr::swapchain::Device::new(&gpu.instance, &gpu.device));
        Ok(Self {
            format,
            images: Vec::new(),
            is_stale: true,
            raw,
            api,
            surface,
            surface_api,
            gpu: gpu.clone(),
            window,
        })
    }

    /// The index of the next image, or `None` if this frame must be skipped.
    pub fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<usize>> {
        if self.is_stale {
            self.rebuild()?;
        }
        if self.images.is_empty() {
            return Ok(None);
        }
        // SAFETY: the frame that last waited for the semaphore has finished.
        let outcome = unsafe { self.api.acquire_next_image(self.raw, u64::MAX, acquired, vk::Fence::null()) };
        self.is_stale = outcome == Err(vk::Result::ERROR_OUT_OF_DATE_KHR);
        Ok(if self.is_stale { None } else { Some(outcome?.0 as usize) })
    }

    pub fn present(&mut self, index: usize) -> Result<()> {
        let (waits, chains, indices) = ([self.images[index].drawn], [self.raw], [index as u32]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&chains).image_indices(&indices);
        // SAFETY: a submitted frame leaves the image ready to present, and signals the semaphore.
        let outcome = unsafe { self.api.queue_present(self.gpu.queue.raw, &info) };
        self.is_stale |= outcome == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) || outcome?;
        Ok(())
    }

    fn rebuild(&mut self) -> Result<()> {
        self.release();
        // SAFETY: the device can present to the surface.
        let offers =
            unsafe { self.surface_api.get_physical_device_surface_capabilities(self.gpu.physical, self.surface) }?;
        let (width, height) = match offers.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => self.window.inner_size().into(),
            vk::Extent2D { width, height } => (width, height),
        };
        let desc = TextureDesc::new(width, height, format_from_vk(self.format.format).context("unknown format")?);
        if desc.is_empty() {
            return Ok(());
        }
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count(offers.min_image_count)
            .image_format(self.format.format)
            .image_color_space(self.format.color_space)
            .image_extent(vk::Extent2D { width, height })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(offers.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO);
        // SAFETY: the surface offers these values. The engine imports an image only once it has acquired it, waits
        // for that at the colour attachment stage, and destroys it only when the device is idle.
        unsafe {
            self.raw = self.api.create_swapchain(&info, None)?;
            for image in self.api.get_swapchain_images(self.raw)? {
                let import = TextureImport::new(image, desc, Usage::ATTACHMENT, State::ACQUIRED, State::PRESENT);
                self.images.push(Image { import, drawn: self.gpu.device.create_semaphore(&Default::default(), None)? });
            }
        }
        self.is_stale = false;
        Ok(())
    }

    fn release(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the device is idle.
        unsafe {
            self.images.drain(..).for_each(|image| self.gpu.device.destroy_semaphore(image.drawn, None));
            self.api.destroy_swapchain(std::mem::take(&mut self.raw), None);
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.release();
        // SAFETY: its swapchain is gone.
        unsafe { self.surface_api.destroy_surface(self.surface, None) };
    }
}
