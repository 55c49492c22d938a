//! The materials, with their generated textures.

use std::sync::Arc;

use framewright::{Format, PersistentTexture, Stages, TextureDesc};
use framewright_compositor::Library;
use framewright_compositor::model::{Material, MaterialPass, ProgramDef};
use framewright_effects::lights::{self, Lit};
use framewright_effects::materials::MeshMaterial;
use framewright_shader::Source;
use framewright_shader::automatic::Automatic;
use glam::{IVec2, Vec2, Vec3, vec2, vec3};

/// The scheme whose techniques stop before the decal pass.
pub const NO_DECAL: &str = "NoDecal";
const SIDE: usize = 128;

pub struct Surfaces {
    pub knot: MeshMaterial,
    pub floor: MeshMaterial,
    pub stone: MeshMaterial,
    pub lamp: MeshMaterial,
}

/// A point of a pattern that tiles the unit square.
struct Relief {
    /// In widths of the square.
    height: f32,
    albedo: Vec3,
}

fn random(cell: IVec2, period: i32) -> f32 {
    let mixed =
        (cell.x.rem_euclid(period) as u32 * 7919 + cell.y.rem_euclid(period) as u32 + 1).wrapping_mul(0x9e37_79b9);
    ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32
}

fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn noise(uv: Vec2, period: i32) -> f32 {
    let scaled = uv * period as f32;
    let (cell, within) = (scaled.floor().as_ivec2(), (scaled - scaled.floor()).map(smooth));
    let row = |y| {
        let [left, right] = [0, 1].map(|x| random(cell + IVec2::new(x, y), period));
        left + (right - left) * within.x
    };
    row(0) + (row(1) - row(0)) * within.y
}

/// Round studs in staggered rows.
fn studs(uv: Vec2) -> Relief {
    let nearest = |offset: f32| ((uv * 2.0 + offset).fract() - 0.5).length();
    let dome = (1.0 - (nearest(0.0).min(nearest(0.5)) / 0.33).powi(2)).max(0.0);
    Relief { height: 0.06 * dome, albedo: vec3(0.35, 0.3, 0.26).lerp(vec3(0.85, 0.78, 0.66), smooth(dome * 3.0)) }
}

/// Four slabs with worn edges.
fn slabs(uv: Vec2) -> Relief {
    let inside = 0.5 - ((uv * 2.0).fract() - 0.5).abs().max_element();
    let (top, shade) = (smooth(inside / 0.05), 0.3 + 0.14 * random((uv * 2.0).as_ivec2(), 2) + 0.08 * noise(uv, 12));
    Relief {
        height: 0.014 * top + 0.008 * noise(uv, 8) + 0.002 * noise(uv, 30),
        albedo: Vec3::splat(shade * (0.3 + 0.7 * top)),
    }
}

fn stone(uv: Vec2) -> Relief {
    let grain = 0.7 * noise(uv, 9) + 0.3 * noise(uv, 22);
    Relief { height: 0.025 * grain, albedo: vec3(0.55, 0.55, 0.58) * (0.75 + 0.35 * grain) }
}

/// Adds a pattern's albedo and normal map, and a material of them.
fn add(library: &mut Library, name: &str, pattern: fn(Vec2) -> Relief, lit: Lit) {
    let at = |index: usize| (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
    let reliefs: Vec<_> = (0..SIDE * SIDE).map(|index| pattern(at(index))).collect();
    let height = |x: usize, y: usize| reliefs[y % SIDE * SIDE + x % SIDE].height * SIDE as f32;
    let normal = |index: usize| {
        let (x, y) = (index % SIDE + SIDE, index / SIDE + SIDE);
        vec3(height(x - 1, y) - height(x + 1, y), height(x, y - 1) - height(x, y + 1), 2.0).normalize() * 0.5 + 0.5
    };
    let texture = |texel: &dyn Fn(usize) -> Vec3| {
        let bytes = (0..SIDE * SIDE)
            .flat_map(|index| texel(index).extend(1.0).to_array().map(|share| (share * 255.0).round() as u8));
        let desc = TextureDesc::new(SIDE as u32, SIDE as u32, Format::Rgba8Unorm).all_mips();
        PersistentTexture::with_texels(desc, bytes.collect::<Vec<_>>())
    };
    let (albedo, normals) = (format!("{name} albedo"), format!("{name} normals"));
    library.add_texture(&albedo, texture(&|index| reliefs[index].albedo)).add_texture(&normals, texture(&normal));

    let material = lit.albedo(&albedo).normal_map(&normals).material(name);
    let before_decal = material.techniques[0].passes[..2].to_vec();
    library.add_material(material.scheme(NO_DECAL, before_decal));
}

impl Surfaces {
    pub fn generate() -> framewright::Result<Self> {
        let mut library = Library::new();
        lights::install(&mut library);
        let shiny = |repeat, specular, shininess| Lit::new().repeat(repeat).specular(Vec3::splat(specular), shininess);
        add(&mut library, "knot", studs, shiny(vec2(30.0, 3.0), 2.5, 50.0));
        add(&mut library, "floor", slabs, shiny(Vec2::splat(108.0), 1.5, 40.0));
        add(&mut library, "stone", stone, shiny(vec2(3.0, 2.0), 0.8, 24.0));

        let glow = Source::new("lamp.frag", include_str!("lamp.frag"));
        let glow = ProgramDef::new("lamp", Stages::FRAGMENT, glow).automatic("glow", Automatic::named("custom", None)?);
        let mut pass = MaterialPass::default();
        (pass.fragment, pass.lighting) = (Some("lamp".into()), false);
        library.add_program(glow).add_material(Material::new("lamp", [pass]));

        let library = Arc::new(library);
        let material = |name| MeshMaterial::new(&library, name);
        Ok(Self {
            knot: material("knot")?,
            floor: material("floor")?,
            stone: material("stone")?,
            lamp: material("lamp")?,
        })
    }
}
