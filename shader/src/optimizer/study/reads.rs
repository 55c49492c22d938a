//! Finds the textures that a draw reads only under each pixel.

use std::sync::Arc;

use framewright::program::{BindingKind, Dimension, Scalar};
use framewright::rewrite::{Input, Study};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{ImageOperands, Op};

use super::gradients::{Site, SiteKind, is_fragment_only};
use super::{Findings, Shading, deviation, size};
use crate::evaluate::{Machine, Memory, Ramp, Value};
use crate::module::word;

/// Each site runs the shader four more times, of which a driver keeps only what leads to that site.
const MAX_SITES: usize = 8;
/// In texels. Samplers place a coordinate only to 1/256 of one.
const MAX_SLIP: f64 = 1.0 / 512.0;
const ELSEWHERE: &str = "may read other texels than the one under each pixel";

pub(super) fn study(shading: Arc<Shading>, target: [u32; 2], inputs: &[Option<Input>]) -> Result<Findings, String> {
    let kinds = shading.drawn.program.interface().bindings.iter().map(|binding| binding.kind);
    let mut reach: Vec<_> =
        kinds.zip(inputs).map(|(kind, input)| check_texture(kind, input.as_ref(), target)).collect();
    let mut is_centred: Vec<_> = reach.iter().map(Option::is_none).collect();

    let mut textures = |line: &Instruction, operands: &[&Value]| {
        let &Value::Image(texture) = operands[0] else { return Value::Unknown };
        let Some((binding, input)) = shading.binding(texture).and_then(|index| Some((index, (*inputs.get(index)?)?)))
        else {
            return Value::Unknown;
        };
        if line.class.opcode == Op::ImageQuerySizeLod && operands[1].bits() == Some(0) {
            let is_flat = shading.fragment.global(line.result_type.unwrap_or(0)).is_some_and(|ty| word(ty, 1) == 2);
            return if is_flat { Value::Composite(size(input.desc).map(Value::Scalar).into()) } else { Value::Unknown };
        }
        if !is_own_texel(line, operands, target) {
            is_centred[binding] &= needs_no_filter(line, operands, target);
            reach[binding].get_or_insert(ELSEWHERE);
            return Value::Unknown;
        }
        Value::Composite((0..4).map(|channel| Value::Texel { texture, channel }).collect())
    };
    let memory = Machine::run(&shading.fragment, pixel_inputs(&shading, target), &mut textures);
    match memory {
        Some(_) => note_unreached(&shading, &mut reach),
        None => {
            reach.fill(Some("is too long to follow"));
            is_centred.fill(false);
        }
    }

    let matters = |site: &&Site, reach: &[Option<&str>]| match site.kind {
        SiteKind::Sample(texture) => shading
            .binding(texture)
            .is_none_or(|binding| reach[binding].is_some() && inputs[binding].as_ref().is_none_or(level_matters)),
        _ => true,
    };
    // Beyond the edge a quad has pixels that only the sampler can supply.
    let steers = |reach: &[Option<&str>]| {
        let sources = shading.sites.iter().filter(|site| matters(site, reach)).flat_map(|site| &site.sources);
        sources.filter_map(|&texture| shading.binding(texture)).find(|&binding| reach[binding].is_none())
    };
    while let Some(binding) = steers(&reach) {
        reach[binding] = Some("takes derivatives of what it reads, or chooses a mip level by it");
    }
    let sites: Vec<_> = shading.sites.iter().filter(|site| matters(site, &reach)).cloned().collect();

    let passed_on = [0, 1, 2, 3].map(|channel| {
        let binding = passed_on(&shading, memory.as_ref()?, channel)?;
        reach[binding].is_none().then_some(binding)
    });

    let mut study = Study::default();
    study.copies = passed_on[0].filter(|&binding| passed_on == [Some(binding); 4]);
    study.deviation = deviation::by_varyings(&shading, inputs, &is_centred);
    study.is_centred = is_centred;
    study.needs_raster = (sites.iter().find_map(|site| site.obstacle))
        .or((sites.len() > MAX_SITES).then_some("needs its neighbours in too many places"))
        .or(shading.fragment.code().any(is_fragment_only).then_some("biases or queries a mip level"))
        .map(str::to_owned);
    study.reach = reach.into_iter().map(|reason| reason.map(str::to_owned)).collect();
    Ok(Findings { study, shading: Some(shading), sites, passed_on })
}

/// A fused kernel replaces every use of a texture, so those that no path reaches must be replaceable too.
fn note_unreached(shading: &Shading, reach: &mut [Option<&str>]) {
    for (line, texture) in shading.fragment.texture_uses() {
        let is_plain = matches!(
            line.class.opcode,
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod | Op::ImageFetch | Op::ImageQuerySizeLod
        );
        if let Some(binding) = shading.binding(texture).filter(|_| !is_plain) {
            reach[binding].get_or_insert(ELSEWHERE);
        }
    }
}

/// Why a texture has no texel that simply lies under each pixel, if it has none.
fn check_texture(kind: BindingKind, input: Option<&Input>, target: [u32; 2]) -> Option<&'static str> {
    let is_plain = kind == BindingKind::Sampled { dimension: Dimension::Flat, scalar: Scalar::Float, compares: false };
    match input {
        Some(input) if is_plain && size(input.desc) != target => Some("has another size"),
        Some(input) if is_plain && input.desc.mips > 1 && input.sampler.bias_sixteenths > 0 => Some("biases its level"),
        Some(_) if is_plain => None,
        _ => Some("does not sample it as a flat picture"),
    }
}

fn level_matters(Input { desc, sampler, .. }: &Input) -> bool {
    (desc.mips > 1 && sampler.mip.is_some()) || sampler.min != sampler.mag || sampler.anisotropy > 1
}

fn pixel_inputs(shading: &Shading, target: [u32; 2]) -> Memory {
    let Shading { outline, varyings, .. } = shading;
    let varyings =
        varyings.iter().map(|varying| (varying.input, outline.interpolate(&outline.outputs(varying.output), target)));
    let [x, y] = [Ramp::new(0.5, 1.0, 0.0), Ramp::new(0.5, 0.0, 1.0)].map(Value::Ramp);
    let coordinate = Value::Composite(vec![x, y, Value::Unknown, Value::Scalar(1.0_f32.to_bits())]);
    varyings.chain(shading.fragment.built_ins().map(|(_, variable)| (variable, coordinate.clone()))).collect()
}

fn is_own_texel(line: &Instruction, operands: &[&Value], target: [u32; 2]) -> bool {
    let is_first_level = match line.operands.get(2..) {
        Some([]) => true,
        Some([Operand::ImageOperands(ImageOperands::LOD), _]) => operands[3].bits() == Some(0),
        _ => false,
    };
    let is_own = |(axis, step): (u32, Ramp)| match (line.class.opcode, operands[1].part(axis)) {
        (Op::ImageFetch, Value::Steps(ramp)) => *ramp == step,
        (Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod, Value::Ramp(ramp)) => {
            texels_away(*ramp, axis, target) == Some(0.0)
        }
        _ => false,
    };
    is_first_level && [(0, Ramp::Y), (1, Ramp::Z)].into_iter().all(is_own)
}

/// Whether each pixel's read lands on the centre of one texel of the first level, a fixed step from its own.
fn needs_no_filter(line: &Instruction, operands: &[&Value], target: [u32; 2]) -> bool {
    let is_first_level = match line.operands.get(2) {
        None => true,
        Some(&Operand::ImageOperands(extras)) => match extras - ImageOperands::CONST_OFFSET {
            ImageOperands::LOD => operands[3].bits() == Some(0),
            others => others.is_empty(),
        },
        Some(_) => false,
    };
    let is_centre =
        |axis| matches!(operands[1].part(axis), Value::Ramp(ramp) if texels_away(*ramp, axis, target).is_some());
    match line.class.opcode {
        Op::ImageFetch => true,
        Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => is_first_level && is_centre(0) && is_centre(1),
        _ => false,
    }
}

/// How many whole texels a coordinate lies from each pixel's centre along `axis`, if that is the same for all pixels.
fn texels_away(coordinate: Ramp, axis: u32, target: [u32; 2]) -> Option<f64> {
    let [width, height] = target.map(f64::from);
    let centre = if axis == 0 { Ramp::new(0.5, 1.0, 0.0) } else { Ramp::new(0.5, 0.0, 1.0) };
    let distance = coordinate * f64::from(target[axis as usize]) - centre;
    let whole = distance.x.round();
    let slip = distance - Ramp::X * whole;
    (slip.abs().dot(Ramp::new(1.0, width, height)) <= MAX_SLIP).then_some(whole)
}

/// The binding whose own texel has the output's `channel` in that same channel.
fn passed_on(shading: &Shading, memory: &Memory, channel: u32) -> Option<usize> {
    match *memory.get(&shading.color.0)?.part(channel) {
        Value::Texel { texture, channel: taken } if taken == channel => shading.binding(texture),
        _ => None,
    }
}
