//! Finds out where a shader that needs no attributes draws, by running it.

mod machine;
mod value;

use framewright::program::Stages;
use framewright::{Program, Topology, Winding};
use glam::{Vec2, Vec4};
use machine::Machine;
use rspirv::dr::Operand;
use rspirv::spirv::ExecutionMode;

use crate::module::Module;

/// How a full-screen draw covers its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cover {
    /// The order of its corners.
    pub winding: Winding,
    /// The depth of all its fragments, unless that varies or the fragment shader sets it.
    pub depth: Option<f32>,
}

impl Cover {
    /// Proves that one triangle, or a strip of two, of `program` reaches every texel whatever its uniforms are.
    /// `None` means that it may not.
    pub fn of(program: &Program, topology: Topology) -> Option<Self> {
        let module = |stage| Module::parse(&program.stages().iter().find(|code| code.stage == stage)?.spirv);
        let (vertex, fragment) = (module(Stages::VERTEX)?, module(Stages::FRAGMENT)?);
        if vertex
            .ir
            .capabilities
            .iter()
            .any(|line| line.operands == [Operand::Capability(rspirv::spirv::Capability::ClipDistance)])
        {
            return None;
        }
        let corner = |index| {
            let machine = Machine::run(&vertex, index)?;
            let [x, y, z, w] = [0, 1, 2, 3].map(|part| machine.position()?.part(part).float());
            Some(Vec4::new(x?, y?, z?, w?)).filter(|corner| corner.w == 1.0 && (0.0..=1.0).contains(&corner.z))
        };
        // The outline of a strip visits its last corner before its third.
        let outline: &[u32] = match topology {
            Topology::Triangles => &[0, 1, 2],
            Topology::TriangleStrip => &[0, 1, 3, 2],
            _ => return None,
        };
        let corners = outline.iter().map(|&index| corner(index)).collect::<Option<Vec<_>>>()?;
        let points: Vec<_> = corners.iter().map(|corner| Vec2::new(corner.x, corner.y)).collect();
        let turn = (points[1] - points[0]).perp_dot(points[2] - points[0]);
        let is_inside = |target: Vec2| {
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .all(|(&from, &to)| (to - from).perp_dot(target - from) * turn >= 0.0)
        };
        let covers = turn.is_normal()
            && [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(Vec2::from).into_iter().all(is_inside);

        let sets_depth = fragment
            .ir
            .execution_modes
            .iter()
            .any(|mode| mode.operands.contains(&Operand::ExecutionMode(ExecutionMode::DepthReplacing)));
        covers.then(|| Self {
            // y points down, so a positive turn looks clockwise.
            winding: if turn > 0.0 { Winding::Clockwise } else { Winding::CounterClockwise },
            depth: Some(corners[0].z).filter(|&depth| !sets_depth && corners.iter().all(|corner| corner.z == depth)),
        })
    }
}
