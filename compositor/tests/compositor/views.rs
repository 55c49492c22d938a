//! One chain that is applied to two views in a frame.

use framewright::{Backend, Chain, ErrorKind, Renderer, Result};

use crate::support::*;

on_both_back_ends!(
    two_views_cannot_share_what_a_compositor_keeps,
    two_views_can_share_a_compositor_that_keeps_no_picture
);

/// Gives the second view's picture.
fn two_views<B: Backend>(renderer: &mut Renderer<B>, chain: &mut Chain, second: &Picture) -> Result<Picture> {
    try_render(renderer, |graph| {
        let _ = apply_in(graph, chain, &Picture::flat(RED));
        apply_in(graph, chain, second)
    })
}

fn two_views_cannot_share_what_a_compositor_keeps<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library("compositor Frozen : Copy { technique { target scene { only_initial on } } }");
    for name in ["Motion Blur", "Frozen"] {
        for second in [Picture::flat(BLUE), Picture::sized(4, 4, |_, _| BLUE)] {
            let mut chain = chain_of(&library, &[name]);
            let error = two_views(renderer, &mut chain, &second).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Conflict, "{name}: {error}");
            assert_says(error, "use one chain for each view");
        }
    }
}

fn two_views_can_share_a_compositor_that_keeps_no_picture<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&technique(
        "texture scene 0 0 PF_BYTE_RGBA; texture table 1 1 PF_BYTE_RGBA
        target scene { input previous }
        target table { only_initial on; pass render_quad { material Red } }
        target_output { pass render_quad { material Mix; input 0 scene; input 1 table } }",
    ));
    let mut chain = chain_of(&library, &["Invert", "Test"]);
    for _ in 0..2 {
        let expected = Picture::busy(0).graded(|level| 1.0 - level).mixed(&Picture::flat(RED), 0.5);
        two_views(renderer, &mut chain, &Picture::busy(0)).unwrap().assert_is(&expected, "the second view");
    }
}
