use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use framewright::{Filter, Format, PersistentTexture, Pipeline, Promotion, Report, Sampler};
use framewright_inspect::Inspection;
use framewright_shader::{Compiler, Optimizer, Source};
use serde_json::{Value, json};

use crate::support::*;

const HOSTILE: [&str; 8] = [
    "</script><marquee>",
    "a\"b",
    "<!--<script>",
    "<img src=x onerror=alert(1)>",
    "back\\slash \\N \\",
    "&amp; {data} ${x} `",
    "\"]; p0 -> p0 [label=\"",
    "__proto__ \u{2028}é漢",
];
const PASSES: usize = 300;

/// Two long branches, of which one ends in NaN, and a culled pass. The first passes and textures have hostile names.
static LARGE: LazyLock<Inspection> = LazyLock::new(|| {
    let screens = [(); 2].map(|()| PersistentTexture::new(SMALL.format(Format::Rgba32Float)));
    inspect(&mut vulkan(), |graph| {
        let mut ends = [None; 2];
        for (index, name) in names().iter().enumerate().take(PASSES - 3) {
            let desc = SMALL.sized(8 + index as u32 % 5 * 8, 6).format(Format::Rgba32Float);
            let target = graph.texture(name, desc);
            ends[index % 2] = Some(match ends[index % 2] {
                Some(source) => graph.blit(name, source, target, Filter::Nearest),
                None => graph.clear(name, target, [0.5; 4]),
            });
        }
        let [left, right] = [0, 1].map(|side| graph.persistent("screen", &screens[side]));
        _ = graph.blit("left", ends[0].unwrap(), left, Filter::Nearest);
        let mut pass = graph.raster("right");
        _ = pass.sample(ends[1].unwrap()).color(right, framewright::Load::Clear([f32::NAN; 4]));
        let unread = graph.texture("unread", SMALL);
        _ = graph.clear("unread", unread, [0.0; 4]);
    })
});

fn names() -> Vec<String> {
    let steps = (HOSTILE.len()..PASSES - 3).map(|index| format!("step {index}"));
    HOSTILE.map(String::from).into_iter().chain(steps).chain(["left", "right", "unread"].map(String::from)).collect()
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; ./dev setup installs it"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What `drive.js` saw of the page.
fn browse(page: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    fs::write(&path, format!("{page}<script>{}</script>", include_str!("drive.js"))).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1400,900"]);
    // Chromium refuses to start its sandbox as root.
    if output(Command::new("id").arg("-u")).trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    let dom = output(chromium.arg(format!("--user-data-dir={}", folder.path().display())).arg("--dump-dom").arg(path));
    let seen = dom.split("data-seen=\"").nth(1).and_then(|rest| rest.split('"').next()).expect("the scripts finish");
    serde_json::from_slice(&BASE64_STANDARD.decode(seen).unwrap()).unwrap()
}

#[test]
fn the_page_of_300_passes_works_in_a_browser_and_names_stay_text() {
    let (inspection, names) = (&*LARGE, names());
    let (report, seen) = (&inspection.report, browse(&inspection.to_html()));
    assert_eq!((&seen["errors"], &seen["injected"]), (&json!([]), &json!(0)));
    assert_eq!((&seen["nodes"], &seen["headings"]), (&json!(names), &json!(names[..20])));
    assert_eq!((&seen["edges"], &seen["nodes_overlapping"]), (&json!(PASSES - 3), &json!(0)));
    assert_eq!((&seen["found"], &seen["isolated"]), (&json!(["step 277", true]), &json!(149)));
    assert_eq!((&seen["faulty"], &seen["pictures"]), (&json!(["right"]), &json!(PASSES - 1)));
    assert!(seen["width"].as_f64().unwrap() < 900.0, "two branches need no scrolling sideways");
    assert!(seen["overview"].as_str().unwrap().contains("right 48 NaN"));

    let bytes = |index: usize| report.resources[index].memory.map(|at| (at.heap, at.offset, at.offset + at.bytes));
    let (heap, start, end) = bytes(20).unwrap();
    let shares =
        |&index: &usize| index != 20 && bytes(index).is_some_and(|at| at.0 == heap && at.1 < end && start < at.2);
    let sharing: Vec<_> = (0..report.resources.len()).filter(shares).collect();
    assert!(!sharing.is_empty());
    assert_eq!(seen["sharing"], json!(sharing));
    assert_eq!((&seen["blocks"], &seen["blocks_overlapping"]), (&json!(PASSES - 3), &json!(0)));

    let rows = |view: &str| seen[view].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
    assert_eq!(["passes", "resources", "barriers"].map(|view| rows(view).count()), [PASSES, PASSES, report.barriers]);
    assert!(rows("passes").any(|row| row.contains("unread") && row.contains("nothing reads what it writes")));
}

#[test]
fn fused_passes_keep_their_place_and_their_pictures_and_each_rewrite_has_its_reason() {
    let source = Source::new("halve.frag", include_str!("halve.frag"));
    let halve = Pipeline::new(&Compiler::new().fullscreen(&source).unwrap());
    let (input, screen) = (PersistentTexture::with_texels(SMALL, [200; 8 * 6 * 4]), PersistentTexture::new(SMALL));
    let mut renderer = gl();
    renderer.set_rewriter(Optimizer::new());
    (renderer.options().waits_for_kernels, renderer.options().promotion) = (true, Promotion::Never);
    let inspection = inspect(&mut renderer, |graph| {
        let targets = [graph.texture("a", SMALL), graph.texture("b", SMALL), graph.persistent("screen", &screen)];
        let mut picture = graph.persistent("input", &input);
        for (name, target) in HOSTILE.into_iter().zip(targets) {
            picture = graph.fullscreen(name, &halve).texture("source", picture, Sampler::NEAREST).draw(target);
        }
    });
    let drawn = inspection.thumbnails.iter().filter_map(|found| Some((found.pass?, found.range?[0])));
    let levels = drawn.map(|(pass, level)| (inspection.report.passes[pass].name.as_str(), (level * 255.0).round()));
    assert_eq!(levels.collect::<Vec<_>>(), [(HOSTILE[0], 100.0), (HOSTILE[1], 50.0), (HOSTILE[2], 25.0)]);
    assert_eq!(inspection.to_dot().matches("label=\"fused\"").count(), 2);

    let seen = browse(&inspection.to_html());
    assert_eq!((&seen["errors"], &seen["injected"]), (&json!([]), &json!(0)));
    assert_eq!((&seen["fused"], &seen["edges"]), (&json!([HOSTILE[..2], 2]), &json!(3)));
    let rows = seen["rewrites"].as_array().unwrap();
    assert!(rows.len() == inspection.report.rewrites.len() && rows.len() > 2);
    for rewrite in &inspection.report.rewrites {
        let words = format!(
            "{}{}{}",
            if rewrite.done { "done" } else { "refused" },
            rewrite.passes.join(" → "),
            rewrite.reason
        );
        assert!(rows.iter().any(|row| row.as_str().unwrap().ends_with(&words)), "{words}");
    }
}

#[test]
fn graphviz_shows_each_name_as_it_is() {
    let mut inspection = LARGE.clone();
    inspection.report.passes[10].name = "long ".repeat(20_000);
    inspection.report.passes[11].name = "nul\0".to_owned();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, inspection.to_dot()).unwrap();
    let graph: Value = serde_json::from_str(&output(Command::new("dot").arg("-Tjson").arg(file.path()))).unwrap();
    let (nodes, edges) = (graph["objects"].as_array().unwrap(), graph["edges"].as_array().unwrap());
    assert_eq!((nodes.len(), edges.len()), (PASSES, PASSES - 3));
    let first_line = |item: &Value| item["_ldraw_"].as_array().unwrap().iter().find_map(|op| op.get("text")).cloned();
    for (node, name) in nodes.iter().zip(HOSTILE) {
        assert_eq!(first_line(node), Some(name.into()));
        assert!(edges.iter().any(|edge| first_line(edge) == Some(name.into())), "{name}");
    }
}

#[test]
fn the_json_reads_back_as_an_inspection_and_as_a_plain_report() {
    let json = LARGE.to_json();
    let names_in = |report: &Report| report.passes.iter().map(|pass| pass.name.clone()).collect::<Vec<_>>();
    assert_eq!(names_in(&serde_json::from_str(&json).unwrap()), names());
    let read: Inspection = serde_json::from_str(&json).unwrap();
    assert_eq!((&read.thumbnails, &read.report.resources), (&LARGE.thumbnails, &LARGE.report.resources));
}
