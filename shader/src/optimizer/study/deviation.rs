//! How far a draw as written may stray from what its kernel gives.
//!
//! A kernel computes each varying from the pixel's position. No kernel can find the bits that a rasteriser would give,
//! so a pass in which they count is drawn by a kernel of its own even where nothing is fused.

use framewright::Filter;
use framewright::rewrite::{Deviation, Input};
use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op as Glsl, Op, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Shading;
use super::flows::BRANCHES;
use crate::module::word;

/// What the last bit of a varying can do to the result.
pub(super) fn by_varyings(shading: &Shading, inputs: &[Option<Input>], is_centred: &[bool]) -> Deviation {
    let reads = shading.fragment.texture_uses();
    let bindings: FxHashMap<Word, usize> =
        reads.filter_map(|(line, texture)| Some((line.result_id?, shading.binding(texture)?))).collect();
    let varyings = || shading.varyings.iter().map(|varying| varying.input);

    let finds_one_texel = |line: &Instruction| {
        let is_sample = matches!(line.class.opcode, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
        is_sample && line.result_id.and_then(|id| bindings.get(&id)).is_some_and(|&binding| is_centred[binding])
    };
    let steady: FxHashSet<_> =
        shading.fragment.code().filter(|line| finds_one_texel(line)).filter_map(|line| line.result_id).collect();
    let affected = shading.flows.reached(varyings(), |id| steady.contains(&id));
    if !affected.contains(&shading.color.0) && !affected.contains(&BRANCHES) {
        return Deviation::None;
    }

    let computed = shading.flows.reached(varyings(), |id| bindings.contains_key(&id));
    let jumps = |line: &Instruction| match line.result_id {
        Some(id) if steady.contains(&id) => false,
        Some(id) if bindings.contains_key(&id) => {
            computed.contains(&word(line, 1)) && picks_a_texel(line, inputs[bindings[&id]].as_ref())
        }
        Some(id) => computed.contains(&id) && is_discontinuous(line),
        None => false,
    };
    if shading.fragment.code().any(jumps) { Deviation::Gross } else { Deviation::Slight }
}

fn picks_a_texel(read: &Instruction, input: Option<&Input>) -> bool {
    let is_nearest = |input: &Input| [input.sampler.min, input.sampler.mag].contains(&Filter::Nearest);
    read.class.opcode == Op::ImageGather || input.is_some_and(is_nearest)
}

fn is_discontinuous(line: &Instruction) -> bool {
    use Glsl::{Ceil, FSign, Floor, Fract, Modf, ModfStruct, Round, RoundEven, Step, Trunc};
    match line.class.opcode {
        Op::ConvertFToS | Op::ConvertFToU | Op::Bitcast | Op::FMod | Op::FRem => true,
        Op::FOrdEqual | Op::FOrdNotEqual | Op::FUnordNotEqual => true,
        Op::FOrdLessThan | Op::FOrdLessThanEqual | Op::FOrdGreaterThan | Op::FOrdGreaterThanEqual => true,
        Op::ExtInst => matches!(
            Glsl::from_u32(word(line, 1)),
            Some(Ceil | FSign | Floor | Fract | Modf | ModfStruct | Round | RoundEven | Step | Trunc)
        ),
        _ => false,
    }
}
