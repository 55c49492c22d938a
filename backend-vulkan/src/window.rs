//! A swapchain, for those who have none.

use std::any::Any;
use std::sync::Arc;

use ash::{khr, vk};
use framewright::{Access, Error, ErrorKind, Format, Layout, Queue, Renderer, Result, State, TextureDesc, Usage};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use crate::backend::Vulkan;
use crate::commands::{self, CommandPools};
use crate::error::{During, ensure, failure};
use crate::format::{flags_where, format_to_vk, image_usage};
use crate::gpu::{Gpu, Owned};
use crate::headless;
use crate::import::{Owner, TextureImport};
use crate::instance::{Instance, load_entry};
use crate::settings::Settings;

/// The stage at which the queue waits for an acquired image.
const FIRST_USE: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;

impl Vulkan {
    /// Starts a device of its own that can draw into `window`, whose inner size in pixels is `size`.
    pub fn windowed(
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
        let formats = formats.during("list the window's formats")?;
        let is_offered = |&format: &Format| {
            let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
            formats.contains(&vk::SurfaceFormatKHR { format: format_to_vk(format), color_space })
        };
        let preferred =
            [Format::Bgra8Srgb, Format::Rgba8Srgb, Format::Bgra8Unorm, Format::Rgba8Unorm, Format::Rgb10A2Unorm];
        let formats: Vec<_> = preferred.into_iter().filter(is_offered).collect();
        ensure!(!formats.is_empty(), UnsupportedFormat, "the window offers no format that Framewright knows");
        let wanted = Wanted { size, format: formats[0], vsync: true };
        Ok((
            renderer,
            Swapchain { images: None, unretired: None, held: None, is_stale: false, wanted, formats, surface, gpu },
        ))
    }
}

struct Surface {
    raw: vk::SurfaceKHR,
    api: khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<dyn Any + Send + Sync>,
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: each chain keeps its surface alive, so none is left.
        unsafe { self.api.destroy_surface(self.raw, None) }
    }
}

/// A `VkSwapchainKHR`. Imports of its images keep it alive.
struct Chain {
    raw: vk::SwapchainKHR,
    api: khr::swapchain::Device,
    _surface: Arc<Surface>,
    _gpu: Arc<Gpu>,
}

impl Drop for Chain {
    fn drop(&mut self) {
        // SAFETY: `Images` has waited for the presents, and the renderer keeps an import until its frames retire.
        unsafe { self.api.destroy_swapchain(self.raw, None) }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Wanted {
    size: [u32; 2],
    format: Format,
    vsync: bool,
}

struct Image {
    import: TextureImport,
    /// Makes the image fit to present, in case no frame touches it.
    prepare: vk::CommandBuffer,
    prepared: Owned<vk::Fence>,
    acquired: Owned<vk::Semaphore>,
    drawn: Owned<vk::Semaphore>,
}

struct Images {
    each: Vec<Image>,
    /// For the next acquire, which does not know its image yet.
    spare: Owned<vk::Semaphore>,
    pools: CommandPools,
    chain: Arc<Chain>,
    made_for: Wanted,
    gpu: Arc<Gpu>,
}

impl Drop for Images {
    fn drop(&mut self) {
        let _guard = self.gpu.lock_queues();
        // Vulkan 1.3 has no other way to learn that a present is done with its semaphore.
        // SAFETY: the lock keeps the renderer off the queue.
        let _ = unsafe { self.gpu.device.queue_wait_idle(self.gpu.main.raw) };
    }
}

/// A window's images. Acquire one, import it into a frame, submit the frame, and present.
pub struct Swapchain {
    images: Option<Images>,
    /// The chain that has the window. The next one must name it, even if the window was minimised in between.
    unretired: Option<Arc<Chain>>,
    /// The image that has been acquired and not yet presented.
    held: Option<u32>,
    is_stale: bool,
    wanted: Wanted,
    /// Those that the window offers, sRGB first.
    formats: Vec<Format>,
    surface: Arc<Surface>,
    gpu: Arc<Gpu>,
}

impl Swapchain {
    /// Gives the window's new inner size in pixels. A size of zero means that it is minimised.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.wanted.size = size;
    }

    /// Whether to wait for the display's refresh, as it does at first.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.wanted.vsync = vsync;
    }

    /// Whether the images encode linear colour as sRGB, as they do at first, or show values as they are written.
    pub fn set_srgb(&mut self, srgb: bool) {
        let suits = |format: &&Format| matches!(format, Format::Bgra8Srgb | Format::Rgba8Srgb) == srgb;
        self.wanted.format = self.formats.iter().find(suits).copied().unwrap_or(self.wanted.format);
    }

    /// The format of the images to come.
    pub fn format(&self) -> Format {
        self.wanted.format
    }

    /// The image to draw next, or `None` while the window has no area. Each frame finds it empty.
    ///
    /// Until it is presented, this returns the same image. After that, importing it is an error.
    pub fn acquire(&mut self, renderer: &mut Renderer<Vulkan>) -> Result<Option<TextureImport>> {
        // A window that is being dragged can outdate a swapchain as soon as it is made.
        const ATTEMPTS: usize = 3;
        self.check(renderer)?;
        for _ in 0..ATTEMPTS {
            if self.wanted.size.contains(&0) {
                break;
            }
            if self.is_stale || self.images.as_ref().is_none_or(|images| images.made_for != self.wanted) {
                self.rebuild()?;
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

    /// Shows the acquired image, after the frames submitted so far. It does nothing if there is none.
    pub fn present(&mut self, renderer: &mut Renderer<Vulkan>) -> Result<()> {
        self.check(renderer)?;
        if let (Some(index), Some(images)) = (self.held.take(), &mut self.images) {
            self.is_stale = true;
            self.is_stale = !images.present(index)?;
        }
        Ok(())
    }

    fn check(&self, renderer: &Renderer<Vulkan>) -> Result<()> {
        ensure!(Arc::ptr_eq(&self.gpu, &renderer.backend().gpu), ForeignHandle, "the swapchain is another renderer's");
        Ok(())
    }

    fn rebuild(&mut self) -> Result<()> {
        let (gpu, surface) = (&self.gpu, &self.surface);
        // SAFETY: the device can present to the surface.
        let (offers, modes) = unsafe {
            let offers = surface.api.get_physical_device_surface_capabilities(gpu.physical, surface.raw);
            let modes = surface.api.get_physical_device_surface_present_modes(gpu.physical, surface.raw);
            (offers.during("measure the window")?, modes.during("list the window's present modes")?)
        };
        let (least, most, [width, height]) = (offers.min_image_extent, offers.max_image_extent, self.wanted.size);
        let extent = match offers.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => vk::Extent2D {
                width: width.max(least.width).min(most.width),
                height: height.max(least.height).min(most.height),
            },
            fixed => fixed,
        };

        let mut old = self.images.take();
        self.held = None;
        old.iter_mut().flat_map(|old| &mut old.each).for_each(|image| image.import.end_turn());
        let desc = TextureDesc::new(extent.width, extent.height, self.wanted.format);
        if desc.is_empty() {
            return Ok(());
        }
        let is_offered = |usage| offers.supported_usage_flags.contains(image_usage(usage, desc.format));
        let usage = flags_where((Usage::TEXTURE - Usage::STORAGE).iter().map(|usage| (is_offered(usage), usage)));
        let unpaced = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
        let mode = unpaced.into_iter().find(|mode| !self.wanted.vsync && modes.contains(mode));
        let most_images = if offers.max_image_count == 0 { u32::MAX } else { offers.max_image_count };
        // The lowest bit is the most opaque.
        let alpha = 1 << offers.supported_composite_alpha.as_raw().trailing_zeros();
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        // Naming it retires it, even if the call fails.
        let replaced = self.unretired.take();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(offers.min_image_count.max(3).min(most_images))
            .image_format(format_to_vk(desc.format))
            .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(image_usage(usage, desc.format))
            .pre_transform(if offers.supported_transforms.contains(upright) {
                upright
            } else {
                offers.current_transform
            })
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(mode.unwrap_or(vk::PresentModeKHR::FIFO))
            .old_swapchain(replaced.as_ref().map_or(vk::SwapchainKHR::null(), |chain| chain.raw));
        let api = khr::swapchain::Device::new(&gpu.instance, &gpu.device);
        // SAFETY: the surface offers each of these values.
        let raw = unsafe { api.create_swapchain(&info, None) }.during("make a swapchain")?;
        let chain = Arc::new(Chain { raw, api, _surface: surface.clone(), _gpu: gpu.clone() });
        self.unretired = Some(chain.clone());
        self.images = Some(Images::new(gpu, chain, desc, usage, self.wanted)?);
        self.is_stale = false;
        Ok(())
    }
}

impl Images {
    fn new(gpu: &Arc<Gpu>, chain: Arc<Chain>, desc: TextureDesc, usage: Usage, made_for: Wanted) -> Result<Self> {
        // SAFETY: the default description is valid.
        let semaphore =
            || gpu.own(unsafe { gpu.device.create_semaphore(&Default::default(), None) }, "make a semaphore");
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the chain is alive.
        let raws = unsafe { chain.api.get_swapchain_images(chain.raw) }.during("list a swapchain's images")?;
        let (spare, pools) = (semaphore()?, CommandPools::default());
        let mut images = Self { each: Vec::new(), spare, pools, chain, made_for, gpu: gpu.clone() };
        for raw in raws {
            // Ending where it starts, a frame can be followed by another before the present.
            let exit = State::new(Access::COLOR_ATTACHMENT, Layout::Present);
            // SAFETY: the image is as described, its owner keeps it alive, and its turn lasts only while it is acquired.
            let import = unsafe { TextureImport::new(raw, desc, usage, State::ACQUIRED, exit) };
            let image = Image {
                import: import.owned_by(Owner { gpu: gpu.clone(), _keep: images.chain.clone() }),
                prepare: record_prepare(gpu, &mut images.pools, raw)?,
                // SAFETY: the description is valid.
                prepared: gpu.own(unsafe { gpu.device.create_fence(&signalled, None) }, "make a fence")?,
                acquired: semaphore()?,
                drawn: semaphore()?,
            };
            images.each.push(image);
        }
        Ok(images)
    }

    /// Acquires an image and makes the queue wait for it, unless the chain is out of date.
    ///
    /// A submission of its own consumes the semaphore, so nothing depends on a frame coming.
    fn acquire(&mut self) -> Result<Option<u32>> {
        let (gpu, chain) = (&self.gpu, &self.chain);
        // SAFETY: no other image is acquired, and the spare semaphore's last wait is over.
        let index =
            match unsafe { chain.api.acquire_next_image(chain.raw, u64::MAX, self.spare.raw, vk::Fence::null()) } {
                Ok((index, _is_suboptimal)) => index,
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
                Err(code) => return Err(failure(code, "acquire an image")),
            };
        let image = &mut self.each[index as usize];
        let waits = [vk::SemaphoreSubmitInfo::default().semaphore(self.spare.raw).stage_mask(FIRST_USE)];
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(image.prepare)];
        let work = vk::SubmitInfo2::default().wait_semaphore_infos(&waits).command_buffer_infos(&commands);
        // SAFETY: once the fence is signalled, this image's commands and old semaphore are free.
        unsafe {
            gpu.device.wait_for_fences(&[image.prepared.raw], true, u64::MAX).during("wait for an image")?;
            gpu.device.reset_fences(&[image.prepared.raw]).during("reset a fence")?;
            gpu.submit(Queue::Main, work, image.prepared.raw)?;
        }
        std::mem::swap(&mut self.spare, &mut image.acquired);
        Ok(Some(index))
    }

    /// Returns whether the chain still suits the window.
    fn present(&mut self, index: u32) -> Result<bool> {
        let (gpu, image) = (&self.gpu, &mut self.each[index as usize]);
        image.import.end_turn();
        let (drawn, chains, indices) = ([image.drawn.raw], [self.chain.raw], [index]);
        let signal =
            vk::SemaphoreSubmitInfo::default().semaphore(drawn[0]).stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&chains).image_indices(&indices);
        // SAFETY: the image has been acquired since its semaphore was last awaited, and is in the layout to present.
        let outcome = unsafe {
            gpu.submit(Queue::Main, vk::SubmitInfo2::default().signal_semaphore_infos(&[signal]), vk::Fence::null())?;
            let _guard = gpu.lock_queues();
            self.chain.api.queue_present(gpu.main.raw, &info)
        };
        match outcome {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            outcome => outcome.map(|is_suboptimal| !is_suboptimal).during("present"),
        }
    }
}

fn record_prepare(gpu: &Arc<Gpu>, pools: &mut CommandPools, image: vk::Image) -> Result<vk::CommandBuffer> {
    let whole =
        vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
    let barriers = [vk::ImageMemoryBarrier2::default()
        .src_stage_mask(FIRST_USE)
        .dst_stage_mask(FIRST_USE)
        .new_layout(vk::ImageLayout::PRESENT_SRC_KHR)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image)
        .subresource_range(whole)];
    let commands = pools.begin(gpu, Queue::Main, vk::CommandBufferLevel::PRIMARY, &Default::default())?;
    // SAFETY: the command buffer is recording, and the image is alive.
    unsafe {
        gpu.device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
    };
    commands::end(gpu, commands).map(|()| commands)
}
