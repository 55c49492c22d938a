//! Additive light masking: three passes, the middle one drawn once for each light, behind that light's shadow map.

mod lamps;
mod surfaces;

use std::sync::Arc;

use clap::{Parser, ValueEnum};
use framewright::{Chain, Format, Graph, IndexFormat, Texture, VertexLayout};
use framewright_effects::Effects;
use framewright_effects::materials::{Bounds, IndexedMesh, MaterialScene, Object, Shadows};
use framewright_samples::harness::{self, Options, Sample, Switch};
use framewright_samples::orbit::{Orbit, typed};
use framewright_samples::scene::{Geometry, Shape, Vertex};
use framewright_shader::automatic::Camera;
use glam::{Mat4, Quat, Vec3, vec2, vec3};
use surfaces::Surfaces;
use winit::event::WindowEvent;

const MAX_LIGHTS: u16 = 256;

/// Draws a normal-mapped knot under moving coloured lights.
///
/// Drag to turn, and scroll to zoom. Keys: + and - for the number of lights, S for shadows, and A, L and D for the
/// ambient, light and decal passes.
#[derive(Parser)]
#[command(name = "lights")]
struct Arguments {
    /// How many lights there are. They are spot, point and directional in turn.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=i64::from(MAX_LIGHTS)))]
    lights: u16,
    /// Whether the lights cast shadows.
    #[arg(long, value_enum, default_value_t = Switch::On, ignore_case = true)]
    shadows: Switch,
    /// The passes to show, with commas between them.
    #[arg(long, value_enum, value_delimiter = ',', default_value = "ambient,light,decal", ignore_case = true)]
    passes: Vec<Part>,
    #[command(flatten)]
    options: Options,
}

/// A pass of the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Part {
    /// The ambient light.
    Ambient,
    /// The sum of the lights.
    Light,
    /// The albedo, which multiplies the others.
    Decal,
}

struct Lights {
    count: u16,
    has_shadows: bool,
    parts: Vec<Part>,
    orbit: Orbit,
    geometry: Geometry,
    layout: Arc<VertexLayout>,
    surfaces: Surfaces,
    chain: Chain,
}

impl Lights {
    fn scene(&self, graph: &mut Graph<'_>, aspect: f32, time: f32) -> MaterialScene<IndexedMesh> {
        let distance = 7.2 * 0.9_f32.powf(self.orbit.zoom.clamp(-8.0, 10.0));
        let view = self.orbit.view(vec3(0.0, 1.2, 0.0), distance, vec2(0.25, 0.4));
        let mut scene = MaterialScene::new(Camera::perspective(view, 0.62, aspect, 0.1, 200.0));
        let shows = |part| self.parts.contains(&part);
        scene.ambient = match (shows(Part::Ambient), shows(Part::Light)) {
            (true, _) => vec3(0.018, 0.022, 0.04),
            // The ambient pass stays for its depth, and the decal alone needs something to multiply.
            (false, is_lit) => Vec3::splat(f32::from(!is_lit && shows(Part::Decal))),
        };
        scene.shadows = self.has_shadows.then(Shadows::default);
        scene.scheme = (!shows(Part::Decal)).then(|| surfaces::NO_DECAL.into());
        let count = if shows(Part::Light) { self.count } else { 0 };
        scene.lights.extend((0..count).map(|index| lamps::light(index, count, time)));

        let vertices = graph.persistent_buffer("vertices", &self.geometry.vertices);
        let indices = graph.persistent_buffer("indices", &self.geometry.indices);
        let bounds = Bounds::new(Vec3::ZERO, 3.0_f32.sqrt());
        let all = IndexedMesh::new(&self.layout, vertices, indices, IndexFormat::U32, bounds);
        let object = |shape, material, scale, turn, place| {
            let world = Mat4::from_scale_rotation_translation(scale, turn, place);
            Object::new(all.part(self.geometry.range(shape), bounds), material, world)
        };
        let (Surfaces { knot, floor, stone, lamp }, upright) = (&self.surfaces, Quat::IDENTITY);
        scene.objects.extend([
            object(Shape::Knot, knot, Vec3::splat(1.3), Quat::from_rotation_y(0.3 * time), vec3(0.0, 1.75, 0.0)),
            object(Shape::RoundedBox, stone, vec3(1.0, 0.16, 1.0), upright, vec3(0.0, 0.16, 0.0)),
        ]);
        for (x, z, size) in [(-2.7, 0.4, 0.55), (2.6, -0.6, 0.7), (1.9, 1.7, 0.3), (-1.9, -2.4, 0.45)] {
            scene.objects.push(object(Shape::Sphere, stone, Vec3::splat(size), upright, vec3(x, size, z)));
        }
        scene.objects.push(object(Shape::Plane, floor, Vec3::splat(120.0), upright, Vec3::ZERO).casts_shadows(false));
        for light in scene.lights.iter().filter(|light| light.homogeneous_position().w != 0.0) {
            let mut bulb = object(Shape::Sphere, lamp, Vec3::splat(0.06), upright, light.position).casts_shadows(false);
            bulb.custom.push((light.diffuse * 0.9).extend(1.0));
            scene.objects.push(bulb);
        }
        scene
    }

    fn toggle(&mut self, part: Part) {
        match self.parts.contains(&part) {
            true => self.parts.retain(|&shown| shown != part),
            false => self.parts.push(part),
        }
    }
}

impl Sample for Lights {
    fn declare<'f>(&'f mut self, graph: &mut Graph<'f>, target: Texture, time: f32) -> Texture {
        let [width, height] = target.size();
        let mut scene = self.scene(graph, width as f32 / height as f32, time);
        self.chain.render(graph, &mut scene, target)
    }

    fn event(&mut self, event: &WindowEvent) {
        self.orbit.event(event);
        match typed(event) {
            Some('+' | '=') => self.count = MAX_LIGHTS.min(self.count + 1),
            Some('-') => self.count = self.count.saturating_sub(1),
            Some('s') => self.has_shadows = !self.has_shadows,
            Some('a') => self.toggle(Part::Ambient),
            Some('l') => self.toggle(Part::Light),
            Some('d') => self.toggle(Part::Decal),
            _ => {}
        }
    }
}

fn main() -> anyhow::Result<()> {
    let Arguments { lights, shadows, passes, options } = Arguments::parse();
    let effects = Effects::new()?;
    let mut chain = effects.chain();
    // The lights' sum passes 1 before the decal brings it down.
    chain.set_format(Some(Format::Rgba16Float));
    chain.push(effects.create("tone-map")?);
    let mut sample = Lights {
        count: lights,
        has_shadows: shadows == Switch::On,
        parts: passes,
        orbit: Orbit::default(),
        geometry: Geometry::generate(),
        layout: Arc::new(Vertex::layout()),
        surfaces: Surfaces::generate()?,
        chain,
    };
    harness::run("Framewright: lights", &options, &mut sample)
}
