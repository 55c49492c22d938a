//! From a program's definition to its GLSL.

use framewright::{Compare, Stages};
use framewright_shader::automatic::Automatic;
use framewright_shader::{ClipDepth, Compiler, Input, Source};

use super::{Linker, quad_context};
use crate::limits::MOST_NESTING;
use crate::model::{Code, Combine, MaterialPass, Normals, ProgramDef, ProgramRef, Setting, UvTransform};
use crate::problem::{Name, Problem, Result, Severity};

pub(crate) const FAR_CORNERS: &str = "compositor_far_corners";
const MOST_ATTACHED: usize = 32;

/// The names and the locations under which Ogre offers a quad's attributes.
const ATTRIBUTES: [(&[&str], u32, &str); 3] = [
    (&["vertex", "position", "gl_Vertex"], 0, "compositor_quad_position()"),
    (&["normal", "gl_Normal"], 2, "compositor_quad_normal()"),
    (&["uv0", "gl_MultiTexCoord0"], 8, "compositor_quad_uv()"),
];

/// What the matrices of old GLSL hold.
const BUILT_IN_MATRICES: [(&str, &str); 5] = [
    ("gl_ModelViewMatrix", "worldview_matrix"),
    ("gl_ProjectionMatrix", "projection_matrix"),
    ("gl_ModelViewProjectionMatrix", "worldviewproj_matrix"),
    ("gl_NormalMatrix", "normal_matrix"),
    ("gl_TextureMatrix", "texture_matrix"),
];

/// One stage of a pass.
pub(super) struct StageSource {
    pub source: Source,
    pub named_at: Name,
    /// In the order in which they apply.
    pub settings: Vec<(Name, Setting)>,
    pub column_major: bool,
}

pub(super) fn if_present(uniform: &str, automatic: &str) -> (Name, Setting) {
    let automatic = Automatic::named(automatic, None).expect("the name is one of our own");
    (uniform.into(), Setting::IfPresent(Box::new(Setting::Automatic(automatic))))
}

impl StageSource {
    fn built_in(source: Source, settings: Vec<(Name, Setting)>) -> Self {
        Self { source, named_at: Name::default(), settings, column_major: true }
    }

    pub fn plain_vertex(pass: &MaterialPass) -> Self {
        let is_transformed =
            pass.units.first().is_some_and(|unit| unit.transform != UvTransform::default() || unit.waves.is_some());
        let source = Source::new("plain.vert", include_str!("../glsl/plain.vert"))
            .define("IS_TRANSFORMED", u8::from(is_transformed));
        let settings = vec![
            if_present("plain_world_view_projection", "worldviewproj_matrix"),
            if_present("plain_uv_transform", "texture_matrix"),
        ];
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
        let mut seen = Vec::new();
        for (uniform, setting) in self.settings.iter_mut().rev() {
            let is_last = !seen.contains(&uniform.text);
            seen.push(uniform.text.clone());
            if let Some(value) = setting
                .automatic()
                .and_then(|automatic| automatic.to_glsl(&context))
                .filter(|_| is_last && self.column_major)
            {
                self.source = self.source.supply(Input::Uniform(uniform.to_string()), value);
            }
            if setting.automatic().is_some_and(|automatic| automatic.to_glsl(&context).is_some()) {
                *setting = Setting::IfPresent(Box::new(setting.clone()));
            }
        }
        self
    }
}

/// `path` leads from a unified program to its delegate. The outermost has the last word.
fn defaults<'p>(path: &[&'p ProgramDef]) -> impl Iterator<Item = &'p (Name, Setting)> {
    path.iter().rev().flat_map(|program| &program.settings)
}

/// Adds what Ogre defines for every shader.
fn with_macros(source: Source, stage: Stages) -> Source {
    let stage = match stage {
        Stages::VERTEX => "OGRE_VERTEX_SHADER",
        Stages::FRAGMENT => "OGRE_FRAGMENT_SHADER",
        _ => "OGRE_COMPUTE_SHADER",
    };
    source.replace_line("OGRE_NATIVE_GLSL_VERSION_DIRECTIVE", "#version 450").define("OGRE_GLSL", 450).define(stage, 1)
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

impl<'a> Linker<'a> {
    pub(super) fn compiler(&mut self) -> &Compiler {
        let folders = &self.library.folders;
        self.cache.compiler.get_or_insert_with(|| {
            let compiler = folders.paths.iter().fold(Compiler::new(), Compiler::include_dir);
            match folders.find(&"OgreUnifiedShader.h".into(), "header") {
                Ok(_) => compiler,
                Err(_) => compiler.include_text("OgreUnifiedShader.h", include_str!("../glsl/unified.glsl")),
            }
        })
    }

    /// Follows unified programs to one in GLSL, and gathers their defaults, the innermost first.
    fn concrete(&mut self, name: &Name, path: &mut Vec<&'a ProgramDef>, tries: &mut usize) -> Result<&'a ProgramDef> {
        let entry = self.library.programs.get(name, "program")?;
        let program = entry.usable()?;
        self.problems.extend(entry.problems.iter().cloned());
        *tries += 1;
        if path.len() == MOST_NESTING || *tries > MOST_NESTING * MOST_NESTING {
            return Err(name.place.error(format!("\"{name}\" delegates to itself, or through too many programs")));
        }
        path.push(program);
        let delegates = match &program.code {
            Code::File(_) | Code::Glsl(_) => return Ok(program),
            Code::Foreign(what) => {
                path.pop();
                return Err(name.place.problem(Severity::Unsupported, format!("\"{name}\" exists only as {what}, and Framewright runs GLSL vertex, fragment and compute programs")));
            }
            Code::Unified(delegates) => delegates,
        };
        let (mut languages, mut absent) = (Vec::new(), None);
        for delegate in delegates {
            match self.library.programs.0.get(&delegate.text).map(|entry| &entry.value.code) {
                None => absent = absent.or(Some(delegate)),
                Some(Code::Foreign(what)) => {
                    languages.extend(Some(what.as_str()).filter(|what| !languages.contains(what)))
                }
                Some(_) => match self.concrete(delegate, path, tries) {
                    Err(problem) if matches!(problem.severity(), Severity::Unsupported | Severity::Absent) => {}
                    outcome => return outcome,
                },
            }
        }
        path.pop();
        Err(match (absent, &languages[..]) {
            (Some(delegate), []) => self.library.programs.unknown(delegate, "program"),
            (None, []) => name.place.problem(Severity::Unsupported, format!("\"{name}\" has no delegate in GLSL")),
            _ => name.place.problem(
                Severity::Unsupported,
                format!("\"{name}\" exists only as {}, and Framewright runs GLSL", languages.join(" and ")),
            ),
        })
    }

    /// A program's own GLSL, with the macros that Ogre defines.
    fn own_source(&mut self, program: &ProgramDef) -> Result<Source> {
        let source = match &program.code {
            Code::File(file) if let Some(composed) = self.composed(file, program.stage)? => composed,
            Code::File(file) => {
                let path = self.library.folders.find_beside(file, file.place.path(), "shader")?;
                self.cache.files_read.insert(path.clone());
                Source::load(path).map_err(|error| Problem::of_shader(&error, &file.place))?
            }
            Code::Glsl(source) => source.clone(),
            Code::Unified(_) | Code::Foreign(_) => unreachable!("`concrete` gives only GLSL"),
        };
        let source = with_macros(source, program.stage);
        Ok(program.defines.iter().fold(source, |source, (name, value)| source.define(name, value)))
    }

    /// The values that a program takes over from those that it replaced, where it has uniforms of their names.
    fn carried_over(&mut self, replaced: &[ProgramRef]) -> Vec<(Name, Setting)> {
        let (known_problems, mut settings) = (self.problems.len(), Vec::new());
        for reference in replaced.iter().rev() {
            let mut path = Vec::new();
            if self.concrete(&reference.program, &mut path, &mut 0).is_ok() {
                // The earliest program's defaults come last, and so win.
                settings.extend(defaults(&path).cloned());
            }
        }
        self.problems.truncate(known_problems);
        settings.extend(replaced.iter().flat_map(|reference| &reference.settings).cloned());
        settings.into_iter().map(|(name, setting)| (name, Setting::IfPresent(Box::new(setting)))).collect()
    }

    pub(super) fn stage(&mut self, reference: &ProgramRef, stage: Stages) -> Result<StageSource> {
        let (name, mut path) = (&reference.program, Vec::new());
        let program = self.concrete(name, &mut path, &mut 0)?;
        if program.stage != stage {
            return Err(name.place.error(format!("\"{name}\" is a program of another stage")));
        }
        if program.attached.len() > MOST_ATTACHED {
            return Err(program.name.place.error(format!("a program has at most {MOST_ATTACHED} attached to it")));
        }
        let mut source = self.own_source(program)?;
        for name in &program.attached {
            let attached = self.concrete(name, &mut Vec::new(), &mut 0)?;
            source = source.attach(self.own_source(attached)?);
        }
        let mut settings = Vec::from(BUILT_IN_MATRICES.map(|(uniform, automatic)| if_present(uniform, automatic)));
        settings.extend(defaults(&path).cloned());
        settings.extend(self.carried_over(&reference.replaced));
        settings.extend(reference.settings.iter().cloned());
        let named_at = if let Code::File(file) = &program.code { file.clone() } else { name.clone() };
        Ok(StageSource {
            source: source.clip_depth(ClipDepth::MinusOneToOne),
            named_at,
            settings,
            column_major: program.column_major,
        })
    }

    /// Compiles a file that no program names.
    pub fn check_shader(&mut self, path: &std::path::Path, stage: Stages) {
        let source = Source::load(path).and_then(|source| super::nodes::as_skeleton(source, stage));
        let outcome = source.and_then(|source| self.compiler().check(stage, &with_macros(source, stage)));
        self.problems.extend(outcome.err().map(|error| Problem::of_shader(&error, &Default::default())));
    }

    /// Compiles a program by itself, unless it only serves others.
    pub fn check_program(&mut self, program: &ProgramDef) {
        let is_attached = |entry: &crate::library::Entry<ProgramDef>| {
            entry.value.attached.iter().any(|name| name.text == program.name.text)
        };
        if matches!(program.code, Code::File(_) | Code::Glsl(_)) {
            let _ = self.attempt(|this| {
                let StageSource { source, named_at, .. } =
                    this.stage(&ProgramRef::new(program.name.clone()), program.stage)?;
                match this.library.programs.0.values().any(is_attached) {
                    true => Ok(()),
                    false => this
                        .compiler()
                        .check(program.stage, &source)
                        .map_err(|error| Problem::of_shader(&error, &named_at.place)),
                }
            });
        }
    }
}
