//! Shader values that may be partly unknown, and the arithmetic on them.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Unknown,
    /// The bits of a 32-bit scalar; 0 or 1 for a bool.
    Scalar(u32),
    Composite(Vec<Value>),
}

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

    /// Applies `scalar` to each component. A scalar on the right serves every component on the left.
    fn zip(&self, other: &Self, scalar: &dyn Fn(u32, u32) -> u32) -> Self {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => Self::Scalar(scalar(*a, *b)),
            (Self::Composite(a), Self::Composite(b)) => {
                Self::Composite(a.iter().zip(b).map(|(a, b)| a.zip(b, scalar)).collect())
            }
            (Self::Composite(a), b) => Self::Composite(a.iter().map(|a| a.zip(b, scalar)).collect()),
            _ => Self::Unknown,
        }
    }

    fn floats(&self, other: &Self, operation: fn(f32, f32) -> f32) -> Self {
        self.zip(other, &|a, b| operation(f32::from_bits(a), f32::from_bits(b)).to_bits())
    }

    fn compare(&self, other: &Self, test: fn(f32, f32) -> bool) -> Self {
        self.zip(other, &|a, b| test(f32::from_bits(a), f32::from_bits(b)).into())
    }

    fn sum(terms: impl Iterator<Item = Self>) -> Self {
        terms.reduce(|sum, term| sum.floats(&term, |a, b| a + b)).unwrap_or_default()
    }

    fn dot(&self, other: &Self) -> Self {
        Self::sum(self.floats(other, |a, b| a * b).parts().iter().cloned())
    }

    fn transform(&self, vector: &Self) -> Self {
        Self::sum(self.parts().iter().zip(0..).map(|(column, index)| column.floats(vector.part(index), |a, b| a * b)))
    }
}

/// An instruction with one or two operands; with one, `b` is `a` again. What is not listed is unknown.
pub(super) fn compute(op: Op, a: &Value, b: &Value) -> Value {
    let each_column = |matrix: &Value, column: &dyn Fn(&Value) -> Value| match matrix {
        Value::Composite(columns) => Value::Composite(columns.iter().map(column).collect()),
        _ => Value::Unknown,
    };
    match op {
        Op::CopyObject | Op::Bitcast => a.clone(),
        Op::FAdd => a.floats(b, |a, b| a + b),
        Op::FSub => a.floats(b, |a, b| a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => a.floats(b, |a, b| a * b),
        Op::FDiv => a.floats(b, |a, b| a / b),
        Op::FNegate => a.floats(b, |a, _| -a),
        Op::Dot => a.dot(b),
        Op::MatrixTimesVector => a.transform(b),
        Op::VectorTimesMatrix => each_column(b, &|column| a.dot(column)),
        Op::MatrixTimesMatrix => each_column(b, &|column| a.transform(column)),
        Op::FOrdLessThan => a.compare(b, |a, b| a < b),
        Op::FOrdGreaterThan => a.compare(b, |a, b| a > b),
        Op::FOrdLessThanEqual => a.compare(b, |a, b| a <= b),
        Op::FOrdGreaterThanEqual => a.compare(b, |a, b| a >= b),
        Op::FOrdEqual => a.compare(b, |a, b| a == b),
        Op::ConvertSToF => a.zip(b, &|a, _| (a.cast_signed() as f32).to_bits()),
        Op::ConvertUToF => a.zip(b, &|a, _| (a as f32).to_bits()),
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
        Some(Glsl::FAbs) => a.floats(b, |a, _| a.abs()),
        Some(Glsl::FMin) => a.floats(b, f32::min),
        Some(Glsl::FMax) => a.floats(b, f32::max),
        _ => Value::Unknown,
    }
}
