//! The keywords of a material's pass that set its render state.

use framewright::BlendFactor::{self, *};
use framewright::{BlendOp, Compare, Cull, Fill};

use super::Keywords;
use super::arguments::{Arguments, Choices, choose, number};
use super::drafts::PassDraft;
use crate::problem::Result;

pub(super) const COMPARES: Choices<Compare> = &[
    ("always_fail", Compare::Never),
    ("always_pass", Compare::Always),
    ("less", Compare::Less),
    ("less_equal", Compare::LessOrEqual),
    ("equal", Compare::Equal),
    ("not_equal", Compare::NotEqual),
    ("greater_equal", Compare::GreaterOrEqual),
    ("greater", Compare::Greater),
];

const BLENDS: Choices<(BlendFactor, BlendFactor)> = &[
    ("add", (One, One)),
    ("modulate", (DestinationColor, Zero)),
    ("colour_blend", (SourceColor, OneMinusSourceColor)),
    ("alpha_blend", (SourceAlpha, OneMinusSourceAlpha)),
    ("replace", (One, Zero)),
];

const FACTORS: Choices<BlendFactor> = &[
    ("one", One),
    ("zero", Zero),
    ("src_colour", SourceColor),
    ("one_minus_src_colour", OneMinusSourceColor),
    ("src_alpha", SourceAlpha),
    ("one_minus_src_alpha", OneMinusSourceAlpha),
    ("dest_colour", DestinationColor),
    ("one_minus_dest_colour", OneMinusDestinationColor),
    ("dest_alpha", DestinationAlpha),
    ("one_minus_dest_alpha", OneMinusDestinationAlpha),
];

const OPERATIONS: Choices<BlendOp> = &[
    ("add", BlendOp::Add),
    ("subtract", BlendOp::Subtract),
    ("reverse_subtract", BlendOp::ReverseSubtract),
    ("min", BlendOp::Min),
    ("max", BlendOp::Max),
];

fn factors(arguments: &mut Arguments<'_>) -> Result<(BlendFactor, BlendFactor)> {
    match arguments.peek().and_then(|word| choose(word, FACTORS)) {
        Some(_) => Ok((arguments.choice(FACTORS)?, arguments.choice(FACTORS)?)),
        None => arguments.choice(BLENDS),
    }
}

pub(super) const KEYWORDS: Keywords<PassDraft> = &[
    ("scene_blend", |pass, args| factors(args).map(|both| pass.state.set_factors(both, both))),
    ("separate_scene_blend", |pass, args| {
        factors(args).and_then(|color| factors(args).map(|alpha| pass.state.set_factors(color, alpha)))
    }),
    ("scene_blend_op", |pass, args| {
        args.choice(OPERATIONS).map(|op| (pass.state.blend.color.op, pass.state.blend.alpha.op) = (op, op))
    }),
    ("separate_scene_blend_op", |pass, args| {
        (pass.state.blend.color.op, pass.state.blend.alpha.op) = (args.choice(OPERATIONS)?, args.choice(OPERATIONS)?);
        Ok(())
    }),
    ("depth_check", |pass, args| args.switch().map(|on| pass.state.checks_depth = on)),
    ("depth_write", |pass, args| args.switch().map(|on| pass.state.state.depth_write = on)),
    ("depth_func", |pass, args| args.choice(COMPARES).map(|compare| pass.state.state.depth_compare = compare)),
    ("depth_bias", |pass, args| {
        // Ogre's bias pulls toward the viewer.
        pass.state.state = pass.state.state.depth_bias(-args.real()?, -args.optional(number).unwrap_or(0.0) as f32);
        Ok(())
    }),
    ("cull_hardware", |pass, args| {
        args.choice(&[("clockwise", Cull::Back), ("anticlockwise", Cull::Front), ("none", Cull::None)])
            .map(|cull| pass.state.state.cull = cull)
    }),
    ("polygon_mode", |pass, args| {
        args.choice(&[("solid", Fill::Solid), ("wireframe", Fill::Lines), ("points", Fill::Points)])
            .map(|fill| pass.state.state.fill = fill)
    }),
    ("alpha_to_coverage", |pass, args| args.switch().map(|on| pass.state.state.alpha_to_coverage = on)),
    ("colour_write", |pass, args| {
        let red = args.switch()?;
        pass.state.state.write_mask =
            if args.left() == 0 { [red; 4] } else { [red, args.switch()?, args.switch()?, args.switch()?] };
        Ok(())
    }),
];
