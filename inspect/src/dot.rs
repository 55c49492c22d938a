//! The graph of passes in Graphviz's language.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{Display, Formatter, Result, Write};

use framewright::Report;
use framewright::report::{Fate, PassReport, RewriteKind, Work};

/// Graphviz cannot lay out a node of any width, nor read a string of any length.
const MAX_LINE_CHARACTERS: usize = 64;
const MAX_CHARACTERS: usize = 1024;

pub(crate) struct Dot<'a>(pub &'a Report);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Report { passes, resources, .. } = self.0;
        writeln!(f, "digraph frame {{")?;
        writeln!(f, "  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\", fontsize=11];")?;
        writeln!(f, "  edge [fontname=\"sans-serif\", fontsize=9];")?;
        let mut outside = BTreeSet::new();
        for (index, pass) in passes.iter().enumerate() {
            write_pass(f, index, pass)?;
            for input in &pass.inputs {
                match (input.pass, resources.get(input.resource)) {
                    (Some(writer), Some(resource)) => {
                        writeln!(f, "  p{writer} -> p{index} [label=\"{}\"];", Text(&resource.name))?;
                    }
                    (None, Some(_)) => {
                        outside.insert(input.resource);
                        writeln!(f, "  r{} -> p{index};", input.resource)?;
                    }
                    _ => {}
                }
            }
        }
        write_rewrites(f, self.0)?;
        for index in outside {
            let (name, size) = (Text(&resources[index].name), Text(&resources[index].size));
            writeln!(f, "  r{index} [label=\"{name}\\n{size}\", shape=ellipse, style=solid];")?;
        }
        writeln!(f, "}}")
    }
}

/// A fusion that was done is an edge. Each rewrite's reason is in the tooltip of its first pass.
fn write_rewrites(f: &mut Formatter<'_>, report: &Report) -> Result {
    let own = report.passes.iter().enumerate().filter(|(_, pass)| !pass.added);
    let places: HashMap<_, _> = own.map(|(place, pass)| (pass.declared, place)).collect();
    let mut tooltips = BTreeMap::<usize, String>::new();
    for rewrite in &report.rewrites {
        let members: Vec<_> = rewrite.declared.iter().filter_map(|declared| places.get(declared)).collect();
        if let ([writer, reader], RewriteKind::Fusion, true) = (&members[..], rewrite.kind, rewrite.done) {
            writeln!(f, "  p{writer} -> p{reader} [label=\"fused\", color=\"#14803c\", penwidth=2];")?;
        }
        if let Some(&&first) = members.first() {
            let outcome = if rewrite.done { "done" } else { "refused" };
            writeln!(tooltips.entry(first).or_default(), "{:?} {outcome}: {}", rewrite.kind, rewrite.reason)?;
        }
    }
    tooltips.iter().try_for_each(|(place, text)| writeln!(f, "  p{place} [tooltip=\"{}\"];", Text(text.trim_end())))
}

fn write_pass(f: &mut Formatter<'_>, index: usize, pass: &PassReport) -> Result {
    write!(f, "  p{index} [label=\"{}", Text(&pass.name))?;
    pass.gpu_ms.map_or(Ok(()), |time| write!(f, "\\n{time:.3} ms"))?;
    if !pass.barriers.is_empty() {
        write!(f, "\\n{} barrier(s)", pass.barriers.len())?;
    }
    pass.reasons.iter().try_for_each(|reason| write!(f, "\\n{}", Text(reason)))?;
    let look = match (pass.fate, pass.work) {
        (Fate::Ran | Fate::Merged, Work::Raster) => "fillcolor=\"#dbe9ff\"",
        (Fate::Ran | Fate::Merged, Work::Copy) => "fillcolor=\"#e9ebef\"",
        (Fate::Ran | Fate::Merged, _) => "fillcolor=\"#ffe7c7\"",
        (Fate::Fused, _) => "fillcolor=\"#d9f5e1\"",
        _ => "style=\"rounded,dashed\", fontcolor=gray40",
    };
    writeln!(f, "\", {look}];")
}

/// Text within a label's quotes, where Graphviz would otherwise expand `\N` and `&amp;`.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut column = 0;
        for (count, character) in self.0.chars().enumerate() {
            column += 1;
            match character {
                _ if count == MAX_CHARACTERS => return f.write_char('…'),
                _ if character == '\n' || (character == ' ' && column > MAX_LINE_CHARACTERS) => {
                    column = 0;
                    f.write_str("\\n")
                }
                '"' | '\\' => write!(f, "\\{character}"),
                '&' => f.write_str("&amp;"),
                _ if character.is_control() => f.write_char(char::REPLACEMENT_CHARACTER),
                _ => f.write_char(character),
            }?;
        }
        Ok(())
    }
}
