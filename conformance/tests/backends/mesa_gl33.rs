//! The OpenGL tests again, on a 3.3 core context. Only Mesa can be told to give one, so leave this out elsewhere:
//! `--skip mesa`.

use framewright_gl::{Gl, Settings};

use crate::child::with_variable;

#[test]
fn gl_3_3_runs_all_that_needs_no_compute_and_refuses_the_rest() {
    with_variable(("MESA_GL_VERSION_OVERRIDE", "3.3"), &["gl::", "mesa_gl33::"], || {
        let renderer = Gl::headless(&Settings::new()).expect("an OpenGL driver");
        let facts = renderer.facts();
        assert!(facts.driver.contains("3.3") && !facts.compute && !facts.indirect, "{}", facts.driver);
    });
}
