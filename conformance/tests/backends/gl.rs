use framewright::Renderer;
use framewright_conformance::random::{compare_with_interpreter, seeds};
use framewright_gl::{Gl, Settings};

fn renderer() -> Renderer<Gl> {
    Gl::headless(&Settings::new().validate(true)).expect("an OpenGL driver")
}

framewright_conformance::suite!(renderer());

#[test]
fn random_graphs_give_the_bytes_of_the_interpreter() {
    compare_with_interpreter(&mut renderer(), seeds(500));
}
