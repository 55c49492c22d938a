//! `framewright list`.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use framewright::{Effect, Parameter};

use crate::arguments::Folders;
use crate::console;
use crate::resources::Resources;

pub fn run(folders: &Folders) -> Result<()> {
    let resources = Resources::new(folders)?;
    let mut text = String::new();
    for built_in in resources.effects.built_ins() {
        let parameters = resources.effects.create(built_in.name)?.parameters();
        describe(&mut text, built_in.name, built_in.summary, &parameters)?;
    }
    for name in resources.library.compositors() {
        match resources.library.instantiate(name) {
            Ok(instance) => {
                let summary = "a compositor".to_owned() + &needs(instance.missing_textures());
                describe(&mut text, name, &summary, &instance.parameters())?;
            }
            Err(error) => console::tell("warning", format_args!("{name} is left out: {error}")),
        }
    }
    // The shaders of materials are no effects.
    let used = resources.library.sources();
    let shaders = resources.names().filter_map(|name| Some((name, resources.shader_path(name)?)));
    for (name, path) in shaders.filter(|(_, path)| !used.iter().any(|used| used == path)) {
        match resources.effects.load(path) {
            Ok(effect) => {
                let summary = path.display().to_string() + &needs(effect.missing_textures());
                describe(&mut text, name, &summary, &effect.parameters())?;
            }
            Err(error) => console::tell("warning", format_args!("{name} is left out: {error}")),
        }
    }
    console::print(&text)
}

fn needs(textures: Vec<&str>) -> String {
    BTreeSet::from_iter(textures).iter().map(|name| format!(", needs --texture {name}=FILE")).collect()
}

fn describe(text: &mut String, name: &str, summary: &str, parameters: &[Parameter]) -> Result<()> {
    writeln!(text, "{}{name}: {summary}", if text.is_empty() { "" } else { "\n" })?;
    let rows = parameters.iter().map(|Parameter { name, default, range, help, .. }| {
        // Shaders hold single precision, in which 0.1 prints as 0.1.
        let number =
            |&number: &f64| if number.fract() == 0.0 { number.to_string() } else { (number as f32).to_string() };
        let setting = format!("{name}={}", default.iter().map(number).collect::<Vec<_>>().join(","));
        let range = range.as_ref().map(|range| format!("{} to {}", range.start(), range.end())).unwrap_or_default();
        (setting, range, help)
    });
    let rows = Vec::from_iter(rows);
    let [left, middle] =
        rows.iter().fold([20, 12], |[left, middle], row| [left.max(row.0.len()), middle.max(row.1.len())]);
    for (setting, range, help) in rows {
        writeln!(text, "{}", format!("    {setting:<left$} {range:<middle$} {help}").trim_end())?;
    }
    Ok(())
}
