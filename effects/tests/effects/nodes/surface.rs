use framewright::VertexFormat::{Float2, Float3, Float4};
use framewright::{
    Backend, Clock, Compare, Format, Load, PersistentBuffer, PersistentTexture, Pipeline, RasterState, Renderer,
    Sampler, TextureDesc, Uniforms, VertexLayout,
};
use framewright_compositor::described_textures;
use framewright_effects::Effects;
use framewright_shader::automatic::{Automatics, Camera, Context, Light};
use glam::{Mat4, Vec3, Vec4, vec3, vec4};

use super::{composer, texels};

on_both_back_ends!(the_surface_nodes_match_their_formulas, logarithmic_depth_is_exact_along_a_long_triangle);

const SIDE: u32 = 9;
const MIDDLE: usize = (SIDE * SIDE / 2) as usize;

/// Draws a triangle whose normal is +z and whose tangent is +x, mirrored. Gives its colours and its depths.
fn draw<B: Backend>(
    renderer: &mut Renderer<B>,
    name: &str,
    context: &Context<'_>,
    corners: [Vec3; 3],
    normal_map: Option<[u8; 4]>,
) -> (Vec<Vec4>, Vec<f32>) {
    let program = composer().program(name).unwrap();
    let layout = [("position", Float3), ("normal", Float3), ("tangent", Float4), ("uv", Float2)]
        .into_iter()
        .fold(VertexLayout::per_vertex(), |layout, (name, format)| layout.attribute(name, format));
    let pipeline = Pipeline::raster(&program, RasterState::default().depth(Compare::Less), &[layout]);
    let mut uniforms = Uniforms::new(&program);
    Automatics::of(&program).unwrap().write(context, &mut uniforms).unwrap();
    let mut described = described_textures(&program, &[]).unwrap();
    if let Some(texel) = normal_map {
        described[1].1 = PersistentTexture::with_texels(TextureDesc::new(1, 1, Format::Rgba8Unorm), texel);
    }
    let mesh = corners.map(|Vec3 { x, y, z }| [x, y, z, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0]);
    let mesh = PersistentBuffer::with_contents(&mesh);

    let mut frame = renderer.frame();
    let textures = Vec::from_iter(described.iter().map(|(name, texture)| (name, frame.persistent(name, texture))));
    let (mesh, desc) = (frame.persistent_buffer("mesh", &mesh), TextureDesc::new(SIDE, SIDE, Format::Rgba32Float));
    let (color, depth) = (frame.texture("color", desc), frame.texture("depth", desc.format(Format::Depth32Float)));
    let mut pass = frame.raster("draw");
    let (color, depth) = (pass.color(color, Load::Clear([0.0; 4])), pass.depth(depth, Load::Clear(1.0)));
    textures.iter().fold(pass.vertices(mesh), |pass, (_, texture)| pass.sample(*texture));
    pass.encode(move |encoder| {
        encoder.pipeline(&pipeline).uniforms(&uniforms).vertices(&[mesh]);
        textures
            .iter()
            .fold(encoder, |encoder, (name, texture)| encoder.texture(name, *texture, Sampler::NEAREST))
            .draw(0..3, 1);
    });
    let (color, depth) = (frame.read_back("color", color), frame.read_back("depth", depth));
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    (texels(color.take()), bytemuck::pod_collect_to_vec(&depth.take().unwrap().bytes))
}

fn the_surface_nodes_match_their_formulas<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (camera, to_light) = (Camera::default(), vec3(0.48, -0.6, 0.64));
    let lights = [Light::directional(-to_light, Vec3::splat(0.8))];
    let mut context = Context::new(&camera, [SIDE; 2], Clock::default());
    (context.lights, context.ambient, context.surface.diffuse) = (&lights, Vec4::splat(0.1), vec4(1.0, 0.5, 0.25, 0.6));
    (context.fog_color, context.fog) = (vec4(0.0, 0.0, 1.0, 1.0), vec4(0.1, 2.0, 10.0, 1.0 / 8.0));
    let wall = [vec3(-9.0, -9.0, -4.0), vec3(9.0, -9.0, -4.0), vec3(0.0, 9.0, -4.0)];
    let lit = |normal: Vec3| vec3(1.0, 0.5, 0.25) * (0.1 + 0.8 * normal.normalize().dot(to_light));
    let mut assert_shows = |nodes: &str, context: &Context<'_>, map, expected: Vec4| {
        let found = draw(renderer, &format!("SimpleTrans + Surface<{nodes}>"), context, wall, map).0[MIDDLE];
        assert!(found.abs_diff_eq(expected, 2e-3), "{nodes}: {found}, not {expected}");
    };

    // The default map is as flat as 8 bits allow.
    assert_shows("NormalMap, AlphaTest", &context, None, lit(vec3(1.0, -1.0, 255.0)).extend(0.6));
    let bent = lit(vec3(0.2, -0.6, 1.0));
    assert_shows("NormalMap", &context, Some([153, 204, 255, 0]), bent.extend(0.6));
    let clear = (-0.4_f32).exp() * 0.75;
    assert_shows("Fog, NormalMap", &context, Some([153, 204, 255, 0]), Vec3::Z.lerp(bent, clear).extend(0.6));
    context.surface.diffuse.w = 0.4;
    assert_shows("AlphaTest", &context, None, Vec4::ZERO);
}

fn logarithmic_depth_is_exact_along_a_long_triangle<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (near, far) = (0.01, 1e7);
    let camera = Camera::perspective(Mat4::IDENTITY, std::f32::consts::FRAC_PI_2, 1.0, near, far);
    // A floor from behind the camera to far ahead.
    let floor = [vec3(-400.0, -1.0, 50.0), vec3(400.0, -1.0, 50.0), vec3(0.0, -1.0, -500.0)];
    let context = Context::new(&camera, [SIDE; 2], Clock::default());
    let (_, depths) = draw(renderer, "SimpleTrans<LogDepth> + Surface<LogDepthWrite>", &context, floor, None);
    for row in SIDE / 2 + 1..SIDE {
        let distance = 1.0 / ((row as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        let (found, expected) = (depths[(row * SIDE + SIDE / 2) as usize], (distance / near).ln() / (far / near).ln());
        assert!((found - expected).abs() < 1e-3, "row {row}: {found}, not {expected}");
    }
}
