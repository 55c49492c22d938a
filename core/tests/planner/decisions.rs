//! Culling, ordering, merging, aliasing, barriers and the plan cache.

use framewright::report::Fate;
use framewright::*;

use crate::log::{Command, Log, renderer};
use crate::support::*;

#[test]
fn a_pass_that_nothing_reads_is_culled_with_the_reason_unless_it_is_a_side_effect() {
    let renderer = one_frame(|frame, screen| {
        let feeds_dead = draw(frame, "feeds dead", PICTURE, &[]);
        draw(frame, "dead", PICTURE, &[feeds_dead]);
        let probe = frame.texture("probe", PICTURE);
        _ = frame.raster("probe").side_effect().color(probe, BLACK);
        let screen = draw_into(frame, "painted over", screen, &[]);
        draw_into(frame, "final", screen, &[]);
    });
    assert_eq!(passes_run(&renderer), ["probe", "final"]);
    let report = renderer.report().unwrap();
    let dead = report.passes.iter().find(|pass| pass.name == "dead").unwrap();
    assert_eq!((dead.fate, report.passes_declared, report.passes_run), (Fate::Culled, 5, 2));
    assert!(dead.reasons[0].contains("nothing reads"));
}

#[test]
fn usage_and_stores_are_inferred() {
    let renderer = one_frame(|frame, screen| {
        let (color, depth) = (frame.texture("color", PICTURE), frame.texture("depth", DEPTH));
        let mut pass = frame.raster("scene");
        let color = pass.color(color, BLACK);
        _ = pass.depth(depth, Load::Clear(1.0));
        draw_into(frame, "show", screen, &[color]);
    });
    let log = renderer.backend().observer();
    assert_eq!(
        log.usages,
        [("color".to_owned(), Usage::ATTACHMENT | Usage::SAMPLED), ("depth".to_owned(), Usage::ATTACHMENT)]
    );
    let Some(Command::Rendering(colors, Some(depth))) =
        log.commands.iter().find(|command| matches!(command, Command::Rendering(..)))
    else {
        panic!()
    };
    assert!(colors[0].store && !depth.store);
}

#[test]
fn a_chain_of_any_length_takes_two_pictures_and_two_textures() {
    let renderer = one_frame(|frame, screen| {
        let last =
            (0..100).fold(draw(frame, "first", PICTURE, &[]), |input, _| draw(frame, "effect", PICTURE, &[input]));
        draw_into(frame, "show", screen, &[last]);
    });
    let report = renderer.report().unwrap();
    assert_eq!(
        [report.bytes_unaliased, report.bytes_allocated, report.bytes_lower_bound],
        [101, 2, 2].map(|count| count * PICTURE_BYTES)
    );
    assert_eq!(renderer.backend().observer().usages.len(), 2);
}

#[test]
fn a_new_tenant_waits_for_the_last_read_of_the_old_one() {
    let renderer = one_frame(|frame, screen| {
        let old = draw(frame, "old", PICTURE, &[]);
        let middle = frame.texture("middle", PICTURE);
        let middle = frame.compute("read old").sample(old).write_storage(middle);
        let new = draw(frame, "new", PICTURE.format(Format::R32Float), &[middle]);
        draw_into(frame, "show", screen, &[new]);
    });
    let barrier =
        barriers_before(&renderer, "new").into_iter().find(|barrier| barrier.from == Layout::Undefined).unwrap();
    assert_eq!((barrier.before, barrier.after), (Access::COMPUTE_SAMPLE, Access::COLOR_ATTACHMENT));
}

#[test]
fn readers_in_several_stages_share_one_barrier_and_the_next_write_waits_for_all() {
    let renderer = one_frame(|frame, screen| {
        let shared = draw(frame, "write", PICTURE, &[]);
        let first = draw(frame, "fragment", PICTURE, &[shared]);
        let second = frame.texture("second", PICTURE);
        let second = frame.compute("compute").sample(shared).write_storage(second);
        let shared = draw_into(frame, "rewrite", shared, &[]);
        draw_into(frame, "show", screen, &[first, second, shared]);
    });
    let both = Access::FRAGMENT_SAMPLE | Access::COMPUTE_SAMPLE;
    assert!(barriers_before(&renderer, "fragment").iter().any(|barrier| barrier.after == both));
    assert_eq!(barriers_before(&renderer, "compute"), []);
    assert_eq!(barriers_before(&renderer, "rewrite")[0].before, both);
}

#[test]
fn independent_neighbours_share_one_batch_of_barriers() {
    let renderer = one_frame(|frame, screen| {
        let inputs = ["a", "b", "c"].map(|name| draw(frame, name, PICTURE, &[]));
        draw_into(frame, "show", screen, &inputs);
    });
    assert_eq!(["a", "b", "c"].map(|pass| barriers_before(&renderer, pass).len()), [3, 0, 0]);
}

#[test]
fn each_mip_level_has_its_own_transition() {
    let renderer = one_frame(|frame, screen| {
        let pyramid = frame.texture("pyramid", PICTURE.mips(3));
        let base = draw_into(frame, "0", pyramid.mip(0), &[]);
        let half = draw_into(frame, "1", pyramid.mip(1), &[base]);
        let quarter = draw_into(frame, "2", pyramid.mip(2), &[half]);
        draw_into(frame, "show", screen, &[quarter.whole()]);
    });
    let to_sampled = |pass| {
        barriers_before(&renderer, pass)
            .iter()
            .filter(|barrier| barrier.to == Layout::ReadOnly)
            .map(|barrier| barrier.range.mip_levels())
            .collect::<Vec<_>>()
    };
    assert_eq!(["1", "2", "show"].map(to_sampled).concat(), [0..1, 1..2, 2..3]);
}

#[test]
fn adjacent_passes_on_the_same_attachments_merge_even_if_the_later_only_tests_depth() {
    let renderer = one_frame(|frame, screen| {
        let (sprite, depth) = (draw(frame, "sprite", PICTURE, &[]), frame.texture("depth", DEPTH));
        let mut pass = frame.raster("opaque");
        let (screen, depth) = (pass.color(screen, BLACK), pass.depth(depth, Load::Clear(1.0)));
        let screen = frame.raster("glass").depth_test(depth).sample(sprite).color(screen, Load::Keep);
        _ = frame.raster("soft particles").depth_test(depth).sample(depth).color(screen, Load::Keep);
    });
    let report = renderer.report().unwrap();
    assert_eq!(
        report.passes.iter().map(|pass| pass.fate).collect::<Vec<_>>(),
        [Fate::Ran, Fate::Ran, Fate::Merged, Fate::Ran]
    );
    assert!(report.passes[3].reasons[0].contains("barrier"));
}

#[test]
fn async_work_keeps_its_memory_to_itself_while_the_main_queue_goes_on() {
    let renderer = one_frame(|frame, screen| {
        let (input, result) = (draw(frame, "input", PICTURE, &[]), frame.texture("result", PICTURE));
        let result = frame.compute("async").async_compute().sample(input).write_storage(result);
        let beside = draw(frame, "beside", PICTURE, &[]);
        draw_into(frame, "join", screen, &[result, beside]);
    });
    assert!(!commands_before(&renderer, "beside").contains(&Command::Await));
    assert!(commands_before(&renderer, "join").contains(&Command::Await));
    assert_eq!(renderer.report().unwrap().bytes_allocated, 3 * PICTURE_BYTES);
}

#[test]
fn pictures_are_flipped_only_where_conventions_meet() {
    let flips = |effect: Convention| {
        let mut renderer = renderer();
        let mut image = swapchain_image(&renderer, PICTURE);
        image.convention = Convention::BottomUp;
        let mut frame = renderer.frame();
        let (screen, scene) = (frame.import("screen", &image), frame.texture("scene", PICTURE));
        let scene = frame.raster("scene").convention(Convention::BottomUp).color(scene, BLACK);
        _ = frame.raster("effect").convention(effect).sample(scene).color(screen, BLACK);
        frame.submit(&mut ()).unwrap();
        renderer.backend().observer().commands.iter().filter(|&command| *command == Command::Flip).count()
    };
    assert_eq!([Convention::BottomUp, Convention::TopDown].map(flips), [0, 2]);
}

fn run_effect(renderer: &mut Renderer<Log>, pipeline: &Pipeline, desc: TextureDesc, gain: f32) {
    let image = swapchain_image(renderer, desc);
    let mut frame = renderer.frame();
    let screen = frame.import("screen", &image);
    let scene = draw(&mut frame, &format!("scene at {gain}"), screen.desc().scaled(0.25), &[]);
    _ = frame.fullscreen("effect", pipeline).texture("source", scene, Sampler::LINEAR).set("gain", gain).draw(screen);
    frame.submit(&mut ()).unwrap();
}

#[test]
fn uniforms_names_and_imported_handles_do_not_make_a_new_plan() {
    let (mut renderer, pipeline) = (renderer(), Pipeline::new(&program()));
    for gain in [1.0_f32, 2.0, 3.0] {
        run_effect(&mut renderer, &pipeline, PICTURE, gain);
        assert!(
            renderer
                .backend()
                .observer()
                .commands
                .contains(&Command::Uniforms([gain, 0.0, 0.0, 0.0].map(f32::to_ne_bytes).concat()))
        );
    }
    assert_eq!(renderer.plans_made(), 1);
    for desc in [PICTURE.scaled(2.0), PICTURE, PICTURE.scaled(2.0)] {
        run_effect(&mut renderer, &pipeline, desc, 1.0);
    }
    assert_eq!(renderer.plans_made(), 2);
}

#[test]
fn an_empty_target_skips_its_passes() {
    let (mut renderer, pipeline) = (renderer(), Pipeline::new(&program()));
    run_effect(&mut renderer, &pipeline, PICTURE.sized(800, 0), 1.0);
    assert_eq!(renderer.backend().observer().commands, []);
}

#[test]
fn a_thousand_sizes_leave_the_pools_bounded_and_trimming_empties_them() {
    let (mut renderer, pipeline) = (renderer(), Pipeline::new(&program()));
    for step in 0..1000 {
        run_effect(&mut renderer, &pipeline, PICTURE.sized(4096 - step * 4, 512), 1.0);
        assert!(renderer.census().objects < 300);
    }
    assert!(renderer.census().bytes < 200 * 128 * 4, "the heap has shrunk with the window");
    drop(pipeline);
    renderer.trim().unwrap();
    assert_eq!(renderer.census(), backend::Census::default());
}

#[test]
fn a_random_order_is_legal_and_follows_its_seed() {
    let order = |seed| {
        let mut renderer = renderer();
        renderer.options().debugging.random_order = Some(seed);
        let mut frame = renderer.frame();
        let inputs = ["a", "b", "c", "d"].map(|name| draw(&mut frame, name, PICTURE, &[]));
        let sum = draw(&mut frame, "e", PICTURE, &inputs);
        _ = frame.read_back("f", sum);
        frame.submit(&mut ()).unwrap();
        passes_run(&renderer).concat()
    };
    let orders: std::collections::BTreeSet<_> = (0..20).map(order).collect();
    assert!(orders.len() > 5 && orders.iter().all(|order| order.len() == 6 && order.ends_with("ef")));
    assert_eq!(order(7), order(7));
}

#[test]
fn a_history_has_a_past_only_after_a_recorded_write_and_at_the_size_of_that() {
    let (mut renderer, history) = (renderer(), History::new());
    let mut past_size = |desc, records: bool| {
        let mut frame = renderer.frame();
        let sides = frame.history("sum", &history, desc);
        draw_into(&mut frame, "blend", sides.next, sides.previous.as_slice());
        if records {
            frame.submit(&mut ()).unwrap();
        }
        sides.previous.map(|past| past.size())
    };
    let large = PICTURE.scaled(2.0);
    let frames = [(PICTURE, false), (PICTURE, true), (PICTURE, true), (PICTURE, true), (large, true), (large, true)];
    let [old, new] = [PICTURE, large].map(|desc| Some([desc.width, desc.height]));
    assert_eq!(frames.map(|(desc, records)| past_size(desc, records)), [None, None, old, old, old, new]);
}

#[test]
fn a_report_survives_json_with_its_documented_keys() {
    let renderer = one_frame(|frame, screen| {
        let scene = draw(frame, "a\"b </script>", PICTURE, &[]);
        draw_into(frame, "show", screen, &[scene]);
    });
    let report = renderer.report().unwrap();
    let json = serde_json::to_value(&report).unwrap();
    for key in ["version", "passes_declared", "passes_run", "bytes_unaliased", "bytes_allocated", "bytes_lower_bound"] {
        assert!(json[key].as_u64().is_some_and(|number| number > 0), "{key}");
    }
    assert_eq!(serde_json::from_value::<Report>(json).unwrap(), report);
}
