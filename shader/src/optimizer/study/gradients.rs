//! The places where a fragment shader looks at its neighbours: derivatives, and samples that choose their own level.

use std::collections::{BTreeSet, HashMap};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, ImageOperands, Op, Word};

use super::flows::{BRANCHES, Flows};
use crate::module::{ImageType, Module, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in super::super) enum SiteKind {
    /// A sample of the texture in this variable.
    Sample(Word),
    Across,
    Down,
    Width,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in super::super) struct Site {
    /// The instruction's result.
    pub id: Word,
    pub kind: SiteKind,
    /// The value that is compared between neighbours: a derivative's argument, or a sample's coordinate.
    pub operand: Word,
    /// Its type.
    pub ty: Word,
    /// The textures, by variable, on which that may depend.
    pub sources: BTreeSet<Word>,
    /// Why compute cannot do the same, if it cannot.
    pub obstacle: Option<&'static str>,
}

pub(super) fn derivative(opcode: Op) -> Option<SiteKind> {
    match opcode {
        Op::DPdxFine => Some(SiteKind::Across),
        Op::DPdyFine => Some(SiteKind::Down),
        Op::FwidthFine => Some(SiteKind::Width),
        _ => None,
    }
}

/// In the order in which they run.
pub(super) fn find(module: &Module, flows: &Flows) -> Vec<Site> {
    let definitions = module.code().filter_map(|line| Some((line.result_id?, line))).collect();
    let mut finder = Finder { module, definitions, sites: Vec::new(), visits: HashMap::new() };
    finder.visit(module.entry_point().unwrap_or(0), false);
    if finder.sites.is_empty() {
        return Vec::new();
    }
    for texture in module.textures() {
        let reached = flows.reached([texture], |_| false);
        for site in &mut finder.sites {
            // Any branch may decide which value reaches the site.
            if reached.contains(&site.operand) || reached.contains(&BRANCHES) {
                site.sources.insert(texture);
            }
        }
    }
    finder.sites
}

struct Finder<'a> {
    module: &'a Module,
    definitions: HashMap<Word, &'a Instruction>,
    sites: Vec<Site>,
    /// How often each function has been entered. Twice is enough to know that it repeats.
    visits: HashMap<Word, u8>,
}

impl Finder<'_> {
    /// `repeats` says that the call may happen more than once for a pixel, so that one gradient cannot serve it.
    fn visit(&mut self, function: Word, repeats: bool) {
        let visits = self.visits.entry(function).or_default();
        let Some(function) = self.module.function(function).filter(|_| *visits < 2) else { return };
        *visits += 1;
        let repeats = repeats || *visits == 2;
        let mut loop_ends = Vec::new();
        for line in function.all_inst_iter() {
            let repeats = repeats || !loop_ends.is_empty();
            match line.class.opcode {
                Op::LoopMerge => loop_ends.push(word(line, 0)),
                Op::Label => loop_ends.retain(|&end| Some(end) != line.result_id),
                Op::FunctionCall => self.visit(word(line, 0), repeats),
                _ => {
                    let Some(mut site) = self.site(line) else { continue };
                    if repeats {
                        site.obstacle = Some("needs its neighbours in a loop, or in too many calls");
                    }
                    self.sites.retain(|known| known.id != site.id);
                    self.sites.push(site);
                }
            }
        }
    }

    fn site(&self, line: &Instruction) -> Option<Site> {
        let opcode = line.class.opcode;
        let mut obstacle = None;
        let (kind, operand) = match opcode {
            Op::ImageSampleImplicitLod
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageQueryLod => {
                let load = self.definitions.get(&word(line, 0))?;
                let sampled_image = self.module.global(load.result_type?)?;
                let image = ImageType::of(self.module.global(word(sampled_image, 0))?)?;
                let is_layered = image.is_arrayed || image.dim == Dim::DimCube;
                let has_extras = line.operands.len() > 2;
                if opcode != Op::ImageSampleImplicitLod || has_extras || is_layered {
                    obstacle = Some("lets the rasteriser choose a level in a sample that is not a plain one");
                }
                (SiteKind::Sample(word(load, 0)), word(line, 1))
            }
            _ => (derivative(opcode)?, word(line, 0)),
        };
        let ty = self.definitions.get(&operand).copied().or(self.module.global(operand))?.result_type?;
        Some(Site { id: line.result_id?, kind, operand, ty, sources: BTreeSet::new(), obstacle })
    }
}

/// Whether a sample adds a bias to its level, or asks for the level. Only a fragment shader can say either.
pub(super) fn is_fragment_only(line: &Instruction) -> bool {
    let has_bias =
        |operand: &Operand| matches!(operand, Operand::ImageOperands(set) if set.contains(ImageOperands::BIAS));
    line.class.opcode == Op::ImageQueryLod || line.operands.iter().any(has_bias)
}
