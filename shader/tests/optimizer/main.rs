//! Fusion and promotion on both back ends, against the same passes run as written.

mod building;
mod decisions;
#[path = "../drivers/mod.rs"]
mod drivers;
mod edges;
mod formats;
mod random;
mod rig;
mod tangled;

use framewright_gl::Gl;
use framewright_vulkan::Vulkan;
use rig::Rig;

macro_rules! on_each_back_end {
    ($($module:ident::$rule:ident,)*) => {
        mod vulkan {
            $(#[test] fn $rule() { crate::$module::$rule(&mut crate::vulkan()) })*
        }
        mod gl {
            $(#[test] fn $rule() { crate::$module::$rule(&mut crate::gl()) })*
        }
    };
}

on_each_back_end! {
    building::a_live_frame_runs_as_written_until_its_kernel_is_ready,
    building::the_probe_decides_and_the_host_overrides,
    decisions::copies_vanish_unless_they_are_needed,
    decisions::passes_fuse_before_and_after_a_filter,
    decisions::a_long_loop_after_a_filter_runs_to_its_end,
    decisions::a_target_without_storage_usage_is_drawn_last,
    decisions::derivatives_and_mip_levels_survive_promotion,
    edges::a_reader_meets_the_extremes_of_an_intermediate,
    edges::a_variable_that_is_never_set_is_zero_in_every_form,
    formats::an_intermediate_is_rounded_clamped_and_cut_as_its_format_would,
    formats::clears_and_copies_are_promoted_srgb_included,
    random::optimised_random_chains_give_the_picture_that_they_give_as_written,
    tangled::optimised_tangled_graphs_give_the_picture_that_they_give_as_written,
}

fn vulkan() -> Rig<Vulkan> {
    Rig::new(drivers::vulkan())
}

fn gl() -> Rig<Gl> {
    Rig::new(drivers::gl())
}

#[test]
fn mesa_opengl_3_3_fuses_by_drawing() {
    drivers::on_gl_3_3("mesa_opengl_3_3_fuses_by_drawing", |renderer| {
        let rig = &mut Rig::new(renderer);
        formats::an_intermediate_is_rounded_clamped_and_cut_as_its_format_would(rig);
        edges::a_reader_meets_the_extremes_of_an_intermediate(rig);
        building::a_live_frame_runs_as_written_until_its_kernel_is_ready(rig);
    });
}
