//! What the back end does only on one vendor's devices.

use ash::vk::PipelineStageFlags2 as Stage;
use framewright::Pipeline;
use framewright_conformance::random::RandomGraph;
use framewright_shader::{Compiler, Source};

use crate::driver::{Driver, Queues};
use crate::rig::{Form, Rig};

/// A driver of NVIDIA's, and one of AMD's.
fn drivers() -> [Driver; 2] {
    [0x10de, 0x1002].map(|vendor| {
        let driver = Driver::new(Queues::TwoFamilies);
        driver.state().vendor = vendor;
        driver
    })
}

fn after_random_graphs(driver: Driver) -> Rig {
    let mut rig = Rig::on(driver, Form::Submitted);
    (0..50).for_each(|seed| drop(RandomGraph::new(seed).run(&mut rig.renderer).unwrap()));
    rig
}

#[test]
fn only_on_nvidia_is_no_attachment_discarded() {
    let [on_nvidia, elsewhere] = drivers().map(|driver| {
        let rig = after_random_graphs(driver);
        let discards = rig.driver.counts().discarding_stores;
        rig.assert_sound(discards);
        discards
    });
    assert_eq!(on_nvidia, 0);
    assert_ne!(elsewhere, 0);
}

#[test]
fn only_on_nvidia_do_indirect_arguments_not_rest_on_their_exact_barriers() {
    let [on_nvidia, elsewhere] = drivers().map(|driver| {
        driver.state().sabotage.barriers = Some(Box::new(|barrier, _| {
            let stages = barrier.source.stages | barrier.destination.stages;
            barrier.families.is_some() || barrier.layouts.is_some() || !stages.contains(Stage::DRAW_INDIRECT)
        }));
        after_random_graphs(driver).fault_kinds()
    });
    assert_eq!(on_nvidia, []);
    assert_ne!(elsewhere, []);
}

#[test]
fn only_on_nvidia_do_an_indirect_dispatchs_writes_not_rest_on_their_exact_barriers() {
    let [on_nvidia, elsewhere] = drivers().map(|driver| {
        driver.state().sabotage.barriers = Some(Box::new(|barrier, _| barrier.source.stages != Stage::COMPUTE_SHADER));
        let mut rig = Rig::on(driver, Form::Submitted);
        let source = Source::new("words.comp", include_str!("shaders/words.comp"));
        let pipeline = Pipeline::new(&Compiler::new().compute(&source).unwrap());
        let _copied = rig.frame(|frame| {
            let (groups, words) = (frame.buffer("groups", 12), frame.buffer("words", 16));
            let groups = frame.fill("one group", groups, 1);
            let mut pass = frame.compute("dispatch");
            let words = pass.indirect(groups).write_storage(words);
            pass.encode(move |encoder| {
                _ = encoder.pipeline(&pipeline).buffer("words", words).dispatch_indirect(groups)
            });
            frame.read_back_buffer("copy", words)
        });
        rig.finish();
        rig.fault_kinds()
    });
    assert_eq!(on_nvidia, []);
    assert_ne!(elsewhere, []);
}
