//! Frames of several shapes, each of which strains another part of the planner.

use framewright::{Format, Graph, Load, Rect, Texture, TextureDesc};

const PICTURE: TextureDesc = TextureDesc::new(64, 64, Format::Rgba8Unorm);
const BLACK: Load<[f32; 4]> = Load::Clear([0.0; 4]);

/// Declares about this many passes.
pub type Shape = fn(&mut Graph<'_>, usize);

pub const SHAPES: [(&str, Shape); 6] = [
    ("A chain", chain),
    ("All live at once", wide),
    ("Random sizes and lifetimes", tangle),
    ("Cameras with pyramids", cameras),
    ("Layer by layer", layers),
    ("One render pass", merged),
];

fn draw(graph: &mut Graph<'_>, desc: TextureDesc, inputs: &[Texture]) -> Texture {
    let target = graph.texture("picture", desc);
    draw_into(graph, target, inputs)
}

fn draw_into(graph: &mut Graph<'_>, target: Texture, inputs: &[Texture]) -> Texture {
    let mut pass = graph.raster("draw");
    inputs.iter().for_each(|&input| _ = pass.sample(input));
    pass.side_effect().color(target, BLACK)
}

fn chain(graph: &mut Graph<'_>, passes: usize) {
    let mut picture = None;
    (0..passes).for_each(|_| picture = Some(draw(graph, PICTURE, picture.as_slice())));
}

fn wide(graph: &mut Graph<'_>, passes: usize) {
    let pictures: Vec<_> = (1..passes).map(|_| draw(graph, PICTURE, &[])).collect();
    draw(graph, PICTURE, &pictures);
}

fn tangle(graph: &mut Graph<'_>, passes: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pictures = vec![draw(graph, PICTURE, &[])];
    for count in 1..passes {
        let inputs = [pictures[count - 1], pictures[random.usize(..count)]];
        pictures.push(draw(graph, PICTURE.scaled(random.u8(1..=8).into()), &inputs));
    }
}

fn cameras(graph: &mut Graph<'_>, passes: usize) {
    const LEVELS: u8 = 4;
    let mut screen = graph.texture("screen", PICTURE);
    for camera in 0..passes as u32 / u32::from(LEVELS + 1) {
        let pyramid = graph.texture("pyramid", PICTURE.mips(LEVELS));
        let base = draw_into(graph, pyramid.mip(0), &[]);
        let pyramid = graph.generate_mips("pyramid", base.whole());
        let mut pass = graph.raster("place");
        screen = pass.side_effect().sample(pyramid).viewport(Rect::new(camera % 64, 0, 1, 1)).color(screen, BLACK);
    }
}

fn layers(graph: &mut Graph<'_>, passes: usize) {
    const LAYERS: u16 = 49;
    for _ in 0..passes / usize::from(LAYERS + 1) {
        let array = graph.texture("array", PICTURE.array(LAYERS.into()));
        let array = (0..LAYERS).fold(array, |array, layer| draw_into(graph, array.layer(layer), &[]).whole());
        draw(graph, PICTURE, &[array]);
    }
}

fn merged(graph: &mut Graph<'_>, passes: usize) {
    let mut picture = draw(graph, PICTURE, &[]);
    (1..passes).for_each(|_| picture = graph.raster("overlay").side_effect().color(picture, Load::Keep));
}
