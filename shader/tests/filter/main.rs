//! The separable filter on both back ends, against a float64 reference.

mod device;
mod picture;
mod rules;

use std::process::Command;

use framewright_gl::Gl;
use framewright_vulkan::Vulkan;

macro_rules! on_each_back_end {
    ($($rule:ident,)*) => {
        mod vulkan {
            $(#[test] fn $rule() { crate::rules::$rule(&mut crate::vulkan()) })*
        }
        mod gl {
            $(#[test] fn $rule() { crate::rules::$rule(&mut crate::gl()) })*
        }
    };
}

on_each_back_end! {
    a_blur_is_accurate_from_sigma_0_to_100,
    a_blur_is_accurate_from_one_pixel_to_4k,
    the_other_kind_of_device_gets_accurate_tiles_too,
    tiles_keep_to_the_least_limits,
    past_the_tile_each_axis_is_a_dispatch,
    without_compute_each_axis_is_a_draw,
    a_target_that_is_no_storage_image_is_drawn,
    an_srgb_target_is_stored_into,
    a_target_that_only_copies_is_refused,
    an_axis_of_radius_0_is_only_scaled,
    radius_0_on_both_axes_is_an_exact_copy,
    deep_formats_keep_their_precision,
    signed_weights_are_not_clamped_between_the_axes,
    large_values_do_not_overflow_between_the_axes,
    new_weights_in_a_radius_class_need_no_plan,
}

fn vulkan() -> device::Device<Vulkan> {
    // A machine that has a GPU may lack the validation layer.
    let validates = std::env::var_os("FRAMEWRIGHT_NO_VALIDATION").is_none();
    device::Device::new(Vulkan::headless(&framewright_vulkan::Settings::new().validate(validates)).unwrap())
}

fn gl() -> device::Device<Gl> {
    device::Device::new(Gl::headless(&framewright_gl::Settings::new().validate(true)).unwrap())
}

/// Mesa reads the override once, so this test runs itself again in a process of its own.
#[test]
fn opengl_3_3_filters_by_drawing() {
    const OVERRIDE: &str = "MESA_GL_VERSION_OVERRIDE";
    if std::env::var_os(OVERRIDE).is_none() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--exact", "opengl_3_3_filters_by_drawing"]).env(OVERRIDE, "3.3").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
    }
    let device = &mut gl();
    assert!(!device.facts().compute, "{} ignores {OVERRIDE}", device.facts().driver);
    rules::a_blur_is_accurate_from_sigma_0_to_100(device);
    rules::a_blur_is_accurate_from_one_pixel_to_4k(device);
    rules::without_compute_each_axis_is_a_draw(device);
    rules::radius_0_on_both_axes_is_an_exact_copy(device);
    rules::deep_formats_keep_their_precision(device);
}
