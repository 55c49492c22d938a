//! Shadows, from one ray to the sun for each pixel.

use std::sync::Arc;

use anyhow::Context;
use ash::vk;
use framewright::{Format, Frame, Texture};
use framewright_vulkan::Vulkan;

use crate::bindings::{Binding, Layout};
use crate::glsl::shader;
use crate::heap::Heap;
use crate::pipeline::NativePipeline;
use crate::structures::{Built, Structures};
use crate::surfaces::Surfaces;
use crate::view::View;
use crate::world::World;

pub struct Shadows {
    pub structures: Structures,
    pipeline: NativePipeline,
    heap: Arc<Heap>,
}

impl Shadows {
    pub fn new(layout: &Arc<Layout>, world: &World) -> anyhow::Result<Self> {
        Ok(Self {
            structures: Structures::new(layout, world)?,
            pipeline: NativePipeline::compute(layout, shader!("shadows.comp"))?,
            heap: layout.heap.clone().context("shadows need the descriptor heap")?,
        })
    }

    /// Gives the share of the sun's light that reaches each pixel.
    pub fn declare<'f>(
        &'f self,
        frame: &mut Frame<'f, Vulkan>,
        view: View,
        surfaces: Surfaces,
        built: Built,
    ) -> Texture {
        let sunlight = frame.texture("sunlight", view.picture.format(Format::R32Float));
        let mut pass = frame.compute("shadows");
        pass.uniform(view.constants).sample(surfaces.depth).sample(surfaces.normal);
        pass.trace(built.world).trace(built.shapes);
        let sunlight = pass.write_storage(sunlight);
        pass.native(move |pass, _| {
            // Transients go into the heap like any texture. Each new size brings new views, and releases old ones.
            let slots =
                [self.heap.slot(pass.texture(surfaces.depth)?)?, self.heap.slot(pass.texture(surfaces.normal)?)?];
            let world = self.structures.handles.get(pass, built.world, vk::AccelerationStructureTypeKHR::TOP_LEVEL)?;
            let bindings = [
                Binding::Constants(pass.buffer(view.constants)?),
                Binding::Target(pass.texture(sunlight)?),
                Binding::World(world),
            ];
            let [across, down, deep] = view.groups();
            // SAFETY: the pass has declared each resource.
            unsafe {
                self.pipeline.bind(pass, &bindings, &slots);
                pass.device().cmd_dispatch(pass.command_buffer(), across, down, deep);
            }
            Ok(())
        });
        sunlight
    }
}
