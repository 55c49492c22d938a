//! A current engine's frame, with Framewright as a guest on the engine's own ash device.
//!
//! It culls on the GPU into an indirect-count draw, takes BC textures from its own descriptor heap, grows grass in mesh
//! shaders, and queries rays for shadows. Some passes run on the compute queue, and temporal anti-aliasing follows a
//! resolution that changes in every frame. It records no barrier. `passes.rs` declares the frame, so start there.

mod bindings;
mod culling;
mod device;
mod engine;
mod features;
mod glsl;
mod grass;
mod handles;
mod heap;
mod instance;
mod materials;
mod passes;
mod pipeline;
mod present;
mod screenshot;
mod shading;
mod shadows;
mod structures;
mod surfaces;
#[path = "../embed-vulkan/swapchain.rs"]
mod swapchain;
mod view;
mod window;
mod world;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use framewright_samples::harness::{Api, Options};

use crate::engine::Engine;
use crate::features::Feature;

/// One of the renderer's switches for finding bugs.
#[derive(Clone, Copy, ValueEnum)]
enum DebugSwitch {
    NoAliasing,
    FullBarriers,
    RandomOrder,
    Poison,
    NoOptimizer,
}

/// GPU culling, bindless textures, mesh shaders, ray queries, async compute and dynamic resolution, on Vulkan.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Leaves these out, as on a device that lacks them.
    #[arg(long, value_enum, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<Feature>,
    /// Turns on these debugging switches. None of them changes the picture.
    #[arg(long, value_enum, value_name = "SWITCH", value_delimiter = ',')]
    debug: Vec<DebugSwitch>,
    /// The seed of the random order.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    ensure!(arguments.options.backend == Api::Vulkan, "this sample is a Vulkan engine, so it has no other back end");
    match &arguments.options.screenshot {
        Some(path) => screenshot::take(&mut Engine::new(&arguments, None)?, &arguments.options, path)?,
        None => window::run(&arguments)?,
    }
    // The engine is gone by now, so this counts what it failed to destroy too.
    let messages = instance::validation_messages();
    ensure!(messages == 0, "validation reported {messages} messages");
    Ok(())
}
