//! The passes that hand-written frames are made of.

use std::sync::LazyLock;

use framewright::{Format, Graph, Load, Pipeline, Sampler, Texture, TextureDesc};
use framewright_shader::{Compiler, Source};

pub const PICTURE: TextureDesc = TextureDesc::new(64, 64, Format::Rgba8Unorm);
pub const PICTURE_BYTES: u64 = 64 * 64 * 4;
pub const CLEAR: Load<[f32; 4]> = Load::Clear([0.0; 4]);

pub static SHOW: LazyLock<Pipeline> = LazyLock::new(|| {
    let source = Source::new("show.frag", include_str!("shaders/show.frag"));
    Pipeline::new(&Compiler::new().fullscreen(&source).unwrap())
});

static STORE: LazyLock<Pipeline> = LazyLock::new(|| {
    let source = Source::new("store.comp", include_str!("shaders/store.comp"));
    Pipeline::new(&Compiler::new().compute(&source).unwrap())
});

/// A new picture, cleared by a render pass.
pub fn paint(graph: &mut Graph<'_>, name: &str) -> Texture {
    let target = graph.texture(name, PICTURE);
    graph.raster(name).color(target, CLEAR)
}

/// Samples `source` in a fragment shader.
pub fn draw_into(graph: &mut Graph<'_>, source: Texture, target: Texture) -> Texture {
    graph.fullscreen("draw", &SHOW).texture("source", source, Sampler::LINEAR).draw(target)
}

pub fn draw(graph: &mut Graph<'_>, name: &str, source: Texture) -> Texture {
    let target = graph.texture(name, PICTURE);
    draw_into(graph, source, target)
}

/// Samples `source` in a compute shader.
pub fn dispatch_into(graph: &mut Graph<'_>, source: Texture, target: Texture, is_async: bool) -> Texture {
    let mut pass = graph.kernel("dispatch", &STORE, [1; 3]);
    if is_async {
        pass.async_compute();
    }
    pass.texture("source", source, Sampler::NEAREST).image("target", target)
}

pub fn dispatch(graph: &mut Graph<'_>, name: &str, source: Texture, is_async: bool) -> Texture {
    let target = graph.texture(name, PICTURE);
    dispatch_into(graph, source, target, is_async)
}

/// Samples `source` in a pass that is never culled.
pub fn consume(graph: &mut Graph<'_>, source: Texture) {
    let target = graph.texture("sink", PICTURE);
    let _ = graph.fullscreen("consume", &SHOW).side_effect().texture("source", source, Sampler::LINEAR).draw(target);
}

/// A picture that goes to the compute queue and comes back.
pub fn round_trip(graph: &mut Graph<'_>) -> Texture {
    let scene = paint(graph, "scene");
    let there = dispatch(graph, "there", scene, true);
    draw(graph, "back", there)
}

/// A list of draws whose arguments and count are each written by a pass of their own.
pub fn draw_counted(graph: &mut Graph<'_>) {
    let [arguments, count] = [("arguments", 64), ("count", 4)].map(|(name, bytes)| {
        let buffer = graph.buffer(name, bytes);
        graph.fill(name, buffer, 1)
    });
    let (source, target) = (paint(graph, "source"), graph.texture("target", PICTURE));
    let mut pass = graph.raster("draw");
    let _ = pass.side_effect().sample(source).indirect(arguments).indirect(count).color(target, CLEAR);
    pass.encode(move |encoder| {
        encoder.pipeline(&SHOW).texture("source", source, Sampler::LINEAR).draw_indirect_count(arguments, count);
    });
}
