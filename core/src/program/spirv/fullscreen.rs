//! The vertex stage of a fragment shader that comes alone.

use super::numbers::{BUILT_IN_POSITION, BUILT_IN_VERTEX_INDEX, MAGIC, capability, class, decoration, model, op};
use super::words::{MAIN, emit};

/// One triangle, twice the size of the target:
///
/// ```text
/// uv = vec2((index << 1) & 2, index & 2);
/// position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
/// ```
pub(super) fn fullscreen_vertex() -> Vec<u32> {
    const VERSION_1_0: u32 = 0x0001_0000;
    const LOGICAL_ADDRESSING: u32 = 0;
    const GLSL_MEMORY: u32 = 1;
    const SIGNED: u32 = 1;
    let mut last_id = 0;
    let mut id = || {
        last_id += 1;
        last_id
    };
    let [void, signature, int, float, vec2, vec4, int_in, vec2_out, vec4_out] = [(); 9].map(|()| id());
    let [int_1, int_2, zero, one, two, ones, index_in, uv_out, position_out] = [(); 9].map(|()| id());
    let [main, start, index, doubled, column, row, u, v, uv, scaled, xy, position] = [(); 12].map(|()| id());
    let lines: &[(u32, &[u32])] = &[
        (op::CAPABILITY, &[capability::SHADER]),
        (op::MEMORY_MODEL, &[LOGICAL_ADDRESSING, GLSL_MEMORY]),
        (op::ENTRY_POINT, &[model::VERTEX, main, MAIN[0], MAIN[1], index_in, uv_out, position_out]),
        (op::DECORATE, &[index_in, decoration::BUILT_IN, BUILT_IN_VERTEX_INDEX]),
        (op::DECORATE, &[uv_out, decoration::LOCATION, 0]),
        (op::DECORATE, &[position_out, decoration::BUILT_IN, BUILT_IN_POSITION]),
        (op::TYPE_VOID, &[void]),
        (op::TYPE_FUNCTION, &[signature, void]),
        (op::TYPE_INT, &[int, 32, SIGNED]),
        (op::TYPE_FLOAT, &[float, 32]),
        (op::TYPE_VECTOR, &[vec2, float, 2]),
        (op::TYPE_VECTOR, &[vec4, float, 4]),
        (op::TYPE_POINTER, &[int_in, class::INPUT, int]),
        (op::TYPE_POINTER, &[vec2_out, class::OUTPUT, vec2]),
        (op::TYPE_POINTER, &[vec4_out, class::OUTPUT, vec4]),
        (op::CONSTANT, &[int, int_1, 1]),
        (op::CONSTANT, &[int, int_2, 2]),
        (op::CONSTANT, &[float, zero, 0.0_f32.to_bits()]),
        (op::CONSTANT, &[float, one, 1.0_f32.to_bits()]),
        (op::CONSTANT, &[float, two, 2.0_f32.to_bits()]),
        (op::CONSTANT_COMPOSITE, &[vec2, ones, one, one]),
        (op::VARIABLE, &[int_in, index_in, class::INPUT]),
        (op::VARIABLE, &[vec2_out, uv_out, class::OUTPUT]),
        (op::VARIABLE, &[vec4_out, position_out, class::OUTPUT]),
        (op::FUNCTION, &[void, main, 0, signature]),
        (op::LABEL, &[start]),
        (op::LOAD, &[int, index, index_in]),
        (op::SHIFT_LEFT_LOGICAL, &[int, doubled, index, int_1]),
        (op::BITWISE_AND, &[int, column, doubled, int_2]),
        (op::BITWISE_AND, &[int, row, index, int_2]),
        (op::CONVERT_S_TO_F, &[float, u, column]),
        (op::CONVERT_S_TO_F, &[float, v, row]),
        (op::COMPOSITE_CONSTRUCT, &[vec2, uv, u, v]),
        (op::STORE, &[uv_out, uv]),
        (op::VECTOR_TIMES_SCALAR, &[vec2, scaled, uv, two]),
        (op::F_SUB, &[vec2, xy, scaled, ones]),
        (op::COMPOSITE_CONSTRUCT, &[vec4, position, xy, zero, one]),
        (op::STORE, &[position_out, position]),
        (op::RETURN, &[]),
        (op::FUNCTION_END, &[]),
    ];
    let mut words = vec![MAGIC, VERSION_1_0, 0, id(), 0];
    lines.iter().for_each(|&(opcode, operands)| emit(&mut words, opcode, operands));
    words
}
