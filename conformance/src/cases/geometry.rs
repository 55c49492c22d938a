//! Buffers: vertices, indices, arguments, uniforms and storage.

use framewright::program::Scalar;
use framewright::{
    Backend, Buffer, Encoder, Format, Graph, IndexFormat, Load, Optimize, PersistentBuffer, Pipeline, RasterState,
    Result, Texture, Topology, VertexFormat, VertexLayout,
};

use super::picture::{Picture, unorm};
use super::rig::{Rig, rgba, uploaded};
use super::shaders::{compute, fullscreen, glsl, raster};

fn points() -> RasterState {
    RasterState::default().topology(Topology::Points)
}

pub fn every_vertex_format_reaches_the_shader<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    use VertexFormat::*;
    for format in [Float, Float2, Float3, Float4, Unorm8x4, Uint8x4, Uint, Uint4, Int, Int4] {
        let is_packed = matches!(format, Unorm8x4 | Uint8x4);
        let components = if is_packed { 4 } else { format.bytes() / 4 };
        let number = |vertex: u32, component: u32| match (format.scalar(), f64::from(130 + 40 * vertex + component)) {
            (Scalar::Int, number) => -number,
            (_, number) => number,
        };
        let mut bytes = vec![0xee; 8];
        for vertex in 0..2 {
            bytes.extend([0xee; 4]);
            for value in (0..components).map(|component| number(vertex, component)) {
                match format.scalar() {
                    _ if is_packed => bytes.push(value as u8),
                    Scalar::Float => bytes.extend((value as f32).to_ne_bytes()),
                    _ => bytes.extend((value as i32).to_ne_bytes()),
                }
            }
            bytes.extend([0xee; 8]);
        }
        let layout = VertexLayout::per_vertex().attribute("unused", Float).attribute("value", format).padding(8);
        let kind = match format.scalar() {
            Scalar::Uint => "uvec4",
            Scalar::Int => "ivec4",
            _ => "vec4",
        };
        let program = raster(glsl!("attribute.vert").define("ATTRIBUTE", kind), glsl!("tint.frag"));
        let (pipeline, factors) = (Pipeline::raster(&program, points(), &[layout]), [1.0_f32, 2.0, 3.0, 4.0]);
        let picture = rig.render(|graph| {
            let vertices = uploaded(graph, &bytes).slice(8..bytes.len() as u64);
            let scaling = graph.buffer("scaling", 512).slice(256..272);
            let scaling = graph.upload_buffer("scaling", scaling, &factors);
            let target = graph.texture("target", rgba(2, 1).format(Format::Rgba32Float));
            let mut pass = graph.raster("points");
            let target = pass.vertices(vertices).uniform(scaling).color(target, Load::Clear([0.0; 4]));
            pass.encode(move |encoder| {
                encoder.pipeline(&pipeline).buffer("scaling", scaling).vertices(&[vertices]).draw(0..2, 1);
            });
            target
        })?;
        let scale = if format == Unorm8x4 { 255.0 } else { 1.0 };
        picture.expect_near(&format!("{format:?}"), 1e-4, |x, _| {
            let given = |c| if c < components { number(x, c) / scale } else { f64::from(c == 3) };
            [0, 1, 2, 3].map(|c| given(c) * f64::from(factors[c as usize]))
        });
    }
    Ok(())
}

/// Vertex `n` is a dot in column `7 - n`, and instance `n` lies in row `3 - n`. Its colour says which it is.
fn dots(
    graph: &mut Graph<'_>,
    indices: Option<Buffer>,
    arguments: Option<Buffer>,
    draw: impl FnOnce(&mut Encoder<'_>) + 'static,
) -> Texture {
    let layouts = [
        VertexLayout::per_vertex().attribute("column", VertexFormat::Float),
        VertexLayout::per_instance().attribute("row", VertexFormat::Float),
    ];
    let pipeline = Pipeline::raster(&raster(glsl!("dot.vert"), glsl!("tint.frag")), points(), &layouts);
    let columns = PersistentBuffer::with_contents(&[7.0_f32, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
    let (columns, rows) = (graph.persistent_buffer("columns", &columns), uploaded(graph, &[3.0_f32, 2.0, 1.0, 0.0]));
    let target = graph.texture("dots", rgba(8, 4));
    let mut pass = graph.raster("dots");
    let target = pass.vertices(columns).vertices(rows).color(target, Load::Clear([0.0; 4]));
    if let Some(indices) = indices {
        pass.indices(indices);
    }
    if let Some(arguments) = arguments {
        pass.indirect(arguments);
    }
    pass.encode(move |encoder| draw(encoder.pipeline(&pipeline).vertices(&[columns, rows])));
    target
}

/// Each draw is its vertices and how many instances.
#[track_caller]
fn expect_dots(picture: &Picture, draws: &[(&[u32], u32)]) {
    picture.expect(&format!("{draws:?}"), |x, y| {
        let (vertex, instance) = (7 - x, 3 - y);
        let is_drawn = draws.iter().any(|&(vertices, instances)| vertices.contains(&vertex) && instance < instances);
        if is_drawn { unorm([vertex, instance, 255, 255]) } else { [0.0; 4] }
    });
}

pub fn direct_draws_take_their_vertices_and_instances<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let draw = |encoder: &mut Encoder<'_>| _ = encoder.draw(1..3, 1).draw(4..7, 3).draw(0..8, 0).draw(7..7, 4);
    expect_dots(&rig.render(|graph| dots(graph, None, None, draw))?, &[(&[1, 2], 1), (&[4, 5, 6], 3)]);
    Ok(())
}

pub fn indexed_draws_take_their_indices_and_base_vertex<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let numbers = [7_u16, 7, 0, 2, 5, 6];
    for format in [IndexFormat::U16, IndexFormat::U32] {
        let picture = rig.render(|graph| {
            let all = match format {
                IndexFormat::U16 => uploaded(graph, &numbers),
                IndexFormat::U32 => uploaded(graph, &numbers.map(u32::from)),
            };
            let indices = all.slice(format.bytes().into()..all.bytes());
            dots(graph, Some(indices), None, move |encoder| {
                encoder.indices(indices, format).draw_indexed(1..3, 1, 2).draw_indexed(3..5, -1, 4);
            })
        })?;
        expect_dots(&picture, &[(&[1, 3], 2), (&[4, 5], 4)]);
    }
    Ok(())
}

/// A spare word, two plain draws, and two indexed ones.
const ARGUMENTS: [u32; 19] = [99, 2, 1, 0, 0, 1, 3, 2, 0, 1, 2, 1, 3, 0, 2, 4, 2, 0, 0];

fn check_indirect<B: Backend>(rig: &mut Rig<B>, make: fn(&mut Graph<'_>, &[u32]) -> Buffer) -> Result<()> {
    let picture = rig.render(|graph| {
        let (arguments, indices) = (make(graph, &ARGUMENTS), make(graph, &[3, 1, 6, 7]));
        dots(graph, Some(indices), Some(arguments), move |encoder| {
            encoder.draw_indirect(arguments.slice(4..36));
            encoder.indices(indices, IndexFormat::U32).draw_indexed_indirect(arguments.slice(36..76));
        })
    })?;
    expect_dots(&picture, &[(&[0, 1], 1), (&[2], 3), (&[4], 2), (&[6, 7], 4)]);
    Ok(())
}

pub fn indirect_draws_take_each_set_of_arguments<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    check_indirect(rig, uploaded)
}

/// Words that an indirect dispatch adds to zeros, with its arguments from another dispatch.
fn computed(graph: &mut Graph<'_>, words: &[u32]) -> Buffer {
    let (pipeline, count, words) = (compute(glsl!("words.comp")), words.len() as u32, words.to_vec());
    let [groups, target] = [3, count].map(|words| {
        let buffer = graph.buffer("words", 4 * u64::from(words));
        graph.fill("zero", buffer, 0)
    });
    let groups = graph.kernel("groups", &pipeline, [3, 1, 1]).set("words", [count, 1, 1]).buffer("target", groups);
    let mut pass = graph.compute("words");
    let target = pass.indirect(groups).modify_storage(target);
    pass.encode(move |encoder| {
        encoder.pipeline(&pipeline).set("words", words.as_slice()).buffer("target", target).dispatch_indirect(groups);
    });
    target
}

pub fn compute_shaders_make_indices_and_arguments<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    check_indirect(rig, computed)
}

pub fn a_texture_takes_the_words_of_an_indirect_dispatch<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let words: Vec<u32> = (1..=6).map(|word| word * 0x0102_0304).collect();
    let picture = rig.render(|graph| {
        let (from, to) = (computed(graph, &words), graph.texture("texels", rgba(3, 2)));
        let mut pass = graph.transfer("copy to texture");
        let written = pass.source(from).destination(to);
        pass.encode(move |encoder| _ = encoder.copy_to_texture(from, to));
        written
    })?;
    picture.expect_bytes("the words", bytemuck::cast_slice(&words));
    Ok(())
}

pub fn fragment_shaders_write_storage<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let mut counts = None;
    let picture = rig.render(|graph| {
        let [target, marks] = ["target", "marks"].map(|name| graph.texture(name, rgba(4, 9)));
        let buffer = uploaded(graph, &[100_u32; 4]);
        let mut pass = graph.fullscreen("count", &fullscreen(glsl!("count.frag")));
        let (buffer, marks, _) = (pass.buffer("counts", buffer), pass.image("marks", marks), pass.draw(target));
        counts = Some(graph.read_back_buffer("counts", buffer));
        marks
    })?;
    picture.expect("marks", |x, y| unorm([x, y, 0, 255]));
    let counts = counts.and_then(|counts| counts.take()).map(|data| bytemuck::pod_collect_to_vec(&data.bytes));
    assert_eq!(counts, Some(vec![100_u32, 109, 118, 127]));
    Ok(())
}

pub fn writing_a_slice_keeps_the_rest_of_a_buffer<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let mut frame = rig.renderer.frame();
    let (buffer, other) = (frame.buffer("buffer", 16), uploaded(&mut frame, b"abcdefg"));
    let buffer = frame.fill("fill", buffer, u32::from_ne_bytes(*b"wxyz"));
    let buffer = frame.fill("fill some", buffer.slice(12..16), u32::from_ne_bytes(*b"...."));
    let buffer = frame.upload_buffer("upload some", buffer.slice(1..4), b"123");
    let buffer = frame.copy_buffer("copy some", other.slice(1..6), buffer.slice(6..11));
    let readbacks = [buffer.whole(), buffer.slice(3..8)].map(|slice| frame.read_back_buffer("result", slice));
    frame.submit(&mut ())?;
    rig.finish()?;
    let expected = [&b"w123wxbcdefz...."[..], b"3wxbc"].map(|bytes| Some(bytes.to_vec()));
    assert_eq!(readbacks.map(|readback| readback.take().map(|data| data.bytes)), expected);
    Ok(())
}

pub fn fills_and_uploads_land_in_their_order<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    // Otherwise a write that is wholly overwritten would be culled.
    rig.renderer.options().optimize = Optimize::None;
    for words in [1, 16, 1025, 300_001, 2_500_000] {
        let counting: Vec<u32> = (0..words).collect();
        let mut frame = rig.renderer.frame();
        let (first, second) = (frame.buffer("filled first", 4 * u64::from(words)), uploaded(&mut frame, &counting));
        let first = frame.fill("fill", first, 0x0102_0304);
        let buffers = [frame.upload_buffer("upload", first, &counting), frame.fill("fill", second, 0x0506_0708)];
        let readbacks = buffers.map(|buffer| frame.read_back_buffer("result", buffer));
        frame.submit(&mut ())?;
        rig.finish()?;
        let results = readbacks.map(|readback| readback.take().map(|data| bytemuck::pod_collect_to_vec(&data.bytes)));
        assert!(results == [Some(counting), Some(vec![0x0506_0708; words as usize])], "{words} words");
    }
    Ok(())
}
