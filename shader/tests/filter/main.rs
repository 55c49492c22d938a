//! The separable filter on both back ends, against a float64 reference.

mod device;
#[path = "../drivers/mod.rs"]
mod drivers;
mod picture;
mod rules;

use device::Device;

macro_rules! on_each_back_end {
    ($($rule:ident,)*) => {
        mod vulkan {
            $(#[test] fn $rule() { crate::rules::$rule(&mut crate::Device { renderer: crate::drivers::vulkan() }) })*
        }
        mod gl {
            $(#[test] fn $rule() { crate::rules::$rule(&mut crate::Device { renderer: crate::drivers::gl() }) })*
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

#[test]
fn mesa_opengl_3_3_filters_by_drawing() {
    drivers::on_gl_3_3("mesa_opengl_3_3_filters_by_drawing", |renderer| {
        let device = &mut Device { renderer };
        rules::a_blur_is_accurate_from_sigma_0_to_100(device);
        rules::a_blur_is_accurate_from_one_pixel_to_4k(device);
        rules::without_compute_each_axis_is_a_draw(device);
        rules::radius_0_on_both_axes_is_an_exact_copy(device);
        rules::deep_formats_keep_their_precision(device);
    });
}
