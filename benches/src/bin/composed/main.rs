//! Times composed shaders beside the same ones written by hand, and the composer's cache.

mod work;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use cpu_time::ProcessTime;
use framewright::{Backend, Program, Renderer, Timing};
use framewright_benches::statistics::median;
use framewright_gl::Gl;
use framewright_shader::nodes::Composer;
use framewright_shader::{Compiler, Source};
use framewright_vulkan::Vulkan;
use work::{Shape, Work};

const MESH: &str = "SimpleTrans<Morph, Skin> + Surface<NormalMap, Fog>";

/// Times composed shaders beside the same ones written by hand, on Vulkan and OpenGL, and the composer's cache.
#[derive(Parser)]
struct Arguments {
    /// How often each variant is timed
    #[arg(long, default_value_t = 101, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

struct Case {
    name: &'static str,
    shape: Shape,
    composed: Program,
    by_hand: Program,
}

fn main() -> Result<()> {
    let Arguments { rounds } = Arguments::parse();
    let (shaders, compiler) = (Composer::new(), Compiler::new());
    let video = compiler.fullscreen(&Source::new("video.frag", include_str!("video.frag")))?;
    let [vertex, fragment] = [("mesh.vert", include_str!("mesh.vert")), ("mesh.frag", include_str!("mesh.frag"))]
        .map(|(name, text)| Source::new(name, text));
    let mesh = compiler.raster(&vertex, &fragment)?;
    time_loads(&shaders)?;

    let of_mesh = |name, count, size| {
        let (shape, by_hand) = (Shape::Triangles { count, size }, mesh.clone());
        anyhow::Ok(Case { name, shape, composed: shaders.program(MESH)?, by_hand })
    };
    let composed = shaders.program("VideoPlanes<Bt709Limited>")?;
    let cases = [
        Case { name: "video, full screen", shape: Shape::Screen, composed, by_hand: video },
        of_mesh("mesh, tiny triangles", 5000, 0.002)?,
        of_mesh("mesh, large triangles", 8, 1.0)?,
    ];
    compare(Vulkan::headless(&framewright_vulkan::Settings::new())?, &cases, rounds)?;
    compare(Gl::headless(&framewright_gl::Settings::new())?, &cases, rounds)
}

fn time_loads(shaders: &Composer) -> Result<()> {
    const BATCH: usize = 1000;
    let names = Composer::combinations("SimpleTrans<Skin?, Morph?, Instancing?, LogDepth?>")?;
    let time = |count: usize| {
        let start = Instant::now();
        names
            .iter()
            .cycle()
            .take(count)
            .try_for_each(|name| shaders.load(black_box(name)).map(|it| drop(black_box(it))))?;
        anyhow::Ok(start.elapsed().as_secs_f64() / count as f64)
    };
    println!("first load   {:8.2} ms", time(names.len())? * 1e3);
    println!("cached load  {:8.1} ns", median((0..201).map(|_| time(BATCH)).collect::<Result<Vec<_>>>()?) * 1e9);
    Ok(())
}

fn compare<B: Backend>(mut renderer: Renderer<B>, cases: &[Case], rounds: u32) -> Result<()> {
    let facts = renderer.facts();
    println!("\n{}, {}", facts.name, facts.driver);
    println!("{:<24}{:>12}{:>13}{:>12}{:>9}", "", "by hand µs", "composed µs", "x by hand", "noise");
    let is_software = facts.is_software;
    let (size, repeats) = if is_software { ([480, 270], 2) } else { ([1920, 1080], 16) };
    renderer.options().timing = Timing::Frame;
    for Case { name, shape, composed, by_hand } in cases {
        let work = Work::new(*shape, size);
        // The second pipeline of the same program shows what a ratio of 1 looks like.
        let variants = [work.variant(by_hand)?, work.variant(composed)?, work.variant(by_hand)?];
        let pictures =
            variants.iter().map(|variant| work.picture(&mut renderer, variant)).collect::<Result<Vec<_>>>()?;
        let differing = pictures[0].iter().zip(&pictures[1]).filter(|(a, b)| a.abs_diff(**b) > 1).count();
        let drawn = pictures[0].iter().filter(|&&level| level > 0).count();
        ensure!(differing * 100 < drawn, "{name}: {differing} of {drawn} values differ");

        // The variants take turns, each going first as often, so that a change in load falls on all of them.
        let mut times = Vec::new();
        for round in 0..rounds as usize {
            let mut taken = [0.0; 3];
            for index in (round..round + 3).map(|turn| turn % 3) {
                let start = ProcessTime::now();
                work.draw(&mut renderer, &variants[index], repeats)?;
                // A software device's timestamps count the time that other programs take, or miss its threads.
                let time = match is_software {
                    true => start.elapsed(),
                    false => renderer.timings().context("the device has no timestamps")?.total(),
                };
                taken[index] = time.as_secs_f64() * 1e6;
            }
            times.push(taken);
        }
        let of = |figure: fn(&[f64; 3]) -> f64| median(times.iter().map(figure));
        let (by_hand, composed) = (of(|times| times[0]), of(|times| times[1]));
        let (ratio, noise) = (of(|times| times[1] / times[0]), of(|times| times[2] / times[0]));
        println!("{name:<24}{by_hand:>12.1}{composed:>13.1}{ratio:>12.3}{noise:>9.3}");
    }
    Ok(())
}
