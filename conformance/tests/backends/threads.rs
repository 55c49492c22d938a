//! Renderers of both back ends that start and end on many threads at once.

use std::sync::Barrier;

use framewright::{Backend, Format, Renderer, Result, TextureDesc};
use framewright_gl::Gl;
use framewright_vulkan::Vulkan;

const THREADS: u8 = 8;

fn clear_to(renderer: Result<Renderer<impl Backend>>, level: u8) -> Result<Vec<u8>> {
    let mut renderer = renderer?;
    let mut frame = renderer.frame();
    let picture = frame.texture("picture", TextureDesc::new(2, 2, Format::R8Unorm));
    let picture = frame.clear("clear", picture, [f32::from(level) / 255.0; 4]);
    let readback = frame.read_back("result", picture);
    frame.submit(&mut ())?;
    Ok(renderer.receive(readback)?.bytes)
}

#[test]
fn eight_threads_start_and_end_renderers_together() {
    let start = Barrier::new(THREADS.into());
    let work = |thread: u8| {
        start.wait();
        for level in (0..4).map(|round| thread + round) {
            let bytes = match level % 2 {
                0 => clear_to(Vulkan::headless(&Default::default()), level),
                _ => clear_to(Gl::headless(&Default::default()), level),
            };
            assert_eq!(bytes.unwrap(), [level; 4]);
        }
    };
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || work(thread));
        }
    });
}
