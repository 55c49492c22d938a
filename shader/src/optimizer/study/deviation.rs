//! How far a draw as written may stray from what its kernel gives.
//!
//! A kernel computes each varying from the pixel's position. No kernel can find the bits that a rasteriser would give,
//! so a pass in which they count is drawn by a kernel of its own even where nothing is fused.

use framewright::Filter;
use framewright::rewrite::{Deviation, Input};
use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Shading;
use super::flows::BRANCHES;
use crate::module::word;

/// What the last bit of a varying can do to the result.
pub(super) fn by_varyings(shading: &Shading, inputs: &[Option<Input>], is_centred: &[bool]) -> Deviation {
    let varyings = || shading.varyings.iter().map(|varying| varying.input);
    // The result of each read of a texture, with that texture's binding. A steady read lands on a texel's centre, so
    // it gives that texel whatever the last bit of its coordinate is.
    let mut reads = FxHashMap::default();
    let mut steady_reads = FxHashSet::default();
    for (line, texture) in shading.fragment.texture_uses() {
        let (Some(result), Some(binding)) = (line.result_id, shading.binding(texture)) else { continue };
        reads.insert(result, binding);
        let is_sample = matches!(line.class.opcode, Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
        if is_sample && is_centred[binding] {
            steady_reads.insert(result);
        }
    }

    let affected = shading.flows.reached(varyings(), |id| steady_reads.contains(&id));
    if !affected.contains(&shading.color.variable) && !affected.contains(&BRANCHES) {
        return Deviation::None;
    }

    // The bit can grow into a whole step where a value that is computed from a varying picks a texel, or is rounded.
    let before_any_read = shading.flows.reached(varyings(), |id| reads.contains_key(&id));
    let jumps = |line: &Instruction| {
        let Some(result) = line.result_id.filter(|result| !steady_reads.contains(result)) else { return false };
        match reads.get(&result) {
            Some(&binding) => {
                let coordinate = word(line, 1);
                before_any_read.contains(&coordinate) && picks_a_texel(line, inputs[binding].as_ref())
            }
            None => before_any_read.contains(&result) && is_discontinuous(line),
        }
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
