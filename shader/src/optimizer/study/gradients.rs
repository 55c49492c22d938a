//! The places where a fragment shader looks at its neighbours: derivatives, and samples that choose their own level.

use std::collections::{BTreeSet, HashMap};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, ImageOperands, Op, Word};

use crate::module::{Module, word};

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
    /// Whether all four pixels of a quad get the same gradients.
    pub is_coarse: bool,
    /// The type of what is compared between neighbours.
    pub ty: Word,
    /// The textures, by variable, on which that may depend.
    pub sources: BTreeSet<Word>,
    /// Why compute cannot do the same, if it cannot.
    pub obstacle: Option<&'static str>,
}

pub(super) fn derivative(opcode: Op) -> Option<SiteKind> {
    match opcode {
        Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => Some(SiteKind::Across),
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => Some(SiteKind::Down),
        Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => Some(SiteKind::Width),
        _ => None,
    }
}

/// In the order in which they run.
pub(super) fn find(module: &Module) -> Vec<Site> {
    let definitions = module.code().filter_map(|line| Some((line.result_id?, line))).collect();
    let mut finder = Finder { module, definitions, sites: Vec::new(), visits: HashMap::new() };
    finder.visit(module.entry_point().unwrap_or(0), false);
    if !finder.sites.is_empty() {
        let (sources, branches) = finder.trace_textures();
        for site in &mut finder.sites {
            let operand = finder.definitions[&site.id].operands[usize::from(matches!(site.kind, SiteKind::Sample(_)))]
                .id_ref_any();
            site.sources =
                operand.and_then(|id| sources.get(&id)).into_iter().flatten().chain(&branches).copied().collect();
        }
    }
    finder.sites
}

type Sources = HashMap<Word, BTreeSet<Word>>;

struct Finder<'a> {
    module: &'a Module,
    definitions: HashMap<Word, &'a Instruction>,
    sites: Vec<Site>,
    /// How often each function has been entered. Twice is enough to know that it repeats.
    visits: HashMap<Word, u8>,
}

impl Finder<'_> {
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
        let (opcode, mut obstacle) = (line.class.opcode, None);
        let (kind, operand) = match opcode {
            Op::ImageSampleImplicitLod
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageQueryLod => {
                let load = self.definitions.get(&word(line, 0))?;
                let image = self.module.global(word(self.module.global(load.result_type?)?, 0))?;
                let is_layered = word(image, 3) == 1 || image.operands[1] == Operand::Dim(Dim::DimCube);
                if opcode != Op::ImageSampleImplicitLod || line.operands.len() > 2 || is_layered {
                    obstacle = Some("lets the rasteriser choose a level in a sample that is not a plain one");
                }
                (SiteKind::Sample(word(load, 0)), word(line, 1))
            }
            _ => (derivative(opcode)?, word(line, 0)),
        };
        let is_coarse =
            matches!(kind, SiteKind::Sample(_)) || matches!(opcode, Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse);
        let ty = self.definitions.get(&operand).copied().or(self.module.global(operand))?.result_type?;
        Some(Site { id: line.result_id?, kind, is_coarse, ty, sources: BTreeSet::new(), obstacle })
    }

    /// The variable that a pointer leads into.
    fn root(&self, mut pointer: Word) -> Word {
        while let Some(chain) = self.definitions.get(&pointer).filter(|line| line.class.opcode == Op::AccessChain) {
            pointer = word(chain, 0);
        }
        pointer
    }

    /// The textures on which each value or variable may depend, and those on which any branch may.
    fn trace_textures(&self) -> (Sources, BTreeSet<Word>) {
        const BRANCHES: Word = 0;
        let mut flows = HashMap::<Word, Vec<Word>>::new();
        let mut flow = |from: Word, to: Word| flows.entry(from).or_default().push(to);
        for function in &self.module.ir.functions {
            for line in function.all_inst_iter() {
                let (ids, result) = (line.operands.iter().filter_map(Operand::id_ref_any), line.result_id);
                match line.class.opcode {
                    Op::ImageQuerySize | Op::ImageQuerySizeLod | Op::ImageQueryLevels => {}
                    Op::Store => ids.for_each(|id| flow(id, self.root(word(line, 0)))),
                    Op::BranchConditional | Op::Switch => flow(word(line, 0), BRANCHES),
                    Op::ReturnValue => flow(word(line, 0), function.def_id().unwrap_or(BRANCHES)),
                    Op::FunctionCall => {
                        flow(word(line, 0), result.unwrap_or(BRANCHES));
                        let parameters =
                            self.module.function(word(line, 0)).into_iter().flat_map(|callee| &callee.parameters);
                        for (argument, parameter) in ids.skip(1).zip(parameters.filter_map(|line| line.result_id)) {
                            flow(argument, parameter);
                            flow(parameter, self.root(argument));
                        }
                    }
                    // `modf` and `frexp` write through their last operand.
                    Op::ExtInst if self.is_pointer(word(line, 3)) => {
                        [result.unwrap_or(BRANCHES), self.root(word(line, 3))]
                            .into_iter()
                            .for_each(|to| flow(word(line, 2), to));
                    }
                    _ => result.into_iter().for_each(|result| ids.clone().for_each(|id| flow(id, result))),
                }
            }
        }
        let mut sources = Sources::new();
        for texture in self.module.textures() {
            let mut reached = vec![texture];
            while let Some(id) = reached.pop() {
                if sources.entry(id).or_default().insert(texture) {
                    reached.extend(flows.get(&id).into_iter().flatten());
                }
            }
        }
        let branches = sources.remove(&BRANCHES).unwrap_or_default();
        (sources, branches)
    }

    fn is_pointer(&self, id: Word) -> bool {
        let ty = self.definitions.get(&id).copied().or(self.module.global(id)).and_then(|line| line.result_type);
        ty.and_then(|ty| self.module.global(ty)).is_some_and(|ty| ty.class.opcode == Op::TypePointer)
    }
}

/// Whether a sample adds a bias to its level, or asks for the level. Only a fragment shader can say either.
pub(super) fn is_fragment_only(line: &Instruction) -> bool {
    let has_bias =
        |operand: &Operand| matches!(operand, Operand::ImageOperands(set) if set.contains(ImageOperands::BIAS));
    line.class.opcode == Op::ImageQueryLod || line.operands.iter().any(has_bias)
}
