//! Chooses the kernels that run a separable filter.

use framewright::backend::DeviceFacts;
use framewright::rewrite::{Axis, FilterShape, Operand, Replacement};
use framewright::{Error, ErrorKind, Format, Result, Usage};

use super::kernels::{Kernels, Line, Step};
use super::precision::{self, Precision};
use super::tile::Tile;
use super::weights;

pub(super) fn replace(filter: &FilterShape, facts: &DeviceFacts, kernels: &mut Kernels) -> Result<Replacement> {
    let mut route = Route { filter, facts, kernels, replacement: Replacement::default() };
    let whole = Step {
        input: Operand::Source,
        input_format: filter.source.format,
        output: Operand::Target,
        output_desc: filter.target,
    };
    let stores = filter.target_usage.contains(Usage::STORAGE) && filter.target.format.image_qualifier().is_some();
    route.replacement.reason = if facts.compute && stores {
        route.dispatches(whole)?
    } else if !filter.target_usage.contains(Usage::ATTACHMENT) {
        return Err(Error::new(ErrorKind::MissingUsage, "a filter's target needs storage or attachment usage"));
    } else if filter.radii == [0, 0] {
        route.draws(whole)?
    } else if facts.compute {
        route.dispatches_and_copy(whole)? + ", and a draw because the target is no storage image"
    } else {
        route.draws(whole)? + ", because the device has no compute"
    };
    Ok(route.replacement)
}

/// A replacement being built. Each way of filling it returns its description.
struct Route<'a> {
    filter: &'a FilterShape,
    facts: &'a DeviceFacts,
    kernels: &'a mut Kernels,
    replacement: Replacement,
}

impl Route<'_> {
    fn dispatches(&mut self, whole: Step) -> Result<String> {
        let radii = self.filter.radii;
        if radii == [0, 0] {
            self.replacement.kernels.push(self.kernels.scale(whole, self.facts)?);
            return Ok("one dispatch of one tap".into());
        }
        if let Some(tile) = Tile::choose(radii, Precision::of(self.filter), self.facts) {
            self.replacement.kernels.push(self.kernels.tiled(whole, tile, radii, self.facts)?);
            return Ok(format!("one dispatch of {}x{} tiles", tile.size[0], tile.size[1]));
        }
        for (step, line) in self.lines(whole, Usage::STORAGE)? {
            self.replacement.kernels.push(self.kernels.line(step, line, self.facts)?);
        }
        Ok(format!("a dispatch for each axis, as no tile holds radius {}", radii[0].max(radii[1])))
    }

    fn dispatches_and_copy(&mut self, whole: Step) -> Result<String> {
        let format = precision::stand_in(self.filter, self.facts)?;
        let step = self.redirect(whole, format);
        let description = self.dispatches(step)?;
        self.replacement.kernels.push(self.kernels.copy(step.output, whole.output)?);
        Ok(description)
    }

    fn draws(&mut self, whole: Step) -> Result<String> {
        let lines = self.lines(whole, Usage::ATTACHMENT)?;
        let pairs = lines
            .iter()
            .all(|(step, line)| line.radius > 0 && precision::allows_pairs(self.filter, step.input_format, self.facts));
        for &(step, line) in &lines {
            let kernel = if pairs { self.kernels.pairs(step, line) } else { self.kernels.taps(step, line) };
            self.replacement.kernels.push(kernel?);
        }
        let draws = if lines.len() == 1 { "one draw" } else { "two draws" };
        Ok(format!("{draws} of {} taps", if pairs { "linear" } else { "plain" }))
    }

    /// A step for each axis that needs one. An axis of radius 0 is only a factor in the other's step.
    fn lines(&mut self, whole: Step, usage: Usage) -> Result<Vec<(Step, Line)>> {
        use Axis::{Horizontal, Vertical};
        Ok(match self.filter.radii {
            [radius, 0] => vec![(whole, Line { axis: Horizontal, radius, factor: weights::lone_factor })],
            [0, radius] => vec![(whole, Line { axis: Vertical, radius, factor: weights::lone_factor })],
            [across, down] => {
                let format = Precision::of(self.filter).scratch(self.filter.target.format, usage, self.facts)?;
                let first = self.redirect(whole, format);
                let second = Step { input: first.output, input_format: format, ..whole };
                vec![
                    (first, Line { axis: Horizontal, radius: across, factor: weights::first_factor }),
                    (second, Line { axis: Vertical, radius: down, factor: weights::second_factor }),
                ]
            }
        })
    }

    /// `step`, writing a new scratch texture instead.
    fn redirect(&mut self, step: Step, format: Format) -> Step {
        let (scratch, output_desc) = (&mut self.replacement.scratch, step.output_desc.format(format));
        scratch.push(output_desc);
        Step { output: Operand::Scratch(scratch.len() - 1), output_desc, ..step }
    }
}
