//! The effects and chains on both back ends, under validation.

/// Makes each generic function a test on Vulkan and a test on OpenGL.
macro_rules! on_both_back_ends {
    ($($test:ident),* $(,)?) => {
        mod vulkan {
            $(#[test] fn $test() { crate::support::run(crate::support::vulkan(), super::$test) })*
        }
        mod gl {
            $(#[test] fn $test() { crate::support::run(crate::support::gl(), super::$test) })*
        }
    };
}

mod allocation;
mod blur;
mod catalogue;
mod chains;
mod formulas;
mod heat_vision;
mod history;
mod lenses;
mod light;
mod looks;
mod nodes;
mod reference;
mod reloading;
mod scenes;
mod shader_effect;
mod support;
mod tables;
