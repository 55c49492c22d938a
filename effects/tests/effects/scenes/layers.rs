use std::sync::Arc;

use framewright::{Backend, Blend, Compare, ErrorKind, Format, Graph, Load, Renderer, Scene, SceneRequest, Texture};
use framewright::{Pipeline, RasterState, Sampler, Uniforms};
use framewright_compositor::model::Material;
use framewright_effects::Effects;
use framewright_effects::layers::{DepthMode, Layers};
use framewright_effects::materials::{Mesh, MeshMaterial};
use framewright_shader::automatic::{Automatics, Camera, Context};
use framewright_shader::nodes::Composer;
use glam::{Mat4, Vec2, Vec3, Vec4, vec3};

use super::stage::*;

on_both_back_ends!(
    only_a_single_range_lets_a_plate_through_the_one_before_it,
    a_floor_across_every_boundary_has_no_seam_and_is_blended_once,
    a_translucent_plate_on_a_boundary_is_blended_once,
    linear_depth_covers_every_slice,
    each_slice_draws_what_its_mask_allows_and_no_overlay,
    a_compositor_that_draws_queues_apart_keeps_their_depths,
    multisampled_slices_resolve_with_their_depth,
    the_logarithmic_shader_nodes_agree_with_the_logarithmic_mode,
);

/// A GPU may interpolate a colour of 1 to just under it, and then round down.
const HALF_STEP: f32 = 1.0 / 2000.0;
const PRECISE: [DepthMode; 3] = [DepthMode::Sliced, DepthMode::Reversed, DepthMode::Logarithmic];
const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);

fn camera() -> Camera {
    camera_at(Vec3::ZERO, Vec3::NEG_Z, 0.01, 1e7)
}

fn solid(color: Vec4) -> MeshMaterial {
    material(Material::new("solid", [paint(color)]))
}

/// Half white: once over black gives 0.5, and twice 0.75.
fn veil() -> MeshMaterial {
    let mut pass = paint(Vec4::new(1.0, 1.0, 1.0, 0.5)).blend(Blend::ALPHA);
    pass.state = pass.state.depth_test(Compare::LessOrEqual);
    material(Material::new("veil", [pass]))
}

/// A plate that covers `size` of the view around `seen`, at any distance.
fn at_distance(seen: Vec2, size: f32, distance: f32) -> Mat4 {
    placed(seen.extend(-1.0) * distance, size * distance)
}

fn layered<'a, 'f>(layers: &'a Layers, stage: &'a Stage) -> impl Scene<Graph<'f>> + use<'a, 'f> {
    layers.scene(&stage.camera, |graph: &mut Graph<'f>, slice, request, attachments| {
        stage.draw_slice(graph, slice, request, attachments);
    })
}

fn show_layered<B: Backend>(
    renderer: &mut Renderer<B>,
    layers: &Layers,
    fill: impl FnOnce(&mut Graph<'_>, &mut Stage),
) -> Vec<Vec4> {
    pixels(renderer, |graph| {
        let mut stage = Stage::new(camera());
        fill(graph, &mut stage);
        draw(graph, &mut layered(layers, &stage), &SceneRequest::default())
    })
}

/// The middle of one of nine cells.
fn cell(decade: i32) -> Vec2 {
    Vec2::new((decade % 3 - 1) as f32, (decade / 3 - 1) as f32) * (2.0 / 3.0)
}

#[test]
fn slices_meet_exactly_and_keep_to_the_greatest_ratio() {
    let mut layers = Layers::new(DepthMode::Sliced).unwrap();
    for (ratio, count) in [(1000.0, 3), (999.0, 4), (10.0, 9), (1e9, 1), (f32::INFINITY, 1)] {
        let slices: Vec<_> = layers.set_greatest_ratio(ratio).slices(&camera()).unwrap().collect();
        assert_eq!(slices.len(), count, "{ratio}");
        assert_eq!((slices[0].range().end, slices[count - 1].range().start), (1e7, 0.01));
        assert!(slices.windows(2).all(|pair| pair[0].range().start == pair[1].range().end));
        for (place, slice) in slices.iter().enumerate() {
            assert!(slice.range().end / slice.range().start <= ratio * 1.0001);
            assert_eq!((slice.index(), slice.sky, slice.shadows), (count - 1 - place, place == 0, place == count - 1));
            let Camera { projection, view, near, far, .. } = slice.camera();
            assert_eq!(
                (view, projection.row(0), projection.row(1)),
                (camera().view, camera().projection.row(0), camera().projection.row(1))
            );
            let depths = [near, far].map(|distance| projection.project_point3(Vec3::NEG_Z * distance).z);
            assert!(Vec2::from(depths).abs_diff_eq(Vec2::Y, 1e-6), "{depths:?}");
        }
    }
}

#[test]
fn a_camera_or_ratio_that_cannot_be_sliced_is_refused() {
    let mut layers = Layers::new(DepthMode::Sliced).unwrap();
    let with = |near, far| Camera::new(Mat4::IDENTITY, camera().projection, near, far);
    let flat = Camera::new(Mat4::IDENTITY, Mat4::IDENTITY, 1.0, 2.0);
    for (camera, ratio, kind, named) in [
        (with(0.0, 1.0), 10.0, ErrorKind::Invalid, "near 0"),
        (with(2.0, 1.0), 10.0, ErrorKind::Invalid, "far 1"),
        (with(1.0, f32::NAN), 10.0, ErrorKind::Invalid, "NaN"),
        (with(1.0, f32::INFINITY), 10.0, ErrorKind::Invalid, "reversed"),
        (flat, 10.0, ErrorKind::Invalid, "perspective"),
        (camera(), 1.0, ErrorKind::Invalid, "above 1"),
        (camera(), 1.001, ErrorKind::Limit, "32"),
    ] {
        let error = layers.set_greatest_ratio(ratio).slices(&camera).err().unwrap();
        assert!(error.kind() == kind && error.to_string().contains(named), "{error}");
    }
    let endless = layers.set_mode(DepthMode::Reversed).slices(&with(1.0, f32::INFINITY)).unwrap().next().unwrap();
    assert_eq!(endless.camera().projection.project_point3(Vec3::NEG_Z * 4.0).z, 0.25);
}

fn only_a_single_range_lets_a_plate_through_the_one_before_it<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, [green, red]) = (Model::plate(), [GREEN, RED].map(solid));
    let mut layers = Layers::new(DepthMode::Single).unwrap();
    let mut count = |mode: DepthMode| {
        layers.set_mode(mode).set_depth_format((mode != DepthMode::Reversed).then_some(Format::Depth24Stencil8));
        let pixels = show_layered(renderer, &layers, |graph, stage| {
            for (material, size, gap) in [(&green, 0.25, 1.0), (&red, 0.2, 1.001)] {
                for decade in 0..9 {
                    let world = at_distance(cell(decade), size, 0.03 * 10.0_f32.powi(decade) * gap);
                    stage.objects.push(plate.object(graph, material, world * Mat4::from_rotation_x(0.3)));
                }
            }
        });
        [GREEN, RED].map(|color| pixels.iter().filter(|pixel| pixel.abs_diff_eq(color, HALF_STEP)).count())
    };
    assert!(count(DepthMode::Single)[1] > 0);
    let counts = PRECISE.map(count);
    assert!(counts[0][0] > 9 * 100 && counts == [[counts[0][0], 0]; 3], "{counts:?}");
}

fn a_floor_across_every_boundary_has_no_seam_and_is_blended_once<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    // Nine slices from 1 to 100 put every boundary in plain view.
    let floor = Model::grid([1, 1], |uv| (vec3(uv.x * 400.0 - 200.0, -1.5, uv.y * -90.0), Vec3::Y, Vec4::X, uv));
    let mut layers = Layers::new(DepthMode::Sliced).unwrap();
    layers.set_greatest_ratio(1.7);
    for (material, expected) in [(solid(GREEN), Vec3::Y), (veil(), Vec3::splat(0.5))] {
        for step in 0..12 {
            let roll = Mat4::from_rotation_z(0.13 * step as f32);
            let pixels = show_layered(renderer, &layers, |graph, stage| {
                stage.camera = camera_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, 100.0);
                stage.objects.push(floor.object(graph, &material, roll));
            });
            assert_colors(&pixels, 0.5, &format!("{} at step {step}", material.name()), |index| {
                let down = -roll.transpose().transform_vector3(ray(index)).y;
                if down < 0.01 { Some(Vec3::ZERO) } else { (down > 0.02).then_some(expected) }
            });
        }
    }
}

fn a_translucent_plate_on_a_boundary_is_blended_once<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, veil, layers) = (Model::plate(), veil(), Layers::new(DepthMode::Sliced).unwrap());
    for boundary in layers.slices(&camera()).unwrap().skip(1).map(|slice| slice.range().end) {
        let distances = [boundary.next_down(), boundary, boundary.next_up(), boundary * 0.95, boundary * 1.00005];
        for (distance, tilt) in
            distances.into_iter().flat_map(|distance| [(distance, 0.0), (distance, 1e-5), (distance, 0.2)])
        {
            let pixels = show_layered(renderer, &layers, |graph, stage| {
                let world = at_distance(Vec2::ZERO, 2.0, distance) * Mat4::from_rotation_y(tilt);
                stage.objects.push(plate.object(graph, &veil, world));
            });
            assert_colors(&pixels, 0.5, &format!("at {distance}, turned by {tilt}"), |_| Some(Vec3::splat(0.5)));
        }
    }
}

fn plates_by_decade(graph: &mut Graph<'_>, plate: &Model, material: &MeshMaterial) -> Stage {
    let mut stage = Stage::new(camera());
    let world = |decade| at_distance(cell(decade), 0.25, 0.03 * 10.0_f32.powi(decade));
    stage.objects.extend((0..9).map(|decade| plate.object(graph, material, world(decade))));
    stage
}

#[track_caller]
fn assert_distances(distances: &[Vec4], case: &str) {
    for (index, found) in distances.iter().enumerate() {
        let decade = (0..9).find(|&decade| (ray(index).truncate() - cell(decade)).abs().max_element() < 0.25);
        let expected = decade.map_or(1e7, |decade| 0.03 * 10.0_f32.powi(decade));
        assert!((found.x / expected - 1.0).abs() < 3e-4, "{case}: pixel {index} is at {}, not {expected}", found.x);
    }
}

/// Gives the depth that the chain hands it.
struct TakesDepth(Option<Texture>);

impl framewright::Effect for TakesDepth {
    fn name(&self) -> &str {
        "takes-depth"
    }

    fn draw(&mut self, stage: &mut framewright::Stage<'_, '_>, target: Texture) -> Texture {
        self.0 = stage.named_input("depth");
        target
    }
}

fn linear_depth_covers_every_slice<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (plate, green, mut layers) = (Model::plate(), solid(GREEN), Layers::new(DepthMode::Sliced).unwrap());
    let mut chain = effects.chain();
    let taker = chain.push(TakesDepth(None));
    for mode in PRECISE {
        layers.set_mode(mode);
        let distances = pixels(renderer, |graph| {
            let (stage, target) = (plates_by_decade(graph, &plate, &green), target(graph));
            let _ = chain.render(graph, &mut layered(&layers, &stage), target);
            chain.effect_as::<TakesDepth>(taker).unwrap().0.unwrap()
        });
        assert_distances(&distances, &format!("{mode:?}"));
    }
}

fn multisampled_slices_resolve_with_their_depth<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, green, layers) = (Model::plate(), solid(GREEN), Layers::new(DepthMode::Sliced).unwrap());
    let distances = pixels(renderer, |graph| {
        let (stage, desc) = (plates_by_decade(graph, &plate, &green), target(graph).desc().samples(4));
        let mut attachments = framewright::Attachments::new(graph.texture("samples", desc), Load::Clear([0.0; 4]));
        layered(&layers, &stage).draw(graph, &SceneRequest::default(), &mut attachments);
        assert!(attachments.depth.is_none());
        attachments.named_input("depth").unwrap()
    });
    assert_distances(&distances, "four samples");
}

fn each_slice_draws_what_its_mask_allows_and_no_overlay<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let (plate, green, red) = (Model::plate(), solid(GREEN), solid(RED));
    let mut layers = Layers::new(DepthMode::Sliced).unwrap();
    layers.set_switches(|slice| slice.visibility_mask = if slice.index() == 1 { 0b10 } else { 0b01 });
    let pixels = show_layered(renderer, &layers, |graph, stage| {
        *stage = plates_by_decade(graph, &plate, &green);
        stage.objects.iter_mut().for_each(|object| object.visibility = 0b01);
        stage.objects.push(plate.object(graph, &red, at_distance(Vec2::ZERO, 1.0, 0.02)).queue(100));
    });
    assert_colors(&pixels, 255.0 * HALF_STEP, "masks", |index| {
        let decade = (0..9).find(|&decade| (ray(index).truncate() - cell(decade)).abs().max_element() < 0.25);
        Some(Vec3::Y * f32::from(decade.is_some_and(|decade| decade / 3 != 1)))
    });
}

fn a_compositor_that_draws_queues_apart_keeps_their_depths<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let scripts: Arc<_> = library(|library| library.load_text("parts.compositor", include_str!("parts.compositor")));
    let (plate, green, red) = (Model::plate(), solid(GREEN), solid(RED));
    let (mut chain, mut layers) = (effects.chain(), Layers::new(DepthMode::Sliced).unwrap());
    chain.push(scripts.instantiate("Parts").unwrap());
    for mode in PRECISE {
        layers.set_mode(mode);
        let pixels = pixels(renderer, |graph| {
            let mut stage = plates_by_decade(graph, &plate, &green);
            // Drawn later, in the middle slice: behind four plates, and before five.
            stage.objects.push(plate.object(graph, &red, at_distance(Vec2::ZERO, 1.1, 100.0)).queue(70));
            let target = target(graph);
            chain.render(graph, &mut layered(&layers, &stage), target)
        });
        assert_colors(&pixels, 255.0 * HALF_STEP, &format!("{mode:?}"), |index| {
            let is_nearer = (0..4).any(|decade| (ray(index).truncate() - cell(decade)).abs().max_element() < 0.25);
            Some(if is_nearer { Vec3::Y } else { Vec3::X })
        });
    }
}

fn the_logarithmic_shader_nodes_agree_with_the_logarithmic_mode<B: Backend>(renderer: &mut Renderer<B>, _: &Effects) {
    let program = Composer::new().program("SimpleTrans<LogDepth>+Surface<LogDepthWrite>").unwrap();
    let pipeline = Pipeline::raster(&program, RasterState::default().depth(Compare::Less), &[layout()]);
    let (plate, automatics) = (Model::plate(), Automatics::of(&program).unwrap());
    let (layers, white) = (Layers::new(DepthMode::Logarithmic).unwrap(), texture(1, |_, _| Vec3::ONE));
    let distances = pixels(renderer, |graph| {
        let (objects, mut attachments) = (plates_by_decade(graph, &plate, &solid(GREEN)).objects, attachments(graph));
        let white = graph.persistent("white", &white);
        let mut scene = layers.scene(&camera(), |graph: &mut Graph<'_>, slice, _, attachments| {
            for object in &objects {
                let (camera, mut uniforms) = (slice.camera(), Uniforms::new(&program));
                let mut context = Context::new(&camera, attachments.size(), Default::default());
                context.world = object.world;
                automatics.write(&context, &mut uniforms).unwrap();
                let (mesh, pipeline, mut pass) = (object.mesh.clone(), pipeline.clone(), graph.raster("nodes"));
                let (indices, format) = mesh.indices().unwrap();
                attachments.attach(&mut pass);
                pass.vertices(mesh.vertices()[0]).indices(indices).sample(white);
                pass.encode(move |encoder| {
                    encoder.pipeline(&pipeline).uniforms(&uniforms).vertices(mesh.vertices()).indices(indices, format);
                    for binding in &pipeline.program().interface().bindings {
                        encoder.texture(&binding.name, white, Sampler::NEAREST);
                    }
                    mesh.draw(encoder);
                });
            }
        });
        scene.draw(graph, &SceneRequest::default(), &mut attachments);
        attachments.named_input("depth").unwrap()
    });
    assert_distances(&distances, "nodes");
}
