//! Lists the members of push constants as uniforms.

use super::module::{Id, Module};
use super::numbers::decoration;
use super::types::{Form, Type};
use super::{Checked, agree};
use crate::program::{Strides, Uniform};

/// More than any device takes. It bounds the work that a few nested arrays could ask for.
const MAX_BYTES: u64 = 65_536;
const MAX_DEPTH: u32 = 32;

/// Where a value lies, and how any matrices in it do.
#[derive(Clone, Copy)]
struct Place {
    offset: u64,
    matrix_stride: u32,
    is_row_major: bool,
    depth: u32,
}

/// `name` is the variable's, which goes before each member's unless it is empty.
pub(super) fn uniforms_of(module: &Module, block: Id, name: &str) -> Checked<Vec<Uniform>> {
    let mut walk = Walk { module, uniforms: Vec::new(), steps: 0 };
    walk.add(block, name, Place { offset: 0, matrix_stride: 16, is_row_major: false, depth: 0 })?;
    Ok(walk.uniforms)
}

struct Walk<'m> {
    module: &'m Module,
    uniforms: Vec<Uniform>,
    steps: u64,
}

impl<'m> Walk<'m> {
    fn type_of(&self, id: Id, name: &str) -> Checked<&'m Type> {
        self.module.types.get(id).ok_or_else(|| format!("has the push constant \"{name}\", of no known type"))
    }

    fn add(&mut self, id: Id, name: &str, place: Place) -> Checked {
        let ty = self.type_of(id, name)?;
        self.steps += 1;
        let is_in_reach =
            place.offset.saturating_add(ty.bytes).max(self.steps) <= MAX_BYTES && place.depth <= MAX_DEPTH;
        agree!(is_in_reach, "has push constants of over {MAX_BYTES} bytes, or nested over {MAX_DEPTH} deep");
        let inner =
            |offset: u64| Place { offset: place.offset.saturating_add(offset), depth: place.depth + 1, ..place };
        match ty.form {
            Form::Struct(ref members) => (0..).zip(members).try_for_each(|(index, member)| {
                let own = self.module.name(id, Some(index)).map_or_else(|| index.to_string(), str::to_owned);
                let stated = |decoration| self.module.decorations.of_member(id, index, decoration);
                let place = Place {
                    matrix_stride: stated(decoration::MATRIX_STRIDE).unwrap_or(16),
                    is_row_major: stated(decoration::ROW_MAJOR).is_some(),
                    ..inner(member.offset)
                };
                self.add(member.ty, &if name.is_empty() { own } else { format!("{name}.{own}") }, place)
            }),
            Form::Array { element, length, stride } if !ty.is_matrix => {
                let one = self.type_of(element, name)?;
                if !one.is_matrix && !matches!(one.form, Form::Numbers(_)) {
                    let add =
                        |index: u32| self.add(element, &format!("{name}[{index}]"), inner(u64::from(index) * stride));
                    return (0..length).try_for_each(add);
                }
                self.add_numbers(one, name, place, length, stride as u32)
            }
            _ => self.add_numbers(ty, name, place, 1, 0),
        }
    }

    fn add_numbers(&mut self, ty: &Type, name: &str, place: Place, elements: u32, element: u32) -> Checked {
        let (vector, columns) = match ty.form {
            Form::Array { element, length, .. } => (self.type_of(element, name)?, length),
            _ => (ty, 1),
        };
        let rows = vector.components;
        let is_plain = (1..=4).contains(&rows) && (1..=4).contains(&columns) && vector.bytes == 4 * u64::from(rows);
        let is_bounded = (1..MAX_BYTES).contains(&elements.into()) && u64::from(place.matrix_stride) < MAX_BYTES;
        let (&Form::Numbers(scalar), true) = (&vector.form, is_plain && is_bounded) else {
            return Err(format!("has the push constant \"{name}\", which is not made of 32-bit numbers"));
        };
        let strides = match ty.is_matrix && place.is_row_major {
            true => Strides { row: place.matrix_stride, column: 4, element },
            false => Strides { row: 4, column: place.matrix_stride, element },
        };
        let uniform = Uniform::new(name, scalar, rows, place.offset as u32);
        self.uniforms.push(Uniform { columns, elements, strides: Some(strides), ..uniform });
        Ok(())
    }
}
