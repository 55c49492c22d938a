//! The steps from source text to a program.

use std::path::PathBuf;

use framewright::program::{Interface, StageCode, Stages};
use framewright::{Diagnostic, Program};

use crate::attach::with_attached;
use crate::compose::with_tables;
use crate::error::Result;
use crate::preprocess::{DiskReads, SearchPath};
use crate::rewrite::{self, Links, UniformBlock};
use crate::source::Source;
use crate::syntax::Unit;
use crate::{compile, cross, link};

/// A program, and what its compiler noticed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The program.
    pub program: Program,
    /// What compiled, but may not be what its author meant.
    pub warnings: Vec<Diagnostic>,
    /// The files that were included from disk.
    pub includes: Vec<PathBuf>,
}

/// A program's stages as Vulkan GLSL: no macros, no legacy names, and one block of loose uniforms.
struct Normalised {
    units: Vec<Unit>,
    uniforms: UniformBlock,
    links: Links,
    warnings: Vec<Diagnostic>,
}

/// Builds a vertex and a fragment source, in that order, or one compute source.
pub(crate) fn build(sources: &[(Stages, Source)], search: &SearchPath) -> Result<(Compiled, DiskReads)> {
    let mut reads = DiskReads::default();
    let normalised = normalise(sources, search, &mut reads)?;
    let name = sources.last().map_or("", |(_, source)| source.name());
    let program = with_tables(finish(name, &normalised)?, sources)?;
    Ok((Compiled { program, warnings: normalised.warnings, includes: reads.files() }, reads))
}

pub(crate) fn check(stage: Stages, source: &Source, search: &SearchPath) -> Result<()> {
    let normalised = normalise(&[(stage, source.clone())], search, &mut DiskReads::default())?;
    normalised.units.iter().try_for_each(|unit| compile::to_spirv(unit).map(drop))
}

fn normalise(sources: &[(Stages, Source)], search: &SearchPath, reads: &mut DiskReads) -> Result<Normalised> {
    let mut units = Vec::new();
    for (stage, source) in sources {
        let mut unit = rewrite::modernise(with_attached(source, search, reads)?, *stage, source.clip_depth)?;
        rewrite::supply_inputs(&mut unit, &source.supplied);
        units.push(unit);
    }
    let mut warnings = Vec::new();
    let links = match &mut units[..] {
        [vertex, fragment] => rewrite::match_varyings(vertex, fragment, &mut warnings),
        _ => Links::default(),
    };
    let uniforms = rewrite::gather_uniforms(&mut units)?;
    Ok(Normalised { units, uniforms, links, warnings })
}

fn finish(name: &str, normalised: &Normalised) -> Result<Program> {
    let Normalised { units, uniforms, links, .. } = normalised;
    let mut modules = units.iter().map(compile::to_spirv).collect::<Result<Vec<_>>>()?;
    let mut interface = Interface::default();
    link::uniforms(&mut modules, uniforms, &mut interface);
    link::bindings(units, &mut modules, &mut interface)?;
    link::locations(units, &mut modules, links, &mut interface)?;
    link::work_group(units, &modules, &mut interface);
    interface.discards = modules.iter().any(link::discards);
    let stages = units.iter().zip(modules).map(|(unit, mut module)| {
        if unit.stage != Stages::COMPUTE {
            link::zeroes(&mut module);
        }
        link::truncate_remainders(&mut module);
        // GLSL 3.30 cannot ask for fine derivatives.
        let glsl_330 = cross::to_glsl_330(unit, &module);
        link::refine_derivatives(&mut module);
        let mut code = StageCode::new(unit.stage, module.words());
        code.glsl_450 = cross::to_glsl_450(unit, &module)?;
        code.glsl_330 = glsl_330;
        Ok(code)
    });
    Ok(Program::new(name, stages.collect::<Result<_>>()?, interface))
}
