//! The host's own images and buffers, with its own commands before and after the frame.

use ash::vk::{self, ImageLayout, PipelineStageFlags2 as Stage};
use framewright::{Access, Graph, Layout, Load, Queue, Rect, State, Texture};

use crate::checker::{Contents, FaultKind};
use crate::driver::Queues;
use crate::host;
use crate::passes::*;
use crate::rig::{Form, Rig, everywhere};

const PAINTED: State = State::new(Access::COPY_WRITE, Layout::CopyDestination);
const COPIED_NEXT: State = State::new(Access::COPY_READ, Layout::CopySource);

/// Things that a frame may do with an imported picture. None loses any of it.
const USES: [fn(&mut Graph<'_>, Texture); 7] = [
    |_, _| {},
    consume,
    |graph, picture| {
        let _ = graph.raster("patch").viewport(Rect::new(8, 8, 8, 8)).color(picture, CLEAR);
    },
    |graph, picture| {
        let computed = dispatch(graph, "computed", picture, true);
        consume(graph, computed);
    },
    |graph, picture| {
        let scene = paint(graph, "scene");
        dispatch_into(graph, scene, picture, true);
    },
    |graph, picture| {
        let copy = dispatch(graph, "copy", picture, true);
        draw_into(graph, copy, picture);
    },
    |graph, picture| {
        let copy = draw(graph, "copy", picture);
        dispatch_into(graph, copy, picture, true);
    },
];

/// Each way for a resource to enter and leave. A frame that is recorded for one queue can reach only the main one.
fn crossings() -> impl Iterator<Item = (Queues, Form, Queue, Queue)> {
    let queues = [Queue::Main, Queue::Compute];
    let setups = Queues::ALL.into_iter().flat_map(|queues| Form::ALL.map(|form| (queues, form)));
    setups
        .flat_map(move |(all, form)| {
            queues.into_iter().flat_map(move |entry| queues.map(|exit| (all, form, entry, exit)))
        })
        .filter(|&(queues, form, entry, exit)| {
            (queues != Queues::One && form != Form::HostCommandBuffer) || [entry, exit] == [Queue::Main; 2]
        })
}

#[test]
fn a_painted_image_survives_while_the_graph_changes_shape() {
    everywhere(|rig| {
        let mut import = rig.image(PAINTED, State::SAMPLED);
        rig.host.paint(Queue::Main, import.image());
        for using in USES.iter().chain(USES.iter().rev()) {
            rig.frame(|frame| {
                let picture = frame.import("painted", &import);
                using(frame, picture);
            });
            assert_eq!(rig.driver.parts(import.image()), [(ImageLayout::SHADER_READ_ONLY_OPTIMAL, Contents::Whole)]);
            // SAFETY: the last frame left it so.
            import = unsafe { import.restate(State::SAMPLED, State::SAMPLED) };
        }
    });
}

#[test]
fn an_image_enters_and_leaves_on_either_queue() {
    for crossing @ (queues, form, entry, exit) in crossings() {
        for (index, using) in USES.iter().enumerate() {
            for next in [COPIED_NEXT, PAINTED] {
                let mut rig = Rig::new(queues, form);
                let (import, out) = (rig.image(PAINTED.on(entry), next.on(exit)), rig.buffer(State::ANY, State::ANY));
                rig.host.paint(entry, import.image());
                rig.frame(|frame| {
                    let picture = frame.import("painted", &import);
                    using(frame, picture);
                });
                assert_eq!(rig.driver.parts(import.image())[0].1, Contents::Whole);
                rig.host.run(exit, |host, commands| match next {
                    PAINTED => host::clear(&host.device, commands, import.image(), ImageLayout::TRANSFER_DST_OPTIMAL),
                    _ => host::copy_out(
                        &host.device,
                        commands,
                        import.image(),
                        ImageLayout::TRANSFER_SRC_OPTIMAL,
                        out.buffer(),
                    ),
                });
                rig.assert_sound((crossing, index, next));
            }
        }
    }
}

#[test]
fn a_buffer_enters_and_leaves_on_either_queue() {
    for crossing @ (queues, form, entry, exit) in crossings() {
        for (is_read, is_written) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut rig = Rig::new(queues, form);
            let (import, out) =
                (rig.buffer(PAINTED.on(entry), COPIED_NEXT.on(exit)), rig.buffer(State::ANY, State::ANY));
            rig.host.run(entry, |host, commands| host::fill(&host.device, commands, import.buffer()));
            rig.frame(|frame| {
                let buffer = frame.import_buffer("filled", &import);
                let _readback = is_read.then(|| frame.read_back_buffer("read", buffer));
                let _patched = is_written.then(|| frame.fill("patch", buffer.slice(64..128), 0));
            });
            rig.host
                .run(exit, |host, commands| host::copy_buffer(&host.device, commands, import.buffer(), out.buffer()));
            rig.assert_sound((crossing, is_read, is_written));
        }
    }
}

/// The second queue stands in for the display, which holds the image until it signals the acquire's semaphore.
fn acquire_and_use(form: Form, entry: State, using: fn(&mut Graph<'_>, Texture)) -> Rig {
    let mut rig = Rig::new(Queues::TwoOfOneFamily, form);
    let import = rig.image(entry, State::PRESENT);
    let acquired = rig.host.paint(Queue::Compute, import.image());
    rig.waits = vec![acquired.at(Stage::COLOR_ATTACHMENT_OUTPUT)];
    rig.frame(|frame| {
        let screen = frame.import("screen", &import);
        using(frame, screen);
    });
    assert_eq!(rig.driver.parts(import.image())[0].0, vk::ImageLayout::PRESENT_SRC_KHR);
    rig
}

fn scene_then_interface(graph: &mut Graph<'_>, screen: Texture) {
    let screen = graph.raster("scene").color(screen, CLEAR);
    let _ = graph.raster("interface").color(screen, Load::Keep);
}

#[test]
fn the_first_barrier_of_a_swapchain_image_chains_to_the_acquire() {
    let cleared: fn(&mut Graph<'_>, Texture) = |graph, screen| {
        let _ = graph.clear("clear", screen, [0.0; 4]);
    };
    let computed: fn(&mut Graph<'_>, Texture) = |graph, screen| {
        let source = round_trip(graph);
        dispatch_into(graph, source, screen, false);
    };
    for form in [Form::HostCommandBuffer, Form::Batches] {
        for (index, using) in [scene_then_interface, cleared, computed, USES[0], USES[4]].into_iter().enumerate() {
            acquire_and_use(form, State::ACQUIRED, using).assert_sound((form, index));
        }
    }
}

#[test]
fn a_first_barrier_that_misses_the_acquire_is_caught() {
    let rig = acquire_and_use(Form::HostCommandBuffer, State::default(), scene_then_interface);
    assert_eq!(rig.fault_kinds(), [FaultKind::WriteAfterWrite]);
}

#[test]
fn a_scene_and_an_interface_share_one_clear() {
    let rig = acquire_and_use(Form::Batches, State::ACQUIRED, scene_then_interface);
    assert_eq!((rig.driver.counts().clearing_loads, rig.driver.counts().render_passes), (1, 1));
    rig.assert_sound("scene, then interface");
}
