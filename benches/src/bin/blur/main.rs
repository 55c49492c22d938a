//! Times the separable filter beside a compute copy and the textbook blur, on both back ends.

mod picture;
mod rig;
mod variants;

use anyhow::{Result, ensure};
use clap::Parser;
use framewright::{Backend, Format, Renderer, TextureDesc};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;

use picture::{Picture, gaussian};
use rig::Rig;

/// Times the separable filter beside a compute copy and the textbook blur, on Vulkan and OpenGL.
#[derive(Parser)]
struct Arguments {
    /// The picture's width and height [default: 3840 2160, or 1280 720 on a software device]
    #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], value_parser = clap::value_parser!(u32).range(1..=16384))]
    size: Option<Vec<u32>>,
    /// The blur's standard deviation, in pixels
    #[arg(long, default_value_t = 3.0)]
    sigma: f64,
    /// How many batches of each variant are timed
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    ensure!(arguments.sigma > 0.0 && arguments.sigma <= 100.0, "sigma must be above 0 and at most 100");
    compare(Vulkan::headless(&framewright_vulkan::Settings::new())?, &arguments)?;
    compare(Gl::headless(&framewright_gl::Settings::new())?, &arguments)
}

fn compare<B: Backend>(mut renderer: Renderer<B>, arguments: &Arguments) -> Result<()> {
    let facts = renderer.facts();
    println!("{}, {}", facts.name, facts.driver);
    let (width, height) = match arguments.size.as_deref() {
        Some(&[width, height]) => (width, height),
        _ if facts.is_software => (1280, 720),
        _ => (3840, 2160),
    };
    for format in [Format::Rgba8Unorm, Format::Rgba16Float] {
        let title = format!("{width}x{height} {format:?}, sigma {}", arguments.sigma);
        println!("\n{title:<34}{:>11}{:>11}{:>9}{:>10}", "median µs", "least µs", "x copy", "x filter");
        print_times(&mut renderer, &Picture::random(TextureDesc::new(width, height, format)), arguments)?;
    }
    println!();
    Ok(())
}

fn print_times<B: Backend>(renderer: &mut Renderer<B>, picture: &Picture, arguments: &Arguments) -> Result<()> {
    let (format, exact) = (picture.desc.format, gaussian(arguments.sigma));
    let weights: Vec<_> = exact.iter().map(|&weight| weight as f32).collect();
    let variants = [
        variants::copy(format)?,
        variants::filter(weights.clone()),
        variants::textbook_dispatches(weights.clone(), format)?,
        variants::textbook_draws(weights)?,
    ];
    let [copy, blurs @ ..] = &variants;
    let [.., slowest] = &variants;

    let mut rig = Rig::new(renderer, picture);
    rig.check(copy, &picture.filtered(&[1.0]))?;
    let blurred = picture.filtered(&exact);
    blurs.iter().try_for_each(|blur| rig.check(blur, &blurred))?;

    // The variants take turns, so that a change in the machine's load falls on all of them.
    let mut times = variants.each_ref().map(|_| Vec::new());
    for _ in 0..arguments.rounds {
        for (variant, times) in variants.iter().zip(&mut times) {
            times.push(rig.time(variant, slowest)?.as_secs_f64() * 1e6);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let medians = times.each_ref().map(|times| times[times.len() / 2]);
    let [copy, filter, ..] = medians;
    for ((variant, times), median) in variants.iter().zip(&times).zip(medians) {
        println!("{:<34}{median:>11.1}{:>11.1}{:>9.2}{:>10.2}", variant.name, times[0], median / copy, median / filter);
    }
    Ok(())
}
