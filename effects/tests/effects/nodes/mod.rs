//! What the library's nodes compute, beside formulas on the CPU.

mod surface;
mod transform;

use framewright::program::Bundle;
use framewright::{Backend, Pipeline, ReadbackData, Renderer};
use framewright_compositor::described_textures;
use framewright_effects::Effects;
use framewright_shader::Source;
use framewright_shader::nodes::Composer;
use glam::Vec4;

use crate::support::render;

on_both_back_ends!(a_bundled_compute_shader_fills_its_described_image_and_each_mention_has_its_own_variables);

fn composer() -> Composer {
    let files = [
        ("Scatter.glsl", include_str!("../glsl/nodes/Scatter.glsl")),
        ("Record.frag", include_str!("../glsl/nodes/Record.frag")),
        ("Fill.comp", include_str!("../glsl/nodes/Fill.comp")),
        ("Tally.glsl", include_str!("../glsl/nodes/Tally.glsl")),
    ];
    files.iter().fold(Composer::new(), |composer, (name, text)| composer.source(Source::new(*name, text)).unwrap())
}

fn texels(data: Option<ReadbackData>) -> Vec<Vec4> {
    bytemuck::pod_collect_to_vec(&data.unwrap().bytes)
}

fn a_bundled_compute_shader_fills_its_described_image_and_each_mention_has_its_own_variables<B: Backend>(
    renderer: &mut Renderer<B>,
    _: &Effects,
) {
    let (shaders, name) = (composer(), "Fill<Tally, Tally>");
    shaders.program(name).unwrap();
    let bundle = Bundle::from_bytes(&shaders.bundle().to_bytes()).unwrap();
    let program = bundle.get(name).unwrap();
    let (binding, canvas) = described_textures(program, &[]).unwrap().remove(0);
    let picture = render(renderer, |graph| {
        let canvas = graph.persistent("canvas", &canvas);
        graph.kernel("fill", &Pipeline::new(program), [3, 2, 1]).image(&binding, canvas)
    });
    assert_eq!(picture.pixels, [[0x33 + 2, 0x66, 0x99, 0xff]; 6]);
}
