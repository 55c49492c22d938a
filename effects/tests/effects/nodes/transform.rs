use framewright::VertexFormat::{Float3, Float4, Uint8x4};
use framewright::{
    Backend, Clock, Format, Load, PersistentBuffer, Pipeline, RasterState, Renderer, TextureDesc, Topology, Uniforms,
    VertexFormat, VertexLayout,
};
use framewright_effects::Effects;
use framewright_shader::automatic::{Automatics, Camera, Context};
use framewright_shader::nodes::Composer;
use glam::{Mat3, Mat4, Quat, Vec3, Vec4, vec3};

use super::{composer, texels};

on_both_back_ends!(every_subset_of_the_transform_nodes_matches_the_cpu_and_order_counts);

const VERTICES: u32 = 5;
const WEIGHTS: [f32; 2] = [0.7, -0.4];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    tangent: [f32; 4],
    uv: [f32; 2],
    bones: [u8; 4],
    weights: [f32; 4],
    /// For each target, the offset of the position and of the normal.
    targets: [[Vec3; 2]; 2],
}

fn vertex(index: u32) -> Vertex {
    let some = |seed: f32| (vec3(1.3, 2.9, 4.7) * (seed + 7.0 * index as f32)).map(f32::sin);
    let weights = some(4.0).abs().extend(0.5);
    Vertex {
        position: some(1.0),
        normal: some(2.0).normalize(),
        tangent: some(3.0).normalize().extend(1.0).into(),
        uv: [0.0; 2],
        bones: [0, 1, 2, 3].map(|bone| (bone + index as u8) % 5),
        weights: (weights / weights.element_sum()).into(),
        targets: [[some(5.0), some(6.0) * 0.3], [some(7.5), some(8.5) * 0.3]],
    }
}

fn rigid(seed: u8) -> Mat4 {
    let seed = f32::from(seed);
    Mat4::from_rotation_translation(Quat::from_scaled_axis(vec3(0.2, seed * 0.1, 0.6)), vec3(seed, 1.0, -0.5 * seed))
}

/// Both stretch unevenly, and the second mirrors.
fn instances() -> [Mat4; 2] {
    [rigid(6) * Mat4::from_scale(vec3(1.0, 2.0, 0.5)), rigid(7) * Mat4::from_scale(vec3(-1.0, 1.5, 1.0))]
}

fn world() -> Mat4 {
    rigid(9) * Mat4::from_scale(vec3(2.0, 1.0, 1.0))
}

fn expected(name: &str, vertex: &Vertex, instance: Mat4) -> [Vec4; 3] {
    let place = |matrix: Mat4, (position, normal, tangent): (Vec3, Vec3, Vec4)| {
        let turn = Mat3::from_mat4(matrix);
        let normal = turn.inverse().transpose() * normal * turn.determinant().abs();
        let tangent = (turn * tangent.truncate()).extend(tangent.w * turn.determinant().signum());
        (matrix.transform_point3(position), normal, tangent)
    };
    let mut state = (vertex.position, vertex.normal, Vec4::from(vertex.tangent));
    for node in name.split(['<', ',', '>']).map(str::trim) {
        let (position, normal, tangent) = state;
        let blend = |turn: &dyn Fn(Mat4) -> Vec3| {
            vertex.bones.iter().zip(vertex.weights).map(|(&bone, weight)| turn(rigid(bone)) * weight).sum::<Vec3>()
        };
        let offset = |part: usize| vertex.targets[0][part] * WEIGHTS[0] + vertex.targets[1][part] * WEIGHTS[1];
        state = match node {
            "Skin" => (
                blend(&|bone| bone.transform_point3(position)),
                blend(&|bone| bone.transform_vector3(normal)),
                blend(&|bone| bone.transform_vector3(tangent.truncate())).extend(tangent.w),
            ),
            "Morph" => (position + offset(0), normal + offset(1), tangent),
            "Instancing" => place(instance, state),
            _ => state,
        };
    }
    let (position, normal, tangent) = place(world(), state);
    [position.extend(0.0), normal.normalize().extend(0.0), tangent.truncate().normalize().extend(tangent.w)]
}

/// The position, the normal and the tangent of each vertex of each instance.
fn record<B: Backend>(renderer: &mut Renderer<B>, shaders: &Composer, name: &str) -> [Vec<Vec4>; 3] {
    let per_vertex = [("position", Float3), ("normal", Float3), ("tangent", Float4), ("uv", VertexFormat::Float2)]
        .into_iter()
        .chain([("bone_indices", Uint8x4), ("bone_weights", Float4)])
        .chain(["morph_position0", "morph_normal0", "morph_position1", "morph_normal1"].map(|name| (name, Float3)));
    let layouts = [
        per_vertex.fold(VertexLayout::per_vertex(), |layout, (name, format)| layout.attribute(name, format)),
        (0..4).fold(VertexLayout::per_instance(), |layout, row| layout.attribute(format!("instance_row{row}"), Float4)),
    ];
    let program = shaders.program(name).unwrap();
    let pipeline = Pipeline::raster(&program, RasterState::default().topology(Topology::Points), &layouts);

    let (camera, mut uniforms) = (Camera::default(), Uniforms::new(&program));
    let mut context = Context::new(&camera, [VERTICES, 2], Clock::default());
    context.world = world();
    Automatics::of(&program).unwrap().write(&context, &mut uniforms).unwrap();
    uniforms.set("Scatter.size", context.viewport).unwrap();
    if name.contains("Skin") {
        uniforms.set("Skin.bones", [0, 1, 2, 3, 4].map(|bone| rigid(bone).to_cols_array())).unwrap();
    }
    if name.contains("Morph") {
        uniforms.set("Morph.weights", WEIGHTS).unwrap();
    }

    let mut frame = renderer.frame();
    let buffers = [
        PersistentBuffer::with_contents(&Vec::from_iter((0..VERTICES).map(vertex))),
        PersistentBuffer::with_contents(&instances().map(|matrix| matrix.transpose())),
    ];
    let handles = buffers.each_ref().map(|buffer| frame.persistent_buffer("mesh", buffer));
    let targets = [(); 3].map(|()| frame.texture("recorded", TextureDesc::new(VERTICES, 2, Format::Rgba32Float)));
    let mut pass = frame.raster("record");
    let targets = targets.map(|target| pass.color(target, Load::Clear([0.0; 4])));
    pass.vertices(handles[0]).vertices(handles[1]);
    pass.encode(move |encoder| {
        encoder.pipeline(&pipeline).uniforms(&uniforms).vertices(&handles).draw(0..VERTICES, 2);
    });
    let readbacks = targets.map(|target| frame.read_back("read back", target));
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    readbacks.map(|readback| texels(readback.take()))
}

fn every_subset_of_the_transform_nodes_matches_the_cpu_and_order_counts<B: Backend>(
    renderer: &mut Renderer<B>,
    _: &Effects,
) {
    let shaders = composer();
    let mut names =
        Composer::combinations("SimpleTrans<Skin?, Morph?, Instancing?, LogDepth?, Scatter> + Record").unwrap();
    assert_eq!(names.len(), 16);
    let [skin_first, morph_first, twice] =
        ["Skin, Morph", "Morph, Skin", "Morph, Morph"].map(|nodes| format!("SimpleTrans<{nodes}, Scatter> + Record"));
    let apart = [&skin_first, &morph_first].map(|name| expected(name, &vertex(0), Mat4::IDENTITY)[0]);
    assert!(apart[0].distance(apart[1]) > 0.1);
    names.extend([morph_first, twice]);

    for name in names {
        let recorded = record(renderer, &shaders, &name);
        for index in 0..2 * VERTICES {
            let expected = expected(&name, &vertex(index % VERTICES), instances()[(index / VERTICES) as usize]);
            let found = recorded.each_ref().map(|texels| texels[index as usize]);
            assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, 1e-4)), "{name}: {found:?}, {expected:?}");
        }
    }
}
