//! Attachments of several layers, slices of volumes, and other ways to see a texture.

use framewright::{Backend, Format, Graph, Load, Pipeline, RasterState, Result, Sampler, Texture, Topology};

use super::picture::{BLUE, GREEN, RED, single, unorm};
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::{fetch, fullscreen, glsl, probe, raster, solid};

/// Draws the left half of three layers, each with its number in red, over blue.
fn numbered_layers(graph: &mut Graph<'_>, is_multiview: bool) -> [Texture; 3] {
    let vertex = glsl!("layer.vert").define("IS_MULTIVIEW", u8::from(is_multiview).to_string());
    let state = RasterState::default().topology(Topology::TriangleStrip);
    let pipeline = Pipeline::raster(&raster(vertex, glsl!("shade.frag")), state, &[]);
    let target = graph.texture("layers", rgba(4, 2).array(3));
    let mut pass = graph.raster("layers");
    let target = if is_multiview { pass.multiview() } else { pass.layered() }.color(target, Load::Clear(single(BLUE)));
    let instances = if is_multiview { 1 } else { 3 };
    pass.encode(move |encoder| _ = encoder.pipeline(&pipeline).draw(0..4, instances));
    [0, 1, 2].map(|layer| target.layer(layer))
}

fn check_layers<B: Backend>(rig: &mut Rig<B>, is_multiview: bool) -> Result<()> {
    let pictures = rig.render_all(|graph| numbered_layers(graph, is_multiview))?;
    for (layer, picture) in (0..).zip(pictures) {
        picture.expect("a layer", |x, _| if x < 2 { unorm([51 * layer, 0, 0, 255]) } else { BLUE });
    }
    Ok(())
}

pub fn a_vertex_shader_chooses_its_layer<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    check_layers(rig, false)
}

pub fn a_multiview_pass_draws_each_view_to_its_layer<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    check_layers(rig, true)
}

pub fn a_slice_of_a_volume_is_drawn_and_the_others_are_kept<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let pictures = rig.render_all(|graph| {
        let volume = graph.texture("volume", rgba(4, 2).volume(3));
        let volume = graph.clear("clear", volume, single(BLUE));
        let mut pass = graph.fullscreen("slice", &solid(RasterState::default()));
        pass.set("color", RED).set("bounds", [0.0, 0.0, 0.5, 1.0]).slices(1..2);
        let volume = pass.color(volume, Load::Clear(single(GREEN)));
        [0.1, 0.5, 0.9].map(|depth| {
            let target = graph.texture("shown", rgba(4, 2));
            let mut pass = graph.fullscreen("show", &probe("sampler3D"));
            pass.set("origin", [0.0, 0.0, depth]).texture("source", volume, Sampler::NEAREST).draw(target)
        })
    })?;
    pictures[0].expect("the slice before", |_, _| BLUE);
    pictures[1].expect("the slice", |x, _| if x < 2 { RED } else { GREEN });
    pictures[2].expect("the slice after", |_, _| BLUE);
    Ok(())
}

pub fn each_cube_of_an_array_has_its_own_faces<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let picture = rig.render(|graph| {
        let mut cubes = graph.texture("cubes", rgba(2, 2).cube_array(2));
        for layer in 0..12 {
            let shade = single(unorm([20 * u32::from(layer), 0, 0, 255]));
            cubes = graph.raster("face").color(cubes.layer(layer), Load::Clear(shade));
        }
        drawn_from(graph, &fullscreen(glsl!("cubes.frag")), cubes.whole(), rgba(6, 2))
    })?;
    picture.expect("the faces", |face, cube| unorm([20 * (6 * cube + face), 0, 0, 255]));
    Ok(())
}

pub fn a_view_shows_the_same_bits_in_another_format<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let pictures = rig.render_all(|graph| {
        let source = painted(graph, rgba(3, 2), |x, y| unorm([x, y, 3, 4]));
        let words = source.view_as(Format::R32Uint);
        let words = drawn_from(graph, &fetch(Format::R32Uint), words, words.desc().format(Format::R32Uint));
        let target = graph.texture("encoded", rgba(3, 2)).view_as(Format::Rgba8Srgb);
        let mut pass = graph.fullscreen("grey", &solid(RasterState::default()));
        let encoded = pass.set("color", [0.5, 0.5, 0.5, 1.0]).draw(target);
        [words, encoded.view_as(Format::Rgba8Unorm)]
    })?;
    pictures[0].expect("words", |x, y| [f64::from(0x0403_0000 + 256 * y + x); 4]);
    pictures[1].expect_rounded("drawn through sRGB", |_, _| unorm([188, 188, 188, 255]));
    Ok(())
}
