//! Shorthand for the tests.

use framewright::backend::{Imported, ResourceDesc, ResourceId};
use framewright::program::{Binding, BindingKind, Dimension, Interface, Scalar, StageCode, Uniform};
use framewright::*;

use crate::log::{Command, Log, renderer};

pub const PICTURE: TextureDesc = TextureDesc::new(64, 64, Format::Rgba8Unorm);
pub const DEPTH: TextureDesc = PICTURE.format(Format::Depth32Float);
pub const PICTURE_BYTES: u64 = 64 * 64 * 4;
pub const BLACK: Load<[f32; 4]> = Load::Clear([0.0; 4]);

/// A full-screen program that samples `source` and has a float `gain`.
pub fn program() -> Program {
    let mut interface = Interface::default();
    let kind = BindingKind::Sampled { dimension: Dimension::Flat, scalar: Scalar::Float, compares: false };
    interface.bindings.push(Binding::new("source", kind, Stages::FRAGMENT));
    interface.uniforms.push(Uniform::new("gain", Scalar::Float, 1, 0));
    interface.defaults = vec![0; 16];
    Program::new(
        "effect",
        [Stages::VERTEX, Stages::FRAGMENT].map(|stage| StageCode::new(stage, Vec::new())).into(),
        interface,
    )
}

pub fn swapchain_image(renderer: &Renderer<Log>, desc: TextureDesc) -> Imported {
    let id = ResourceId::Texture(renderer.backend().observer().import_ids.borrow_mut().insert(()));
    Imported::new(id, ResourceDesc::Texture(desc), Usage::ATTACHMENT | Usage::COPY, State::ACQUIRED, State::PRESENT)
}

/// A new texture, which a raster pass of the same name draws while it samples `inputs`.
pub fn draw(graph: &mut Graph<'_>, name: &str, desc: TextureDesc, inputs: &[Texture]) -> Texture {
    let target = graph.texture(name, desc);
    draw_into(graph, name, target, inputs)
}

pub fn draw_into(graph: &mut Graph<'_>, name: &str, target: Texture, inputs: &[Texture]) -> Texture {
    let mut pass = graph.raster(name);
    inputs.iter().for_each(|&input| _ = pass.sample(input));
    pass.color(target, BLACK)
}

/// Runs one frame that has a screen.
pub fn try_frame(declare: impl FnOnce(&mut Frame<'_, Log>, Texture)) -> Result<Renderer<Log>> {
    let mut renderer = renderer();
    let image = swapchain_image(&renderer, PICTURE);
    let mut frame = renderer.frame();
    let screen = frame.import("screen", &image);
    declare(&mut frame, screen);
    frame.submit(&mut ())?;
    Ok(renderer)
}

pub fn one_frame(declare: impl FnOnce(&mut Frame<'_, Log>, Texture)) -> Renderer<Log> {
    try_frame(declare).unwrap()
}

pub fn passes_run(renderer: &Renderer<Log>) -> Vec<&str> {
    renderer
        .backend()
        .observer()
        .commands
        .iter()
        .filter_map(|command| if let Command::Label(name) = command { Some(name.as_str()) } else { None })
        .collect()
}

/// The commands between the label before `pass` and its own.
pub fn commands_before<'a>(renderer: &'a Renderer<Log>, pass: &str) -> &'a [Command] {
    let commands = &renderer.backend().observer().commands;
    let before = &commands[..commands.iter().position(|command| *command == Command::Label(pass.to_owned())).unwrap()];
    before.rsplit(|command| matches!(command, Command::Label(_))).next().unwrap()
}

pub fn barriers_before(renderer: &Renderer<Log>, pass: &str) -> Vec<backend::Barrier> {
    let barriers =
        |command: &Command| if let Command::Barriers(_, barriers) = command { barriers.clone() } else { Vec::new() };
    commands_before(renderer, pass).iter().flat_map(barriers).collect()
}
