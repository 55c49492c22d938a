use framewright::{Backend, Format, Graph, Renderer, TextureDesc};
use framewright_gl::Gl;
use framewright_inspect::{Inspection, Inspector};
use framewright_vulkan::Vulkan;

pub const SMALL: TextureDesc = TextureDesc::new(8, 6, Format::Rgba8Unorm);

pub fn vulkan() -> Renderer<Vulkan> {
    Vulkan::headless(&framewright_vulkan::Settings::new().validate(true)).unwrap()
}

pub fn gl() -> Renderer<Gl> {
    Gl::headless(&framewright_gl::Settings::new().validate(true)).unwrap()
}

/// Runs frames as an engine does, never waiting, until the inspection arrives.
pub fn inspect(renderer: &mut Renderer<impl Backend>, mut declare: impl FnMut(&mut Graph<'_>)) -> Inspection {
    let mut inspector = Inspector::new();
    inspector.request(renderer);
    loop {
        let mut frame = renderer.frame();
        declare(&mut frame);
        inspector.attach(&mut frame);
        frame.submit(&mut ()).unwrap();
        if let Some(inspection) = inspector.poll(renderer) {
            assert_eq!(renderer.take_messages(), [""; 0]);
            return inspection;
        }
    }
}
