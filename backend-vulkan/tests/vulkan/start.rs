use ash::vk;
use framewright::ErrorKind;
use framewright_vulkan::{Settings, Vulkan};

#[test]
fn a_device_is_picked_by_index_or_by_part_of_its_name() {
    let name = |settings| Vulkan::headless(&settings).unwrap().facts().name.clone();
    let first = name(Settings::new().device("0"));
    assert_eq!(name(Settings::new().device(first[1..].to_uppercase())), first);

    for unknown in ["no such card", "9"] {
        let error = Vulkan::headless(&Settings::new().device(unknown)).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::NoDriver);
        assert!(error.to_string().contains(&format!("0: {first}")), "{error}");
    }
}

#[test]
fn validation_reports_a_missing_barrier() {
    let mut renderer = Vulkan::headless(&Settings::new().validate(true)).unwrap();
    let mut frame = renderer.frame();
    let buffer = frame.buffer("buffer", 64);
    let mut pass = frame.transfer("races with itself");
    let buffer = pass.side_effect().destination(buffer);
    pass.native(|gpu, _: &mut ()| {
        for word in [1, 2] {
            // SAFETY: the buffer is this pass's to write. The two fills race only for its contents.
            unsafe { gpu.device().cmd_fill_buffer(gpu.command_buffer(), gpu.buffer(buffer)?, 0, 64, word) };
        }
        Ok(())
    });
    frame.submit(&mut ()).unwrap();
    assert!(renderer.backend().messages().take().concat().contains("WRITE-AFTER-WRITE"));
}

#[test]
fn messages_from_teardown_outlive_the_renderer() {
    let renderer = Vulkan::headless(&Settings::new().validate(true)).unwrap();
    let messages = renderer.backend().messages();
    // SAFETY: the description is valid. The fence is leaked on purpose, and never used.
    unsafe { renderer.backend().device().create_fence(&vk::FenceCreateInfo::default(), None) }.unwrap();
    assert_eq!(messages.take(), [""; 0]);
    drop(renderer);
    assert!(messages.take().concat().contains("VkFence"));
}

#[test]
fn forty_renderers_start_one_after_another() {
    let names: Vec<_> = (0..40).map(|_| Vulkan::headless(&Settings::new()).unwrap().facts().name.clone()).collect();
    assert!(names.iter().all(|name| *name == names[0]), "{names:?}");
}

#[test]
fn a_renderer_starts_on_one_thread_and_renders_and_ends_on_others() {
    fn clear_to(renderer: &mut framewright::Renderer<Vulkan>, level: u8) -> Vec<u8> {
        let mut frame = renderer.frame();
        let picture = frame.texture("picture", framewright::TextureDesc::new(1, 1, framewright::Format::R8Unorm));
        let picture = frame.clear("clear", picture, [f32::from(level) / 255.0; 4]);
        let readback = frame.read_back("result", picture);
        frame.submit(&mut ()).unwrap();
        renderer.receive(readback).unwrap().bytes
    }

    let mut renderer = Vulkan::headless(&Settings::new().validate(true)).unwrap();
    assert_eq!(clear_to(&mut renderer, 10), [10]);
    let render = move || {
        assert_eq!(clear_to(&mut renderer, 20), [20]);
        renderer
    };
    let mut renderer = std::thread::spawn(render).join().unwrap();
    assert_eq!(renderer.take_messages(), [""; 0]);
    std::thread::spawn(move || drop(renderer)).join().unwrap();
}
