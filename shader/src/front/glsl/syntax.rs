//! A stage as a list of top-level items. Only declarations are parsed: what is not understood is left for glslang.

use framewright::program::Stages;

use crate::front::glsl::token::{Origin, Token, bracket_length, closing, is_at, split_commas};

pub(crate) const INTERPOLATION: &[&str] = &["flat", "smooth", "noperspective", "centroid", "sample", "invariant"];

const OTHER_QUALIFIERS: &[&str] = &[
    "const",
    "in",
    "out",
    "uniform",
    "buffer",
    "shared",
    "precise",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
];

/// How many times longer a statement may get when its declarators are parted.
const MAX_GROWTH: usize = 16;

/// One stage.
pub(crate) struct Unit {
    pub stage: Stages,
    /// The start of the user's file.
    pub start: Origin,
    /// The `#version` and `#extension` lines.
    pub header: String,
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub(crate) enum Item {
    /// A definition or a prototype.
    Function(Vec<Token>),
    Struct {
        name: Token,
        body: Vec<Token>,
    },
    Declaration(Declaration),
    Other(Vec<Token>),
}

/// One global variable, or one interface block.
#[derive(Clone)]
pub(crate) struct Declaration {
    /// The entries of its `layout(...)`.
    pub layout: Vec<Vec<Token>>,
    pub qualifiers: Vec<Token>,
    /// Empty for a block.
    pub ty: Vec<Token>,
    /// The variable's name, or the block's.
    pub name: Token,
    /// Array sizes and initialiser, or a block's members and instance name.
    pub rest: Vec<Token>,
    /// Its `binding`, once that has left the layout.
    pub stated_binding: Option<u32>,
}

impl Declaration {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|token| token.is(qualifier))
    }

    pub fn is_block(&self) -> bool {
        self.ty.is_empty()
    }

    pub fn is_opaque(&self) -> bool {
        self.ty.first().is_some_and(|ty| is_opaque_type(&ty.text) || is_separate_type(&ty.text))
    }

    pub fn is_loose_uniform(&self) -> bool {
        self.has("uniform") && !self.is_block() && !self.is_opaque()
    }

    /// A texture or a buffer.
    pub fn is_resource(&self) -> bool {
        (self.has("uniform") || self.has("buffer")) && (self.is_block() || self.is_opaque())
    }

    pub fn layout_entry(&self, name: &str) -> Option<&[Token]> {
        self.layout.iter().map(Vec::as_slice).find(|entry| entry[0].text.eq_ignore_ascii_case(name))
    }

    /// The value of a layout entry, if it is a plain number.
    pub fn layout_number(&self, name: &str) -> Option<u32> {
        let [_, _, number] = self.layout_entry(name)? else { return None };
        number.integer()?.try_into().ok()
    }

    pub fn remove_layout(&mut self, names: &[&str]) {
        self.layout.retain(|entry| !names.iter().any(|name| entry[0].text.eq_ignore_ascii_case(name)));
    }

    /// Makes it a plain global variable.
    pub fn remove_qualifiers(&mut self) {
        self.layout.clear();
        self.qualifiers.clear();
    }
}

/// Whether it is one of Vulkan's types for a texture or a sampler alone, in a shape that can be bound.
pub(crate) fn is_separate_type(name: &str) -> bool {
    let shape = name.strip_prefix(['i', 'u']).unwrap_or(name).strip_prefix("texture");
    matches!(name, "sampler" | "samplerShadow")
        || matches!(shape, Some("2D" | "2DArray" | "2DMS" | "3D" | "Cube" | "CubeArray"))
}

fn is_opaque_type(name: &str) -> bool {
    let names = [name, name.strip_prefix(['i', 'u']).unwrap_or(name)];
    let mut shapes =
        names.into_iter().flat_map(|name| ["sampler", "image"].map(|kind| name.strip_prefix(kind))).flatten();
    shapes.any(|shape| ["1D", "2D", "3D", "Cube", "Buffer"].iter().any(|start| shape.starts_with(start)))
}

impl Item {
    pub fn write(&self, output: &mut Vec<Token>) {
        match self {
            Self::Function(tokens) | Self::Other(tokens) => output.extend_from_slice(tokens),
            Self::Struct { name, body } => {
                output.extend([name.renamed("struct"), name.clone()]);
                output.extend_from_slice(body);
                output.push(name.renamed(";"));
            }
            Self::Declaration(Declaration { layout, qualifiers, ty, name, rest, .. }) => {
                for entry in layout {
                    output.extend([entry[0].renamed("layout"), entry[0].renamed("(")]);
                    output.extend_from_slice(entry);
                    output.push(entry[0].renamed(")"));
                }
                output.extend(qualifiers.iter().chain(ty).chain([name]).chain(rest).cloned());
                output.push(rest.last().unwrap_or(name).renamed(";"));
            }
        }
    }
}

impl Unit {
    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.items.iter().for_each(|item| item.write(&mut tokens));
        tokens
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.items.iter().filter_map(|item| match item {
            Item::Declaration(declaration) => Some(declaration),
            _ => None,
        })
    }

    pub fn declarations_mut(&mut self) -> impl Iterator<Item = &mut Declaration> {
        self.items.iter_mut().filter_map(|item| match item {
            Item::Declaration(declaration) => Some(declaration),
            _ => None,
        })
    }

    /// Where the global or block `name` is declared.
    pub fn origin_of(&self, name: &str) -> &Origin {
        self.declarations().find(|declaration| declaration.name.is(name)).map_or(&self.start, |found| &found.name.at)
    }
}

pub(crate) fn parse(tokens: &[Token]) -> Vec<Item> {
    let mut items = Vec::new();
    for statement in statements(tokens) {
        match declarations(statement, items.len()) {
            Some(declarations) => items.extend(declarations),
            None if function_name(statement).is_some() => items.push(Item::Function(statement.to_vec())),
            None if is_at(statement, 0, ";") => {}
            None => items.push(Item::Other(statement.to_vec())),
        }
    }
    items
}

/// Splits after each top-level `;` and function body.
pub(crate) fn statements(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let (mut depth, mut after_parameters, mut in_body) = (0, false, false);
    tokens.split_inclusive(move |token| {
        if depth == 0 {
            in_body = after_parameters && token.is("{");
        }
        after_parameters = token.is(")");
        depth += token.nesting();
        depth == 0 && (token.is(";") || in_body)
    })
}

/// The name that a statement defines or declares as a function.
pub(crate) fn function_name(statement: &[Token]) -> Option<&Token> {
    let open = statement.iter().position(|token| token.is_any(&["(", "=", "{"]))?;
    let is_function = open >= 2 && statement[open].is("(") && !statement[open - 1].is("layout");
    is_function.then(|| &statement[open - 1])
}

/// Gives each declarator an item of its own. `serial` names a struct that has no name.
fn declarations(statement: &[Token], serial: usize) -> Option<Vec<Item>> {
    let (_, mut rest) = statement.split_last().filter(|(end, _)| end.is(";"))?;
    let (mut layout, mut qualifiers) = (Vec::new(), Vec::new());
    loop {
        if is_at(rest, 0, "layout") && is_at(rest, 1, "(") {
            let close = closing(rest, 1)?;
            layout.extend(split_commas(&rest[2..close]).filter(|entry| !entry.is_empty()).map(<[Token]>::to_vec));
            rest = &rest[close + 1..];
        } else if rest.first()?.is_any(INTERPOLATION) || rest[0].is_any(OTHER_QUALIFIERS) {
            qualifiers.push(rest[0].clone());
            rest = &rest[1..];
        } else {
            break;
        }
    }

    let mut items = Vec::new();
    let mut ty = vec![rest.first().filter(|token| token.is_word())?.clone()];
    if rest[0].is("struct") {
        let open = (1..=2).find(|&index| is_at(rest, index, "{"))?;
        let close = closing(rest, open)?;
        ty[0] = if open == 2 { rest[1].clone() } else { rest[0].renamed(&format!("fw_unnamed_{serial}")) };
        items.push(Item::Struct { name: ty[0].clone(), body: rest[open..=close].to_vec() });
        rest = &rest[close + 1..];
        if rest.is_empty() {
            return Some(items);
        }
    } else if is_at(rest, 1, "{") {
        let (name, rest) = (ty.remove(0), rest[1..].to_vec());
        let after = rest.get(closing(&rest, 0)? + 2..).unwrap_or_default();
        let is_block = !qualifiers.is_empty() && bracket_length(after)? == after.len();
        return is_block.then(|| {
            vec![Item::Declaration(Declaration { layout, qualifiers, ty, name, rest, stated_binding: None })]
        });
    } else {
        rest = &rest[1..];
    }

    let (sizes, rest) = rest.split_at(bracket_length(rest)?);
    ty.extend_from_slice(sizes);
    // Each declarator gets a copy of all that comes before the first.
    let shared = layout.iter().map(Vec::len).sum::<usize>() + qualifiers.len() + ty.len();
    if shared * split_commas(rest).count() > MAX_GROWTH * statement.len() {
        return None;
    }
    for declarator in split_commas(rest) {
        let (name, rest) = declarator.split_first().filter(|(name, _)| name.is_word())?;
        if rest.get(bracket_length(rest)?).is_some_and(|token| !token.is("=")) {
            return None;
        }
        let (layout, qualifiers, ty) = (layout.clone(), qualifiers.clone(), ty.clone());
        items.push(Item::Declaration(Declaration {
            layout,
            qualifiers,
            ty,
            name: name.clone(),
            rest: rest.to_vec(),
            stated_binding: None,
        }));
    }
    Some(items)
}
