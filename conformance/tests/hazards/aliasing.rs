//! Frames whose transients share memory.

use framewright::{Graph, Load, Texture};

use crate::barriers::FRAMES;
use crate::passes::*;
use crate::rig::{everywhere, has_arrived};

/// "third" is cleared in the memory of "first", which was last sampled.
pub fn reuse(graph: &mut Graph<'_>) {
    let first = paint(graph, "first");
    let second = draw(graph, "second", first);
    let third = graph.texture("third", PICTURE.sized(64, 48));
    let mut pass = graph.raster("third");
    let third = pass.sample(second).color(third, CLEAR);
    consume(graph, third);
}

fn chain(graph: &mut Graph<'_>, length: usize, step: impl Fn(&mut Graph<'_>, Texture, usize) -> Texture) -> Texture {
    let start = paint(graph, "start");
    (0..length).fold(start, |source, index| step(graph, source, index))
}

#[test]
fn a_clear_follows_the_last_read_of_its_memory_also_across_frames() {
    everywhere(|rig| {
        (0..FRAMES).for_each(|_| rig.frame(|frame| reuse(frame)));
        let report = rig.renderer.report().unwrap();
        assert!(report.bytes_allocated < report.bytes_unaliased);
        assert!(rig.driver.met().takeovers > FRAMES);
    });
}

#[test]
fn a_texture_that_only_a_read_back_reads_stays_whole_until_then() {
    everywhere(|rig| {
        let readback = rig.frame(|frame| {
            let kept = paint(frame, "kept");
            let last = chain(frame, 5, |graph, source, _| draw(graph, "link", source));
            consume(frame, last);
            frame.read_back("late", kept)
        });
        rig.finish();
        assert!(has_arrived(&readback) && rig.driver.met().takeovers > 0);
    });
}

#[test]
fn the_plan_can_change_between_frames_in_flight() {
    everywhere(|rig| {
        for index in (0..5).cycle().take(40) {
            rig.frame(|frame| {
                let last = chain(frame, 1 + index, |graph, source, link| match (index + link) % 4 {
                    0 => draw(graph, "drawn", source),
                    1 => dispatch(graph, "computed", source, false),
                    2 => dispatch(graph, "async", source, true),
                    _ => {
                        let copy = graph.texture("copied", PICTURE);
                        graph.copy("copy", source, copy)
                    }
                });
                consume(frame, last);
            });
        }
        assert_eq!(rig.renderer.plans_made(), 5);
    });
}

#[test]
fn heaps_that_are_outgrown_or_trimmed_last_until_their_frames_retire() {
    everywhere(|rig| {
        for size in 1..40 {
            rig.frame(|frame| {
                let large = frame.texture("large", PICTURE.sized(40 * size, 64));
                let large = frame.raster("fill").color(large, Load::Overwrite);
                let small = dispatch(frame, "small", large, true);
                consume(frame, small);
            });
            if size % 7 == 0 {
                rig.renderer.trim().unwrap();
            }
        }
    });
}

#[test]
fn async_work_keeps_its_memory_while_the_main_queue_runs_ahead() {
    everywhere(|rig| {
        for _ in 0..FRAMES {
            rig.frame(|frame| {
                let slow = chain(frame, 4, |graph, source, _| dispatch(graph, "async", source, true));
                let fast = chain(frame, 4, |graph, source, _| draw(graph, "drawn", source));
                [fast, slow].into_iter().for_each(|result| consume(frame, result));
            });
        }
    });
}

#[test]
fn a_cached_frame_allocates_and_creates_nothing() {
    everywhere(|rig| {
        rig.renderer.options().timing = framewright::Timing::Passes;
        let run = |rig: &mut crate::rig::Rig, frames| {
            let before = rig.driver.counts().created;
            for _ in 0..frames {
                let _readbacks = rig.frame(|frame| {
                    reuse(frame);
                    let bytes = frame.buffer("bytes", 16);
                    let bytes = frame.upload_buffer("upload", bytes, &[0_u32; 4]);
                    let picture = round_trip(frame);
                    (frame.read_back("picture", picture), frame.read_back_buffer("bytes", bytes))
                });
            }
            let made_by_host = if rig.form == crate::rig::Form::HostCommandBuffer { frames } else { 0 };
            rig.driver.counts().created - before - made_by_host
        };
        assert!(run(rig, FRAMES) > 0);
        assert_eq!(run(rig, 150), 0);
        assert_eq!(rig.renderer.plans_made(), 1);
    });
}

#[test]
fn poison_is_written_wherever_it_is_loaded() {
    everywhere(|rig| {
        rig.renderer.options().debugging.poison = true;
        rig.frame(|frame| {
            let [wanted, unread] = ["wanted", "unread"].map(|name| frame.texture(name, PICTURE));
            let mut pass = frame.raster("two targets");
            let [wanted, _] = [wanted, unread].map(|target| pass.color(target, Load::Overwrite));
            consume(frame, wanted);
        });
    });
}
