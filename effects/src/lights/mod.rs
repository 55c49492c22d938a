//! Additive light masking, with normal maps and shadows.
//!
//! A [`Lit`] material has three passes. The first writes ambient light and depth, the second adds one light at a time,
//! masked by its shadow map, and the third multiplies by the albedo. Draw it in a
//! [`MaterialScene`](crate::materials::MaterialScene), into a float target: the sum must not clip before the multiply.

use framewright::{Address, Blend, Compare, Format, PersistentTexture, Sampler, Stages, TextureDesc};
use framewright_compositor::Library;
use framewright_compositor::model::{Content, Material, MaterialPass, ProgramDef, TextureUnit};
use framewright_shader::Source;
use framewright_shader::automatic::Automatic;
use glam::{Vec2, Vec3};

use crate::materials::shadow_defines;

const VERTEX: &str = "Framewright/Lit/Vertex";
const AMBIENT: &str = "Framewright/Lit/Ambient";
const LIGHT: &str = "Framewright/Lit/Light";
const DECAL: &str = "Framewright/Lit/Decal";
const SHADOW: &str = "Framewright/Shadow";
const WHITE: &str = "Framewright/White";
const FLAT: &str = "Framewright/FlatNormals";

/// Adds the programs and textures that [`Lit`] materials use, under names that start with `Framewright/`. Scripts can
/// use them too.
pub fn install(library: &mut Library) {
    let program = |name: &str, stage, (file, text), automatics: &[(&str, &str)]| {
        let program = ProgramDef::new(name, stage, Source::new(file, text));
        automatics.iter().fold(program, |program, &(uniform, value)| {
            program.automatic(uniform, Automatic::named(value, None).expect("the name is one of our own"))
        })
    };
    macro_rules! file {
        ($name:literal) => {
            ($name, include_str!($name))
        };
    }
    let vertex = [
        ("world_view_projection", "worldviewproj_matrix"),
        ("world", "world_matrix"),
        ("normal_to_world", "inverse_transpose_world_matrix"),
        ("uv_transform", "texture_matrix"),
    ];
    let light = [
        ("eye", "camera_position"),
        ("light", "light_position"),
        ("direction", "light_direction"),
        ("diffuse", "derived_light_diffuse_colour"),
        ("specular", "derived_light_specular_colour"),
        ("shininess", "surface_shininess"),
        ("attenuation", "light_attenuation"),
        ("cone", "spotlight_params"),
        ("casts_shadows", "light_casts_shadows"),
        ("shadow_matrix", "texture_viewproj_matrix"),
    ];
    let mut light = program(LIGHT, Stages::FRAGMENT, file!("light.frag"), &light).set("shadow_map", 1);
    light.attached.push(SHADOW.into());
    let mut shadow = program(SHADOW, Stages::FRAGMENT, file!("shadow.glsl"), &[]);
    shadow.defines.extend(shadow_defines());
    let texel = TextureDesc::new(1, 1, Format::Rgba16Float);
    library
        .add_program(program(VERTEX, Stages::VERTEX, file!("lit.vert"), &vertex))
        .add_program(program(AMBIENT, Stages::FRAGMENT, file!("ambient.frag"), &[("ambient", "derived_scene_colour")]))
        .add_program(light)
        .add_program(program(DECAL, Stages::FRAGMENT, file!("decal.frag"), &[("tint", "surface_diffuse_colour")]))
        .add_program(shadow)
        .add_texture(WHITE, PersistentTexture::cleared(texel, [1.0; 4]))
        .add_texture(FLAT, PersistentTexture::cleared(texel, [0.5, 0.5, 1.0, 1.0]));
}

/// Describes a material that shows (ambient + the sum of the lights) × albedo, for any number of lights.
#[derive(Clone, Debug)]
pub struct Lit {
    color: Vec3,
    albedo: TextureUnit,
    normals: TextureUnit,
    repeat: Vec2,
    specular: Vec3,
    shininess: f32,
}

fn unit(name: &str) -> TextureUnit {
    TextureUnit::named(name).sampler(Sampler::LINEAR.address(Address::Repeat))
}

impl Default for Lit {
    fn default() -> Self {
        let (albedo, normals) = (unit(WHITE), unit(FLAT));
        Self { color: Vec3::ONE, albedo, normals, repeat: Vec2::ONE, specular: Vec3::ZERO, shininess: 1.0 }
    }
}

impl Lit {
    /// White, smooth and matt.
    pub fn new() -> Self {
        Self::default()
    }

    /// With a colour that multiplies the albedo.
    #[must_use]
    pub fn color(self, color: Vec3) -> Self {
        Self { color, ..self }
    }

    /// With the library's texture, or the sRGB file, of this name as its albedo.
    #[must_use]
    pub fn albedo(mut self, texture: &str) -> Self {
        self.albedo = unit(texture);
        self.albedo.gamma = true;
        self
    }

    /// With a normal map in tangent space: red along the tangent, and green along `cross(normal, tangent) * tangent.w`.
    #[must_use]
    pub fn normal_map(self, texture: &str) -> Self {
        Self { normals: unit(texture), ..self }
    }

    /// With both textures repeated so often along u and v.
    #[must_use]
    pub fn repeat(self, repeat: Vec2) -> Self {
        Self { repeat, ..self }
    }

    /// With Blinn-Phong highlights.
    #[must_use]
    pub fn specular(self, specular: Vec3, shininess: f32) -> Self {
        Self { specular, shininess, ..self }
    }

    /// The material, whose passes are named `ambient`, `light` and `decal`. Its library needs [`install`].
    pub fn material(&self, name: &str) -> Material {
        let pass = |name: &str, fragment: &str| {
            let mut pass = MaterialPass::new(VERTEX, fragment);
            pass.name = Some(name.into());
            pass
        };
        let over = |mut pass: MaterialPass, blend, mut unit: TextureUnit| {
            pass.state = pass.state.depth_test(Compare::LessOrEqual).blend(blend);
            unit.transform.matrix = Some(glam::Mat4::from_scale(self.repeat.extend(1.0)));
            pass.unit(unit)
        };
        let mut shadow = TextureUnit::new();
        shadow.content = Content::Shadow;
        let mut light = over(pass("light", LIGHT), Blend::ADD, self.normals.clone()).unit(shadow);
        (light.iteration.lights_each, light.iteration.max_lights) = (Some(1), u32::MAX);
        (light.surface.specular, light.surface.shininess) = (self.specular.extend(1.0), self.shininess);
        let mut decal = over(pass("decal", DECAL), Blend::MULTIPLY, self.albedo.clone());
        decal.surface.diffuse = self.color.extend(1.0);
        Material::new(name, [pass("ambient", AMBIENT), light, decal])
    }
}
