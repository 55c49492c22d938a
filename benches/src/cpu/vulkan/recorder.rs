//! An engine's draw code: the commands inside one pass.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use framewright_vulkan::ash::{Device, vk};
use smallvec::SmallVec;

use super::names::{self, FIRST_LAYER};
use super::objects::{Gpu, Mapped, Objects};
use super::pipelines::{Descriptors, Pipeline, descriptor_type};
use crate::cpu::workload::{Amount, Buffers, Launch, Run, ShaderId, Workload};

/// What a command buffer has bound, so that it is not bound again. The default is nothing.
#[derive(Debug, Default)]
pub struct Bound {
    shader: Option<ShaderId>,
    geometry: [vk::Buffer; 3],
    viewport: vk::Extent2D,
}

/// What a run's shader is given.
pub struct Arguments<'a> {
    pub images: &'a [vk::DescriptorImageInfo],
    pub buffers: &'a Buffers<vk::Buffer>,
}

pub struct Recorder {
    pub pipelines: Vec<Pipeline>,
    pub sampler: vk::Sampler,
    /// One frame is in flight, so each amount needs only one place.
    amounts: Mapped,
    objects: Objects,
}

impl Recorder {
    /// # Safety
    /// If descriptors are pushed, the device has that extension.
    pub unsafe fn new(gpu: &Gpu, workload: &Workload, descriptors: Descriptors) -> Result<Self> {
        let (mut objects, shaders) = (Objects::new(gpu), workload.outline.shaders.iter().zip(&workload.programs));
        // SAFETY: each program is its run's, and the objects are kept beside the mapping.
        unsafe {
            let pipelines = shaders.map(|(run, program)| Pipeline::new(&mut objects, run, program, descriptors));
            let pipelines = pipelines.collect::<Result<_>>()?;
            let sampler = objects.keep(gpu.device.create_sampler(&Default::default(), None)?, Device::destroy_sampler);
            Ok(Self { pipelines, sampler, amounts: objects.mapped(workload.outline.amount_bytes as usize)?, objects })
        }
    }

    /// Gives `apply` the writes that fill `set` for a run.
    #[inline]
    pub fn describe(
        &self,
        run: &Run,
        Arguments { images, buffers }: &Arguments<'_>,
        set: vk::DescriptorSet,
        apply: impl FnOnce(&[vk::WriteDescriptorSet<'_>]),
    ) {
        let write =
            |binding, kind| vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(kind);
        let (constants, amount);
        let mut writes = SmallVec::<[_; 8]>::new();
        for ((binding, used), image) in (1..).zip(&run.images).zip(*images) {
            writes.push(write(binding, descriptor_type(used.access)).image_info(std::slice::from_ref(image)));
        }
        if let Some(buffer) = buffers.constants {
            constants = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            writes.push(write(images.len() as u32 + 1, vk::DescriptorType::UNIFORM_BUFFER).buffer_info(&constants));
        }
        if let Some(offset) = run.amount.map(|amount| amount.offset().into()) {
            amount = [vk::DescriptorBufferInfo { buffer: self.amounts.buffer, offset, range: Amount::BYTES.into() }];
            writes.push(write(0, vk::DescriptorType::UNIFORM_BUFFER).buffer_info(&amount));
        }
        apply(&writes);
    }

    /// Draws or dispatches. With no `set`, the descriptors are pushed.
    ///
    /// # Safety
    /// `commands` is recording and has `bound` bound. The images are in their layouts, the set is of the kind that
    /// the pipelines were built for, and for a draw the render pass is open and the viewport set.
    #[inline]
    pub unsafe fn run(
        &self,
        commands: vk::CommandBuffer,
        bound: &mut Bound,
        run: &Run,
        arguments: &Arguments<'_>,
        set: Option<vk::DescriptorSet>,
    ) {
        let (Gpu { device, push, .. }, pipeline) = (&self.objects.gpu, &self.pipelines[run.shader.0]);
        if let Some(amount) = run.amount {
            self.amounts.word(amount.offset()).store(amount.0, Relaxed);
        }
        // SAFETY: the caller's promise covers each command.
        unsafe {
            if bound.shader.replace(run.shader) != Some(run.shader) {
                device.cmd_bind_pipeline(commands, pipeline.point, pipeline.handle);
            }
            match set {
                Some(set) => device.cmd_bind_descriptor_sets(commands, pipeline.point, pipeline.layout, 0, &[set], &[]),
                None if run.images.is_empty() && run.constants.is_none() && run.amount.is_none() => {}
                None => self.describe(run, arguments, vk::DescriptorSet::null(), |writes| {
                    push.cmd_push_descriptor_set(commands, pipeline.point, pipeline.layout, 0, writes);
                }),
            }
            match run.launch {
                Launch::Dispatch([across, down, deep]) => device.cmd_dispatch(commands, across, down, deep),
                Launch::Screen => device.cmd_draw(commands, 3, 1, 0, 0),
                Launch::Meshes(meshes) => {
                    if let Some(geometry) = arguments.buffers.geometry.filter(|&geometry| geometry != bound.geometry) {
                        device.cmd_bind_vertex_buffers(commands, 0, &geometry[..2], &[0; 2]);
                        device.cmd_bind_index_buffer(commands, geometry[2], 0, vk::IndexType::UINT32);
                        bound.geometry = geometry;
                    }
                    (0..meshes.draws).for_each(|draw| device.cmd_draw_indexed(commands, 3, 1, 0, 0, draw));
                }
            }
        }
    }

    /// # Safety
    /// `commands` is recording and has `bound` bound.
    #[inline]
    pub unsafe fn set_viewport(&self, commands: vk::CommandBuffer, bound: &mut Bound, size: vk::Extent2D) {
        if std::mem::replace(&mut bound.viewport, size) != size {
            let viewport = vk::Viewport::default().width(size.width as f32).height(size.height as f32).max_depth(1.0);
            // SAFETY: the caller's promise.
            unsafe {
                self.objects.gpu.device.cmd_set_viewport(commands, 0, &[viewport]);
                self.objects.gpu.device.cmd_set_scissor(commands, 0, &[size.into()]);
            }
        }
    }

    /// # Safety
    /// `commands` is recording outside a render pass, and the images have this size and the layouts of a copy.
    #[inline]
    pub unsafe fn copy(&self, commands: vk::CommandBuffer, [from, to]: [vk::Image; 2], size: [u32; 2]) {
        let region = vk::ImageCopy::default().src_subresource(FIRST_LAYER).dst_subresource(FIRST_LAYER);
        let regions = [region.extent(names::extent(size).into())];
        let (read, written) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the caller's promise.
        unsafe { self.objects.gpu.device.cmd_copy_image(commands, from, read, to, written, &regions) }
    }
}
