use framewright::{Backend, ErrorKind, Format, Renderer};
use framewright_effects::Effects;

use crate::reference;
use crate::support::*;

on_both_back_ends!(
    the_blur_is_within_a_level_of_float64,
    axes_choose_the_directions,
    the_blur_draws_into_any_target,
    sigma_counts_the_chains_pixels,
    the_blur_runs_without_a_chain,
);

fn the_blur_is_within_a_level_of_float64<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let mut chain = chain_of(effects, "gaussian-blur");
    let source = Picture::busy(67, 41);
    apply(renderer, &mut chain, &source).assert_near(&reference::blur(&source, [3.0; 2]), 1, "default");
    for (sigma, width, height) in [(0.0, 9, 5), (1e-30, 9, 5), (0.6, 131, 70), (3.0, 1, 1), (100.0, 45, 30)] {
        chain.set("gaussian-blur.sigma", &[sigma]).unwrap();
        let (source, levels) = (Picture::busy(width, height), u8::from(sigma > 0.1));
        let expected = reference::blur(&source, [sigma; 2]);
        apply(renderer, &mut chain, &source).assert_near(&expected, levels, &format!("sigma {sigma}"));
    }
}

fn axes_choose_the_directions<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (mut chain, source) = (chain_of(effects, "gaussian-blur"), Picture::busy(40, 33));
    for axes in [[1.0, 0.0], [0.0, 1.0]] {
        chain.set("gaussian-blur.axes", &axes).unwrap();
        let expected = reference::blur(&source, axes.map(|share| 3.0 * share));
        apply(renderer, &mut chain, &source).assert_near(&expected, 1, &format!("{axes:?}"));
    }
}

fn the_blur_draws_into_any_target<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (mut chain, source) = (chain_of(effects, "gaussian-blur"), Picture::busy(40, 30));
    let expected = reference::blur(&source, [3.0; 2]);
    apply_into(renderer, &mut chain, &source, source.desc().samples(4)).assert_near(&expected, 1, "multisampled");

    let swapped = apply_into(renderer, &mut chain, &source, source.desc().format(Format::Bgra8Unorm));
    swapped.map(|[blue, green, red, alpha]| [red, green, blue, alpha]).assert_near(&expected, 1, "BGRA");

    let encoded = apply_into(renderer, &mut chain, &source, source.desc().format(Format::Rgba8Srgb));
    let decode = |level: u8| (255.0 * ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4)).round() as u8;
    let decoded = encoded.map(|[red, green, blue, alpha]| [decode(red), decode(green), decode(blue), alpha]);
    decoded.assert_near(&expected, 2, "sRGB");
}

fn sigma_counts_the_chains_pixels<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (mut chain, source) = (chain_of(effects, "gaussian-blur"), Picture::busy(40, 30));
    let expected = reference::blur(&reference::resize(&source, 80, 60), [3.0; 2]);
    apply_into(renderer, &mut chain, &source, expected.desc()).assert_near(&expected, 2, "a larger target");
}

fn the_blur_runs_without_a_chain<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let source = Picture::busy(40, 30);
    let blurred = render(renderer, |graph| {
        let texture = source.upload(graph);
        effects.gaussian_blur(graph, texture, 3.0)
    });
    blurred.assert_near(&reference::blur(&source, [3.0; 2]), 1, "sigma 3");

    for sigma in [-1.0, 100.5, f32::NAN] {
        let mut frame = renderer.frame();
        let texture = source.upload(&mut frame);
        let _ = effects.gaussian_blur(&mut frame, texture, sigma);
        assert_eq!(frame.submit(&mut ()).unwrap_err().kind(), ErrorKind::Invalid);
    }
}
