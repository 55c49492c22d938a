//! Builds the acceleration structures in the graph: the shapes' once, and the world's in each frame.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use framewright::{Buffer, Frame, Native, PersistentBuffer, Result, Usage};
use framewright_samples::scene::{Shape, Vertex};
use framewright_vulkan::Vulkan;

use crate::bindings::{Binding, Layout};
use crate::device::Gpu;
use crate::glsl::shader;
use crate::handles::Handles;
use crate::pipeline::NativePipeline;
use crate::world::{Buffers, World};

const BOTTOM: vk::AccelerationStructureTypeKHR = vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL;
const TOP: vk::AccelerationStructureTypeKHR = vk::AccelerationStructureTypeKHR::TOP_LEVEL;
/// Of structures in a buffer. No device asks for more of scratch space.
const ALIGNMENT: u64 = 256;
/// As in `instances.comp`.
const GROUP_SIZE: u32 = 64;

/// The buffers that a pass must declare to trace rays.
#[derive(Clone, Copy)]
pub struct Built {
    pub shapes: Buffer,
    pub world: Buffer,
}

/// One shape's triangles, and its parts of the buffers that all shapes share.
struct Part {
    indices: Range<u32>,
    structure: Range<u64>,
    scratch: Range<u64>,
}

pub struct Structures {
    pub handles: Arc<Handles>,
    parts: [Part; Shape::ALL.len()],
    shapes: PersistentBuffer,
    shapes_scratch_bytes: u64,
    world_sizes: vk::AccelerationStructureBuildSizesInfoKHR<'static>,
    object_count: u32,
    place_instances: NativePipeline,
    gpu: Arc<Gpu>,
}

impl Structures {
    pub fn new(layout: &Arc<Layout>, world: &World) -> anyhow::Result<Self> {
        let gpu = &layout.gpu;
        let (mut structure_bytes, mut scratch_bytes) = (0, 0);
        let parts = Shape::ALL.map(|shape| {
            let indices = world.geometry.range(shape);
            let geometry = triangles(0, world.geometry.vertices.bytes(), 0);
            let sizes = sizes(gpu, BOTTOM, geometry, indices.len() as u32 / 3);
            let structure = append(&mut structure_bytes, sizes.acceleration_structure_size);
            Part { indices, structure, scratch: append(&mut scratch_bytes, sizes.build_scratch_size) }
        });
        let object_count = world.objects.len() as u32;
        Ok(Self {
            handles: Arc::new(Handles::new(gpu)),
            parts,
            shapes: PersistentBuffer::new(structure_bytes).usage(Usage::STRUCTURE),
            shapes_scratch_bytes: scratch_bytes,
            world_sizes: sizes(gpu, TOP, instances(0), object_count),
            object_count,
            place_instances: NativePipeline::compute(layout, shader!("instances.comp"))?,
            gpu: gpu.clone(),
        })
    }

    /// The world's structure is built on the compute queue, while the main one draws.
    pub fn declare<'f>(&'f self, frame: &mut Frame<'f, Vulkan>, buffers: Buffers, is_first_frame: bool) -> Built {
        let mut shapes = frame.persistent_buffer("shape structures", &self.shapes);
        if is_first_frame {
            shapes = self.build_shapes(frame, buffers, shapes);
        }
        let list = self.place_instances(frame, buffers.objects, shapes);
        let world = frame.buffer("world structure", self.world_sizes.acceleration_structure_size);
        let scratch = frame.buffer("world scratch", self.world_sizes.build_scratch_size);

        let mut pass = frame.compute("build world");
        pass.async_compute().build_input(list).build_source(shapes).build_scratch(scratch);
        let world = pass.build(world);
        pass.native(move |pass, _| {
            self.build(pass, TOP, instances(pass.address(list)?), self.object_count, world, scratch)
        });
        Built { shapes, world }
    }

    fn build_shapes<'f>(&'f self, frame: &mut Frame<'f, Vulkan>, buffers: Buffers, shapes: Buffer) -> Buffer {
        // This is freed as soon as the frame retires. A transient would leave the heap of later frames too large.
        let scratch = PersistentBuffer::new(self.shapes_scratch_bytes).usage(Usage::BUILD_SCRATCH);
        let scratch = frame.persistent_buffer("shape scratch", &scratch);
        let mut pass = frame.compute("build shapes");
        pass.build_input(buffers.vertices).build_input(buffers.indices).build_scratch(scratch);
        let shapes = pass.build(shapes);
        pass.native(move |pass, _| {
            self.parts.iter().try_for_each(|part| {
                let indices = pass.address(buffers.indices)? + u64::from(part.indices.start) * size_of::<u32>() as u64;
                let geometry = triangles(pass.address(buffers.vertices)?, buffers.vertices.bytes(), indices);
                let structure = shapes.slice(part.structure.clone());
                let count = part.indices.len() as u32 / 3;
                self.build(pass, BOTTOM, geometry, count, structure, scratch.slice(part.scratch.clone()))
            })
        });
        shapes
    }

    /// An instance holds the address of its shape's structure, which is known only while the frame is recorded.
    fn place_instances<'f>(&'f self, frame: &mut Frame<'f, Vulkan>, objects: Buffer, shapes: Buffer) -> Buffer {
        let bytes = u64::from(self.object_count) * size_of::<vk::AccelerationStructureInstanceKHR>() as u64;
        let list = frame.buffer("instances", bytes);
        let mut pass = frame.compute("place instances");
        pass.read_storage(objects).build_source(shapes);
        let list = pass.write_storage(list);
        pass.native(move |pass, _| {
            let mut addresses = [0; Shape::ALL.len()];
            for (address, part) in addresses.iter_mut().zip(&self.parts) {
                let handle = self.handles.get(pass, shapes.slice(part.structure.clone()), BOTTOM)?;
                let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(handle);
                // SAFETY: the structure lies in a buffer that has memory.
                *address = unsafe { self.gpu.structures.get_acceleration_structure_device_address(&info) };
            }
            let bindings = [Binding::Objects(pass.buffer(objects)?), Binding::Instances(pass.buffer(list)?)];
            // SAFETY: the pass has declared both buffers.
            unsafe {
                self.place_instances.bind(pass, &bindings, &addresses);
                pass.device().cmd_dispatch(pass.command_buffer(), self.object_count.div_ceil(GROUP_SIZE), 1, 1);
            }
            Ok(())
        });
        list
    }

    fn build(
        &self,
        pass: &Native<'_, Vulkan>,
        level: vk::AccelerationStructureTypeKHR,
        geometry: vk::AccelerationStructureGeometryKHR<'_>,
        count: u32,
        structure: Buffer,
        scratch: Buffer,
    ) -> Result<()> {
        let info = build_info(level, &geometry)
            .dst_acceleration_structure(self.handles.get(pass, structure, level)?)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: pass.address(scratch)? });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        // SAFETY: the pass has declared each buffer, and the device gave their sizes for this very build.
        unsafe { self.gpu.structures.cmd_build_acceleration_structures(pass.command_buffer(), &[info], &[&[range]]) };
        Ok(())
    }
}

/// Takes `bytes` at the end of a buffer that is `total` long.
fn append(total: &mut u64, bytes: u64) -> Range<u64> {
    let start = total.next_multiple_of(ALIGNMENT);
    *total = start + bytes;
    start..*total
}

fn triangles(vertices: u64, vertex_bytes: u64, indices: u64) -> vk::AccelerationStructureGeometryKHR<'static> {
    let stride = size_of::<Vertex>() as u64;
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(vk::DeviceOrHostAddressConstKHR { device_address: vertices })
        .vertex_stride(stride)
        .max_vertex((vertex_bytes / stride) as u32 - 1)
        .index_type(vk::IndexType::UINT32)
        .index_data(vk::DeviceOrHostAddressConstKHR { device_address: indices });
    vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
        .flags(vk::GeometryFlagsKHR::OPAQUE)
}

fn instances(address: u64) -> vk::AccelerationStructureGeometryKHR<'static> {
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(vk::DeviceOrHostAddressConstKHR { device_address: address });
    vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances })
}

fn build_info<'a>(
    level: vk::AccelerationStructureTypeKHR,
    geometry: &'a vk::AccelerationStructureGeometryKHR<'a>,
) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
    vk::AccelerationStructureBuildGeometryInfoKHR::default()
        .ty(level)
        .flags(vk::BuildAccelerationStructureFlagsKHR::PREFER_FAST_TRACE)
        .geometries(std::slice::from_ref(geometry))
}

fn sizes(
    gpu: &Gpu,
    level: vk::AccelerationStructureTypeKHR,
    geometry: vk::AccelerationStructureGeometryKHR<'_>,
    count: u32,
) -> vk::AccelerationStructureBuildSizesInfoKHR<'static> {
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let (builder, info) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, build_info(level, &geometry));
    // SAFETY: there is one count for the one geometry, and the query follows no address.
    unsafe { gpu.structures.get_acceleration_structure_build_sizes(builder, &info, &[count], &mut sizes) };
    sizes
}
