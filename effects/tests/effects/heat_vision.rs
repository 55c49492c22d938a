use framewright::{Attachments, Backend, Chain, Clock, Graph, Renderer, Scene, SceneRequest};
use framewright_effects::Effects;

use crate::reference;
use crate::support::*;

on_both_back_ends!(
    the_heat_matches_its_formula,
    the_glow_matches_its_formula_at_any_working_size,
    the_clock_moves_the_noise_and_runs_repeat,
    the_depth_modulator_drifts_within_its_range,
    the_scene_has_the_heat_scheme_while_the_effect_is_on_anywhere_in_the_chain,
);

/// The difference between two neighbours in the palette.
const PALETTE_STEP: u8 = 5;
const JITTER: [f64; 2] = [0.25, -0.125];

/// With a known noise, and with nothing left to the clock.
fn pinned(effects: &Effects, noise: &Picture) -> Chain {
    let mut chain = chain_of(effects, "heat-vision");
    assert!(chain.set_texture("noise", &noise.texture()));
    chain.set("heat-vision.jitter", &JITTER).unwrap();
    chain.set("heat-vision.depth_modulator", &[0.97]).unwrap();
    chain.set_clock(Clock::new(3.7, 0.1).seed(9));
    chain
}

fn remove_glow(chain: &mut Chain) {
    chain.set("heat-vision.blur_amount", &[0.0]).unwrap();
    chain.set("heat-vision.gain", &[0.2]).unwrap();
}

fn the_heat_matches_its_formula<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let noise = Picture::busy(64, 32);
    let mut chain = pinned(effects, &noise);
    remove_glow(&mut chain);
    // At 32x16 every pixel's centre lies exactly between texels of the noise.
    for (width, height, scale) in [(201, 133, 1.0), (32, 16, 1.0), (75, 50, 1.6)] {
        chain.set("heat-vision.scale", &[scale]).unwrap();
        let source = Picture::busy(width, height);
        let expected = reference::heat(&source, [width, height], &noise, JITTER, 0.97 * scale);
        let actual = apply(renderer, &mut chain, &source);
        actual.assert_near(&expected, PALETTE_STEP, &format!("{width}x{height}"));
        let wrong = actual.differences(&expected).into_iter().filter(|&difference| difference > 0).count();
        assert!(wrong * 200 <= actual.pixels.len(), "{wrong} pixels are a step off at {width}x{height}");
    }
}

fn the_glow_matches_its_formula_at_any_working_size<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let noise = Picture::busy(64, 32);
    let source = Picture::new(240, 160, |x, y| [(x / 8 * 5 + y / 8 * 5) as u8, 0, 0, 255]);
    let mut chain = pinned(effects, &noise);
    for (setting, size) in [([0.0, 0.0], [240, 160]), ([120.0, 80.0], [120, 80])] {
        chain.set("heat-vision.size", &setting).unwrap();
        let expected = reference::glow(&reference::heat(&source, size, &noise, JITTER, 0.97), [240, 160], 1.0, 0.25);
        let actual = apply(renderer, &mut chain, &source);
        actual.assert_near(&expected, PALETTE_STEP, &format!("{size:?}"));
        // Drivers filter with about eight bits of a texel, which moves the sum of five taps by a level or two.
        let wrong = actual.differences(&expected).into_iter().filter(|&difference| difference > 2).count();
        assert!(wrong * 200 <= actual.pixels.len(), "{wrong} pixels are off at {size:?}");
    }
}

fn the_clock_moves_the_noise_and_runs_repeat<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    // On black, only the noise shows.
    let source = Picture::new(48, 32, |_, _| [0, 0, 0, 255]);
    let [first, again, later, reseeded] = [(0.0, 0), (0.0, 0), (0.02, 0), (0.0, 1)].map(|(time, seed)| {
        let mut chain = chain_of(effects, "heat-vision");
        chain.set_clock(Clock::new(time, 0.02).seed(seed));
        apply(renderer, &mut chain, &source)
    });
    assert!(first == again && first != later && first != reseeded);
}

fn the_depth_modulator_drifts_within_its_range<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let mut chain = chain_of(effects, "heat-vision");
    remove_glow(&mut chain);
    chain.set_texture("noise", &Picture::new(1, 1, |_, _| [128; 4]).texture());
    chain.set_texture("palette", &Picture::new(256, 1, |x, _| [x as u8, 0, 0, 255]).texture());
    let white = Picture::new(2, 2, |_, _| [255; 4]);
    let mut heat_at = |step: i32| {
        chain.set_clock(Clock::new(0.7 * f64::from(step), 0.7));
        apply(renderer, &mut chain, &white).pixels[0][0]
    };
    let heats: Vec<u8> = (-5..15).map(&mut heat_at).collect();
    assert!(heats.iter().all(|&heat| heat >= (0.95 * 256.0) as u8), "{heats:?}");
    assert!(heats.iter().max().unwrap() - heats.iter().min().unwrap() > 4, "{heats:?}");
}

/// Notes the scheme of each request.
struct Schemes(Vec<Option<String>>);

impl Scene<Graph<'_>> for Schemes {
    fn draw(&mut self, _: &mut Graph<'_>, request: &SceneRequest<'_>, _: &mut Attachments) {
        self.0.push(request.material_scheme.map(str::to_owned));
    }
}

fn the_scene_has_the_heat_scheme_while_the_effect_is_on_anywhere_in_the_chain<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let (mut chain, mut scene) = (chain_of(effects, "invert"), Schemes(Vec::new()));
    let heat = chain.push(effects.create("heat-vision").unwrap());
    for is_on in [true, false] {
        chain.set_enabled(heat, is_on);
        render(renderer, |graph| {
            let target = graph.texture("target", Picture::busy(4, 4).desc());
            chain.render(graph, &mut scene, target)
        });
    }
    assert_eq!(scene.0, [Some("heat-vision".to_owned()), None]);
}
