//! The sample `nodes`.

use framewright::program::Bundle;
use framewright_samples::harness::{Shot, capture};
use framewright_samples::nodes::Nodes;
use image::imageops::crop_imm;

use crate::support::{difference, gl, vulkan};

#[test]
fn only_the_figures_with_nodes_move_and_a_stored_bundle_draws_the_same_on_the_other_back_end() {
    let (bundle, shot) = (Nodes::compose().unwrap(), Shot { size: [160, 80], frames: 1, time: 0.0, dt: 0.0 });
    let (mut renderer, mut sample) = (vulkan(), Nodes::new(&bundle).unwrap());
    let [early, late] =
        [0.0, 2.5].map(|time| capture(&mut renderer, &mut sample, Shot { time, ..shot }).unwrap().picture);
    let change = |figure: u32| {
        let [early, late] = [&early, &late].map(|picture| crop_imm(picture, 17 + 36 * figure, 0, 16, 80).to_image());
        difference(&early, &late)
    };
    let changes = [0, 1, 2, 3].map(change);
    assert!(changes[0] == 0.0 && changes[1..].iter().all(|&change| change > 2.0), "{changes:?}");

    let mut shipped = Nodes::new(&Bundle::from_bytes(&bundle.to_bytes()).unwrap()).unwrap();
    assert!(difference(&capture(&mut gl(), &mut shipped, shot).unwrap().picture, &early) < 1.0);
}
