//! A native pass with a compute pipeline of its own.

use ash::{khr, vk};
use framewright::Format;
use framewright_shader::{Compiler, Source};

use crate::common::{SMALL, Validated};

/// Writes 0.2 to the storage image that is pushed at binding 1.
struct Grey {
    set: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
    device: ash::Device,
}

impl Grey {
    fn new(device: &ash::Device) -> Self {
        let program = Compiler::new().compute(&Source::new("grey.comp", include_str!("grey.comp"))).unwrap();
        let code = vk::ShaderModuleCreateInfo::default().code(&program.stages()[0].spirv);
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .binding(1)
            .descriptor_type(vk::DescriptorType::STORAGE_IMAGE)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let pushed = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
        let set = vk::DescriptorSetLayoutCreateInfo::default().flags(pushed).bindings(&bindings);
        // SAFETY: the descriptions are valid, and the layout has the shader's one binding.
        unsafe {
            let set = device.create_descriptor_set_layout(&set, None).unwrap();
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[set]), None)
                .unwrap();
            let module = device.create_shader_module(&code, None).unwrap();
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipeline = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];
            device.destroy_shader_module(module, None);
            Self { set, layout, pipeline, device: device.clone() }
        }
    }
}

impl Drop for Grey {
    fn drop(&mut self) {
        // SAFETY: the test has waited for its frame.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_set_layout(self.set, None);
        }
    }
}

#[test]
fn a_native_pass_can_store_to_an_srgb_texture() {
    let mut renderer = Validated::new();
    let grey = Grey::new(renderer.backend().device());
    let push = khr::push_descriptor::Device::new(renderer.backend().instance(), renderer.backend().device());

    let mut frame = renderer.frame();
    let target = frame.texture("target", SMALL.format(Format::Rgba8Srgb));
    let mut pass = frame.compute("store");
    let target = pass.write_storage(target);
    pass.native(|gpu, _: &mut ()| {
        let raw = gpu.texture(target)?;
        let images = [vk::DescriptorImageInfo::default().image_view(raw.view).image_layout(raw.layout)];
        let write = vk::WriteDescriptorSet::default().dst_binding(1).descriptor_type(vk::DescriptorType::STORAGE_IMAGE);
        let (commands, compute) = (gpu.command_buffer(), vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the command buffer is recording, and the view is this pass's to write.
        unsafe {
            gpu.device().cmd_bind_pipeline(commands, compute, grey.pipeline);
            push.cmd_push_descriptor_set(commands, compute, grey.layout, 0, &[write.image_info(&images)]);
            gpu.device().cmd_dispatch(commands, 1, 1, 1);
        }
        Ok(())
    });
    let readback = frame.read_back("result", target);
    frame.submit(&mut ()).unwrap();
    assert_eq!(renderer.receive(readback).unwrap().bytes, [51; 256]);
}
