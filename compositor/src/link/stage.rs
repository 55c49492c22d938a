//! One stage of a pass: the shaders that stand in for absent programs, and what a quad adds to any vertex shader.

use std::collections::BTreeSet;

use framewright::{Clock, Compare};
use framewright_shader::Input;
use framewright_shader::automatic::{Automatic, Camera, Context};
use framewright_shader::{ClipDepth, Source};
use glam::{Mat4, Vec3};
use rustc_hash::FxHashSet;

use crate::model::{Combine, MaterialPass, Normals, Setting, TextureUnit};
use crate::problem::{Name, Result};

pub(crate) const FAR_CORNERS: &str = "compositor_far_corners";

/// The length of `gl_TexCoord`.
const MAX_COORDINATES: usize = 8;

/// The names and the locations under which Ogre offers a quad's attributes.
const ATTRIBUTES: [(&[&str], u32, &str); 3] = [
    (&["vertex", "position", "gl_Vertex"], 0, "compositor_quad_position()"),
    (&["normal", "gl_Normal"], 2, "compositor_quad_normal()"),
    (&["uv0", "gl_MultiTexCoord0"], 8, "compositor_quad_uv()"),
];

/// Ogre draws a quad with no transforms, but for the flip that it gives all that goes into a texture.
pub(crate) fn quad_context(camera: &Camera, viewport: [u32; 2], clock: Clock) -> Context<'_> {
    let mut context = Context::new(camera, viewport, clock);
    (context.view, context.projection) = (Mat4::IDENTITY, Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)));
    context
}

/// One stage of a pass.
pub(super) struct StageSource {
    pub source: Source,
    pub named_at: Name,
    /// In the order in which they apply.
    pub settings: Vec<(Name, Setting)>,
    pub column_major: bool,
}

/// An automatic value that our own code names.
pub(super) fn built_in(name: &str, argument: Option<f32>) -> Automatic {
    Automatic::named(name, argument).expect("the name is one of our own")
}

pub(super) fn if_present(uniform: &str, automatic: &str) -> (Name, Setting) {
    (uniform.into(), Setting::Automatic(built_in(automatic, None)).if_present())
}

impl StageSource {
    fn built_in(source: Source, settings: Vec<(Name, Setting)>) -> Self {
        Self { source, named_at: Name::default(), settings, column_major: true }
    }

    pub fn plain_vertex(pass: &MaterialPass) -> Self {
        let mut settings = vec![if_present("plain_world_view_projection", "worldviewproj_matrix")];
        let (mut declarations, mut statements) = (BTreeSet::new(), String::new());
        let empty = TextureUnit::new();
        let units = pass.units.iter().chain(pass.units.is_empty().then_some(&empty));
        for (index, unit) in units.take(MAX_COORDINATES).enumerate() {
            let mut coordinates = format!("uv{}", unit.coordinate_set);
            declarations.insert(format!("in vec4 {coordinates}; "));
            if unit.is_transformed() {
                let matrix = format!("plain_uv_transform{index}");
                declarations.insert(format!("uniform mat4 {matrix}; "));
                coordinates = format!("{matrix} * {coordinates}");
                let automatic = Setting::Automatic(built_in("texture_matrix", Some(index as f32)));
                settings.push((matrix.into(), automatic.if_present()));
            }
            statements += &format!("gl_TexCoord[{index}] = {coordinates}; ");
        }
        let source = Source::new("plain.vert", include_str!("../glsl/plain.vert"))
            .define("DECLARE_COORDINATES", String::from_iter(declarations))
            .define("PASS_ON_COORDINATES", statements);
        Self::built_in(source.clip_depth(ClipDepth::MinusOneToOne), settings)
    }

    pub fn plain_fragment(pass: &MaterialPass, material: &Name) -> Result<Self> {
        if pass.units.len() > 1 {
            return Err(material
                .place
                .lacks(format_args!("in \"{material}\", a pass with several textures and no fragment program")));
        }
        pass.units.iter().find_map(|unit| unit.fixed_function.clone()).map_or(Ok(()), Err)?;
        let combine = pass.units.first().map(|unit| unit.combine);
        let function = match combine.unwrap_or_default() {
            Combine::Replace => "replaced",
            Combine::Add => "added",
            Combine::Modulate => "modulated",
            Combine::AlphaBlend => "blended",
        };
        let mut source = Source::new("plain.frag", include_str!("../glsl/plain.frag"))
            .define("IS_LIT", u8::from(pass.lighting && combine != Some(Combine::Replace)))
            .define("HAS_TEXTURE", u8::from(combine.is_some()))
            .define("COMBINED", function);
        let mut settings = vec![if_present("plain_surface", "derived_scene_colour")];
        if let Some([red, green, blue, alpha]) = pass.rounds_to {
            source = source.define("STEPS", format!("vec4({red}, {green}, {blue}, {alpha})"));
        }
        if let Some(test) = alpha_test(pass.alpha_test) {
            source = source.define("PASSES_TEST(alpha, reference)", format!("({test})"));
            settings.push(if_present("plain_alpha_reference", "surface_alpha_rejection_value"));
        }
        Ok(Self::built_in(source, settings))
    }

    /// Computes the attributes of a quad, and makes its transforms constants. So the shader needs no vertex buffer,
    /// and where it draws can be found from the shader alone.
    pub fn for_quad(mut self, normals: Normals) -> Self {
        let quad = Source::new("quad.glsl", include_str!("../glsl/quad.glsl"))
            .define("HAS_FAR_CORNERS", u8::from(normals != Normals::Forward));
        let by_location = ATTRIBUTES.iter().map(|&(_, location, value)| (Input::At(location), value));
        let by_name = ATTRIBUTES
            .iter()
            .flat_map(|&(names, _, value)| names.iter().map(move |&name| (Input::Named(name.into()), value)));
        let others = [(Input::Named("gl_Color".into()), "vec4(1.0)"), (Input::Any, "vec4(0.0, 0.0, 0.0, 1.0)")];
        self.source = by_location
            .chain(by_name)
            .chain(others)
            .fold(self.source.attach(quad), |source, (input, value)| source.supply(input, value));

        let camera = Default::default();
        let context = quad_context(&camera, [1, 1], Default::default());
        let mut seen = FxHashSet::default();
        for (uniform, setting) in self.settings.iter_mut().rev() {
            let is_last = seen.insert(uniform.text.clone());
            let Some(value) = setting.automatic().and_then(|automatic| fixed_glsl(automatic, &context)) else {
                continue;
            };
            if is_last && self.column_major {
                self.source = self.source.supply(Input::Uniform(uniform.to_string()), value);
            }
            *setting = setting.clone().if_present();
        }
        self
    }
}

fn alpha_test(compare: Compare) -> Option<&'static str> {
    Some(match compare {
        Compare::Always => return None,
        Compare::Never => "false",
        Compare::Less => "alpha < reference",
        Compare::Equal => "alpha == reference",
        Compare::LessOrEqual => "alpha <= reference",
        Compare::Greater => "alpha > reference",
        Compare::NotEqual => "alpha != reference",
        Compare::GreaterOrEqual => "alpha >= reference",
    })
}

/// The uniforms of our own shaders.
pub(crate) fn is_internal(uniform: &str) -> bool {
    uniform.starts_with("plain_") || uniform.starts_with("gl_") || uniform == FAR_CORNERS
}

/// An automatic value as a GLSL expression, if it depends on nothing but the context's three transforms.
fn fixed_glsl(automatic: &Automatic, context: &Context<'_>) -> Option<String> {
    if let Some(value) = automatic.constant() {
        return Some(format!("vec4({value:?}, 0.0, 0.0, 0.0)"));
    }
    let numbers = automatic.transform(context)?.to_cols_array().map(|number| format!("{number:?}"));
    Some(format!("mat4({})", numbers.join(", ")))
}
