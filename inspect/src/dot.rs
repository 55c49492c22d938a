//! The graph of passes in Graphviz's language.

use std::collections::BTreeSet;
use std::fmt::{Display, Formatter, Result, Write};

use framewright::Report;
use framewright::report::{Fate, PassReport, Work};

/// Graphviz cannot lay out a node of any width, nor read a string of any length.
const MOST_LINE_CHARACTERS: usize = 64;
const MOST_CHARACTERS: usize = 1024;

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
        for index in outside {
            let (name, size) = (Text(&resources[index].name), Text(&resources[index].size));
            writeln!(f, "  r{index} [label=\"{name}\\n{size}\", shape=ellipse, style=solid];")?;
        }
        writeln!(f, "}}")
    }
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
                _ if count == MOST_CHARACTERS => return f.write_char('…'),
                _ if character == '\n' || (character == ' ' && column > MOST_LINE_CHARACTERS) => {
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
