//! Draws the objects, with one indirect draw and with textures from the heap.

use std::sync::Arc;

use ash::vk;
use framewright::{Format, Frame, Load, PersistentTexture, Stages, Texture};
use framewright_vulkan::Vulkan;

use crate::bindings::{Binding, Layout};
use crate::culling::DrawList;
use crate::features::Feature;
use crate::glsl::shader;
use crate::heap::Heap;
use crate::materials::Material;
use crate::pipeline::NativePipeline;
use crate::view::View;
use crate::world::{Buffers, Object};

/// What is seen at each pixel.
#[derive(Clone, Copy)]
pub struct Surfaces {
    pub albedo: Texture,
    pub normal: Texture,
    pub motion: Texture,
    pub depth: Texture,
}

impl Surfaces {
    pub const COLORS: [Format; 3] = [Format::Rgba8Srgb, Format::Rgba8Unorm, Format::Rg16Float];
    pub const DEPTH: Format = Format::Depth32Float;
}

pub struct ObjectPass {
    pipeline: NativePipeline,
    heap: Option<Arc<Heap>>,
    /// Empty if textures are left out.
    textures: Vec<(Material, PersistentTexture)>,
}

impl ObjectPass {
    pub fn new(layout: &Arc<Layout>) -> anyhow::Result<Self> {
        let is_textured = layout.gpu.has(Feature::Textures);
        let flags: &[&str] = if is_textured { &["TEXTURED"] } else { &[] };
        let materials: &[Material] = if is_textured { &Material::ALL } else { &[] };
        Ok(Self {
            pipeline: NativePipeline::raster(layout, &[shader!("object.vert"), shader!("object.frag")], flags)?,
            heap: layout.heap.clone(),
            textures: materials.iter().map(|&material| (material, material.texture())).collect(),
        })
    }

    /// Without a `list`, each of the `objects` is a draw of its own.
    pub fn declare<'f>(
        &'f self,
        frame: &mut Frame<'f, Vulkan>,
        view: View,
        buffers: Buffers,
        objects: &'f [Object],
        list: Option<DrawList>,
    ) -> Surfaces {
        let textures: Vec<_> =
            self.textures.iter().map(|(material, texture)| frame.persistent(material.name(), texture)).collect();
        let albedo = frame.texture("albedo", view.picture.format(Surfaces::COLORS[0]));
        let normal = frame.texture("normal", view.picture.format(Surfaces::COLORS[1]));
        let motion = frame.texture("motion", view.picture.format(Surfaces::COLORS[2]));
        let depth = frame.texture("depth", view.picture.format(Surfaces::DEPTH));

        let mut pass = frame.raster("objects");
        let [albedo, normal, motion] = [albedo, normal, motion].map(|target| pass.color(target, Load::Clear([0.0; 4])));
        let depth = pass.depth(depth, Load::Clear(0.0));
        pass.vertices(buffers.vertices).indices(buffers.indices).uniform(view.constants);
        for &texture in &textures {
            pass.sample(texture);
        }
        pass.stages(Stages::VERTEX).read_storage(buffers.objects);
        if let Some(list) = list {
            pass.indirect(list.draws).indirect(list.count);
        }
        pass.native(move |pass, _| {
            let mut slots = [0; Material::ALL.len()];
            if let Some(heap) = &self.heap {
                for (slot, &texture) in slots.iter_mut().zip(&textures) {
                    *slot = heap.slot(pass.texture(texture)?)?;
                }
            }
            let bindings =
                [Binding::Constants(pass.buffer(view.constants)?), Binding::Objects(pass.buffer(buffers.objects)?)];
            let (device, commands) = (pass.device(), pass.command_buffer());
            // SAFETY: the pass has declared each resource, and every draw's indices are a range of the geometry's.
            unsafe {
                self.pipeline.bind(pass, &bindings, &slots);
                device.cmd_bind_vertex_buffers(commands, 0, &[pass.buffer(buffers.vertices)?], &[0]);
                device.cmd_bind_index_buffer(commands, pass.buffer(buffers.indices)?, 0, vk::IndexType::UINT32);
                if let Some(list) = list {
                    let (draws, count) = (pass.buffer(list.draws)?, pass.buffer(list.count)?);
                    let most = objects.len() as u32;
                    device.cmd_draw_indexed_indirect_count(commands, draws, 0, count, 0, most, DrawList::STRIDE);
                } else {
                    for (index, object) in (0..).zip(objects) {
                        device.cmd_draw_indexed(commands, object.index_count, 1, object.first_index, 0, index);
                    }
                }
            }
            Ok(())
        });
        Surfaces { albedo, normal, motion, depth }
    }
}
