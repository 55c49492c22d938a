//! Where a vertex shader that needs no attributes puts its corners, and how values spread between them.

use framewright::{Topology, Winding};
use glam::{DMat3, DVec2, DVec3};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, Op, Word};

use super::{Machine, Memory, Ramp, Value};
use crate::module::{Module, word};

pub(crate) struct Corner {
    /// From (0, 0) at the target's top left to (1, 1).
    place: DVec2,
    pub depth: f32,
    outputs: Memory,
}

/// One triangle, or a strip of two, that reaches every texel whatever the uniforms are.
pub(crate) struct Outline {
    pub corners: Vec<Corner>,
    pub winding: Winding,
    /// Turns (1, x, y) into the weights of the first three corners.
    pub weights: DMat3,
}

impl Outline {
    pub fn of(vertex: &Module, topology: Topology) -> Option<Self> {
        let clips = [Capability::ClipDistance, Capability::CullDistance].map(Operand::Capability);
        if vertex.ir.capabilities.iter().any(|line| clips.iter().any(|clips| line.operands.contains(clips))) {
            return None;
        }
        // The way round a strip visits its last corner before its third.
        let way_round: &[usize] = match topology {
            Topology::Triangles => &[0, 1, 2],
            Topology::TriangleStrip => &[0, 1, 3, 2],
            _ => return None,
        };
        let corners = (0..way_round.len() as u32).map(|index| corner(vertex, index)).collect::<Option<Vec<_>>>()?;
        let [first, second, third] = [0, 1, 2].map(|index| lift(corners[index].place));
        let triangle = DMat3::from_cols(first, second, third);
        let turn = Some(triangle.determinant()).filter(|turn| turn.is_normal())?;

        let edges = way_round.iter().zip(way_round.iter().cycle().skip(1));
        let is_inside = |target: DVec2| {
            let mut edges = edges.clone().map(|(&from, &to)| (corners[from].place, corners[to].place));
            edges.all(|(from, to)| (to - from).perp_dot(target - from) * turn >= 0.0)
        };
        let covers = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].into_iter().all(is_inside);
        // y points down, so a positive turn looks clockwise.
        let winding = if turn > 0.0 { Winding::Clockwise } else { Winding::CounterClockwise };
        let outline = Self { corners, winding, weights: triangle.inverse() };
        (covers && outline.fourth().is_none_or(|weights| weights.x < 0.0)).then_some(outline)
    }

    /// The weights of the first three corners at the fourth.
    pub fn fourth(&self) -> Option<DVec3> {
        self.corners.get(3).map(|corner| self.weights * lift(corner.place))
    }

    /// The factors of (1, x, y) for one number that has these values at the corners, if they are known and in a plane.
    pub fn plane(&self, values: &[&Value]) -> Option<DVec3> {
        let numbers = values.iter().map(|value| value.float().map(f64::from)).collect::<Option<Vec<_>>>()?;
        let triangle = DVec3::from_slice(&numbers);
        let is_flat = self.fourth().is_none_or(|weights| (weights.dot(triangle) - numbers[3]).abs() <= 1e-9);
        Some(self.weights.transpose() * triangle).filter(|plane| is_flat && plane.as_vec3().is_finite())
    }

    /// What each corner leaves in one of the vertex shader's variables.
    pub fn outputs(&self, variable: Word) -> Vec<&Value> {
        self.corners.iter().map(|corner| corner.outputs.get(&variable).unwrap_or(&Value::Unknown)).collect()
    }

    /// What the pixels of a target of `size` get for a varying that has these values at the corners.
    pub fn interpolate(&self, values: &[&Value], size: [u32; 2]) -> Value {
        if let Value::Composite(parts) = values[0] {
            let part =
                |index| self.interpolate(&values.iter().map(|value| value.part(index)).collect::<Vec<_>>(), size);
            return Value::Composite((0..parts.len() as u32).map(part).collect());
        }
        let Some(plane) = self.plane(values) else { return Value::Unknown };
        let (across, down) = (plane.y / f64::from(size[0]), plane.z / f64::from(size[1]));
        Value::from_ramp(Ramp::new(plane.x + (across + down) / 2.0, across, down))
    }
}

fn lift(place: DVec2) -> DVec3 {
    DVec3::new(1.0, place.x, place.y)
}

fn corner(vertex: &Module, index: u32) -> Option<Corner> {
    let indices = vertex.built_ins().filter(|(built_in, _)| *built_in == BuiltIn::VertexIndex);
    let inputs = indices.map(|(_, variable)| (variable, Value::Scalar(index))).collect();
    let outputs = Machine::run(vertex, inputs, &mut |_, _| Value::Unknown)?;

    let is_position = |operands: &[Operand]| operands.last() == Some(&Operand::BuiltIn(BuiltIn::Position));
    let mut notes = vertex.ir.annotations.iter();
    let member = notes.find(|note| note.class.opcode == Op::MemberDecorate && is_position(&note.operands))?;
    let mut variables = vertex.ir.types_global_values.iter().filter(|global| global.class.opcode == Op::Variable);
    let pointee = |pointer| vertex.global(pointer).map(|pointer| word(pointer, 1));
    let block = variables.find(|variable| variable.result_type.and_then(pointee) == Some(word(member, 0)))?;
    let position = outputs.get(&block.result_id?)?.part(word(member, 1));
    let [x, y, depth, w] = [0, 1, 2, 3].map(|part| position.part(part).float());
    let (place, depth) = (DVec2::new(x?.into(), y?.into()) / 2.0 + 0.5, depth?);
    (w? == 1.0 && (0.0..=1.0).contains(&depth)).then_some(Corner { place, depth, outputs })
}
