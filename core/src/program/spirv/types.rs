//! A module's types, with the room that each takes.

use rustc_hash::FxHashMap;

use super::module::{Decorations, Id};
use super::numbers::{IMAGE_FORMATS, decoration, dim, op};
use crate::program::{Dimension, Scalar};

#[derive(Clone, Copy)]
pub(super) struct Image {
    pub scalar: Scalar,
    /// `None` if no binding has this shape.
    pub dimension: Option<Dimension>,
    /// `None` if the module does not say.
    pub compares: Option<bool>,
    /// Whether it is for a sampler, and so no storage image.
    pub is_sampled: bool,
    /// Its layout qualifier in GLSL, if it states one.
    pub format: Option<&'static str>,
}

pub(super) struct Member {
    pub ty: Id,
    pub offset: u64,
    pub location: Option<u32>,
}

pub(super) enum Form {
    /// A scalar or a vector.
    Numbers(Scalar),
    /// An array, or a matrix as its columns. An unsized array has length 0.
    Array {
        element: Id,
        length: u32,
        stride: u64,
    },
    Struct(Vec<Member>),
    Image(Image),
    ImageWithSampler(Image),
    Sampler,
    Pointer(Id),
}

pub(super) struct Type {
    pub form: Form,
    /// At least this much memory holds it, less any unsized array.
    pub bytes: u64,
    /// How many locations it takes as an input or output.
    pub locations: u32,
    /// The components of a vector. Other types have 1.
    pub components: u32,
    pub is_matrix: bool,
}

impl Type {
    fn new(form: Form, bytes: u64, locations: u32) -> Self {
        Self { form, bytes, locations, components: 1, is_matrix: false }
    }
}

/// Each type refers only to those that were added before it, so following them always ends.
#[derive(Default)]
pub(super) struct Types(FxHashMap<Id, Type>);

impl Types {
    pub fn get(&self, id: Id) -> Option<&Type> {
        self.0.get(&id)
    }

    /// Takes in an instruction, if it declares a type that can matter to an interface.
    pub fn add(&mut self, opcode: u32, operands: &[u32], decorations: &Decorations, constants: &FxHashMap<Id, u32>) {
        let Some((&id, operands)) = operands.split_first() else { return };
        if let Some(ty) = self.describe(opcode, id, operands, decorations, constants) {
            self.0.entry(id).or_insert(ty);
        }
    }

    fn describe(
        &self,
        opcode: u32,
        id: Id,
        operands: &[u32],
        decorations: &Decorations,
        constants: &FxHashMap<Id, u32>,
    ) -> Option<Type> {
        let numbers = |scalar, bytes| Some(Type::new(Form::Numbers(scalar), bytes, 1));
        let opaque = |form| Some(Type::new(form, 0, 1));
        let stride = || decorations.of(id, decoration::ARRAY_STRIDE);
        match (opcode, operands) {
            (op::TYPE_BOOL, []) => numbers(Scalar::Bool, 4),
            (op::TYPE_INT, &[bits, 0]) => numbers(Scalar::Uint, u64::from(bits / 8)),
            (op::TYPE_INT, &[bits, _]) => numbers(Scalar::Int, u64::from(bits / 8)),
            (op::TYPE_FLOAT, &[bits, ..]) => numbers(Scalar::Float, u64::from(bits / 8)),
            (op::TYPE_VECTOR, &[component, count]) => {
                let vector = numbers(self.scalar(component)?, self.get(component)?.bytes.saturating_mul(count.into()))?;
                Some(Type { components: count, ..vector })
            }
            (op::TYPE_MATRIX, &[column, count]) => Some(Type { is_matrix: true, ..self.array(column, count, None)? }),
            // A length that is computed from specialisation constants is at least 1.
            (op::TYPE_ARRAY, &[element, length]) => {
                self.array(element, constants.get(&length).copied().unwrap_or(1), stride())
            }
            (op::TYPE_RUNTIME_ARRAY, &[element]) => self.array(element, 0, stride()),
            (op::TYPE_STRUCT, members) => self.structure(id, members, decorations),
            (op::TYPE_IMAGE, operands) => opaque(Form::Image(self.image(operands)?)),
            (op::TYPE_SAMPLED_IMAGE, &[image]) => match self.get(image)?.form {
                Form::Image(image) => opaque(Form::ImageWithSampler(image)),
                _ => None,
            },
            (op::TYPE_SAMPLER, []) => opaque(Form::Sampler),
            (op::TYPE_POINTER, &[_class, pointee]) => opaque(Form::Pointer(pointee)),
            _ => None,
        }
    }

    fn scalar(&self, id: Id) -> Option<Scalar> {
        match self.get(id)?.form {
            Form::Numbers(scalar) => Some(scalar),
            _ => None,
        }
    }

    fn array(&self, element: Id, length: u32, stride: Option<u32>) -> Option<Type> {
        let one = self.get(element)?;
        let stride = stride.map_or(one.bytes, u64::from);
        let last_start = length.checked_sub(1).map(|last| stride.saturating_mul(last.into()));
        let bytes = last_start.map_or(0, |start| start.saturating_add(one.bytes));
        Some(Type::new(Form::Array { element, length, stride }, bytes, one.locations.saturating_mul(length.max(1))))
    }

    fn structure(&self, id: Id, types: &[Id], decorations: &Decorations) -> Option<Type> {
        let mut members = Vec::new();
        let mut bytes = 0;
        let mut locations = 0_u32;
        for (index, &ty) in (0..).zip(types) {
            let one = self.get(ty)?;
            let offset = decorations.of_member(id, index, decoration::OFFSET).map_or(bytes, u64::from);
            bytes = bytes.max(offset.saturating_add(one.bytes));
            locations = locations.saturating_add(one.locations);
            members.push(Member { ty, offset, location: decorations.of_member(id, index, decoration::LOCATION) });
        }
        Some(Type::new(Form::Struct(members), bytes, locations.max(1)))
    }

    fn image(&self, operands: &[u32]) -> Option<Image> {
        let &[component, shape, depth, arrayed, multisampled, sampled, format, ..] = operands else { return None };
        let dimension = match (shape, arrayed != 0, multisampled != 0) {
            (dim::FLAT, false, false) => Some(Dimension::Flat),
            (dim::FLAT, true, false) => Some(Dimension::Array),
            (dim::FLAT, false, true) => Some(Dimension::Multisampled),
            (dim::CUBE, false, false) => Some(Dimension::Cube),
            (dim::CUBE, true, false) => Some(Dimension::CubeArray),
            (dim::VOLUME, false, false) => Some(Dimension::Volume),
            _ => None,
        };
        let name = |index| IMAGE_FORMATS.split_whitespace().nth(index).unwrap_or("an unknown format");
        Some(Image {
            scalar: self.scalar(component)?,
            dimension,
            compares: (depth < 2).then_some(depth == 1),
            is_sampled: sampled == 1,
            format: (format as usize).checked_sub(1).map(name),
        })
    }

    /// The type of the number that lies `offset` bytes into a value, if one does.
    pub fn scalar_at(&self, mut id: Id, mut offset: u64) -> Option<Scalar> {
        loop {
            let ty = self.get(id).filter(|ty| offset < ty.bytes)?;
            match &ty.form {
                Form::Numbers(scalar) => return Some(*scalar),
                Form::Array { element, stride, .. } => (id, offset) = (*element, offset.checked_rem(*stride)?),
                Form::Struct(members) => {
                    let earlier = members.iter().filter(|member| member.offset <= offset);
                    let member = earlier.max_by_key(|member| member.offset)?;
                    (id, offset) = (member.ty, offset - member.offset);
                }
                Form::Image(_) | Form::ImageWithSampler(_) | Form::Sampler | Form::Pointer(_) => return None,
            }
        }
    }

    /// Each location that an input or output takes, with the type of its numbers. `first` is the variable's own.
    /// It takes time in proportion to the type's `locations`.
    pub fn locations(&self, id: Id, first: Option<u32>) -> Vec<(u32, Scalar)> {
        let mut found = Vec::new();
        let mut next = first;
        let mut pending = vec![(id, None)];
        while let Some((id, stated)) = pending.pop() {
            next = stated.or(next);
            match self.get(id).map(|ty| &ty.form) {
                Some(&Form::Numbers(scalar)) => {
                    found.extend(next.map(|location| (location, scalar)));
                    next = next.map(|location| location.saturating_add(1));
                }
                Some(&Form::Array { element, length, .. }) => pending.extend((0..length).map(|_| (element, None))),
                Some(Form::Struct(members)) => {
                    pending.extend(members.iter().rev().map(|member| (member.ty, member.location)));
                }
                _ => {}
            }
        }
        found
    }
}
