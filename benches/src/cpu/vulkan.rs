//! The chain's Vulkan commands. Hand-written code, native passes and the tasks of other graphs all share them.

use anyhow::Result;
use framewright::{Native, Program, Stages};
use framewright_vulkan::ash::{self, khr, vk};
use framewright_vulkan::{RawTexture, Settings, Vulkan};

use super::by_hand::ByHand;
use super::ours::{DrawCode, Ours};
use super::{Entry, Link, Programs, Role, SIDE, Slot, Work};

/// The format of every image.
pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
/// The usage of every image that lasts.
pub const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::STORAGE.as_raw()
        | vk::ImageUsageFlags::SAMPLED.as_raw()
        | vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw()
        | vk::ImageUsageFlags::TRANSFER_SRC.as_raw()
        | vk::ImageUsageFlags::TRANSFER_DST.as_raw(),
);
const AREA: vk::Rect2D =
    vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: vk::Extent2D { width: SIDE, height: SIDE } };
pub(super) const EXTENT: vk::Extent3D = vk::Extent3D { width: SIDE, height: SIDE, depth: 1 };
pub(super) const LAYERS: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

/// An image with a view of all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Picture {
    /// The image.
    pub image: vk::Image,
    /// The view.
    pub view: vk::ImageView,
}

/// How shaders get their images.
pub enum Descriptors {
    /// Pushed in each pass.
    Pushed(khr::push_descriptor::Device),
    /// From sets that are written once, for the picture in each [`Slot`].
    ReadyMade([Picture; 4]),
}

/// The two pipelines of one kind of work.
#[derive(Default)]
struct Pipelines {
    point: vk::PipelineBindPoint,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    handles: [vk::Pipeline; 2],
    /// By the slots that a pass reads and writes.
    sets: [[vk::DescriptorSet; 4]; 4],
}

/// Pipelines and descriptors, and the commands that use them.
pub struct Commands {
    device: ash::Device,
    descriptors: Descriptors,
    pool: vk::DescriptorPool,
    sampler: vk::Sampler,
    compute: Pipelines,
    raster: Pipelines,
}

pub(super) fn entries(programs: &Programs) -> Result<Vec<Entry>> {
    // No other contender names its passes for debuggers.
    let settings = Settings::new().labels(false);
    let mut entries = vec![
        Entry::new("ash, ready-made sets", Role::ByHand, ByHand::new(&settings, programs, false)?),
        Entry::new("ash, push descriptors", Role::ByHand, ByHand::new(&settings, programs, true)?),
    ];
    entries.extend(Ours::entries(|form| {
        let host = Vulkan::headless(&settings)?;
        let gpu = host.backend();
        let queue = gpu.queue(framewright::Queue::Main);
        let device = framewright_vulkan::HostDevice::new(gpu.instance(), gpu.physical_device(), gpu.device(), queue);
        let pushed = Descriptors::Pushed(khr::push_descriptor::Device::new(gpu.instance(), gpu.device()));
        // SAFETY: the device meets the requirements, and `Guest` keeps it for as long as both need it.
        let (renderer, commands) = unsafe { (Vulkan::borrow(device)?, Commands::new(gpu.device(), programs, pushed)?) };
        Ok(Ours::new(renderer, Guest { commands, _host: host }, programs, form))
    })?);
    Ok(entries)
}

/// The draw code of an engine that lends its device to the graph.
struct Guest {
    commands: Commands,
    _host: framewright::Renderer<Vulkan>,
}

impl DrawCode<Vulkan> for Guest {
    #[inline]
    fn record(&self, gpu: &Native<'_, Vulkan>, work: Work, link: Link, from: RawTexture, to: RawTexture) {
        let [from, to] = [from, to].map(|raw| Picture { image: raw.image, view: raw.view });
        // SAFETY: the graph has put both in their layouts, and opened the render pass if the work needs one.
        unsafe { self.commands.record_inside(gpu.command_buffer(), work, link, [from, to]) }
    }
}

impl Commands {
    /// Builds the pipelines.
    ///
    /// # Safety
    /// The device has dynamic rendering and `maintenance4`. It, and what `descriptors` names, outlive the result,
    /// which outlives the work that it records.
    pub unsafe fn new(device: &ash::Device, programs: &Programs, descriptors: Descriptors) -> Result<Self> {
        let sizes = [vk::DescriptorType::STORAGE_IMAGE, vk::DescriptorType::COMBINED_IMAGE_SAMPLER]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 32 });
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(32).pool_sizes(&sizes);
        // SAFETY: the caller vouches for the device.
        unsafe {
            let mut this = Self {
                device: device.clone(),
                descriptors,
                pool: device.create_descriptor_pool(&pool, None)?,
                sampler: device.create_sampler(&vk::SamplerCreateInfo::default(), None)?,
                compute: Pipelines::default(),
                raster: Pipelines::default(),
            };
            this.compute = this.build(Work::Compute, &programs.compute)?;
            this.raster = this.build(Work::Raster, &programs.raster)?;
            Ok(this)
        }
    }

    /// Records a whole pass but for its barriers. `pictures` are what it reads and what it writes.
    ///
    /// # Safety
    /// `commands` is recording outside a render pass, and the pictures are in the best layouts for the work.
    /// The passes of a chain are recorded in order, into one command buffer.
    #[inline]
    pub unsafe fn record(&self, commands: vk::CommandBuffer, work: Work, link: Link, pictures: [Picture; 2]) {
        // SAFETY: the caller's promise covers each command.
        unsafe {
            if work != Work::Raster {
                return self.record_inside(commands, work, link, pictures);
            }
            if link.from == Slot::Source {
                let side = SIDE as f32;
                let viewport = vk::Viewport::default().width(side).height(side).max_depth(1.0);
                self.device.cmd_set_viewport(commands, 0, &[viewport]);
                self.device.cmd_set_scissor(commands, 0, &[AREA]);
            }
            let colors = [vk::RenderingAttachmentInfo::default()
                .image_view(pictures[1].view)
                .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
                .load_op(vk::AttachmentLoadOp::DONT_CARE)];
            let rendering = vk::RenderingInfo::default().render_area(AREA).layer_count(1).color_attachments(&colors);
            self.device.cmd_begin_rendering(commands, &rendering);
            self.record_inside(commands, work, link, pictures);
            self.device.cmd_end_rendering(commands);
        }
    }

    /// # Safety
    /// As for `record`, but for raster work the render pass is open and the viewport set.
    #[inline]
    unsafe fn record_inside(&self, commands: vk::CommandBuffer, work: Work, link: Link, [from, to]: [Picture; 2]) {
        let device = &self.device;
        // SAFETY: the caller's promise covers each command.
        unsafe {
            if work == Work::Copy {
                let region = vk::ImageCopy::default().src_subresource(LAYERS).dst_subresource(LAYERS).extent(EXTENT);
                let (read, written) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
                return device.cmd_copy_image(commands, from.image, read, to.image, written, &[region]);
            }
            let Pipelines { point, layout, handles, sets, .. } =
                if work == Work::Compute { &self.compute } else { &self.raster };
            device.cmd_bind_pipeline(commands, *point, handles[link.program]);
            match &self.descriptors {
                Descriptors::Pushed(push) => self.describe(work, vk::DescriptorSet::null(), [from, to], |writes| {
                    push.cmd_push_descriptor_set(commands, *point, *layout, 0, writes);
                }),
                Descriptors::ReadyMade(_) => {
                    let set = sets[link.from as usize][link.to as usize];
                    device.cmd_bind_descriptor_sets(commands, *point, *layout, 0, &[set], &[]);
                }
            }
            if work == Work::Compute {
                device.cmd_dispatch(commands, 1, 1, 1)
            } else {
                device.cmd_draw(commands, 3, 1, 0, 0)
            }
        }
    }

    #[inline]
    fn describe(
        &self,
        work: Work,
        set: vk::DescriptorSet,
        pictures: [Picture; 2],
        apply: impl FnOnce(&[vk::WriteDescriptorSet<'_>]),
    ) {
        let (kind, image_layout, count) = bindings(work);
        let images = pictures
            .map(|picture| [vk::DescriptorImageInfo { sampler: self.sampler, image_view: picture.view, image_layout }]);
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind);
        apply(&[write.dst_binding(1).image_info(&images[0]), write.dst_binding(2).image_info(&images[1])][..count]);
    }

    /// # Safety
    /// As for `new`.
    unsafe fn build(&self, work: Work, programs: &[Program; 2]) -> Result<Pipelines> {
        let (device, (kind, _, count)) = (&self.device, bindings(work));
        let (point, stage) = match work {
            Work::Compute => (vk::PipelineBindPoint::COMPUTE, vk::ShaderStageFlags::COMPUTE),
            _ => (vk::PipelineBindPoint::GRAPHICS, vk::ShaderStageFlags::FRAGMENT),
        };
        let entry = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1);
        let entries = [1, 2].map(|binding| entry.binding(binding).stage_flags(stage));
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries[..count]);
        if let Descriptors::Pushed(_) = self.descriptors {
            info = info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
        }
        // SAFETY: the caller vouches for the device and the pictures, and the pool has room for 16 sets of each kind.
        unsafe {
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let handles = [pipeline(device, layout, &programs[0])?, pipeline(device, layout, &programs[1])?];
            let mut sets = [[vk::DescriptorSet::null(); 4]; 4];
            if let Descriptors::ReadyMade(pictures) = self.descriptors {
                let info =
                    vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&set_layouts);
                for (index, set) in sets.as_flattened_mut().iter_mut().enumerate() {
                    *set = device.allocate_descriptor_sets(&info)?[0];
                    let pair = [pictures[index / 4], pictures[index % 4]];
                    self.describe(work, *set, pair, |writes| device.update_descriptor_sets(writes, &[]));
                }
            }
            Ok(Pipelines { point, set_layout: set_layouts[0], layout, handles, sets })
        }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // SAFETY: whoever made it promised that the device is alive and the work is over.
        unsafe {
            for pipelines in [&self.compute, &self.raster] {
                pipelines.handles.iter().for_each(|&handle| self.device.destroy_pipeline(handle, None));
                self.device.destroy_pipeline_layout(pipelines.layout, None);
                self.device.destroy_descriptor_set_layout(pipelines.set_layout, None);
            }
            self.device.destroy_descriptor_pool(self.pool, None);
            self.device.destroy_sampler(self.sampler, None);
        }
    }
}

/// The type, layout and number of a program's images.
#[inline]
fn bindings(work: Work) -> (vk::DescriptorType, vk::ImageLayout, usize) {
    match work {
        Work::Compute => (vk::DescriptorType::STORAGE_IMAGE, vk::ImageLayout::GENERAL, 2),
        _ => (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL, 1),
    }
}

/// # Safety
/// The layout is the device's, and suits the program.
unsafe fn pipeline(device: &ash::Device, layout: vk::PipelineLayout, program: &Program) -> Result<vk::Pipeline> {
    let mut stages = Vec::new();
    for code in program.stages() {
        let stage = match code.stage {
            Stages::VERTEX => vk::ShaderStageFlags::VERTEX,
            Stages::FRAGMENT => vk::ShaderStageFlags::FRAGMENT,
            _ => vk::ShaderStageFlags::COMPUTE,
        };
        // SAFETY: the compiler's SPIR-V is valid.
        let module =
            unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code.spirv), None) }?;
        stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
    }

    let vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let masks = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut target = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FORMAT]);
    let raster = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut target);
    let (compute, cache) =
        (vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout), vk::PipelineCache::null());
    // SAFETY: the caller vouches for the layout, and a pipeline does not need its modules once it is built.
    unsafe {
        let built = match program.is_compute() {
            true => device.create_compute_pipelines(cache, &[compute], None),
            false => device.create_graphics_pipelines(cache, &[raster], None),
        };
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        Ok(built.map_err(|(_, error)| error)?[0])
    }
}
