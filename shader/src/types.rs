//! The types of uniforms and varyings, and their layout.

use framewright::program::{Scalar, Uniform};

use crate::names::unescape;

/// Sizes stop growing here, far past every limit and far short of overflow.
pub(crate) const HUGE: u64 = 1 << 31;

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Type {
    Numeric { scalar: Scalar, rows: u32, columns: u32 },
    Array(Box<Type>, u32),
    Struct(Struct),
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Struct {
    pub name: String,
    pub members: Vec<(String, Type)>,
}

impl Struct {
    /// Each member's name, type and std140 offset.
    pub fn std140_members(&self) -> impl Iterator<Item = (&str, &Type, u64)> {
        self.members.iter().scan(0, |end: &mut u64, (name, ty)| {
            let offset = end.next_multiple_of(ty.std140_alignment());
            *end = offset + ty.std140_size();
            Some((&**name, ty, offset))
        })
    }
}

impl Type {
    pub fn std140_alignment(&self) -> u64 {
        match self {
            Self::Numeric { rows: 1, columns: 1, .. } => 4,
            Self::Numeric { rows: 2, columns: 1, .. } => 8,
            _ => 16,
        }
    }

    pub fn std140_size(&self) -> u64 {
        match self {
            Self::Numeric { rows, columns: 1, .. } => 4 * u64::from(*rows),
            Self::Numeric { columns, .. } => 16 * u64::from(*columns),
            Self::Array(element, length) => (element.std140_stride() * u64::from(*length)).min(HUGE),
            Self::Struct(definition) => {
                let place =
                    |end: u64, (_, ty): &(String, Self)| end.next_multiple_of(ty.std140_alignment()) + ty.std140_size();
                definition.members.iter().fold(0, place).next_multiple_of(16).min(HUGE)
            }
        }
    }

    pub fn std140_stride(&self) -> u64 {
        self.std140_size().next_multiple_of(16)
    }

    /// The uniforms that a member of a std140 block gives: one, or one for each field of its structs.
    pub fn uniforms(&self, name: &str, offset: u64) -> Vec<Uniform> {
        let (element, length) = match self {
            Self::Array(element, length) => (&**element, *length),
            _ => (self, 1),
        };
        if let Self::Numeric { scalar, rows, columns } = *element {
            let mut uniform = Uniform::new(unescape(name), scalar, rows, offset as u32);
            uniform.columns = columns;
            uniform.elements = length;
            return vec![uniform];
        }
        if let Self::Struct(definition) = self {
            let members = definition.std140_members();
            return members
                .flat_map(|(member, ty, start)| ty.uniforms(&format!("{name}.{member}"), offset + start))
                .collect();
        }
        let of_element =
            |index| element.uniforms(&format!("{name}[{index}]"), offset + index * element.std140_stride());
        (0..u64::from(length)).flat_map(of_element).collect()
    }

    /// How many locations it takes as an input or output.
    pub fn locations(&self) -> u64 {
        let count = match self {
            Self::Numeric { columns, .. } => u64::from(*columns),
            Self::Array(element, length) => element.locations() * u64::from(*length),
            Self::Struct(definition) => definition.members.iter().map(|(_, ty)| ty.locations()).sum(),
        };
        count.min(HUGE)
    }

    /// The type of its components, unless it holds a struct.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Numeric { scalar, .. } => Some(*scalar),
            Self::Array(element, _) => element.scalar(),
            Self::Struct(_) => None,
        }
    }

    /// Whether both are the same but for the names of structs and their members.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(a, a_length), Self::Array(b, b_length)) => a_length == b_length && a.has_shape_of(b),
            (Self::Struct(a), Self::Struct(b)) => {
                a.members.len() == b.members.len()
                    && a.members.iter().zip(&b.members).all(|(a, b)| a.1.has_shape_of(&b.1))
            }
            _ => self == other,
        }
    }

    /// Adds the structs in this type that `structs` lacks, innermost first.
    pub fn collect_structs(&self, structs: &mut Vec<Struct>) {
        match self {
            Self::Array(element, _) => element.collect_structs(structs),
            Self::Struct(definition) if !structs.contains(definition) => {
                definition.members.iter().for_each(|(_, ty)| ty.collect_structs(structs));
                structs.push(definition.clone());
            }
            _ => {}
        }
    }

    /// As GLSL spells it, such as `vec4[15]`.
    pub fn glsl(&self) -> String {
        self.glsl_with(&|definition| definition.name.clone())
    }

    /// The same, with other names for its structs.
    pub fn glsl_with(&self, struct_name: &dyn Fn(&Struct) -> String) -> String {
        let (mut ty, mut sizes) = (self, String::new());
        let base = loop {
            match ty {
                Self::Array(element, length) => (ty, sizes) = (element, format!("{sizes}[{length}]")),
                Self::Struct(definition) => break struct_name(definition),
                Self::Numeric { rows, columns: columns @ 2.., .. } => break format!("mat{columns}x{rows}"),
                Self::Numeric { scalar, rows, .. } => {
                    let (single, vector) = match scalar {
                        Scalar::Int => ("int", "ivec"),
                        Scalar::Uint => ("uint", "uvec"),
                        Scalar::Bool => ("bool", "bvec"),
                        _ => ("float", "vec"),
                    };
                    break if *rows == 1 { single.to_owned() } else { format!("{vector}{rows}") };
                }
            }
        };
        base + &sizes
    }
}
