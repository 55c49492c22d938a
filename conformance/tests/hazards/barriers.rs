//! Frames that other frame graphs have synchronized wrongly.

use framewright::{Format, History, Load, PersistentTexture, Rect, Sampler, Timing};

use crate::host;
use crate::passes::*;
use crate::rig::{everywhere, has_arrived};

/// More than can be in flight, so that each ring and pool is used again.
pub const FRAMES: usize = 6;

#[test]
fn a_write_to_a_mip_waits_for_fragment_and_compute_reads() {
    for is_async in [false, true] {
        everywhere(|rig| {
            for _ in 0..FRAMES {
                rig.frame(|frame| {
                    let texture = frame.texture("mipped", PICTURE.mips(2));
                    let texture = frame.clear("write", texture, [1.0; 4]);
                    let drawn = draw(frame, "drawn", texture);
                    let computed = dispatch(frame, "computed", texture, is_async);
                    let texture = frame.raster("write mip 1").color(texture.mip(1), CLEAR).whole();
                    [drawn, computed, texture].into_iter().for_each(|result| consume(frame, result));
                });
            }
        });
    }
}

#[test]
fn sampling_waits_for_the_passes_that_drew_each_half() {
    for is_interrupted in [false, true] {
        everywhere(|rig| {
            for _ in 0..FRAMES {
                rig.frame(|frame| {
                    let mut halves = frame.texture("halves", PICTURE);
                    for x in [0, 32] {
                        halves = frame.raster("half").viewport(Rect::new(x, 0, 32, 64)).color(halves, CLEAR);
                        if is_interrupted {
                            let other = round_trip(frame);
                            consume(frame, other);
                        }
                    }
                    consume(frame, halves);
                });
            }
        });
    }
}

#[test]
fn each_level_of_a_pyramid_has_its_own_transition() {
    everywhere(|rig| {
        for way in (0..4).cycle().take(2 * FRAMES) {
            rig.frame(|frame| {
                let pyramid = frame.texture("pyramid", PICTURE.all_mips());
                let mut level = frame.raster("base").color(pyramid.mip(0), CLEAR);
                for mip in 1..pyramid.desc().mips {
                    level = match way {
                        0 => draw_into(frame, level, level.mip(mip)),
                        1 => frame.generate_mips("blit", level.mips(mip - 1..mip + 1)).mip(mip),
                        _ => dispatch_into(frame, level, level.mip(mip), way == 3),
                    };
                }
                consume(frame, level.whole());
            });
        }
    });
}

#[test]
fn depth_can_be_tested_and_sampled_at_once_and_then_written() {
    everywhere(|rig| {
        for _ in 0..FRAMES {
            rig.frame(|frame| {
                let depth = frame.texture("depth", PICTURE.format(Format::Depth24Stencil8));
                let depth = frame.raster("prepass").depth(depth, Load::Clear(1.0));
                let lit = frame.texture("lit", PICTURE);
                let mut pass = frame.fullscreen("light", &SHOW);
                let lit = pass.depth_test(depth).texture("source", depth, Sampler::NEAREST).draw(lit);
                let mut pass = frame.raster("overlay");
                let results = [pass.color(lit, Load::Keep), pass.depth(depth, Load::Keep)];
                results.into_iter().for_each(|result| consume(frame, result));
            });
        }
    });
}

#[test]
fn history_and_persistent_textures_cross_frames_and_queues() {
    everywhere(|rig| {
        let (history, kept) = (History::new(), PersistentTexture::new(PICTURE));
        for index in 0..2 * FRAMES {
            rig.frame(|frame| {
                let (sides, kept) = (frame.history("history", &history, PICTURE), frame.persistent("kept", &kept));
                let past = sides.previous.unwrap_or_else(|| paint(frame, "first"));
                let kept = if index % 3 == 0 { dispatch_into(frame, past, kept, index % 2 == 0) } else { kept };
                dispatch_into(frame, kept, sides.next, index % 4 < 2);
            });
        }
    });
}

#[test]
fn native_passes_are_synchronized_on_one_thread_and_on_several() {
    for threads in [1, 3] {
        everywhere(|rig| {
            (rig.renderer.options().threads, rig.renderer.options().timing) = (threads, Timing::Passes);
            for _ in 0..FRAMES {
                rig.frame(|frame| {
                    let picture = frame.texture("picture", PICTURE);
                    let mut pass = frame.transfer("clear");
                    let picture = pass.destination(picture);
                    pass.parallel(move |gpu, _| {
                        let raw = gpu.texture(picture);
                        raw.map(|raw| host::clear(gpu.device(), gpu.command_buffer(), raw.image, raw.layout))
                    });
                    let mut pass = frame.raster("overlay");
                    let picture = pass.color(picture, Load::Keep);
                    pass.parallel(|_, _| ());
                    let computed = dispatch(frame, "computed", picture, true);
                    let bytes = frame.buffer("bytes", PICTURE.packed_bytes(PICTURE.whole()));
                    let mut pass = frame.transfer("copy");
                    let bytes = pass.source(computed).destination(bytes);
                    pass.native(move |gpu, _| {
                        let (from, to) = (gpu.texture(computed)?, gpu.buffer(bytes)?);
                        host::copy_out(gpu.device(), gpu.command_buffer(), from.image, from.layout, to);
                        Ok(())
                    });
                    drop(frame.read_back_buffer("result", bytes));
                });
            }
            assert_eq!(rig.driver.counts().secondaries_run, if threads > 1 { 2 * FRAMES } else { 0 });
        });
    }
}

#[test]
fn uniforms_uploads_and_read_backs_keep_their_memory_until_their_frame_retires() {
    everywhere(|rig| {
        let readbacks: Vec<_> = (0..40_u8)
            .map(|index| {
                rig.frame(|frame| {
                    // Large and then small, so that the rings grow and shrink.
                    let desc = PICTURE.scaled(if index < 4 { 6.0 } else { 1.0 });
                    let [source, target] = [frame.texture("source", desc), frame.texture("target", PICTURE)];
                    let source = frame.upload("upload", source, vec![index; desc.packed_bytes(desc.whole()) as usize]);
                    let mut pass = frame.fullscreen("show", &SHOW);
                    let target =
                        pass.set("gain", f32::from(index)).texture("source", source, Sampler::LINEAR).draw(target);
                    frame.read_back("result", target)
                })
            })
            .collect();
        rig.finish();
        assert!(readbacks.iter().all(has_arrived));
    });
}

#[test]
fn a_counted_draw_waits_for_its_arguments_and_its_count() {
    everywhere(|rig| {
        for _ in 0..FRAMES {
            rig.frame(|frame| draw_counted(frame));
        }
    });
}
