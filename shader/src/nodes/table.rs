//! Parameter tables, and how they reach a program's reflection.

use std::path::Path;

use framewright::Program;
use framewright::program::{AutomaticUniform, DescribedTexture, Interface, Stages};

use super::ports::TypeName;
use super::private::Global;
use super::sections::Document;
use super::words::Words;
use super::{MOST_SECTIONS, MOST_TEXTURE_SIDE, check_count, fault, unknown};
use crate::automatic::Automatic;
use crate::error::{Position, Result};
use crate::source::Source;
use crate::token::{Kind, Token, lex};

const ATTRIBUTES: [&str; 4] = ["file", "width", "height", "color"];

pub(super) struct Row {
    name: Token,
    meaning: Meaning,
}

enum Meaning {
    Automatic { ty: TypeName, value: String },
    Texture(DescribedTexture),
}

impl Row {
    pub fn parse_all(mut words: Words, rows: &mut Vec<Self>) -> Result<()> {
        while !words.is_empty() {
            let row = Self::parse(&mut words)?;
            check_count(&row.name.at, rows.len() + 1, MOST_SECTIONS, "rows")?;
            if rows.iter().any(|other| other.name.text == row.name.text) {
                return Err(fault(&row.name.at, format!("\"{}\" is listed twice", row.name.text)));
            }
            rows.push(row);
        }
        Ok(())
    }

    fn parse(words: &mut Words) -> Result<Self> {
        let ty = words.name("a type, or \"texture\"")?;
        words.sizes()?;
        let name = words.name("a uniform's name")?;
        words.sizes()?;
        words.expect(":")?;
        let meaning = if ty.text.eq_ignore_ascii_case("texture") {
            Meaning::Texture(texture(words, &name)?)
        } else {
            Meaning::Automatic { ty: TypeName::new(&ty.text, ""), value: automatic(words)? }
        };
        words.expect(";")?;
        Ok(Self { name, meaning })
    }
}

/// Reads `TIME`, `TIME_0_X 10` or `TIME_0_X(10)`.
fn automatic(words: &mut Words) -> Result<String> {
    let name = words.name("an automatic value, such as TIME")?;
    let (is_bracketed, argument) = (words.skip("("), words.take(&[Kind::Number]));
    if is_bracketed {
        words.expect(")")?;
    }
    let argument = argument.map(|argument| format!(" {}", argument.text)).unwrap_or_default();
    let bound = AutomaticUniform::new("", name.text.to_ascii_lowercase() + &argument);
    Automatic::of(&bound).map_err(|error| fault(&name.at, error.to_string()))?;
    Ok(bound.value)
}

/// Reads `<file="x.png", width="64", height="64"/>`.
fn texture(words: &mut Words, name: &Token) -> Result<DescribedTexture> {
    let (mut texture, mut sides) = (DescribedTexture::default(), [None; 2]);
    words.expect("<")?;
    while let Some(key) = words.take(&[Kind::Word]) {
        words.expect("=")?;
        let value = words.take(&[Kind::Header, Kind::Number]).ok_or_else(|| words.expected("a value in quotes"))?;
        let side = || {
            let side = value.text.trim().parse().ok().filter(|side| (1..=MOST_TEXTURE_SIDE).contains(side));
            side.ok_or_else(|| fault(&value.at, format!("a texture has from 1 to {MOST_TEXTURE_SIDE} texels a side")))
        };
        match &*key.text.to_ascii_lowercase() {
            "file" => texture.file = Some(value.text.replace('\\', "/")).filter(|file| !file.is_empty()),
            "width" => sides[0] = Some(side()?),
            "height" => sides[1] = Some(side()?),
            "color" => {
                let refuse = || fault(&value.at, "a colour is written as \"#rrggbb\" or \"#rrggbbaa\"");
                texture.color = color(&value.text).ok_or_else(refuse)?;
            }
            _ => return Err(fault(&key.at, unknown("attribute", &key.text, ATTRIBUTES))),
        }
        words.skip(",");
    }
    words.skip("/");
    words.expect(">")?;
    texture.size = match sides {
        [Some(width), Some(height)] => Some([width, height]),
        [None, None] => None,
        _ => return Err(fault(&name.at, "give the texture both a width and a height, or neither")),
    };
    Ok(texture)
}

fn color(text: &str) -> Option<[u8; 4]> {
    let digits =
        text.trim().strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

/// Checks that each row fits a uniform among the file's `globals`.
pub(super) fn check(document: &Document<'_>, glsl: &Source, globals: &[Global]) -> Result<()> {
    let uniforms = || globals.iter().filter_map(Global::uniform);
    let mut written = None;
    for Row { name, meaning } in &document.table {
        let Some(uniform) = uniforms().find(|uniform| uniform.name.text == name.text) else {
            // It may be declared under an `#if` that does not hold.
            let written = written.get_or_insert_with(|| {
                lex(&crate::token::Origin::start_of("", glsl.text.clone())).unwrap_or_default().concat()
            });
            let is_other = globals.iter().any(|global| global.name.text == name.text);
            let is_conditional = written.iter().any(|token| token.is_any(&["ifdef", "ifndef", "endif"]));
            if !is_other && is_conditional && written.iter().any(|token| token.text == name.text) {
                continue;
            }
            return Err(fault(&name.at, unknown("uniform", &name.text, uniforms().map(|found| &*found.name.text))));
        };
        let declared = &uniform.ty[0].text;
        let (fits, listed) = match meaning {
            Meaning::Automatic { ty, .. } => (*ty == TypeName::new(declared, "") && !uniform.is_opaque(), ty.as_str()),
            Meaning::Texture(_) => (uniform.is_opaque(), "texture"),
        };
        if !fits {
            let help = format!("it is declared at {}", uniform.name.at.position());
            let message = match uniform.is_opaque() {
                true => format!("\"{}\" is a {declared}, so its row starts with \"texture\"", name.text),
                false => format!("\"{}\" is a {declared}, not a {listed}", name.text),
            };
            return Err(fault(&name.at, message).help(help));
        }
    }
    Ok(())
}

/// Adds the tables of composed sources to the program's interface, and names it after their combinations.
pub(crate) fn with_tables(program: Program, sources: &[(Stages, Source)]) -> Result<Program> {
    let composed = || sources.iter().filter_map(|(_, source)| Some((source, source.recipe.as_deref()?)));
    if composed().next().is_none() {
        return Ok(program);
    }
    let mut interface = program.interface().clone();
    for (skeleton, recipe) in composed() {
        let nodes = recipe.nodes.iter().map(|(mention, node)| (format!("{}.", mention.owner()), node));
        for (prefix, source) in [(String::new(), skeleton)].into_iter().chain(nodes) {
            Document::parse(source)?.table.into_iter().try_for_each(|row| reflect(row, &prefix, &mut interface))?;
        }
    }
    let name = composed().map(|(_, recipe)| &*recipe.name).collect::<Vec<_>>().join(" + ");
    Ok(Program::new(name, program.stages().to_vec(), interface))
}

fn reflect(row: Row, prefix: &str, interface: &mut Interface) -> Result<()> {
    let name = format!("{prefix}{}", row.name.text);
    match row.meaning {
        Meaning::Automatic { value, .. } => match interface.automatics.iter().find(|known| known.uniform == name) {
            Some(known) if known.value != value => {
                return Err(fault(&row.name.at, format!("the other stage binds \"{name}\" to {}", known.value)));
            }
            None if interface.uniforms.iter().any(|uniform| uniform.name == name) => {
                interface.automatics.push(AutomaticUniform::new(name, value));
            }
            _ => {}
        },
        Meaning::Texture(mut texture) => {
            let is_new = interface.described.iter().all(|known| known.binding != name);
            if is_new && interface.bindings.iter().any(|binding| binding.name == name) {
                // No folder, since a bundle takes this to other machines.
                let Position { file, line, column, .. } = row.name.at.position();
                let file = Path::new(&file).file_name().unwrap_or_default().display();
                (texture.binding, texture.described_at) = (name, format!("{file}:{line}:{column}"));
                interface.described.push(texture);
            }
        }
    }
    Ok(())
}
