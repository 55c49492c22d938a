//! Buffers of no bytes: no lights, no particles, no draws.

use framewright::{
    Backend, Buffer, Graph, IndexFormat, Load, PersistentBuffer, Pipeline, RasterState, Result, Texture, Topology,
    VertexFormat, VertexLayout,
};

use super::picture::{BLUE, single, unorm};
use super::rig::{Rig, rgba, uploaded};
use super::shaders::{fullscreen, glsl, raster};

fn shade(graph: &mut Graph<'_>, pipeline: &Pipeline, lights: Buffer) -> Texture {
    let screen = graph.texture("screen", rgba(3, 2));
    let screen = graph.clear("old picture", screen, single(BLUE));
    let mut pass = graph.fullscreen("shade", pipeline);
    _ = pass.buffer("lights", lights);
    pass.draw(screen)
}

pub fn a_shader_sees_a_length_of_zero_in_an_empty_buffer<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let lasting = PersistentBuffer::with_contents::<f32>(&[]);
    for (light, floats) in [("float", 1), ("vec4", 4)] {
        let pipeline = fullscreen(glsl!("lights.frag").define("LIGHT", light));
        for count in [2, 0, 3, 0] {
            let picture = rig.render(|graph| {
                let lights = uploaded(graph, &vec![5.0_f32; floats * count as usize]);
                shade(graph, &pipeline, lights)
            })?;
            picture.expect(&format!("{count} of {light}"), |_, _| unorm([count, 5 * count, 0, 255]));
        }
        let pictures = rig.render_all(|graph| {
            let unwritten = graph.buffer("unwritten", 0);
            let persistent = graph.persistent_buffer("persistent", &lasting);
            let full = uploaded(graph, &[5.0_f32; 64]);
            [unwritten, persistent, full.slice(0..0), full.slice(256..256)]
                .map(|lights| shade(graph, &pipeline, lights))
        })?;
        for (index, picture) in pictures.iter().enumerate() {
            picture.expect(&format!("empty buffer {index} of {light}"), |_, _| unorm([0, 0, 0, 255]));
        }
    }
    Ok(())
}

/// A pass that clears to blue, and has nothing to draw.
fn draw_nothing(graph: &mut Graph<'_>, is_indirect: bool) -> Texture {
    let layouts = [
        VertexLayout::per_vertex().attribute("column", VertexFormat::Float),
        VertexLayout::per_instance().attribute("row", VertexFormat::Float),
    ];
    let state = RasterState::default().topology(Topology::Points);
    let pipeline = Pipeline::raster(&raster(glsl!("dot.vert"), glsl!("tint.frag")), state, &layouts);
    let [vertices, indices, arguments] = ["vertices", "indices", "arguments"].map(|name| graph.buffer(name, 0));
    let target = graph.texture("target", rgba(8, 4));
    let mut pass = graph.raster("nothing");
    let target = pass.vertices(vertices).indices(indices).color(target, Load::Clear(single(BLUE)));
    if is_indirect {
        pass.indirect(arguments);
    }
    pass.encode(move |encoder| {
        encoder.pipeline(&pipeline).vertices(&[vertices, vertices]).indices(indices, IndexFormat::U16);
        if is_indirect {
            encoder.draw_indirect(arguments).draw_indexed_indirect(arguments);
        } else {
            encoder.draw(0..0, 0).draw_indexed(0..0, 0, 0);
        }
    });
    target
}

pub fn a_pass_with_no_vertices_still_clears<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    rig.render(|graph| draw_nothing(graph, false))?.expect("the target", |_, _| BLUE);
    Ok(())
}

pub fn a_pass_with_no_indirect_draws_still_clears<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    rig.render(|graph| draw_nothing(graph, true))?.expect("the target", |_, _| BLUE);
    Ok(())
}

pub fn transfers_of_no_bytes_change_nothing<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let mut frame = rig.renderer.frame();
    let empty = frame.buffer("empty", 0);
    let empty = frame.fill("fill", empty, 7);
    let full = uploaded(&mut frame, b"abcdefgh");
    let full = frame.fill("fill none", full.slice(4..4), 7);
    let full = frame.upload_buffer("upload none", full.whole().slice(2..2), b"");
    let full = frame.copy_buffer("copy none", empty, full.whole().slice(8..8));
    let readbacks = [empty, full.whole()].map(|buffer| frame.read_back_buffer("result", buffer));
    frame.submit(&mut ())?;
    rig.finish()?;
    let expected = [&b""[..], b"abcdefgh"].map(|bytes| Some(bytes.to_vec()));
    assert_eq!(readbacks.map(|readback| readback.take().map(|data| data.bytes)), expected);
    Ok(())
}
