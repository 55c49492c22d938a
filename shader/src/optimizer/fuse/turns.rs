//! Keeps a kernel's loops within what the driver allows one invocation. As written, each stage of each pass has that
//! much to itself, for one pixel. In a kernel they share it, as often as the kernel runs them.

use framewright::backend::DeviceFacts;

use super::super::study::Turns;
use super::varyings::needs_vertex_shader;
use super::{Assembly, Code, Lanes, Part};

/// A stage that has loops, and how often one invocation of a kernel runs it.
struct Looping {
    turns: Turns,
    runs: u32,
}

impl Part {
    fn looping_stages(&self, lanes: Lanes) -> Vec<Looping> {
        let Code::Draw(shading) = &self.code else { return Vec::new() };
        let runs = match lanes {
            Lanes::One => 1,
            Lanes::Four => 4 * (1 + self.sites.len() as u32),
        };
        let mut stages = vec![Looping { turns: shading.fragment_turns, runs }];
        if needs_vertex_shader(shading) {
            stages.push(Looping { turns: shading.vertex_turns, runs: runs * shading.outline.corners.len() as u32 });
        }
        stages.retain(|stage| stage.turns != Turns::NONE);
        stages
    }

    /// Whether some value could keep a loop in it going for any length of time.
    pub(super) fn has_unbounded_loop(&self) -> bool {
        self.looping_stages(Lanes::One).iter().any(|stage| stage.turns == Turns::UNBOUNDED)
    }
}

impl Assembly {
    /// Whether every loop that runs to its end as written also does in a kernel with these lanes.
    fn has_turns_for(&self, lanes: Lanes, facts: &DeviceFacts) -> bool {
        let stages: Vec<_> = self.parts().flat_map(|part| part.looping_stages(lanes)).collect();
        let total = stages.iter().fold(Turns::NONE, |total, stage| total + stage.turns * stage.runs);
        let is_as_written = matches!(stages[..], [Looping { runs: 1, .. }]);
        !facts.is_software || is_as_written || total <= Turns::MAX_IN_SOFTWARE
    }

    /// The pixels that each invocation of a kernel with no filter shades, or why no number will do.
    pub fn lanes(&self, promotes: bool, facts: &DeviceFacts) -> Result<Lanes, &'static str> {
        let choices: &[Lanes] = match promotes {
            false => &[Lanes::One],
            true if self.needs_neighbours() => &[Lanes::Four],
            true => &[Lanes::Four, Lanes::One],
        };
        let fitting = choices.iter().copied().find(|&lanes| self.has_turns_for(lanes, facts));
        fitting.ok_or("the kernel's loops might take more turns than a software driver allows")
    }
}
