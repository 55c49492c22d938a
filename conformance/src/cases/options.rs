//! Culling, threads, timings, and the switches for finding bugs.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use framewright::report::Fate;
use framewright::{Backend, Format, IndexFormat, Load, Optimize, Queue, RasterState, Rect, Report, Result, Timing};

use super::picture::{BLUE, GREEN, RED, WHITE, single, unorm};
use super::races::overlap;
use super::rig::{Rig, drawn_from, rgba};
use super::shaders::{probe, solid};
use super::work::{By, Work};

/// Two chains that meet at the end, checked against the CPU.
fn two_chains<B: Backend>(rig: &mut Rig<B>, work: &Work) -> Result<Report> {
    rig.race(1, |graph, _| {
        let starts = [1, 2].map(|seed| work.new_pattern(graph, seed));
        let [a, b] = starts.map(|start| (0..2).fold(start, |last, _| work.combine(graph, By::Draw, [&last; 2])));
        [work.combine(graph, By::Draw, [&a, &b])]
    })?;
    Ok(rig.report())
}

fn shares_memory(report: &Report) -> bool {
    let places: Vec<_> = report.resources.iter().filter_map(|resource| resource.memory).collect();
    places.iter().enumerate().any(|(index, &a)| places[..index].iter().any(|&b| overlap(a, b)))
}

pub fn an_unread_pass_is_culled_unless_it_has_a_side_effect<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    for (optimize, expected) in [(Optimize::Faithful, &["marked"][..]), (Optimize::None, &["unread", "marked"])] {
        rig.renderer.options().optimize = optimize;
        let (mut frame, mut ran) = (rig.renderer.frame::<Vec<&str>>(), Vec::new());
        for name in ["unread", "marked"] {
            let target = frame.texture(name, rgba(2, 2));
            let mut pass = frame.raster(name);
            _ = if name == "marked" { pass.side_effect() } else { &mut pass }.color(target, Load::Clear(single(RED)));
            pass.portable(move |_, ran| ran.push(name));
        }
        frame.submit(&mut ran)?;
        assert_eq!(ran, expected);
        let report = rig.report();
        let culled: Vec<_> = report.passes.iter().filter(|pass| pass.fate == Fate::Culled).collect();
        assert_eq!(culled.len(), 2 - expected.len());
        assert!(culled.iter().all(|pass| pass.name == "unread" && !pass.reasons.is_empty()));
    }
    Ok(())
}

pub fn parallel_passes_run_once_each_and_keep_their_place<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (paint, shade) = (solid(RasterState::default()), |x: u32| unorm([20 * x, 9, 0, 255]));
    for threads in [1, 4, 4, 2] {
        (rig.renderer.options().threads, rig.renderer.options().timing) = (threads, Timing::Passes);
        let (mut frame, mut calls) = (rig.renderer.frame::<[AtomicU32; 8]>(), <[AtomicU32; 8]>::default());
        let mut target = frame.texture("target", rgba(8, 1));
        for x in 0..8 {
            // Each clears all that lies to its right, so any other order shows.
            let mut pass = frame.raster("parallel");
            target = pass.viewport(Rect::new(x, 0, 8 - x, 1)).color(target, Load::Clear(single(shade(x))));
            pass.parallel(move |gpu, calls| {
                calls[x as usize].fetch_add(gpu.viewport().width, Ordering::Relaxed);
                gpu.texture(target).map(drop)
            });
            if x == 3 {
                target = frame.fullscreen("between", &paint).viewport(Rect::new(3, 0, 5, 1)).color(target, Load::Keep);
            }
        }
        let readback = frame.read_back("result", target);
        frame.submit(&mut calls)?;
        assert_eq!(calls.map(AtomicU32::into_inner), [8, 7, 6, 5, 4, 3, 2, 1]);
        rig.collect(vec![readback])?[0].expect("the columns", |x, _| if x == 3 { WHITE } else { shade(x) });
    }
    Ok(())
}

pub fn each_pass_is_timed_within_its_frame<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let work = Work::on(rig);
    for timing in [Timing::Off, Timing::Frame, Timing::Passes] {
        rig.renderer.options().timing = timing;
        let report = two_chains(rig, &work)?;
        let (frame, is_timed) = (rig.renderer.poll()?, timing != Timing::Off && rig.renderer.facts().timestamps);
        assert_eq!(rig.renderer.timings().map(|timings| timings.frame()), is_timed.then_some(frame));
        let Some(timings) = rig.renderer.timings() else { continue };
        let (names, times): (Vec<_>, Vec<_>) = timings.passes().unzip();
        let timed = report.passes.iter().filter(|_| timing == Timing::Passes);
        assert_eq!(names, timed.map(|pass| pass.name.as_str()).collect::<Vec<_>>());
        let timeline: Vec<_> = timings.timeline().collect();
        assert_eq!(timeline.iter().map(|pass| pass.length).collect::<Vec<_>>(), times);
        assert!(timeline.iter().all(|pass| pass.start <= timings.total()), "{timeline:?}");
        let on_main = timeline.iter().filter(|pass| pass.queue == Queue::Main);
        assert!(on_main.map(|pass| pass.start).is_sorted(), "{timeline:?}");
        let sum: Duration = times.iter().sum();
        assert!(!timings.total().is_zero() && sum.is_zero() == times.is_empty(), "{timings:?}");
        assert!(times.iter().all(|&time| time <= timings.total()), "{timings:?}");
    }
    Ok(())
}

pub fn no_aliasing_gives_each_transient_its_own_memory<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let work = Work::on(rig);
    assert!(shares_memory(&two_chains(rig, &work)?));
    rig.renderer.options().debugging.no_aliasing = true;
    assert!(!shares_memory(&two_chains(rig, &work)?));
    Ok(())
}

pub fn full_barriers_part_every_pass_from_the_last<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    rig.renderer.options().debugging.full_barriers = true;
    let report = two_chains(rig, &Work::on(rig))?;
    for pass in &report.passes[1..] {
        assert!(pass.barriers.iter().any(|barrier| barrier.resource.is_none()), "{pass:?}");
    }
    Ok(())
}

pub fn random_orders_differ_and_give_one_picture<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (work, mut orders) = (Work::on(rig), HashSet::new());
    for seed in 0..4 {
        rig.renderer.options().debugging.random_order = Some(seed);
        orders.insert(two_chains(rig, &work)?.passes.into_iter().map(|pass| pass.writes).collect::<Vec<_>>());
    }
    assert!(orders.len() > 1);
    Ok(())
}

pub fn poison_shows_the_texels_that_a_pass_forgot<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    rig.renderer.options().debugging.poison = true;
    let (paint, copy) = (solid(RasterState::default()), probe("sampler2D"));
    let pictures = rig.render_all(|graph| {
        let [bytes, floats] = [Format::Rgba8Unorm, Format::Rgba32Float].map(|format| {
            let target = graph.texture("half drawn", rgba(2, 1).format(format));
            graph.fullscreen("half", &paint).set("color", GREEN).set("bounds", [0.0, 0.0, 0.5, 1.0]).draw(target)
        });
        let cleared = graph.texture("cleared", rgba(2, 1));
        [
            graph.raster("clear").color(cleared, Load::Clear(single(BLUE))),
            drawn_from(graph, &copy, bytes, rgba(2, 1)),
            floats,
        ]
    })?;
    pictures[0].expect("a cleared target", |_, _| BLUE);
    pictures[1].expect("a forgotten half", |x, _| if x == 0 { GREEN } else { [1.0, 0.0, 1.0, 1.0] });
    let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&pictures[2].bytes);
    assert!(floats[..4] == single(GREEN) && floats[4].is_nan() && floats[5..] == [0.0, 1.0, 1.0], "{floats:?}");
    two_chains(rig, &Work::on(rig)).map(drop)
}

pub fn poison_is_ones_in_data_and_zeros_in_indices_and_arguments<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    rig.renderer.options().debugging.poison = true;
    let (paint, mut frame) = (solid(RasterState::default()), rig.renderer.frame());
    let buffers @ [_, indices, arguments] = ["data", "indices", "arguments"].map(|name| {
        let buffer = frame.buffer(name, 20);
        frame.upload_buffer("only the first word", buffer.slice(0..4), &[3_u32]).whole()
    });
    let target = frame.texture("target", rgba(2, 2));
    let mut pass = frame.raster("draw");
    let _ = pass.side_effect().indices(indices).indirect(arguments).color(target, Load::Clear(single(BLUE)));
    pass.encode(move |encoder| {
        encoder.pipeline(&paint).indices(indices, IndexFormat::U32).draw_indexed_indirect(arguments);
    });
    let readbacks = buffers.map(|buffer| frame.read_back_buffer("result", buffer));
    frame.submit(&mut ())?;
    rig.finish()?;
    let results = readbacks.map(|readback| readback.take().map(|data| bytemuck::pod_collect_to_vec(&data.bytes)));
    assert_eq!(results, [u32::MAX, 0, 0].map(|poison| Some(vec![3, poison, poison, poison, poison])));
    Ok(())
}
