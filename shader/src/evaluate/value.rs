//! Shader values that may be partly unknown, and the arithmetic on them.

use glam::DVec3;
use rspirv::spirv::{GlslStd450Op as Glsl, Op, Word};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Unknown,
    /// The bits of a 32-bit scalar; 0 or 1 for a bool.
    Scalar(u32),
    /// A float that varies evenly over the target.
    Ramp(Ramp),
    /// An integer that does.
    Steps(Ramp),
    /// One channel of a texture's texel under the pixel.
    Texel {
        texture: Word,
        channel: u32,
    },
    /// The texture in a variable.
    Image(Word),
    Composite(Vec<Value>),
}

/// The value at the first pixel, and what each step across and each step down adds.
pub(crate) type Ramp = DVec3;

/// A ramp that starts further than this many pixels from zero loses their positions to rounding.
const MAX_OFFSET: f64 = 32768.0;

impl Value {
    pub fn float(&self) -> Option<f32> {
        self.bits().map(f32::from_bits)
    }

    pub fn bits(&self) -> Option<u32> {
        if let Self::Scalar(bits) = self { Some(*bits) } else { None }
    }

    pub fn part(&self, index: u32) -> &Self {
        if let Self::Composite(parts) = self {
            parts.get(index as usize).unwrap_or(&Self::Unknown)
        } else {
            &Self::Unknown
        }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Composite(parts) = self { parts } else { &[] }
    }

    pub fn ramp(&self) -> Option<Ramp> {
        match self {
            Self::Ramp(ramp) => Some(*ramp),
            _ => self.float().map(|number| Ramp::X * f64::from(number)),
        }
    }

    pub fn from_ramp(ramp: Ramp) -> Self {
        match ramp.y.abs().max(ramp.z.abs()) {
            _ if !ramp.is_finite() => Self::Unknown,
            0.0 => Self::Scalar((ramp.x as f32).to_bits()),
            slope if ramp.x.abs() <= MAX_OFFSET * slope => Self::Ramp(ramp),
            _ => Self::Unknown,
        }
    }

    /// Forgets whatever `other` does not agree with. Says whether there was any.
    pub fn join(&mut self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) => false,
            (Self::Composite(ours), Self::Composite(theirs)) if ours.len() == theirs.len() => {
                ours.iter_mut().zip(theirs).fold(false, |has_changed, (ours, theirs)| ours.join(theirs) | has_changed)
            }
            (ours, theirs) if ours == theirs => false,
            (ours, _) => {
                *ours = Self::Unknown;
                true
            }
        }
    }

    /// Applies `leaf` to each component. A scalar on the right serves every component on the left.
    fn each(&self, other: &Self, leaf: &dyn Fn(&Self, &Self) -> Option<Self>) -> Self {
        match (self, other) {
            (Self::Composite(a), Self::Composite(b)) => {
                Self::Composite(a.iter().zip(b).map(|(a, b)| a.each(b, leaf)).collect())
            }
            (Self::Composite(a), b) => Self::Composite(a.iter().map(|a| a.each(b, leaf)).collect()),
            (a, b) => leaf(a, b).unwrap_or_default(),
        }
    }

    fn zip(&self, other: &Self, scalar: &dyn Fn(u32, u32) -> u32) -> Self {
        self.each(other, &|a, b| Some(Self::Scalar(scalar(a.bits()?, b.bits()?))))
    }

    /// Arithmetic on constants, or else on what varies.
    fn arithmetic(
        &self,
        other: &Self,
        constant: fn(f32, f32) -> f32,
        varying: fn(&Self, &Self) -> Option<Self>,
    ) -> Self {
        self.each(other, &|a, b| match a.float().zip(b.float()) {
            Some((a, b)) => Some(Self::Scalar(constant(a, b).to_bits())),
            None => varying(a, b),
        })
    }

    fn add(&self, other: &Self) -> Self {
        self.arithmetic(other, |a, b| a + b, |a, b| Some(Self::from_ramp(a.ramp()? + b.ramp()?)))
    }

    fn multiply(&self, other: &Self) -> Self {
        self.arithmetic(
            other,
            |a, b| a * b,
            |a, b| match if b.float().is_some() { (a, b.float()?) } else { (b, a.float()?) } {
                (value, 1.0) => Some(value.clone()),
                (value, factor) => Some(Self::from_ramp(value.ramp()? * f64::from(factor))),
            },
        )
    }

    /// The whole part of a ramp that rises by one for each pixel, and stays clear of the whole numbers or is on them.
    fn whole_part(&self) -> Option<Ramp> {
        let Self::Ramp(ramp) = *self else { return None };
        let whole = Ramp::new(ramp.x.floor(), ramp.y.round(), ramp.z.round());
        let is_clear = (0.25..=0.75).contains(&(ramp.x - whole.x)) && (ramp - whole).with_x(0.0).length() < 1e-6;
        Some(whole).filter(|_| (is_clear || ramp == whole) && whole.min_element() >= 0.0)
    }

    fn floats(&self, other: &Self, operation: fn(f32, f32) -> f32) -> Self {
        self.zip(other, &|a, b| operation(f32::from_bits(a), f32::from_bits(b)).to_bits())
    }

    fn compare(&self, other: &Self, test: fn(f32, f32) -> bool) -> Self {
        self.zip(other, &|a, b| test(f32::from_bits(a), f32::from_bits(b)).into())
    }

    fn sum(terms: impl Iterator<Item = Self>) -> Self {
        terms.reduce(|sum, term| sum.add(&term)).unwrap_or_default()
    }

    fn dot(&self, other: &Self) -> Self {
        Self::sum(self.multiply(other).parts().iter().cloned())
    }

    fn transform(&self, vector: &Self) -> Self {
        Self::sum(self.parts().iter().zip(0..).map(|(column, index)| column.multiply(vector.part(index))))
    }
}

/// An instruction with one or two operands; with one, `b` is `a` again. What is not listed is unknown.
pub(super) fn compute(op: Op, a: &Value, b: &Value) -> Value {
    let each_column = |matrix: &Value, column: &dyn Fn(&Value) -> Value| match matrix {
        Value::Composite(columns) => Value::Composite(columns.iter().map(column).collect()),
        _ => Value::Unknown,
    };
    match op {
        Op::CopyObject => a.clone(),
        Op::Bitcast => a.each(b, &|a, _| matches!(a, Value::Scalar(_) | Value::Steps(_)).then(|| a.clone())),
        Op::FAdd => a.add(b),
        Op::FSub => a.arithmetic(b, |a, b| a - b, |a, b| Some(Value::from_ramp(a.ramp()? - b.ramp()?))),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => a.multiply(b),
        Op::FDiv => a.arithmetic(b, |a, b| a / b, |a, b| Some(Value::from_ramp(a.ramp()? / f64::from(b.float()?)))),
        Op::FNegate => a.multiply(&Value::Scalar((-1.0_f32).to_bits())),
        Op::ConvertFToS | Op::ConvertFToU => a.each(b, &|a, _| a.whole_part().map(Value::Steps)),
        Op::Dot => a.dot(b),
        Op::MatrixTimesVector => a.transform(b),
        Op::VectorTimesMatrix => each_column(b, &|column| a.dot(column)),
        Op::MatrixTimesMatrix => each_column(b, &|column| a.transform(column)),
        Op::FOrdLessThan => a.compare(b, |a, b| a < b),
        Op::FOrdGreaterThan => a.compare(b, |a, b| a > b),
        Op::FOrdLessThanEqual => a.compare(b, |a, b| a <= b),
        Op::FOrdGreaterThanEqual => a.compare(b, |a, b| a >= b),
        Op::FOrdEqual => a.compare(b, |a, b| a == b),
        Op::ConvertSToF | Op::ConvertUToF => a.each(b, &|a, _| match *a {
            Value::Steps(ramp) => Some(Value::Ramp(ramp)),
            Value::Scalar(bits) if op == Op::ConvertSToF => Some(Value::Scalar((bits.cast_signed() as f32).to_bits())),
            _ => Some(Value::Scalar((a.bits()? as f32).to_bits())),
        }),
        Op::IAdd => a.zip(b, &u32::wrapping_add),
        Op::ISub => a.zip(b, &u32::wrapping_sub),
        Op::IMul => a.zip(b, &u32::wrapping_mul),
        Op::BitwiseAnd => a.zip(b, &|a, b| a & b),
        Op::ShiftLeftLogical => a.zip(b, &u32::wrapping_shl),
        Op::ShiftRightLogical => a.zip(b, &u32::wrapping_shr),
        Op::ShiftRightArithmetic => a.zip(b, &|a, b| a.cast_signed().wrapping_shr(b).cast_unsigned()),
        Op::IEqual => a.zip(b, &|a, b| (a == b).into()),
        Op::INotEqual => a.zip(b, &|a, b| (a != b).into()),
        Op::SLessThan => a.zip(b, &|a, b| (a.cast_signed() < b.cast_signed()).into()),
        _ => Value::Unknown,
    }
}

pub(super) fn call_built_in(function: Option<Glsl>, a: &Value, b: &Value) -> Value {
    match function {
        Some(Glsl::FSign) => a.floats(b, |a, _| if a == 0.0 { 0.0 } else { a.signum() }),
        Some(Glsl::Floor) => a.arithmetic(a, |a, _| a.floor(), |a, _| a.whole_part().map(Value::Ramp)),
        Some(Glsl::FAbs) => a.floats(b, |a, _| a.abs()),
        Some(Glsl::FMin) => a.floats(b, f32::min),
        Some(Glsl::FMax) => a.floats(b, f32::max),
        _ => Value::Unknown,
    }
}
