//! What a report and a tap show of a frame.

use framewright::report::{Fate, PassReport};
use framewright::*;

use crate::support::*;

fn sources<'a>(report: &'a Report, name: &str) -> Vec<Option<&'a str>> {
    let pass = report.passes.iter().find(|pass| pass.name == name).unwrap();
    pass.inputs.iter().map(|input| input.pass.map(|pass| report.passes[pass].name.as_str())).collect()
}

#[test]
fn an_edge_comes_from_the_last_writer_of_the_very_mip_level() {
    let renderer = one_frame(|frame, screen| {
        let pyramid = frame.texture("pyramid", PICTURE.mips(2));
        let large = draw_into(frame, "large", pyramid.mip(0), &[]);
        let small = draw_into(frame, "small", pyramid.mip(1), &[large]);
        let unread = draw(frame, "unread", PICTURE, &[large]);
        draw(frame, "dead end", PICTURE, &[unread]);
        draw_into(frame, "both", screen, &[small.whole()]);
    });
    let report = renderer.report().unwrap();
    assert_eq!(sources(&report, "unread"), [Some("large")]);
    assert_eq!(sources(&report, "both"), [Some("large"), Some("small")]);
    let unread = &report.passes[3];
    assert_eq!((unread.name.as_str(), unread.fate, unread.declared), ("unread", Fate::Culled, 2));
    assert!(unread.reasons[0].contains("\"dead end\"") && unread.declared_at.contains("support.rs:"));

    let of_pass = |pass: &PassReport| pass.barriers.len() + pass.releases.len();
    let listed = report.passes.iter().map(of_pass).sum::<usize>() + report.opening_barriers.len();
    assert_eq!(listed + report.closing_barriers.len(), report.barriers);
    assert!(report.closing_barriers[0].after.contains("Present"));
}

#[test]
fn a_taps_passes_run_between_a_write_and_the_next() {
    let renderer = one_frame(|frame, screen| {
        let first = draw(frame, "first", PICTURE, &[]);
        let second = frame.raster("second").color(first, Load::Keep);
        draw_into(frame, "last", screen, &[second]);
        frame.tap(|graph, tap| {
            if tap.usage.contains(Usage::SAMPLED) {
                let name = format!("after {}", tap.pass.as_ref().unwrap().1);
                let copy = draw(graph, &name, PICTURE, &[tap.texture]);
                _ = graph.read_back("read", copy);
            }
        });
    });
    assert_eq!(passes_run(&renderer), ["first", "after first", "read", "second", "after second", "read", "last"]);
}

#[test]
fn a_tap_hides_no_stale_handle() {
    let outcome = try_frame(|frame, screen| {
        let first = draw(frame, "first", PICTURE, &[]);
        _ = frame.raster("second").color(first, Load::Keep);
        draw_into(frame, "last", screen, &[first]);
        frame.tap(|graph, tap| _ = graph.read_back("read", tap.texture));
    });
    let error = outcome.err().unwrap();
    assert_eq!((error.kind(), error.pass()), (ErrorKind::StaleHandle, Some("last")));
    assert!(error.to_string().contains("\"second\""), "{error}");
}

#[test]
fn receiving_a_read_back_waits_for_it_and_one_that_never_ran_is_an_error() {
    let mut renderer = crate::log::renderer();
    let mut frame = renderer.frame();
    let [full, empty] = [PICTURE, PICTURE.sized(0, 0)].map(|desc| {
        let picture = draw(&mut frame, "picture", desc, &[]);
        frame.read_back("read", picture)
    });
    frame.submit(&mut ()).unwrap();
    assert_eq!(renderer.receive(full).unwrap().bytes.len() as u64, PICTURE_BYTES);
    assert_eq!(renderer.receive(empty).unwrap_err().kind(), ErrorKind::Invalid);
}
