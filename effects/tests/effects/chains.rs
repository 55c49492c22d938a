use framewright::{
    Backend, Chain, Effect, EffectId, Format, Graph, Optimize, PersistentTexture, Rect, Renderer, Stage, Texture,
    TextureDesc,
};
use framewright_effects::Effects;

use crate::reference;
use crate::support::*;

on_both_back_ends!(
    every_set_of_three_effects_matches_its_reference,
    the_chains_order_decides_and_not_the_order_of_switching,
    two_cameras_keep_their_own_parameters,
    corners_stay_in_place_through_any_number_of_effects,
    linear_half_reaches_an_srgb_target_as_188,
    an_effect_can_have_the_scene_drawn_at_another_size,
    sixteen_effects_take_two_transients_and_change_no_byte,
);

type Reference = fn([u8; 4]) -> [u8; 4];

/// No two of these commute.
const THREE: [(&str, Reference); 3] = [
    ("vec4(1.0 - texel.r, texel.gba)", |[red, green, blue, alpha]| [255 - red, green, blue, alpha]),
    ("texel.gbra", |[red, green, blue, alpha]| [green, blue, red, alpha]),
    ("vec4(2.0 * texel.r, texel.gba)", |[red, green, blue, alpha]| [red.saturating_mul(2), green, blue, alpha]),
];

fn three(effects: &Effects) -> (Chain, [EffectId; 3]) {
    let mut chain = effects.chain();
    let ids = THREE.map(|(expression, _)| chain.push(formula(effects, "step", expression)));
    (chain, ids)
}

fn every_set_of_three_effects_matches_its_reference<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let ((mut chain, ids), source) = (three(effects), Picture::busy(21, 13));
    for set in 0..8 {
        let is_on = |index: &usize| set >> index & 1 == 1;
        (0..3).for_each(|index| chain.set_enabled(ids[index], is_on(&index)));
        let expected = (0..3).filter(is_on).fold(source.clone(), |picture, index| picture.map(THREE[index].1));
        apply(renderer, &mut chain, &source).assert_near(&expected, 0, &format!("set {set:03b}"));
    }
}

fn the_chains_order_decides_and_not_the_order_of_switching<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let ((mut chain, ids), source) = (three(effects), Picture::busy(21, 13));
    for order in [[0, 1], [1, 0]] {
        ids.into_iter().for_each(|id| chain.set_enabled(id, false));
        order.into_iter().for_each(|index| chain.set_enabled(ids[index], true));
        apply(renderer, &mut chain, &source).assert_near(&source.map(THREE[0].1).map(THREE[1].1), 0, "switched");
    }
    chain.move_to(ids[1], 0);
    apply(renderer, &mut chain, &source).assert_near(&source.map(THREE[1].1).map(THREE[0].1), 0, "moved");
}

fn two_cameras_keep_their_own_parameters<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let source = Picture::busy(32, 24);
    let mut cameras = [(0.6, 0.5), (3.0, 2.0)].map(|(sigma, scale)| {
        let mut chain = chain_of(effects, "heat-vision");
        chain.push(effects.create("gaussian-blur").unwrap());
        chain.set("gaussian-blur.sigma", &[sigma]).unwrap();
        chain.set("heat-vision.scale", &[scale]).unwrap();
        (apply(renderer, &mut chain, &source), chain)
    });
    assert_ne!(cameras[0].0, cameras[1].0);
    let both = render(renderer, |graph| {
        let (source, screen) = (source.upload(graph), Picture::busy(64, 24).upload(graph));
        cameras.iter_mut().zip([0, 32]).fold(screen, |screen, ((_, chain), left)| {
            chain.set_viewport(Some(Rect::new(left, 0, 32, 24)));
            chain.apply(graph, source, screen)
        })
    });
    let expected = Picture::new(64, 24, |x, y| cameras[x as usize / 32].0.at((x % 32).into(), y.into()));
    both.assert_near(&expected, 0, "side by side");
}

/// Chains of 0 to 3 effects that leave flat colour as it is.
fn neutral_chains(effects: &Effects) -> impl Iterator<Item = Chain> {
    (0..=3).map(|count| {
        let mut chain = effects.chain();
        for index in 0..count {
            match index {
                1 => chain.push(effects.create("gaussian-blur").unwrap()),
                _ => chain.push(formula(effects, "copy", "texel")),
            };
        }
        chain
    })
}

fn corners_stay_in_place_through_any_number_of_effects<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    const COLORS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];
    let source = Picture::new(40, 20, |x, y| COLORS[(x / 20 + y / 10 * 2) as usize]);
    for (count, mut chain) in neutral_chains(effects).enumerate() {
        let result = apply(renderer, &mut chain, &source);
        assert_eq!([(0, 0), (39, 0), (0, 19), (39, 19)].map(|(x, y)| result.at(x, y)), COLORS, "{count} effects");
    }
}

fn linear_half_reaches_an_srgb_target_as_188<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let desc = TextureDesc::new(8, 8, Format::Rgba8Srgb);
    for (count, mut chain) in neutral_chains(effects).enumerate() {
        for between in [Format::Rgba16Float, Format::Rgba8Srgb] {
            let result = render(renderer, |graph| {
                let (source, target) = (graph.texture("grey", desc.format(between)), graph.texture("target", desc));
                let source = graph.clear("clear", source, [0.5, 0.5, 0.5, 1.0]);
                chain.apply(graph, source, target)
            });
            // The exact value is 187.52, and Mesa's approximation of the curve draws 187.
            let is_right = |pixel: &[u8; 4]| pixel[..3].iter().all(|level| (187..=188).contains(level));
            assert!(result.pixels.iter().all(is_right), "{count} effects in {between:?}: {:?}", result.pixels[0]);
        }
    }
}

/// Has the picture so far drawn at half size, and shows that.
struct Coarse;

impl Effect for Coarse {
    fn name(&self) -> &str {
        "coarse"
    }

    fn prepare(&mut self, _: &mut Stage<'_, '_>) {}

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let desc = stage.desc().scaled(0.5);
        let small = stage.texture("small", desc);
        let small = stage.draw_input(small);
        stage.show("enlarge", small, target)
    }
}

fn an_effect_can_have_the_scene_drawn_at_another_size<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let mut run = |chain: &mut Chain| {
        let mut sizes = Vec::new();
        let result = render(renderer, |graph| {
            let target = graph.texture("target", TextureDesc::new(48, 32, Format::Rgba8Unorm));
            chain.apply_to_scene(graph, target, |graph: &mut Graph<'_>, texture| {
                let [width, height] = texture.size();
                sizes.push([width, height]);
                graph.upload("scene", texture, Picture::busy(width, height).pixels.concat())
            })
        });
        (result, sizes)
    };
    let mut chain = chain_of(effects, "gaussian-blur");
    let (blur, _) = chain.effects().next().unwrap();
    chain.push(Coarse);

    let (result, sizes) = run(&mut chain);
    let blurred = reference::blur(&Picture::busy(48, 32), [3.0; 2]);
    result.assert_near(&reference::resize(&reference::resize(&blurred, 24, 16), 48, 32), 3, "a smaller blur");
    assert_eq!(sizes, [[48, 32]]);

    chain.set_enabled(blur, false);
    let (result, sizes) = run(&mut chain);
    result.assert_near(&reference::resize(&Picture::busy(24, 16), 48, 32), 1, "a smaller scene");
    assert_eq!(sizes, [[24, 16]]);
}

fn sixteen_effects_take_two_transients_and_change_no_byte<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let source = Picture::busy(512, 256);
    let expression = "abs(textureOffset(source, uv, ivec2(1, 0)) - textureOffset(source, uv, ivec2(0, -1))).gbar";
    let mut chain = effects.chain();
    let mut expected = source.clone();
    for _ in 0..16 {
        chain.push(formula(effects, "neighbours", expression));
        expected = Picture::new(512, 256, |x, y| {
            let (right, above) = (expected.at(i64::from(x) + 1, y.into()), expected.at(x.into(), i64::from(y) - 1));
            [1, 2, 3, 0].map(|channel| right[channel].abs_diff(above[channel]))
        });
    }
    let input = PersistentTexture::with_texels(source.desc(), source.pixels.concat());
    let [plain, optimised] = [Optimize::None, Optimize::Faithful].map(|optimize| {
        renderer.options().optimize = optimize;
        let result = render(renderer, |graph| {
            let (input, target) = (graph.persistent("input", &input), graph.texture("target", source.desc()));
            chain.apply(graph, input, target)
        });
        result.assert_near(&expected, 0, &format!("{optimize:?}"));
        renderer.report().unwrap().bytes_allocated
    });
    let one = 512 * 256 * 4;
    assert!(plain >= 16 * one, "{plain}");
    assert!((2 * one..=2 * one * 11 / 10).contains(&optimised), "{optimised}");
}
