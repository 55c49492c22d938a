//! Sampler state, in a texture unit or a `sampler` block.

use framewright::{Address, Filter, Sampler, Severity};

use super::arguments::{Arguments, Choices};
use super::drafts::{SamplerDraft, UnitDraft};
use super::render_state::COMPARES;
use super::{Keywords, Translator, name_of};
use crate::problem::Result;
use crate::script::Object;

const ADDRESSES: Choices<Address> =
    &[("wrap", Address::Repeat), ("clamp", Address::Clamp), ("mirror", Address::Mirror), ("border", Address::Border)];

const FILTERS: Choices<Option<Filter>> = &[
    ("none", None),
    ("point", Some(Filter::Nearest)),
    ("linear", Some(Filter::Linear)),
    ("anisotropic", Some(Filter::Linear)),
];

const PRESETS: Choices<(Filter, Option<Filter>)> = &[
    ("none", (Filter::Nearest, None)),
    ("bilinear", (Filter::Linear, Some(Filter::Nearest))),
    ("trilinear", (Filter::Linear, Some(Filter::Linear))),
    ("anisotropic", (Filter::Linear, Some(Filter::Linear))),
];

fn filtering(sampler: &mut Sampler, args: &mut Arguments<'_>) -> Result<()> {
    if args.left() < 3 {
        (sampler.min, sampler.mip) = args.choice(PRESETS)?;
        sampler.mag = sampler.min;
    } else {
        sampler.min = args.choice(FILTERS)?.unwrap_or(Filter::Nearest);
        sampler.mag = args.choice(FILTERS)?.unwrap_or(Filter::Nearest);
        sampler.mip = args.choice(FILTERS)?;
    }
    Ok(())
}

fn addressing(sampler: &mut Sampler, args: &mut Arguments<'_>) -> Result<()> {
    sampler.address = [args.choice(ADDRESSES)?; 3];
    for axis in 1..=args.left().min(2) {
        sampler.address[axis] = args.choice(ADDRESSES)?;
    }
    Ok(())
}

pub(super) const KEYWORDS: Keywords<UnitDraft> = &[
    ("filtering", |unit, args| filtering(&mut unit.sampler.sampler, args)),
    ("tex_address_mode", |unit, args| addressing(&mut unit.sampler.sampler, args)),
    ("tex_border_colour", |unit, args| {
        args.color().map(|color| unit.sampler.sampler.border = color.map(|channel| (channel * 255.0).round() as u8))
    }),
    ("max_anisotropy", |unit, args| {
        args.integer().map(|most: u32| unit.sampler.sampler.anisotropy = most.clamp(1, 16) as u8)
    }),
    ("mipmap_bias", |unit, args| {
        args.real().map(|bias| unit.sampler.sampler.bias_sixteenths = (bias * 16.0).round() as i8)
    }),
    ("compare_test", |unit, args| args.switch().map(|on| unit.sampler.compares = on)),
    ("compare_func comp_func", |unit, args| args.choice(COMPARES).map(|compare| unit.sampler.compare = compare)),
    ("sampler_ref", |unit, args| {
        let (name, samplers) = (args.name()?, &args.shared.samplers);
        let found = samplers
            .get(&name.text)
            .ok_or_else(|| name.unknown(Severity::Absent, "sampler", samplers.keys().map(|known| &**known)))?;
        unit.sampler = SamplerDraft::new(found.clone()?);
        Ok(())
    }),
];

impl Translator<'_> {
    pub(super) fn named_sampler(&mut self, object: &Object) -> Result<()> {
        let mut draft = UnitDraft::default();
        self.properties(object, &mut draft, &[KEYWORDS]);
        let sampler = self.unless_faulty(draft.sampler.finish());
        self.shared.samplers.entry(name_of(object)?.text).or_insert(sampler);
        Ok(())
    }
}
