//! A script's steps, with every view, descriptor set and attachment made beforehand. It leaves out the barriers.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use framewright::Load;
use framewright_vulkan::ash::{Device, vk};

use super::names::{self, FIRST_LAYER};
use super::objects::{Gpu, Mapped, Objects};
use super::pipelines::Descriptors;
use super::recorder::{Arguments, Bound, Recorder};
use crate::cpu::workload::{Access, Amount, Buffers, Job, Part, Run, ShaderId, Step, Turn, Use, Workload};

/// More than any workload needs, since runs that are given the same share a set.
const MAX_SETS: u32 = 256;

/// What a contender has made for a workload.
#[derive(Debug, Default)]
pub struct Resources {
    /// Those of the script.
    pub images: Vec<vk::Image>,
    /// Those of the outline.
    pub buffers: Vec<vk::Buffer>,
}

enum Ready {
    Run { run: Run, images: Vec<vk::DescriptorImageInfo>, buffers: Buffers<vk::Buffer>, set: Option<vk::DescriptorSet> },
    Upload(vk::Buffer, Vec<u8>),
    Copy([vk::Image; 2], [u32; 2]),
    ReadBack(vk::Image),
}

struct Rendering {
    size: vk::Extent2D,
    colors: Vec<vk::RenderingAttachmentInfo<'static>>,
    depth: Option<vk::RenderingAttachmentInfo<'static>>,
}

/// Records any step of a script.
pub struct Commands {
    turns: Vec<Vec<(Option<Rendering>, Vec<Ready>)>>,
    recorder: Recorder,
    result: Mapped,
    objects: Objects,
}

impl Commands {
    /// # Safety
    /// The resources are the device's, made as the workload says, and outlive the result.
    /// If descriptors are pushed, the device has that extension.
    pub unsafe fn new(gpu: &Gpu, workload: &Workload, resources: &Resources, descriptors: Descriptors) -> Result<Self> {
        use vk::DescriptorType as Type;
        let sizes = [Type::STORAGE_IMAGE, Type::COMBINED_IMAGE_SAMPLER, Type::UNIFORM_BUFFER]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: MAX_SETS * Run::IMAGE_NAMES.len() as u32 });
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(MAX_SETS).pool_sizes(&sizes);
        let mut objects = Objects::new(gpu);
        // SAFETY: the caller's promises, and the objects are kept beside the mapping.
        let (recorder, result, pool) = unsafe {
            let pool = objects.keep(gpu.device.create_descriptor_pool(&pool, None)?, Device::destroy_descriptor_pool);
            (Recorder::new(gpu, workload, descriptors)?, objects.mapped(4)?, pool)
        };
        let (pool, views, sets) =
            ((descriptors == Descriptors::ReadyMade).then_some(pool), HashMap::new(), HashMap::new());
        let mut maker = Maker { workload, resources, recorder: &recorder, objects: &mut objects, pool, views, sets };
        let turns = workload.script.prepare(|step| {
            let rendering = step.opener().map(|run| maker.rendering(step, run)).transpose()?;
            Ok((rendering, step.jobs.iter().map(|job| maker.job(step, job)).collect::<Result<_>>()?))
        })?;
        Ok(Self { turns, recorder, result, objects })
    }

    /// # Safety
    /// `commands` is recording outside a render pass and has `bound` bound, the last turn has finished, and barriers
    /// have met the step's claims.
    #[inline]
    pub unsafe fn record(&self, commands: vk::CommandBuffer, bound: &mut Bound, turn: Turn, step: usize) {
        let (device, (rendering, jobs)) = (&self.objects.gpu.device, &self.turns[turn as usize][step]);
        // SAFETY: the caller's promise covers each command.
        unsafe {
            if let Some(Rendering { size, colors, depth }) = rendering {
                let info =
                    vk::RenderingInfo::default().render_area((*size).into()).layer_count(1).color_attachments(colors);
                self.recorder.set_viewport(commands, bound, *size);
                device
                    .cmd_begin_rendering(commands, &depth.as_ref().map_or(info, |depth| info.depth_attachment(depth)));
            }
            for job in jobs {
                match job {
                    Ready::Run { run, images, buffers, set } => {
                        self.recorder.run(commands, bound, run, &Arguments { images, buffers }, *set);
                    }
                    Ready::Upload(buffer, bytes) => device.cmd_update_buffer(commands, *buffer, 0, bytes),
                    Ready::Copy(images, size) => self.recorder.copy(commands, *images, *size),
                    Ready::ReadBack(image) => self.read_back(commands, *image),
                }
            }
            if rendering.is_some() {
                device.cmd_end_rendering(commands);
            }
        }
    }

    /// The red byte that [`Turn::ReadBack`] brought, once that has finished.
    pub fn result(&self) -> u8 {
        self.result.word(0).load(Relaxed).to_ne_bytes()[0]
    }

    /// # Safety
    /// As for `record`.
    #[cold]
    unsafe fn read_back(&self, commands: vk::CommandBuffer, image: vk::Image) {
        use vk::{AccessFlags as Does, PipelineStageFlags as Stage};
        let (device, layout) = (&self.objects.gpu.device, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        let texel =
            vk::BufferImageCopy::default().image_subresource(FIRST_LAYER).image_extent(names::extent([1; 2]).into());
        let show = vk::MemoryBarrier::default().src_access_mask(Does::TRANSFER_WRITE).dst_access_mask(Does::HOST_READ);
        // SAFETY: the caller's promise, and the buffer has room for a texel.
        unsafe {
            device.cmd_copy_image_to_buffer(commands, image, layout, self.result.buffer, &[texel]);
            device.cmd_pipeline_barrier(commands, Stage::TRANSFER, Stage::HOST, Default::default(), &[show], &[], &[]);
        }
    }
}

type SetKey = (ShaderId, Option<Amount>, Option<vk::Buffer>, Vec<(vk::ImageView, vk::ImageLayout)>);

/// Works under the promises of [`Commands::new`].
struct Maker<'a> {
    workload: &'a Workload,
    resources: &'a Resources,
    recorder: &'a Recorder,
    objects: &'a mut Objects,
    pool: Option<vk::DescriptorPool>,
    views: HashMap<Part, vk::ImageView>,
    sets: HashMap<SetKey, vk::DescriptorSet>,
}

impl Maker<'_> {
    fn image(&mut self, step: &Step, part: Part) -> Result<vk::DescriptorImageInfo> {
        if !self.views.contains_key(&part) {
            // SAFETY: the image is made as the script says.
            self.views.insert(part, unsafe { self.objects.view(self.resources.images[part.image.0], part) }?);
        }
        let claim = step.images.iter().find(|claim| claim.part.image == part.image).expect("a step claims its images");
        let image_layout = names::layout(part, claim.layout);
        Ok(vk::DescriptorImageInfo { sampler: self.recorder.sampler, image_view: self.views[&part], image_layout })
    }

    fn rendering(&mut self, step: &Step, run: &Run) -> Result<Rendering> {
        let mut attach = |&Use { part, access }: &Use| {
            let image = self.image(step, part)?;
            let info =
                vk::RenderingAttachmentInfo::default().image_view(image.image_view).image_layout(image.image_layout);
            anyhow::Ok(match access {
                Access::Color(Load::Overwrite) => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
                Access::Color(Load::Keep) => info,
                Access::DepthTest => info.store_op(vk::AttachmentStoreOp::NONE),
                _ => info.load_op(vk::AttachmentLoadOp::CLEAR),
            })
        };
        let colors = run.colors().iter().map(&mut attach).collect::<Result<_>>()?;
        Ok(Rendering {
            size: names::extent(run.attachments[0].part.size()),
            colors,
            depth: run.depth().map(attach).transpose()?,
        })
    }

    fn job(&mut self, step: &Step, job: &Job) -> Result<Ready> {
        let Resources { images, buffers } = self.resources;
        Ok(match job {
            Job::Run(run) => {
                let images = run.images.iter().map(|used| self.image(step, used.part)).collect::<Result<Vec<_>>>()?;
                let buffers = run.buffers(|id| buffers[id.0]);
                let set = self.pool.map(|pool| self.set(pool, run, &Arguments { images: &images, buffers: &buffers }));
                Ready::Run { run: run.clone(), set: set.transpose()?, images, buffers }
            }
            Job::Upload(id) => Ready::Upload(buffers[id.0], self.workload.outline.buffers[id.0].bytes().into()),
            Job::Copy(ends) => Ready::Copy(ends.map(|end| images[end.part.image.0]), ends[0].part.size()),
            Job::ReadBack(source) => Ready::ReadBack(images[source.part.image.0]),
        })
    }

    fn set(&mut self, pool: vk::DescriptorPool, run: &Run, arguments: &Arguments<'_>) -> Result<vk::DescriptorSet> {
        let images = arguments.images.iter().map(|image| (image.image_view, image.image_layout)).collect();
        let key = (run.shader, run.amount, arguments.buffers.constants, images);
        if let Some(&set) = self.sets.get(&key) {
            return Ok(set);
        }
        let (device, layouts) = (&self.objects.gpu.device, [self.recorder.pipelines[run.shader.0].set_layout]);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        // SAFETY: the set is new, and the writes are those of its layout.
        unsafe {
            let set = device.allocate_descriptor_sets(&info)?[0];
            self.recorder.describe(run, arguments, set, |writes| device.update_descriptor_sets(writes, &[]));
            Ok(*self.sets.entry(key).or_insert(set))
        }
    }
}
