//! The ways of storing depth.

use framewright::{Compare, RasterState};

/// How distances are kept apart in a depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepthMode {
    /// One ordinary depth range.
    Single,
    /// Several ordinary ranges, with the depth buffer cleared between them.
    Sliced,
    /// One range of floats, with 1 at the near plane and 0 at the far one.
    Reversed,
    /// One range, of the distance's logarithm. Every program must write it, through
    /// [`depth_per_fragment`](super::depth_per_fragment) or the shader nodes `LogDepth` and `LogDepthWrite`.
    Logarithmic,
}

impl DepthMode {
    /// `state`, which is written for ordinary depth, with its test and bias turned round if this mode is reversed.
    #[must_use]
    pub fn adapt(self, state: RasterState) -> RasterState {
        if self != Self::Reversed {
            return state;
        }
        let mut state = state.depth_bias(-state.depth_bias, -state.depth_slope_bias);
        state.depth_compare = match state.depth_compare {
            Compare::Less => Compare::Greater,
            Compare::LessOrEqual => Compare::GreaterOrEqual,
            Compare::Greater => Compare::Less,
            Compare::GreaterOrEqual => Compare::LessOrEqual,
            symmetric => symmetric,
        };
        state
    }
}
