//! Gives one meaning to the operations that the APIs leave to each driver.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Op};

use crate::module::{Module, fresh_id, word};

/// The forms of a derivative along one axis, or of the sum along both.
struct Derivative {
    plain: Op,
    coarse: Op,
    fine: Op,
}

const DERIVATIVES: [Derivative; 3] = [
    Derivative { plain: Op::DPdx, coarse: Op::DPdxCoarse, fine: Op::DPdxFine },
    Derivative { plain: Op::DPdy, coarse: Op::DPdyCoarse, fine: Op::DPdyFine },
    Derivative { plain: Op::Fwidth, coarse: Op::FwidthCoarse, fine: Op::FwidthFine },
];

/// Whether drivers may differ on this instruction. What this crate compiles has none.
pub(crate) fn is_left_to_driver(line: &Instruction) -> bool {
    let opcode = line.class.opcode;
    matches!(opcode, Op::SMod | Op::SRem)
        || DERIVATIVES.iter().any(|forms| [forms.plain, forms.coarse].contains(&opcode))
}

/// Spells a signed `a % b` as `a - a / b * b`. Neither API defines it for negative operands, and this is what glslang
/// makes of constants.
pub(crate) fn truncate_remainders(module: &mut Module) {
    let Some(header) = &mut module.ir.header else { return };
    for block in module.ir.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for line in std::mem::take(&mut block.instructions) {
            let (Op::SMod | Op::SRem, Some(remainder)) = (line.class.opcode, line.result_id) else {
                block.instructions.push(line);
                continue;
            };
            let (dividend, divisor) = (word(&line, 0), word(&line, 1));
            let (quotient, product) = (fresh_id(header), fresh_id(header));
            let step = |opcode, result, left, right| {
                let operands = vec![Operand::IdRef(left), Operand::IdRef(right)];
                Instruction::new(opcode, line.result_type, Some(result), operands)
            };
            block.instructions.extend([
                step(Op::SDiv, quotient, dividend, divisor),
                step(Op::IMul, product, quotient, divisor),
                step(Op::ISub, remainder, dividend, product),
            ]);
        }
    }
}

/// Makes every derivative fine. That is one of the results that the other forms allow, and the only one that all
/// drivers can be asked for.
pub(crate) fn refine_derivatives(module: &mut Module) {
    let has_any = respell_derivatives(module, |forms| forms.fine);
    let capability = Operand::Capability(Capability::DerivativeControl);
    let capabilities = &mut module.ir.capabilities;
    if has_any && !capabilities.iter().any(|line| line.operands.contains(&capability)) {
        capabilities.push(Instruction::new(Op::Capability, None, None, vec![capability]));
    }
}

/// Makes every derivative plain, which is the only form that GLSL 3.30 has.
pub(crate) fn relax_derivatives(module: &mut Module) {
    respell_derivatives(module, |forms| forms.plain);
}

/// Says whether there were any.
fn respell_derivatives(module: &mut Module, choose: fn(&Derivative) -> Op) -> bool {
    let mut has_any = false;
    for line in module.ir.functions.iter_mut().flat_map(|function| function.all_inst_iter_mut()) {
        let is_form = |forms: &&Derivative| [forms.plain, forms.coarse, forms.fine].contains(&line.class.opcode);
        if let Some(forms) = DERIVATIVES.iter().find(is_form) {
            *line = Instruction::new(choose(forms), line.result_type, line.result_id, line.operands.clone());
            has_any = true;
        }
    }
    has_any
}
