//! `bloom` and `hdr`, on pictures of floats.

use framewright::{Backend, Chain, Clock, Renderer};
use framewright_effects::Effects;

use crate::reference::{luminance, reinhard};
use crate::support::*;

on_both_back_ends!(
    bloom_adds_the_light_above_its_threshold_and_centres_it_at_any_size,
    hdr_exposes_for_the_geometric_mean_and_adapts_by_the_clock,
    a_pixel_that_is_no_number_neither_spreads_nor_stays,
);

fn grey(level: f32) -> [f32; 4] {
    [level, level, level, 1.0]
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64, case: &str) {
    assert!((actual - expected).abs() <= tolerance, "{case}: {actual} is not {expected}");
}

fn bloom_adds_the_light_above_its_threshold_and_centres_it_at_any_size<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let mut chain = chain_with(effects, "bloom", &[("threshold", &[1.0]), ("strength", &[0.5])]);
    for (level, expected) in [(0.9, 0.9), (3.0, 4.0)] {
        for pixel in apply_to_light(renderer, &mut chain, [37, 22], |_, _| grey(level)) {
            assert_close(pixel[0].into(), expected, 0.005 * f64::from(level.floor()) + 1e-6, "an even picture");
        }
    }

    // With three levels, no glow reaches an edge.
    chain.set("bloom.levels", &[3.0]).unwrap();
    for (size, spot) in [([96, 80], [48, 40]), ([97, 81], [48, 40]), ([101, 75], [61, 36]), ([90, 99], [37, 58])] {
        let lamp = |x, y| grey(if [x, y] == spot { 201.0 } else { 0.0 });
        let result = apply_to_light(renderer, &mut chain, size, lamp);
        let glows: Vec<([u32; 2], f64)> = (result.iter().zip(0..))
            .map(|(pixel, index)| ([index % size[0], index / size[0]], pixel[0]))
            .map(|([x, y], level)| ([x, y], f64::from(level - lamp(x, y)[0])))
            .collect();
        let total: f64 = glows.iter().map(|(_, glow)| glow).sum();
        assert_close(total, 100.0, 2.0, &format!("all the glow at {size:?}"));
        for axis in 0..2 {
            let centre = glows.iter().map(|(place, glow)| f64::from(place[axis]) * glow).sum::<f64>() / total;
            assert_close(centre, spot[axis].into(), 0.05, &format!("its centre at {size:?}"));
        }
        let along_row = &glows[(spot[1] * size[0] + spot[0]) as usize..][1..14];
        assert!(along_row.is_sorted_by(|nearer, further| nearer.1 > further.1), "{along_row:?}");
    }
}

fn hdr_exposes_for_the_geometric_mean_and_adapts_by_the_clock<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    // The last column and row, which fill no block, are far brighter than the rest.
    const SIZE: [u32; 2] = [73, 17];
    let scene = |x: u32, y: u32, gain: f32| {
        let level = gain * if x == 72 || y == 16 { 50.0 } else { 0.1 + (x * y % 7) as f32 };
        [level, 0.5 * level, 0.25 * level, 0.5]
    };
    let pixels = |gain| (0..SIZE[0] * SIZE[1]).map(move |at| scene(at % SIZE[0], at / SIZE[0], gain).map(f64::from));
    let mean = pixels(1.0).map(|pixel| luminance(pixel).log2()).sum::<f64>() / f64::from(SIZE[0] * SIZE[1]);
    let mut check = |chain: &mut Chain, gain: f32, exposure: f64, case: &str| {
        for (actual, light) in apply_to_light(renderer, chain, SIZE, |x, y| scene(x, y, gain)).iter().zip(pixels(gain))
        {
            (0..3).for_each(|at| assert_close(actual[at].into(), reinhard(light[at] * exposure, 4.0), 1e-3, case));
            assert_eq!(actual[3], 0.5);
        }
    };
    let used_to = |stops: f64| 0.5 / (mean + stops).exp2();

    let mut chain = effects.chain();
    let hdr = chain.push(effects.create("hdr").unwrap());
    check(&mut chain, 1.0, used_to(0.0), "the first frame");
    check(&mut chain, 8.0, used_to(0.0), "while time stands still");
    let mut seconds = 0.0_f64;
    for delta in [0.1, 0.4, 0.02] {
        seconds += delta;
        chain.set_clock(Clock::new(seconds, delta));
        check(&mut chain, 8.0, used_to(3.0 * (1.0 - (-seconds / 0.5).exp())), "adapting");
    }
    chain.set_enabled(hdr, false);
    chain.set_enabled(hdr, true);
    check(&mut chain, 0.25, used_to(-2.0), "switched on again");
    chain.set("hdr.adaptation", &[0.0]).unwrap();
    check(&mut chain, 64.0, used_to(6.0), "with no delay");
    chain.set("hdr.most_stops", &[2.0]).unwrap();
    check(&mut chain, 64.0, 0.25, "at its limit");
}

fn a_pixel_that_is_no_number_neither_spreads_nor_stays<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let damaged =
        |x: u32, y| grey([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.5][if y == 4 { x.min(3) } else { 3 } as usize]);
    for name in ["bloom", "hdr", "motion-blur", "depth-of-field"] {
        let mut chain = chain_of(effects, name);
        let wrong = |result: Vec<[f32; 4]>| result.iter().filter(|pixel| !pixel[0].is_finite()).count();
        // A driver that filters gives a pixel's neighbours no weight, and none of NaN is still NaN.
        assert!(wrong(apply_to_light(renderer, &mut chain, [16, 16], damaged)) <= 4 * 3, "{name}");
        assert_eq!(wrong(apply_to_light(renderer, &mut chain, [16, 16], |_, _| grey(0.5))), 0, "{name}");
    }
}
