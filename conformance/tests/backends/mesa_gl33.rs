//! The OpenGL tests again, on a 3.3 core context. Only Mesa can be told to give one, so leave this out elsewhere:
//! `--skip mesa`.

use std::process::Command;

use framewright_gl::{Gl, Settings};

const VERSION_VARIABLE: &str = "MESA_GL_VERSION_OVERRIDE";

#[test]
fn gl_3_3_runs_all_that_needs_no_compute_and_refuses_the_rest() {
    // The driver reads the variable once, so the tests run in a child process, and this one with them.
    if std::env::var(VERSION_VARIABLE).is_ok_and(|version| version == "3.3") {
        let renderer = Gl::headless(&Settings::new()).expect("an OpenGL driver");
        let facts = renderer.facts();
        assert!(facts.driver.contains("3.3") && !facts.compute && !facts.indirect, "{}", facts.driver);
        return;
    }
    let mut child = Command::new(std::env::current_exe().expect("the test binary"));
    child.args(["gl::", "mesa_gl33::"]).envs([(VERSION_VARIABLE, "3.3"), ("MESA_GLSL_VERSION_OVERRIDE", "330")]);
    if std::env::var_os("FRAMEWRIGHT_RANDOM_GRAPHS").is_none() {
        child.env("FRAMEWRIGHT_RANDOM_GRAPHS", "150");
    }
    let output = child.output().expect("the test binary starts");
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && log.contains("test gl::"), "{log}{}", String::from_utf8_lossy(&output.stderr));
}
