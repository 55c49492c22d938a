//! Entry points, push constants and specialisation constants become what any GLSL has.

use crate::error::{ErrorKind, Result};
use crate::front::glsl::preprocess::Preprocessed;
use crate::front::glsl::syntax::statements;
use crate::front::glsl::token::{Token, closing, is_at};
use crate::source::Source;

pub(crate) fn lower_vulkan_forms(mut text: Preprocessed, source: &Source) -> Result<Preprocessed> {
    if let Some(entry) = source.entry.as_deref().filter(|&entry| entry != "main") {
        choose_entry(&mut text, entry)?;
    }
    let mut constants = Constants { given: &source.constants, found: Vec::new() };
    let mut tokens = Vec::with_capacity(text.tokens.len());
    for statement in statements(&text.tokens) {
        let layout = layout_of(statement);
        match push_constants_as_uniforms(statement).filter(|_| layout.iter().any(|token| token.is("push_constant"))) {
            Some(uniforms) => tokens.extend(uniforms),
            None if layout.is_empty() => tokens.extend_from_slice(statement),
            None => tokens.extend(constants.specialize(statement, layout)),
        }
    }
    if let Some((id, _)) = source.constants.iter().find(|(id, _)| !constants.found.contains(id)) {
        return Err(text.start.error(ErrorKind::Compile, format!("the shader has no specialisation constant {id}")));
    }
    Ok(Preprocessed { tokens, ..text })
}

fn choose_entry(text: &mut Preprocessed, entry: &str) -> Result<()> {
    let tokens = &mut text.tokens;
    let mut is_found = false;
    for index in 0..tokens.len() {
        if is_at(tokens, index + 1, "(") && tokens[index].is(entry) {
            tokens[index] = tokens[index].renamed("main");
            is_found = true;
        } else if is_at(tokens, index + 1, "(") && tokens[index].is("main") {
            tokens[index] = tokens[index].renamed("fw_other_main");
        }
    }
    if is_found {
        Ok(())
    } else {
        Err(text.start.error(ErrorKind::Compile, format!("the shader has no function \"{entry}\"")))
    }
}

/// The `layout(...)` qualifiers that a statement starts with.
fn layout_of(statement: &[Token]) -> &[Token] {
    let mut end = 0;
    while is_at(statement, end, "layout")
        && is_at(statement, end + 1, "(")
        && let Some(last) = closing(statement, end + 1)
    {
        end = last + 1;
    }
    &statement[..end]
}

/// Each member becomes a loose uniform. If the block has an instance name, they are the members of one of that name.
fn push_constants_as_uniforms(statement: &[Token]) -> Option<Vec<Token>> {
    let [uniform, name, rest @ ..] = &statement[layout_of(statement).len()..] else { return None };
    let end = closing(rest, 0).filter(|_| uniform.is("uniform") && is_at(rest, 0, "{"))?;
    // Offsets and the order of matrices say only where values lie, and these are set by name.
    let members =
        rest.get(1..end)?.split_inclusive(|token| token.is(";")).map(|member| &member[layout_of(member).len()..]);
    let instance = &rest[end + 1..];
    let mut tokens = Vec::new();
    if is_at(instance, 0, ";") {
        members.for_each(|member| tokens.extend([uniform].into_iter().chain(member).cloned()));
    } else {
        tokens.extend([uniform.renamed("struct"), name.clone(), rest[0].clone()]);
        tokens.extend(members.flatten().cloned());
        tokens.extend([rest[end].clone(), rest[end].renamed(";"), uniform.clone(), name.clone()]);
        tokens.extend_from_slice(instance);
    }
    Some(tokens)
}

struct Constants<'a> {
    given: &'a [(u32, String)],
    found: Vec<u32>,
}

impl Constants<'_> {
    /// The value for the id that stands after `key =` in a layout.
    fn value_for(&mut self, layout: &[Token], key: usize) -> Option<&str> {
        let id = u32::try_from(layout.get(key + 2)?.integer()?).ok()?;
        self.found.push(id);
        self.given.iter().rfind(|given| given.0 == id).map(|(_, value)| value.as_str())
    }

    fn specialize(&mut self, statement: &[Token], layout: &[Token]) -> Vec<Token> {
        let mut tokens = statement.to_vec();
        let position = |key: &str| layout.iter().position(|token| token.is(key)).filter(|key| key + 2 < layout.len());
        if let Some(key) = position("constant_id")
            && let Some(value) = self.value_for(layout, key)
            && let [_const, ty, _name, equals, ..] = &statement[layout.len()..]
        {
            tokens.truncate(layout.len() + 3);
            tokens.extend(equals.at.generate(&format!("= {}({value});", ty.text)));
            return tokens;
        }
        for size in ["local_size_x", "local_size_y", "local_size_z"] {
            let Some(key) = position(&format!("{size}_id")) else { continue };
            let stated = position(size);
            let default = stated.map_or("1", |stated| &layout[stated + 2].text);
            let value = self.value_for(layout, key).unwrap_or(default);
            tokens[key] = tokens[key].renamed(size);
            for key in [key].into_iter().chain(stated) {
                tokens[key + 2] = tokens[key + 2].renamed(value);
            }
        }
        tokens
    }
}
