//! Writes the statements that stand in a socket's place.

use super::entry::{Argument, Entry};
use super::fault;
use super::ports::{Port, TypeName, with_semantic};
use super::sections::Socket;
use crate::error::Result;
use crate::front::glsl::token::{Origin, Token};
use crate::names::qualify;

/// A node in its socket.
pub(super) struct Call {
    pub owner: String,
    /// Its place in the combination, from 1, which keeps its results apart from those of other nodes.
    pub number: usize,
    /// The entry's name in the composed shader.
    pub function: String,
    pub entry: Entry,
}

/// The latest value of one semantic.
struct Value {
    variable: String,
    port: Port,
    /// Who gave it, as in `node "Skin"`.
    giver: String,
}

pub(super) struct Wiring<'a> {
    socket: &'a Socket,
    values: Vec<Value>,
    tokens: Vec<Token>,
}

impl<'a> Wiring<'a> {
    pub fn new(socket: &'a Socket) -> Self {
        let offer = |port: &Port| Value {
            variable: port.name.clone().unwrap_or_default(),
            port: port.clone(),
            giver: format!("socket \"{}\"", socket.name),
        };
        Self { socket, values: socket.ports.inputs.iter().map(offer).collect(), tokens: Vec::new() }
    }

    pub fn call(&mut self, call: &Call) -> Result<()> {
        let Call { owner, number, function, entry } = call;
        let giver = format!("node \"{owner}\"");
        let result = |port: &Port| Value {
            variable: qualify(owner, &format!("{}_{number}", port.semantic.to_ascii_lowercase())),
            port: port.clone(),
            giver: giver.clone(),
        };
        let (at, mut arguments, mut results) = (&entry.name.at, Vec::new(), Vec::new());
        for Argument { input, output } in &entry.arguments {
            let mut argument = input.as_ref().map(|port| self.read(port, &giver)).transpose()?.unwrap_or_default();
            if let Some(value) = output.as_ref().map(result) {
                let initialiser = std::mem::replace(&mut argument, spaced(at, &value.variable));
                self.assign(at, Some(&value.port.ty), &value.variable, initialiser);
                results.push(value);
            }
            arguments.push(argument);
        }
        let mut expression = spaced(at, &format!("{function}("));
        for (index, mut argument) in arguments.into_iter().enumerate() {
            expression.extend(at.generate(if index == 0 { "" } else { "," }));
            argument.iter_mut().take(1).for_each(|first| first.spaced = index > 0);
            expression.append(&mut argument);
        }
        expression.extend(at.generate(")"));
        match entry.returns.as_ref().map(result) {
            Some(value) => {
                self.assign(at, Some(&value.port.ty), &value.variable, expression);
                results.push(value);
            }
            None => self.tokens.extend(expression.into_iter().chain(at.generate(";"))),
        }
        self.values.append(&mut results);
        Ok(())
    }

    /// Gives the socket's outputs their values. `exists` says whether the skeleton has declared one itself.
    pub fn finish(mut self, exists: impl Fn(&str) -> bool) -> Result<Vec<Token>> {
        let Socket { name: socket, ports, .. } = self.socket;
        for port in &ports.outputs {
            let (name, semantic) = (port.name.as_deref().unwrap_or_default(), &port.semantic);
            if self.values.iter().all(|value| value.port.semantic != *semantic) {
                let error =
                    fault(&port.at, format!("no node writes {semantic}, and socket \"{socket}\" has no such input"));
                return Err(error.note(format!("add a node that gives {} {semantic}", port.ty.as_str())));
            }
            let (value, exists) = (self.read(port, &format!("socket \"{socket}\""))?, exists(name));
            let is_unchanged = exists
                && matches!(&value[..], [only] if only.is(name))
                && with_semantic(&ports.inputs, semantic).is_some();
            if !is_unchanged {
                self.assign(&port.at, Some(&port.ty).filter(|_| !exists), name, value);
            }
        }
        Ok(self.tokens)
    }

    /// The latest value of the port's semantic, in its type. An error in it points to where the value is listed.
    fn read(&self, port: &Port, taker: &str) -> Result<Vec<Token>> {
        let Value { variable, port: given, giver } = (self.values.iter())
            .rfind(|value| value.port.semantic == port.semantic)
            .expect("a node sits only where its inputs are offered");
        let expression = given.ty.convert(variable, &port.ty).ok_or_else(|| {
            let (semantic, wanted, found) = (&port.semantic, port.ty.as_str(), given.ty.as_str());
            let fitting = ["2", "3", "4"].map(|width| found.trim_end_matches(char::is_numeric).to_owned() + width);
            let wider = fitting.iter().filter(|name| *name != found);
            let wider = wider.filter(|name| given.ty.convert("", &TypeName::new(name, "")).is_some());
            let fitting = wider.fold(found.to_owned(), |list, name| format!("{list} or {name}"));
            fault(&port.at, format!("type mismatch: {taker} takes {semantic} as {wanted}, but {giver} gives {found}"))
                .note(format!("it is given at {}, and would fit {fitting}", given.at.position()))
        })?;
        Ok(spaced(&given.at, &expression))
    }

    /// With a type, it declares the variable too.
    fn assign(&mut self, at: &Origin, ty: Option<&TypeName>, variable: &str, value: Vec<Token>) {
        let equals = if value.is_empty() { "" } else { "=" };
        self.tokens.extend(at.generate(&format!("{} {variable} {equals}", ty.map_or("", TypeName::as_str))));
        self.tokens.extend(value.into_iter().chain(at.generate(";")));
    }
}

fn spaced(at: &Origin, text: &str) -> Vec<Token> {
    at.generate(&format!(" {text}"))
}
