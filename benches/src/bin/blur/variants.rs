//! The ways of blurring that are compared, and the copy.

use anyhow::{Context, Result};
use framewright::{Format, Graph, Optimize, Pipeline, Promotion, Sampler, Texture, Usage};
use framewright_shader::{Compiler, Source};

/// The work group of `copy.comp`, and how many pixels a thread moves: the fastest shape on an H100.
const COPY_THREADS: [u32; 2] = [16, 16];
const COPY_RUN: u32 = 2;

type Declare = dyn Fn(&mut Graph<'_>, Texture, Texture) -> Texture;

pub struct Variant {
    pub name: String,
    /// Declares the passes from a source to a target.
    pub declare: Box<Declare>,
    pub optimize: Optimize,
    pub promotion: Promotion,
    pub target_usage: Usage,
}

impl Variant {
    pub fn new(name: &str, declare: impl Fn(&mut Graph<'_>, Texture, Texture) -> Texture + 'static) -> Self {
        let (optimize, promotion, target_usage) = (Optimize::None, Promotion::Never, Usage::TEXTURE);
        Self { name: name.into(), declare: Box::new(declare), optimize, promotion, target_usage }
    }
}

pub fn copy(format: Format) -> Result<Variant> {
    let source = Source::new("copy.comp", include_str!("copy.comp"))
        .define("THREADS_X", COPY_THREADS[0])
        .define("THREADS_Y", COPY_THREADS[1])
        .define("RUN", COPY_RUN);
    let pipeline = compute(source, format)?;
    Ok(Variant::new("compute copy", move |graph, source, target| {
        let last = [source.desc().width - 1, source.desc().height - 1];
        let mut pass = graph.kernel("copy", &pipeline, groups(target, [COPY_THREADS[0], COPY_THREADS[1] * COPY_RUN]));
        pass.texture("source", source, Sampler::NEAREST).set("last", last).image("target", target)
    }))
}

pub fn filter(weights: Vec<f32>) -> Variant {
    Variant::new("filter", move |graph, source, target| graph.filter("blur", source, target, &weights, &weights))
}

pub fn textbook_draws(weights: Vec<f32>) -> Result<Variant> {
    let source = Source::new("textbook.frag", include_str!("textbook.frag")).define("RADIUS", weights.len() - 1);
    let pipeline = Pipeline::new(&compiler().fullscreen(&source)?);
    Ok(two_passes("textbook, 2 draws", move |graph, source, target, stride| {
        let mut pass = graph.fullscreen("blur", &pipeline);
        pass.texture("source", source, Sampler::LINEAR).set("stride", stride).set("weights", &weights[..]).draw(target)
    }))
}

pub fn textbook_dispatches(weights: Vec<f32>, format: Format) -> Result<Variant> {
    let source = Source::new("textbook.comp", include_str!("textbook.comp")).define("RADIUS", weights.len() - 1);
    let pipeline = compute(source, format)?;
    Ok(two_passes("textbook, 2 dispatches", move |graph, source, target, stride| {
        let mut pass = graph.kernel("blur", &pipeline, groups(target, [16, 16]));
        pass.texture("source", source, Sampler::LINEAR).set("stride", stride).set("weights", &weights[..]);
        pass.image("target", target)
    }))
}

fn two_passes(name: &str, pass: impl Fn(&mut Graph<'_>, Texture, Texture, [f32; 2]) -> Texture + 'static) -> Variant {
    Variant::new(name, move |graph, source, target| {
        let desc = source.desc();
        let between = graph.texture("between", desc);
        let between = pass(graph, source, between, [1.0 / desc.width as f32, 0.0]);
        pass(graph, between, target, [0.0, 1.0 / desc.height as f32])
    })
}

fn compiler() -> Compiler {
    Compiler::new().include_text("textbook.glsl", include_str!("textbook.glsl"))
}

fn compute(source: Source, format: Format) -> Result<Pipeline> {
    let qualifier = format.image_qualifier().context("the format is no storage format")?;
    Ok(Pipeline::new(&compiler().compute(&source.define("FORMAT", qualifier))?))
}

fn groups(target: Texture, pixels: [u32; 2]) -> [u32; 3] {
    [target.desc().width.div_ceil(pixels[0]), target.desc().height.div_ceil(pixels[1]), 1]
}
