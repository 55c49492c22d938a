//! The inputs and outputs of sockets and slots, and which types may meet.

use super::words::Words;
use super::{check_count, fault};
use crate::error::Result;
use crate::front::glsl::token::{Kind, Origin};

/// Inputs, or outputs, of one socket or slot.
const MAX_PORTS: usize = 64;

/// A GLSL type, in one spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TypeName(String);

impl TypeName {
    /// `sizes` are those of an array, as `[2]`.
    pub fn new(base: &str, sizes: &str) -> Self {
        let is_square = ["mat2x2", "mat3x3", "mat4x4"].contains(&base);
        Self(format!("{}{sizes}", if is_square { &base[..4] } else { base }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The letter for its components, and how many there are.
    fn vector(&self) -> Option<(&str, usize)> {
        let (letter, width) = self.0.split_once("vec")?;
        let is_built_in = ["", "i", "u", "b", "d"].contains(&letter) && ["2", "3", "4"].contains(&width);
        Some((letter, width.parse().ok().filter(|_| is_built_in)?))
    }

    /// `expression`, which has this type, as a `wanted`. Only a narrower vector is converted.
    pub fn convert(&self, expression: &str, wanted: &Self) -> Option<String> {
        if self == wanted {
            return Some(expression.to_owned());
        }
        let ((letter, width), (wanted_letter, wanted_width)) = (self.vector()?, wanted.vector()?);
        let [zero, one] = match letter {
            "i" => ["0", "1"],
            "u" => ["0u", "1u"],
            "b" => ["false", "true"],
            _ => ["0.0", "1.0"],
        };
        let padding = [zero, zero, zero, one].get(width..wanted_width)?.join(", ");
        (letter == wanted_letter).then(|| format!("{}({expression}, {padding})", wanted.0))
    }
}

/// One line such as `vec4 color : COLOR0;`.
#[derive(Clone)]
pub(crate) struct Port {
    pub ty: TypeName,
    pub name: Option<String>,
    /// In upper case.
    pub semantic: String,
    pub at: Origin,
}

#[derive(Clone, Default)]
pub(crate) struct Ports {
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

pub(super) fn with_semantic<'a>(ports: &'a [Port], semantic: &str) -> Option<&'a Port> {
    ports.iter().find(|port| port.semantic == semantic)
}

impl Ports {
    pub(super) fn parse(mut words: Words) -> Result<Self> {
        let mut ports = Self::default();
        while !words.is_empty() {
            let list = match () {
                () if words.skip("Input") => &mut ports.inputs,
                () if words.skip("Output") => &mut ports.outputs,
                () => return Err(words.expected("Input or Output")),
            };
            words.expect("{")?;
            while !words.skip("}") {
                let port = Port::parse(&mut words).map_err(|error| error.note("write it as vec4 color : COLOR0;"))?;
                check_count(&port.at, list.len() + 1, MAX_PORTS, "inputs or outputs")?;
                if let Some(other) = with_semantic(list, &port.semantic) {
                    let error = fault(&port.at, format!("{} is listed twice", port.semantic));
                    return Err(error.note(format!("the other is at {}", other.at.position())));
                }
                list.push(port);
            }
            words.skip(";");
        }
        Ok(ports)
    }

    /// As in "takes vec3 NORMAL and gives vec4 COLOR0", with the verbs given.
    pub fn describe(&self, takes: &str, gives: &str) -> String {
        let list = |ports: &[Port]| super::listed(ports.iter().map(|port| format!("{} {}", port.ty.0, port.semantic)));
        format!("{takes} {} and {gives} {}", list(&self.inputs), list(&self.outputs))
    }
}

impl Port {
    fn parse(words: &mut Words) -> Result<Self> {
        let base = words.name("a type or \"}\"")?;
        let (inner, name) = (words.sizes()?, words.take(&[Kind::Word]));
        let ty = TypeName::new(&base.text, &(words.sizes()? + &inner));
        words.expect(":")?;
        let semantic = words.name("a semantic")?.text.to_ascii_uppercase();
        words.expect(";")?;
        Ok(Self { ty, name: name.map(|name| name.text.to_string()), semantic, at: base.at })
    }
}
