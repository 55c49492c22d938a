//! The frame as a graph.

use std::sync::Arc;

use anyhow::Result;
use framewright::{Buffer, Format, Frame, Texture, TextureDesc};
use framewright_vulkan::{Released, Vulkan};

use crate::bindings::Layout;
use crate::culling::Culling;
use crate::device::Gpu;
use crate::features::Feature;
use crate::grass::Grass;
use crate::shading::Shading;
use crate::shadows::Shadows;
use crate::surfaces::ObjectPass;
use crate::view::{Moment, View};
use crate::world::World;

/// Each part that the device lacks is `None`.
pub struct Passes {
    pub world: World,
    culling: Option<Culling>,
    objects: ObjectPass,
    grass: Option<Grass>,
    shadows: Option<Shadows>,
    shading: Shading,
    latest: Option<Moment>,
}

impl Passes {
    pub fn new(gpu: &Arc<Gpu>, backend: &Vulkan) -> Result<Self> {
        let layout = Layout::new(gpu)?;
        let world = World::new(gpu.has(Feature::Shadows));
        let shadows = gpu.has(Feature::Shadows).then(|| Shadows::new(&layout, &world)).transpose()?;

        let heap = layout.heap.clone();
        let handles = shadows.as_ref().map(|shadows| shadows.structures.handles.clone());
        backend.on_release(move |released| match (released, &heap, &handles) {
            (Released::View(view), Some(heap), _) => heap.release(view),
            (Released::Buffer(buffer), _, Some(handles)) => handles.release(buffer),
            _ => {}
        });
        Ok(Self {
            world,
            culling: gpu.has(Feature::Culling).then(Culling::new).transpose()?,
            objects: ObjectPass::new(&layout)?,
            grass: gpu.has(Feature::Grass).then(|| Grass::new(&layout)).transpose()?,
            shadows,
            shading: Shading::new()?,
            latest: None,
        })
    }

    /// Draws the world at `time` to `screen`. Gives the number of draws that culling leaves, if there is culling.
    pub fn declare<'f>(&'f mut self, frame: &mut Frame<'f, Vulkan>, screen: Texture, time: f32) -> Option<Buffer> {
        let moment = match self.latest {
            Some(latest) => Moment { index: latest.index + 1, time, previous_time: latest.time },
            None => Moment { index: 0, time, previous_time: time },
        };
        self.latest = Some(moment);
        self.world.animate(time, moment.previous_time);
        let Self { world, culling, objects, grass, shadows, shading, .. } = &*self;

        let view = View::declare(frame, screen.size(), moment);
        let buffers = world.declare(frame);
        let traced =
            shadows.as_ref().map(|shadows| (shadows, shadows.structures.declare(frame, buffers, moment.index == 0)));
        let list = culling.as_ref().map(|culling| culling.declare(frame, view, buffers.objects, world.objects.len()));
        let mut surfaces = objects.declare(frame, view, buffers, &world.objects, list);
        if let Some(grass) = grass {
            surfaces = grass.declare(frame, view, surfaces);
        }

        let skylight = shading.occlusion(frame, view, surfaces);
        let sunlight = match traced {
            Some((shadows, built)) => shadows.declare(frame, view, surfaces, built),
            None => {
                let sunlight = frame.texture("sunlight", TextureDesc::new(1, 1, Format::R32Float));
                frame.clear("no shadows", sunlight, [1.0; 4])
            }
        };
        let lit = shading.light(frame, view, surfaces, sunlight, skylight);
        let picture = shading.accumulate(frame, view, surfaces, lit);
        let bloom = shading.bloom(frame, picture);
        let _ = shading.tone_map(frame, picture, bloom, screen);
        list.map(|list| list.count)
    }
}
