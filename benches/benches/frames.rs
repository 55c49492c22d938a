//! The graph's own share of a frame, and the whole deferred frame on each back end.

use std::time::Duration;

use cpu_time::ThreadTime;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use framewright::{Backend, Format, PersistentTexture, Renderer, TextureDesc};
use framewright_benches::cpu::workload::{Link, Workload};
use framewright_benches::cpu::{Api, Lineup};
use framewright_benches::null;
use framewright_gl::Gl;
use framewright_samples::deferred::Deferred;
use framewright_vulkan::Vulkan;

fn chains(criterion: &mut Criterion) {
    for link in Link::ALL {
        let mut group = criterion.benchmark_group(format!("null/{link:?}"));
        for passes in [10, 100, 1_000, 10_000] {
            group.throughput(Throughput::Elements(passes as u64));
            for mut entry in Lineup::new(Api::Null, &Workload::chain(link, passes).unwrap(), "").unwrap().entries {
                group.bench_function(BenchmarkId::new(&entry.name, passes), |bencher| {
                    bencher.iter(|| entry.frame().unwrap())
                });
            }
        }
    }
}

fn deferred(criterion: &mut Criterion) {
    deferred_on(criterion, "null", null::renderer());
    deferred_on(criterion, "vulkan", Vulkan::headless(&framewright_vulkan::Settings::new().labels(false)).unwrap());
    deferred_on(criterion, "gl", Gl::headless(&framewright_gl::Settings::new()).unwrap());
}

/// Measures this thread's CPU time, without the wait for the GPU.
fn deferred_on<B: Backend>(criterion: &mut Criterion, name: &str, mut renderer: Renderer<B>) {
    let mut deferred = Deferred::new().unwrap();
    let screen = PersistentTexture::new(TextureDesc::new(256, 144, Format::Rgba8Unorm));
    let mut run_frame = || {
        let start = ThreadTime::now();
        let mut frame = renderer.frame();
        let target = frame.persistent("screen", &screen);
        let _shown = deferred.declare(&mut frame, target, 0.0);
        frame.submit(&mut ()).unwrap();
        let time = start.elapsed();
        renderer.finish().unwrap();
        time
    };
    criterion.benchmark_group("deferred").sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        bencher.iter_custom(|frames| (0..frames).map(|_| run_frame()).sum::<Duration>());
    });
}

criterion_group!(benches, chains, deferred);
criterion_main!(benches);
