//! Mip levels, layers, cube faces and volumes.

use framewright::{Backend, Load, PersistentTexture, Result, Sampler, TextureDesc};

use super::picture::{single, texels, unorm};
use super::rig::{Rig, drawn_from, painted, rgba};
use super::shaders::probe;
use crate::texel::Texel;

/// A ramp along each axis. An average over any box of it is its value at the box's centre.
fn ramp(desc: TextureDesc, mip: u8, x: u32, row: u32) -> Texel {
    let (height, scale) = (desc.extent(mip)[1], f64::from(1 << mip));
    let centre = |at: u32| (f64::from(at) + 0.5) * scale - 0.5;
    let third = if desc.depth > 1 { centre(row / height) } else { f64::from(row / height) };
    [centre(x) * 32.0 / 255.0, centre(row % height) * 16.0 / 255.0, third * 24.0 / 255.0, 1.0]
}

pub fn generated_mips_average_each_layer_face_and_volume<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for desc in [rgba(8, 8), rgba(8, 8).array(3), rgba(8, 8).cube(), rgba(8, 8).volume(8)].map(TextureDesc::all_mips) {
        let lasting = PersistentTexture::with_texels(desc, texels(desc, |x, y| ramp(desc, 0, x, y)));
        let pictures = rig.render_all(|graph| {
            let base = painted(graph, desc, |x, y| ramp(desc, 0, x, y));
            let both = [graph.generate_mips("mips", base.whole()), graph.persistent("lasting", &lasting)];
            both.into_iter().flat_map(|texture| (0..4).map(move |mip| texture.mip(mip)))
        })?;
        for (picture, mip) in pictures.iter().zip((0..4).cycle()) {
            picture.expect_rounded(&format!("level {mip} of a {:?}", desc.shape), |x, y| ramp(desc, mip, x, y));
        }
    }
    Ok(())
}

pub fn each_level_is_drawn_from_the_one_before_and_then_all_are_sampled<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (desc, copy) = (rgba(8, 8).all_mips(), probe("sampler2D"));
    let pictures = rig.render_all(|graph| {
        let pyramid = (1..4).fold(painted(graph, desc, |x, y| ramp(desc, 0, x, y)), |larger, mip| {
            graph.fullscreen("downsample", &copy).texture("source", larger, Sampler::LINEAR).draw(larger.mip(mip))
        });
        [8, 4, 2, 1].map(|side| drawn_from(graph, &copy, pyramid.whole(), rgba(side, side)))
    })?;
    for (picture, mip) in pictures.iter().zip(0..) {
        picture.expect_rounded(&format!("level {mip}"), |x, y| ramp(desc, mip, x, y));
    }
    Ok(())
}

pub fn layers_are_drawn_and_sampled_one_by_one<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (flat, layered) = (probe("sampler2D"), probe("sampler2DArray"));
    let shade = |layer: u32, mip: u32| unorm([50 * layer, 100 * mip, 7, 255]);
    let pictures = rig.render_all(|graph| {
        let mut array = graph.texture("array", rgba(4, 2).array(4).mips(2));
        for (layer, mip) in [(2, 0), (0, 1), (1, 0), (2, 1), (0, 0), (1, 1)] {
            let color = single(shade(layer.into(), mip.into()));
            array = graph.raster("layer").color(array.layer(layer).mip(mip), Load::Clear(color));
        }
        let mut pass = graph.fullscreen("from a neighbour", &flat);
        let array = pass.texture("source", array.layer(1).mip(1), Sampler::NEAREST).draw(array.layer(3).mip(0));
        let [all, some] = [(0..4, 0), (1..3, 1)].map(|(layers, mip)| {
            let (count, target) = (layers.len() as u32, graph.texture("row", rgba(layers.len() as u32, 1)));
            let mut pass = graph.fullscreen("layers", &layered);
            pass.set("origin", [0.5, 0.5, -0.5]).set("across", [0, 0, count]).set("down", [0; 3]);
            pass.texture("source", array.layers(layers).mip(mip), Sampler::NEAREST).draw(target)
        });
        [all, some, array.layers(1..3).mip(1)]
    })?;
    pictures[0].expect("all layers", |x, _| if x == 3 { shade(1, 1) } else { shade(x, 0) });
    pictures[1].expect("a view of two layers", |x, _| shade(x + 1, 1));
    pictures[2].expect("two layers read back", |_, y| shade(y + 1, 1));
    Ok(())
}

pub fn cube_faces_lie_where_their_directions_point<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    // Each face's top left corner, and its edges across and down.
    const FACES: [[[i32; 3]; 3]; 6] = [
        [[1, 1, 1], [0, 0, -2], [0, -2, 0]],
        [[-1, 1, -1], [0, 0, 2], [0, -2, 0]],
        [[-1, 1, -1], [2, 0, 0], [0, 0, 2]],
        [[-1, -1, 1], [2, 0, 0], [0, 0, -2]],
        [[-1, 1, 1], [2, 0, 0], [0, -2, 0]],
        [[1, 1, -1], [-2, 0, 0], [0, -2, 0]],
    ];
    let (flat, around) = (probe("sampler2D"), probe("samplerCube"));
    let shade = |face: u32, x: u32, y: u32| unorm([40 * face, 60 * x, 60 * y, 255]);
    let pictures = rig.render_all(|graph| {
        let cube = (0..6).fold(graph.texture("cube", rgba(4, 4).cube()), |cube, face| {
            let source = painted(graph, rgba(4, 4), |x, y| shade(face.into(), x, y));
            match face % 2 {
                0 => graph.fullscreen("face", &flat).texture("source", source, Sampler::NEAREST).draw(cube.layer(face)),
                _ => graph.copy("face", source, cube.layer(face)),
            }
        });
        let views = FACES.map(|[origin, across, down]| {
            let target = graph.texture("view", rgba(4, 4));
            let mut pass = graph.fullscreen("look", &around);
            pass.set("origin", origin).set("across", across).set("down", down);
            pass.texture("source", cube.whole(), Sampler::NEAREST).draw(target)
        });
        views.into_iter().chain([drawn_from(graph, &flat, cube.layer(3), rgba(4, 4))])
    })?;
    for (picture, face) in pictures.iter().zip([0, 1, 2, 3, 4, 5, 3]) {
        picture.expect(&format!("face {face}"), |x, y| shade(face, x, y));
    }
    Ok(())
}

pub fn a_volume_is_copied_and_filtered_between_slices<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let desc = rgba(4, 2).volume(5);
    let picture = rig.render(|graph| {
        let (source, copy) = (painted(graph, desc, |x, y| ramp(desc, 0, x, y)), graph.texture("copy", desc));
        let (copy, target) = (graph.copy("copy", source, copy), graph.texture("slice", rgba(4, 2)));
        let mut pass = graph.fullscreen("slice", &probe("sampler3D"));
        pass.set("origin", [0.0, 0.0, 0.6]).texture("source", copy, Sampler::LINEAR).draw(target)
    })?;
    picture.expect_rounded("between slices 2 and 3", |x, y| unorm([32 * x, 16 * y, 60, 255]));
    Ok(())
}
