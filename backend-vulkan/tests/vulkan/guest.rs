use framewright::{ErrorKind, Format, History, Load, Queue, Sampler, TextureDesc, Usage};
use framewright_vulkan::Target;

use crate::common::{Kit, SMALL, fullscreen, run};
use crate::host::Host;

#[test]
fn a_frame_in_the_hosts_command_buffer_retires_when_the_host_says() {
    let (host, kit) = (Host::new(), Kit::new());
    let mut renderer = host.guest();
    for levels in 0..4 {
        let commands = host.begin();
        let mut frame = renderer.frame();
        let result = kit.relay(&mut frame, levels);
        // SAFETY: the command buffer is recording, and is submitted next.
        let id = frame.record(unsafe { Target::command_buffer(commands) }, &mut ()).unwrap();
        host.end(commands);
        host.wait_idle();

        assert!(renderer.wait(id).unwrap_err().to_string().contains("`retire`"));
        assert!(result.take().is_none());
        // SAFETY: the queue is idle.
        unsafe { renderer.backend().retire(id) };
        renderer.wait(id).unwrap();
        assert_eq!(result.take().unwrap().bytes, Kit::relayed(levels));
    }
}

#[test]
fn batches_come_in_an_order_that_the_host_can_submit() {
    let (host, kit) = (Host::new(), Kit::new());
    let mut renderer = host.guest();
    for levels in 0..4 {
        let mut frame = renderer.frame();
        let result = kit.relay(&mut frame, levels);
        // SAFETY: the batches are submitted next.
        let id = frame.record(unsafe { Target::batches() }, &mut ()).unwrap();
        assert!(renderer.wait(id).is_err(), "waiting for what is not submitted must not hang");

        let batches = renderer.backend().batches();
        let mut queues: Vec<_> = batches.iter().map(|batch| batch.queue()).collect();
        queues.dedup();
        assert_eq!(queues, [Queue::Main, Queue::Compute, Queue::Main, Queue::Compute, Queue::Main]);
        for (index, batch) in batches.iter().enumerate() {
            for wait in batch.waits() {
                let mut earlier = batches[..index].iter().flat_map(|batch| batch.signals());
                assert!(earlier.any(|signal| (signal.semaphore, signal.value) == (wait.semaphore, wait.value)));
            }
            host.submit(batch.submit_info());
        }
        host.wait_idle();
        renderer.wait(id).unwrap();
        assert_eq!(result.take().unwrap().bytes, Kit::relayed(levels));
    }
}

#[test]
fn each_failed_allocation_is_an_error_that_leaves_the_renderer_working() {
    let (host, kit) = (Host::new(), Kit::new());
    for failing in 1.. {
        let mut renderer = host.guest();
        let mut ledger = host.ledger.lock().unwrap();
        assert_eq!(ledger.live_bytes, 0);
        ledger.failing_call = Some(ledger.calls + failing);
        drop(ledger);

        let mut frame = renderer.frame();
        let _result = kit.relay(&mut frame, 3);
        let Err(error) = frame.submit(&mut ()) else {
            // A heap, a read-back buffer and the two rings.
            assert!(failing > 4);
            break;
        };
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert_eq!(run(&mut renderer, |graph| kit.relay(graph, 3)), Kit::relayed(3));
    }
}

#[test]
fn a_large_heap_takes_exactly_its_size() {
    let host = Host::new();
    let mut renderer = host.guest();
    let mut frame = renderer.frame();
    let target = frame.texture("target", TextureDesc::new(512, 256, Format::Rgba8Unorm));
    let _ = frame.raster("clear").side_effect().color(target, Load::Clear([0.0; 4]));
    frame.submit(&mut ()).unwrap();

    let ledger = host.ledger.lock().unwrap();
    assert!(ledger.live_bytes >= 512 * 256 * 4);
    assert_eq!([ledger.capacity(), renderer.census().bytes], [ledger.live_bytes; 2]);
}

#[test]
fn staging_is_used_again_and_shrinks_after_a_spike() {
    const SPIKE: usize = 8 << 20;
    let host = Host::new();
    let mut renderer = host.guest();
    let buffer = renderer.backend().allocate_buffer(SPIKE as u64, Usage::COPY).unwrap();
    let mut upload = |bytes: usize, frames| {
        for _ in 0..frames {
            let mut frame = renderer.frame();
            let target = frame.import_buffer("buffer", &buffer).slice(0..bytes as u64);
            let _ = frame.upload_buffer("upload", target, &vec![7_u8; bytes]);
            let id = frame.submit(&mut ()).unwrap();
            renderer.wait(id).unwrap();
        }
        let ledger = host.ledger.lock().unwrap();
        (ledger.live_bytes, ledger.calls)
    };
    let settled = upload(100, 4);
    assert_eq!(upload(100, 50), settled);
    assert!(upload(SPIKE, 1).0 > settled.0 + SPIKE as u64 / 2);
    assert_eq!(upload(100, 50).0, settled.0);
}

#[test]
fn a_border_that_the_device_cannot_give_is_an_error() {
    let (host, probe) = (Host::new(), fullscreen(include_str!("probe.frag")));
    let mut renderer = host.guest();
    let mut frame = renderer.frame();
    let (source, target) = (Kit::upload(&mut frame), frame.texture("target", SMALL));
    let orange = Sampler::NEAREST.border([255, 128, 0, 255]);
    let _ = frame.fullscreen("probe", &probe).side_effect().texture("source", source, orange).draw(target);
    let error = frame.submit(&mut ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("VK_EXT_custom_border_color"), "{error}");
}

#[test]
fn an_empty_buffer_has_no_length_without_null_descriptors() {
    let (host, count) = (Host::new(), fullscreen(include_str!("count.frag")));
    let mut renderer = host.guest();
    for words in [3, 0] {
        let bytes = run(&mut renderer, |graph| {
            let (list, target) = (graph.buffer("list", 4 * u64::from(words)), graph.texture("target", SMALL));
            let list = graph.fill("fill", list, 1);
            let mut pass = graph.fullscreen("count", &count);
            _ = pass.buffer("list", list);
            let target = pass.draw(target);
            graph.read_back("result", target)
        });
        assert_eq!(bytes, [words + 1; 256]);
    }
}

#[test]
fn a_thousand_dynamic_sizes_ask_the_hosts_allocator_for_nothing() {
    let (host, kit, history) = (Host::new(), Kit::new(), History::new());
    let mut renderer = host.guest();
    let mut steady = None;
    for index in 0..1010 {
        let desc = SMALL.sized(1 + index * 7 % 200, 1 + index * 11 % 150).up_to(200, 150);
        let mut frame = renderer.frame();
        let sides = frame.history("past", &history, desc);
        let scene = frame.texture("scene", desc);
        let scene = match sides.previous {
            Some(past) => kit.invert(&mut frame, past, scene),
            None => frame.raster("start").color(scene, Load::Clear([0.0; 4])),
        };
        _ = kit.invert(&mut frame, scene, sides.next);
        frame.submit(&mut ()).unwrap();

        // The first frames have no past, and fill the rings.
        if index >= 10 {
            let now = (renderer.plans_made(), host.ledger.lock().unwrap().calls);
            assert_eq!(now, *steady.get_or_insert(now), "plans and allocations in frame {index}");
        }
    }
}
