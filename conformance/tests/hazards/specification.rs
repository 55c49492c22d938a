//! The checker's own rules, on plain Vulkan commands whose verdict the specification gives.

use std::cell::Cell;
use std::rc::Rc;

use ash::vk::{self, AccessFlags2 as Does, ImageLayout, PipelineStageFlags2 as Stage};
use framewright::{Queue, State};

use crate::checker::FaultKind::{self, *};
use crate::driver::Queues;
use crate::host::{self, transition};
use crate::passes::{PICTURE_BYTES, consume, draw, paint};
use crate::rig::{Form, Rig};

type Side = (Stage, Does);

const WRITTEN: Side = (Stage::CLEAR, Does::TRANSFER_WRITE);
const READ: Side = (Stage::COPY, Does::TRANSFER_READ);
const BY_COMPUTE: Side = (Stage::COMPUTE_SHADER, Does::NONE);

fn barrier(first: Side, second: Side) -> vk::MemoryBarrier2<'static> {
    let barrier = vk::MemoryBarrier2::default().src_stage_mask(first.0).src_access_mask(first.1);
    barrier.dst_stage_mask(second.0).dst_access_mask(second.1)
}

fn rig_with_buffers(queues: Queues) -> (Rig, [vk::Buffer; 2]) {
    let mut rig = Rig::new(queues, Form::Submitted);
    let buffers = [(); 2].map(|()| rig.buffer(State::ANY, State::ANY).buffer());
    (rig, buffers)
}

/// Fills a buffer, records each list of barriers as one command, and copies from the buffer.
fn fill_then_read(between: &[&[vk::MemoryBarrier2<'_>]]) -> Vec<FaultKind> {
    let (mut rig, [buffer, out]) = rig_with_buffers(Queues::One);
    rig.host.run(Queue::Main, |host, commands| {
        host::fill(&host.device, commands, buffer);
        between.iter().for_each(|barriers| host.barriers(commands, barriers, &[]));
        host::copy_buffer(&host.device, commands, buffer, out);
    });
    rig.fault_kinds()
}

#[test]
fn a_read_needs_the_write_made_available_and_visible() {
    assert_eq!(fill_then_read(&[&[barrier(WRITTEN, READ)]]), []);
    for (first, second) in [
        ((Stage::CLEAR, Does::NONE), READ),
        ((Stage::COPY, Does::TRANSFER_WRITE), READ),
        (WRITTEN, (Stage::COPY, Does::NONE)),
        (WRITTEN, (Stage::BLIT, Does::TRANSFER_READ)),
        ((Stage::BOTTOM_OF_PIPE, Does::MEMORY_WRITE), READ),
    ] {
        assert_eq!(fill_then_read(&[&[barrier(first, second)]]), [ReadAfterWrite], "{first:?} to {second:?}");
    }
}

#[test]
fn barriers_chain_only_in_order_and_through_a_common_stage() {
    let (flush, show) = (barrier(WRITTEN, BY_COMPUTE), barrier(BY_COMPUTE, READ));
    assert_eq!(fill_then_read(&[&[flush], &[show]]), []);
    assert_eq!(fill_then_read(&[&[show], &[flush]]), [ReadAfterWrite]);
    assert_eq!(fill_then_read(&[&[flush, show]]), [ReadAfterWrite]);

    let (vertex, fragment) = ((Stage::VERTEX_SHADER, Does::NONE), (Stage::FRAGMENT_SHADER, Does::NONE));
    assert_eq!(fill_then_read(&[&[barrier(WRITTEN, vertex)], &[barrier(fragment, READ)]]), []);
    assert_eq!(fill_then_read(&[&[barrier(WRITTEN, fragment)], &[barrier(vertex, READ)]]), [ReadAfterWrite]);
}

#[test]
fn a_write_after_a_read_needs_only_an_execution_dependency() {
    for (stage, expected) in [(Stage::COPY, &[][..]), (Stage::BLIT, &[WriteAfterRead])] {
        let (mut rig, [buffer, out]) = rig_with_buffers(Queues::One);
        rig.host.run(Queue::Main, |host, commands| {
            host::fill(&host.device, commands, buffer);
            host.barriers(commands, &[barrier(WRITTEN, READ)], &[]);
            host::copy_buffer(&host.device, commands, buffer, out);
            host.barriers(commands, &[barrier((stage, Does::NONE), (Stage::CLEAR, Does::NONE))], &[]);
            host::fill(&host.device, commands, buffer);
        });
        assert_eq!(rig.fault_kinds(), expected);
    }
}

#[test]
fn a_semaphore_orders_only_the_stages_that_wait_and_moves_no_ownership() {
    for (queues, stage, expected) in [
        (Queues::TwoOfOneFamily, Stage::COPY, &[][..]),
        (Queues::TwoOfOneFamily, Stage::COMPUTE_SHADER, &[ReadAfterWrite]),
        (Queues::TwoFamilies, Stage::COPY, &[Ownership]),
        (Queues::TwoFamilies, Stage::COPY | Stage::FRAGMENT_SHADER, &[Ownership, IllegalStage]),
    ] {
        let (mut rig, [buffer, out]) = rig_with_buffers(queues);
        let filled = rig.host.run(Queue::Main, |host, commands| host::fill(&host.device, commands, buffer));
        let commands = rig.host.begin(Queue::Compute);
        host::copy_buffer(&rig.host.device, commands, buffer, out);
        rig.host.submit(Queue::Compute, commands, &[filled.at(stage)]);
        assert_eq!(rig.fault_kinds(), expected);
    }
}

#[test]
fn a_transition_from_undefined_loses_the_contents() {
    for (old, expected) in [
        (ImageLayout::TRANSFER_DST_OPTIMAL, &[][..]),
        (ImageLayout::UNDEFINED, &[LostContents]),
        (ImageLayout::GENERAL, &[WrongLayout]),
    ] {
        let (mut rig, [out, _]) = rig_with_buffers(Queues::One);
        let image = rig.image(State::ANY, State::ANY).image();
        let painted = rig.host.paint(Queue::Main, image);
        rig.host.wait(painted);
        rig.host.run(Queue::Main, |host, commands| {
            let barrier = transition(image, old, ImageLayout::GENERAL).dst_stage_mask(READ.0).dst_access_mask(READ.1);
            host.barriers(commands, &[], &[barrier]);
            host::copy_out(&host.device, commands, image, ImageLayout::GENERAL, out);
        });
        assert_eq!(rig.fault_kinds(), expected);
    }
}

#[test]
fn reading_a_buffer_whose_memory_another_has_written_is_caught() {
    let (mut rig, [out, _]) = rig_with_buffers(Queues::One);
    let first = Rc::new(Cell::new(vk::Buffer::null()));
    rig.frame(|frame| {
        let found = first.clone();
        let [early, late] = [frame.buffer("early", PICTURE_BYTES), frame.buffer("late", 64)];
        let mut pass = frame.transfer("fill early");
        let early = pass.destination(early);
        pass.native(move |gpu, _| {
            found.set(gpu.buffer(early)?);
            host::fill(gpu.device(), gpu.command_buffer(), found.get());
            Ok(())
        });
        drop(frame.read_back_buffer("read early", early));
        let late = frame.fill("fill late", late, 0);
        drop(frame.read_back_buffer("read late", late));
    });
    rig.finish();
    rig.host.run(Queue::Main, |host, commands| host::copy_buffer(&host.device, commands, first.get(), out));
    assert_eq!(rig.fault_kinds(), [LostContents]);
}

#[test]
fn retiring_a_frame_that_has_not_finished_is_caught() {
    let mut rig = Rig::new(Queues::One, Form::HostCommandBuffer);
    for index in 0..3_u8 {
        rig.frame(|frame| {
            let bytes = frame.buffer("bytes", 1);
            let bytes = frame.upload_buffer("upload", bytes, &[index]);
            frame.transfer("keep").side_effect().source(bytes);
            let scene = paint(frame, "scene");
            let drawn = draw(frame, "drawn", scene);
            consume(frame, drawn);
        });
        // SAFETY: it is untrue, but this driver only reports what follows.
        unsafe { rig.renderer.backend().retire(framewright::FrameId(u64::MAX)) };
    }
    rig.host.wait_for_all();
    let faults = rig.verdict();
    assert!(faults.iter().any(|fault| fault.kind == InFlight && fault.message.contains("ring")), "{faults:?}");
}

#[test]
fn an_object_that_is_destroyed_in_flight_or_never_is_caught() {
    let mut rig = Rig::new(Queues::One, Form::Submitted);
    let buffer = rig.renderer.backend().allocate_buffer(4, framewright::Usage::BUFFER).unwrap();
    rig.host.run(Queue::Main, |host, commands| host::fill(&host.device, commands, buffer.buffer()));
    drop(buffer);
    // SAFETY: the device is alive.
    unsafe { rig.host.device.create_sampler(&Default::default(), None) }.unwrap();
    assert_eq!(rig.fault_kinds(), [InFlight, Leak, Misuse]);
}
