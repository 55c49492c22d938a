//! Lists of indirect draws, whose length may be on the GPU too.

use framewright::{Backend, IndexFormat, Load, Pipeline, RasterState, Result, Topology};

use super::picture::{BLUE, Picture, single, unorm};
use super::rig::{Rig, rgba, uploaded};
use super::shaders::{glsl, raster};

/// Three draws, or as many as `count`. Draw `n` has the base vertex `4 * n + 4` and the first instance `n + 7`.
fn columns<B: Backend>(rig: &mut Rig<B>, count: Option<u32>) -> Result<Picture> {
    let state = RasterState::default().topology(Topology::TriangleStrip);
    let pipeline = Pipeline::raster(&raster(glsl!("list.vert"), glsl!("shade.frag")), state, &[]);
    rig.render(|graph| {
        let arguments = uploaded(graph, &[0_u32, 1, 2].map(|draw| [4, 1, 0, 4 * draw + 4, draw + 7]));
        let indices = uploaded(graph, &[0_u32, 1, 2, 3]);
        let count = count.map(|count| uploaded(graph, &[count]));
        let target = graph.texture("columns", rgba(4, 2));
        let mut pass = graph.raster("list");
        let target = pass.indices(indices).indirect(arguments).color(target, Load::Clear(single(BLUE)));
        if let Some(count) = count {
            pass.indirect(count);
        }
        pass.encode(move |encoder| {
            encoder.pipeline(&pipeline).indices(indices, IndexFormat::U32);
            match count {
                Some(count) => encoder.draw_indexed_indirect_count(arguments, count),
                None => encoder.draw_indexed_indirect(arguments),
            };
        });
        target
    })
}

fn expect_draws(picture: &Picture, draws: u32) {
    picture.expect("the draws", |x, _| if x < draws { unorm([x, 4 * x + 4, x + 7, 255]) } else { BLUE });
}

pub fn each_draw_of_a_list_knows_its_number_and_its_bases<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    expect_draws(&columns(rig, None)?, 3);
    Ok(())
}

pub fn a_count_ends_a_list_early_and_never_late<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for (count, draws) in [(0, 0), (2, 2), (3, 3), (4, 3)] {
        expect_draws(&columns(rig, Some(count))?, draws);
    }
    Ok(())
}
