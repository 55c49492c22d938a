//! The deferred workload has the shape of the sample's frame, and each contender runs it rightly.

use framewright::report::{PassReport, Report};
use framewright::{Format, PersistentTexture, TextureDesc};
use framewright_benches::cpu::ours::{Form, Ours, Planning};
use framewright_benches::cpu::workload::{Turn, Workload};
use framewright_benches::cpu::{Api, Contender, Lineup};
use framewright_benches::null;
use framewright_samples::deferred::Deferred;

/// A line for each pass, with all that it uses.
fn shape(report: &Report) -> Vec<String> {
    let resources = |indices: &[usize]| {
        let described = indices.iter().map(|&index| &report.resources[index]).map(|resource| match &*resource.name {
            // The stand-in's one mesh is a triangle.
            name @ ("vertices" | "indices") => name.into(),
            name => format!("{name}, {}, {:?}", resource.size, resource.format),
        });
        let mut described = Vec::from_iter(described);
        described.sort();
        described
    };
    let line = |PassReport { name, work, fate, reads, writes, .. }: &PassReport| {
        format!("{name}: {work:?}, {fate:?}, reads {:?}, writes {:?}", resources(reads), resources(writes))
    };
    report.passes.iter().map(line).collect()
}

#[test]
fn the_stand_in_has_the_passes_resources_and_commands_of_the_sample() {
    let mut deferred = Deferred::new().unwrap();
    for [width, height] in [[64, 36], [3840, 2160]] {
        let mut stand_in =
            Ours::on_null(&Workload::deferred([width, height]).unwrap(), Form::Declarative, Planning::Cached);
        let (mut sample, screen) =
            (null::renderer(), PersistentTexture::new(TextureDesc::new(width, height, Format::Rgba8Unorm)));
        for turn in [Turn::Setup, Turn::First, Turn::Odd, Turn::Even] {
            let mut frame = sample.frame();
            let target = frame.persistent("screen", &screen);
            let _shown = deferred.declare(&mut frame, target, 0.0);
            frame.submit(&mut ()).unwrap();
            stand_in.submit(turn).unwrap();
        }

        let [found, wanted] = [stand_in.renderer(), &sample].map(|renderer| renderer.report().unwrap());
        let counts =
            |it: &Report| (it.passes_run, it.render_passes, it.barriers, it.barrier_batches, it.bytes_allocated);
        shape(&found).iter().zip(shape(&wanted)).for_each(|(found, wanted)| assert_eq!(*found, wanted));
        assert_eq!(counts(&found), counts(&wanted));
        assert_eq!(stand_in.renderer().backend().observer().tally, sample.backend().observer().tally);
    }
}

fn check_contenders(api: Api) {
    for entry in Lineup::new(api, &Workload::deferred([64, 36]).unwrap(), "").unwrap().entries {
        entry.check().unwrap();
    }
}

#[test]
fn each_contender_gives_the_deferred_result_on_vulkan() {
    check_contenders(Api::Vulkan);
}

#[test]
fn each_contender_gives_the_deferred_result_on_gl() {
    check_contenders(Api::Gl);
}
