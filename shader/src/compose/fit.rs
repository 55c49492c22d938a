//! Finds each node its socket.

use super::ports::{Port, Ports, with_semantic};
use super::sections::{Document, Socket};
use super::{fault, listed, unknown};
use crate::combination::Mention;
use crate::error::Result;
use crate::front::glsl::token::Origin;

/// Hands out a skeleton's sockets to nodes, from left to right.
pub(crate) struct Fitter<'a> {
    skeleton: &'a Document<'a>,
    /// For each socket, the outputs of the nodes that sit in it so far.
    written: Vec<Vec<Port>>,
}

/// The semantics that `slot` needs and `socket` lacks, if earlier nodes have `written` some.
fn lacking(socket: &Socket, written: &[Port], slot: &Ports) -> Vec<String> {
    let lacks = |ports: &[Port], port: &Port| with_semantic(ports, &port.semantic).is_none();
    let inputs = slot.inputs.iter().filter(|port| lacks(&socket.ports.inputs, port) && lacks(written, port));
    let outputs = slot.outputs.iter().filter(|port| lacks(&socket.ports.outputs, port));
    let inputs = inputs.map(|port| format!("the input {}", port.semantic));
    inputs.chain(outputs.map(|port| format!("the output {}", port.semantic))).collect()
}

impl<'a> Fitter<'a> {
    pub fn new(skeleton: &'a Document<'a>) -> Self {
        Self { skeleton, written: vec![Vec::new(); skeleton.sockets.len()] }
    }

    /// The sockets that `slot` fits. One that offers an input only through an earlier node is a second choice.
    pub fn fitting(&self, slot: &Ports) -> Vec<usize> {
        let sockets = &self.skeleton.sockets;
        let with = |counts_written: bool| {
            let written = |index: usize| if counts_written { &self.written[index][..] } else { &[] };
            Vec::from_iter(
                (0..sockets.len()).filter(|&index| lacking(&sockets[index], written(index), slot).is_empty()),
            )
        };
        Some(with(false)).filter(|found| !found.is_empty()).unwrap_or_else(|| with(true))
    }

    /// The index of the socket for the next node, whose slot is `at`.
    pub fn place(&mut self, mention: &Mention, at: &Origin, slot: &Ports) -> Result<usize> {
        let (sockets, node) = (&self.skeleton.sockets, &mention.node);
        let needs = slot.describe("takes", "gives");
        let index = match (&mention.socket, &self.fitting(slot)[..]) {
            (None, &[index]) => index,
            (None, []) => {
                let skeleton = &self.skeleton.start.file().name;
                let mut reasons = Vec::from_iter((0..sockets.len()).map(|index| self.why_not(index, slot)));
                reasons.extend(sockets.is_empty().then(|| "that skeleton has no sockets".to_owned()));
                let error = fault(at, format!("node \"{node}\" fits no socket of {skeleton}: it {needs}"));
                return Err(error.note(reasons.join("\n   = ")));
            }
            (None, several) => {
                let choices = several.iter().map(|&index| &sockets[index]);
                let choices = choices.map(|socket| format!("{node}@{} ({})", socket.name, socket.at.position()));
                let error = fault(at, format!("node \"{node}\" fits several sockets"));
                return Err(error.note(format!("choose one of {}", listed(choices))));
            }
            (Some(name), fitting) => {
                let fits = format!("it fits {}", listed(fitting.iter().map(|&index| &sockets[index].name)));
                let Some(index) = sockets.iter().position(|socket| socket.name == *name) else {
                    let message = unknown("socket", name, sockets.iter().map(|socket| &*socket.name));
                    let at = sockets.first().map_or(&self.skeleton.start, |socket| &socket.at);
                    return Err(fault(at, message).note(format!("as for \"{node}\", {fits}")));
                };
                if !lacking(&sockets[index], &self.written[index], slot).is_empty() {
                    let error = fault(at, format!("node \"{node}\" does not fit socket \"{name}\": it {needs}"));
                    return Err(error.note(format!("{}\n   = {fits}", self.why_not(index, slot))));
                }
                index
            }
        };
        self.written[index].extend_from_slice(&slot.outputs);
        Ok(index)
    }

    fn why_not(&self, index: usize, slot: &Ports) -> String {
        let socket @ Socket { name, at, ports, .. } = &self.skeleton.sockets[index];
        let lacking = listed(lacking(socket, &self.written[index], slot));
        format!(
            "socket \"{name}\" ({}) lacks {lacking}: it {}",
            at.position(),
            ports.describe("offers", "has room for")
        )
    }
}
