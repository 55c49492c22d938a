use framewright::{Backend, Rect, Renderer};
use framewright_effects::Effects;

use crate::reference;
use crate::support::*;

on_both_back_ends!(
    the_first_frame_equals_the_input_also_after_a_resize_or_a_switch,
    a_viewport_with_history_leaves_the_rest_untouched,
    each_motion_blur_follows_its_own_recurrence_until_the_trail_is_gone,
);

fn black(like: &Picture) -> Picture {
    like.map(|_| [0; 4])
}

fn faded(picture: &Picture) -> Picture {
    picture.map(|pixel| reference::round(pixel.map(|level| 0.8 * f64::from(level))))
}

fn the_first_frame_equals_the_input_also_after_a_resize_or_a_switch<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let mut chain = effects.chain();
    let trail = chain.push(effects.create("motion-blur").unwrap());
    for (case, width) in [("first", 20), ("resized", 31), ("resized back", 20), ("switched", 20)] {
        chain.set_enabled(trail, case != "switched");
        chain.set_enabled(trail, true);
        let scene = Picture::busy(width, 12);
        apply(renderer, &mut chain, &scene).assert_near(&scene, 0, case);
        apply(renderer, &mut chain, &black(&scene)).assert_near(&faded(&scene), 1, case);
    }
}

fn a_viewport_with_history_leaves_the_rest_untouched<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (screen, scene) = (Picture::busy(40, 12), Picture::busy(20, 12));
    let mut chain = effects.chain();
    chain.push(effects.create("motion-blur").unwrap());
    chain.set_viewport(Some(Rect::new(20, 0, 20, 12)));
    for (input, inside) in [(scene.clone(), scene.clone()), (black(&scene), faded(&scene))] {
        let result = render(renderer, |graph| {
            let (input, screen) = (input.upload(graph), screen.upload(graph));
            chain.apply(graph, input, screen)
        });
        let half = |left: i64| Picture::new(20, 12, |x, y| result.at(left + i64::from(x), y.into()));
        half(0).assert_near(&scene, 0, "outside");
        half(20).assert_near(&inside, 1, "inside");
    }
}

fn each_motion_blur_follows_its_own_recurrence_until_the_trail_is_gone<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let first = Picture::busy(9, 5);
    let second = first.map(|[red, green, blue, alpha]| [blue, red, green, alpha]);
    let mut chains = [0.8, 0.5].map(|share| (share, chain_with(effects, "motion-blur", &[("persistence", &[share])])));
    for frame in 0..36 {
        for (share, chain) in &mut chains {
            let left = f64::powi(*share, frame);
            let expected = reference::draw(9, 5, |uv| {
                let [old, new] = [&first, &second].map(|picture| reference::sample(picture, uv));
                reference::weighted_sum([(left, old), (1.0 - left, new)])
            });
            let actual = apply(renderer, chain, if frame == 0 { &first } else { &second });
            actual.assert_near(&expected, u8::from(frame < 35), &format!("frame {frame} at {share}"));
        }
    }
}
