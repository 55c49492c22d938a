//! The renderers that the filter's and the optimiser's tests run on.

use std::process::Command;

use framewright::{Backend, Renderer};
use framewright_gl::Gl;
use framewright_shader::Optimizer;
use framewright_vulkan::Vulkan;

fn optimising<B: Backend>(mut renderer: Renderer<B>) -> Renderer<B> {
    renderer.set_rewriter(Optimizer::new());
    renderer.options().waits_for_kernels = true;
    renderer.options().debugging.poison = true;
    renderer
}

pub fn vulkan() -> Renderer<Vulkan> {
    // A machine that has a GPU may lack the validation layer.
    let validates = std::env::var_os("FRAMEWRIGHT_NO_VALIDATION").is_none();
    optimising(Vulkan::headless(&framewright_vulkan::Settings::new().validate(validates)).unwrap())
}

pub fn gl() -> Renderer<Gl> {
    optimising(Gl::headless(&framewright_gl::Settings::new().validate(true)).unwrap())
}

/// Mesa reads its override once, so the test called `name` runs again in a process of its own.
pub fn on_gl_3_3(name: &str, test: impl FnOnce(Renderer<Gl>)) {
    const OVERRIDE: &str = "MESA_GL_VERSION_OVERRIDE";
    if std::env::var_os(OVERRIDE).is_none() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--exact", name]).env(OVERRIDE, "3.3").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
    }
    let renderer = gl();
    assert!(!renderer.facts().compute, "{} ignores {OVERRIDE}", renderer.facts().driver);
    test(renderer);
}
