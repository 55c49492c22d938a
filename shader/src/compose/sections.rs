//! Splits a skeleton or a node into its sections.

use std::ops::Range;

use super::ports::Ports;
use super::rows::Row;
use super::words::Words;
use super::{check_count, fault, listed, unknown};
use crate::error::Result;
use crate::front::glsl::token::Origin;
use crate::source::{Source, check_size};

const MAX_SECTIONS: usize = 1024;
const MAX_SOCKETS: usize = 64;
const OPENING: &str = "///{{";
const CLOSING: &str = "///}}";
/// With a socket's index, the word that keeps its place among the tokens.
pub(super) const SOCKET_MARK: &str = "fw_socket_";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Declaration,
    SourceCode,
    ParamTable,
    Socket,
    DefaultCode,
    Slot,
}

const KINDS: [(&str, Kind); 6] = [
    ("Declaration", Kind::Declaration),
    ("SourceCode", Kind::SourceCode),
    ("ParamTable", Kind::ParamTable),
    ("Socket", Kind::Socket),
    ("DefaultCode", Kind::DefaultCode),
    ("Slot", Kind::Slot),
];

struct Section<'a> {
    kind: Kind,
    name: &'a str,
    at: Origin,
    /// The lines between its markers, counted from 0.
    body: Range<usize>,
    /// Whether its opening and its closing marker lie within `/* */`.
    is_in_comment: [bool; 2],
}

pub(crate) struct Socket {
    pub name: String,
    pub ports: Ports,
    pub at: Origin,
    /// The lines of each of its `DefaultCode` sections.
    default_code: Vec<Range<usize>>,
}

impl Socket {
    pub fn has_default_code(&self) -> bool {
        !self.default_code.is_empty()
    }
}

/// A skeleton or a node.
pub(crate) struct Document<'a> {
    source: &'a Source,
    lines: Vec<&'a str>,
    sections: Vec<Section<'a>>,
    pub start: Origin,
    pub sockets: Vec<Socket>,
    pub slot: Option<(Origin, Ports)>,
    pub(super) table: Vec<Row>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        check_size(&source.name, source.text.chars().count())?;
        let (start, lines) = (Origin::start_of(&source.name, source.text.clone()), Vec::from_iter(source.text.lines()));
        let sections = find_sections(&start, &lines)?;
        let (mut sockets, mut slot, mut table) = (Vec::<Socket>::new(), None, Vec::new());
        for Section { kind, name, at, body, .. } in &sections {
            let words = || Words::new(at, &lines[body.clone()]);
            match kind {
                Kind::Socket => {
                    check_count(at, sockets.len() + 1, MAX_SOCKETS, "sockets")?;
                    sockets.push(socket(name, at, Ports::parse(words()?)?, &sockets)?);
                }
                Kind::Slot if slot.is_some() => return Err(fault(at, "a node has only one Slot section")),
                Kind::Slot => slot = Some((at.clone(), Ports::parse(words()?)?)),
                Kind::ParamTable => Row::parse_all(words()?, &mut table)?,
                Kind::Declaration | Kind::SourceCode | Kind::DefaultCode => {}
            }
        }
        for Section { name, at, body, .. } in sections.iter().filter(|section| section.kind == Kind::DefaultCode) {
            let is_meant =
                |socket: &Socket| if name.is_empty() { socket.at.line() < at.line() } else { socket.name == *name };
            let Some(index) = sockets.iter().rposition(is_meant) else {
                return Err(fault(at, unknown("socket", name, sockets.iter().map(|socket| &*socket.name))));
            };
            sockets[index].default_code.push(body.clone());
        }
        Ok(Self { source, lines, sections, start, sockets, slot, table })
    }

    /// The slot of a file that is meant as the node `name`.
    pub fn node_slot(&self, name: &str) -> Result<&(Origin, Ports)> {
        if let Some(socket) = self.sockets.first() {
            return Err(fault(&socket.at, "a node has no Socket section").note("only skeletons have sockets"));
        }
        let missing = || fault(&self.start, format!("\"{name}\" is no node, since it has no Slot section"));
        self.slot.as_ref().ok_or_else(missing)
    }

    /// Whether `at` is within one of this file's `Declaration` sections.
    pub fn declares_at(&self, at: &Origin) -> bool {
        let line = at.line() as usize - 1;
        at.file().name == self.source.name
            && self.sections.iter().any(|section| section.kind == Kind::Declaration && section.body.contains(&line))
    }

    pub fn default_code(&self, socket: &Socket) -> String {
        socket.default_code.iter().flat_map(|body| &self.lines[body.clone()]).flat_map(|line| [line, "\n"]).collect()
    }

    /// The file's GLSL, with every line where it was. Each socket leaves its mark, and a filled one no default code.
    pub fn glsl(&self, is_filled: impl Fn(usize) -> bool) -> Source {
        let mut lines: Vec<String> = self.lines.iter().map(|&line| line.to_owned()).collect();
        let is_foreign = |section: &&Section<'_>| matches!(section.kind, Kind::Socket | Kind::Slot | Kind::ParamTable);
        for Section { at, body, is_in_comment, .. } in self.sections.iter().filter(is_foreign) {
            let socket = self.sockets.iter().position(|socket| socket.at.line() == at.line());
            let mark = socket.map(|index| format!("{SOCKET_MARK}{index}")).unwrap_or_default();
            // The comment around the section stops for the mark, and starts again after it.
            let (opening, closing) = (body.start - 1, body.end);
            let before = self.lines[opening].split(OPENING).next().unwrap_or_default();
            let after = self.lines[closing].split(CLOSING).nth(1).unwrap_or_default();
            lines[opening] = format!("{before}{} {mark}", if is_in_comment[0] { " */" } else { "" });
            lines[body.clone()].fill(String::new());
            lines[closing] = if is_in_comment[1] { format!("/* {after}") } else { String::new() };
        }
        for (_, socket) in self.sockets.iter().enumerate().filter(|(index, _)| is_filled(*index)) {
            socket.default_code.iter().for_each(|body| lines[body.clone()].fill(String::new()));
        }
        Source { text: lines.join("\n").into(), recipe: None, ..self.source.clone() }
    }
}

fn socket(name: &str, at: &Origin, ports: Ports, earlier: &[Socket]) -> Result<Socket> {
    if name.is_empty() {
        return Err(fault(at, "this socket has no name").note("write it as ///{{Socket = Name"));
    }
    if let Some(other) = earlier.iter().find(|other| other.name == name) {
        let help = format!("the other is at {}", other.at.position());
        return Err(fault(at, format!("two sockets are called {name:?}")).note(help));
    }
    if let Some(port) = ports.inputs.iter().chain(&ports.outputs).find(|port| port.name.is_none()) {
        return Err(fault(&port.at, format!("a socket must name the variable that holds {}", port.semantic)));
    }
    Ok(Socket { name: name.to_owned(), ports, at: at.clone(), default_code: Vec::new() })
}

fn find_sections<'a>(start: &Origin, lines: &[&'a str]) -> Result<Vec<Section<'a>>> {
    let (mut sections, mut open, mut in_comment) = (Vec::new(), None::<Section<'a>>, false);
    let unclosed = |section: &Section<'_>, end: &str| {
        fault(&section.at, "this section is never closed").note(format!("put a line with {CLOSING} before {end}"))
    };
    for (index, line) in lines.iter().enumerate() {
        let trimmed = line.trim_start();
        let marker = trimmed.strip_prefix("/*").unwrap_or(trimmed).trim_start();
        let before = &line[..line.len() - marker.len()];
        let at = || start.moved_to(index as u32 + 1, before.chars().count() as u32 + 1);
        if let Some(title) = marker.strip_prefix(OPENING) {
            if let Some(section) = &open {
                return Err(unclosed(section, &format!("line {}, where the next one opens", index + 1)));
            }
            check_count(&at(), sections.len() + 1, MAX_SECTIONS, "sections")?;
            let (kind, name) = parse_title(title, &at())?;
            let is_in_comment = [ends_in_comment(before, in_comment); 2];
            open = Some(Section { kind, name, at: at(), body: index + 1..index + 1, is_in_comment });
        } else if marker.starts_with(CLOSING) {
            let mut section = open.take().ok_or_else(|| fault(&at(), format!("this {CLOSING} closes no section")))?;
            (section.body.end, section.is_in_comment[1]) = (index, ends_in_comment(before, in_comment));
            sections.push(section);
        }
        in_comment = ends_in_comment(line, in_comment);
    }
    open.map_or(Ok(sections), |section| Err(unclosed(&section, "the end of the file")))
}

/// Reads `Kind = Name // comment`.
fn parse_title<'a>(title: &'a str, at: &Origin) -> Result<(Kind, &'a str)> {
    let title = title.split("//").next().unwrap_or_default();
    let (word, name) = title.split_once('=').unwrap_or((title, ""));
    let known = KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.trim()));
    known.map(|&(_, kind)| (kind, name.trim())).ok_or_else(|| {
        let kinds = KINDS.map(|(known, _)| known);
        fault(at, unknown("kind of section", word.trim(), kinds)).note(format!("the kinds are {}", listed(kinds)))
    })
}

fn ends_in_comment(line: &str, mut in_comment: bool) -> bool {
    let mut rest = line.as_bytes();
    loop {
        rest = match (in_comment, rest) {
            (_, []) | (false, [b'/', b'/', ..]) => return in_comment,
            (false, [b'/', b'*', rest @ ..]) | (true, [b'*', b'/', rest @ ..]) => {
                in_comment = !in_comment;
                rest
            }
            (_, [_, rest @ ..]) => rest,
        };
    }
}
