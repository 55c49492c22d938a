use std::process::Command;

use framewright::{Backend, Renderer};
use framewright_gl::Gl;
use framewright_samples::deferred::Deferred;
use framewright_samples::harness::{Capture, Shot, capture};
use framewright_vulkan::Vulkan;
use image::RgbImage;

/// Three moving frames use both sides of each history. Odd sides leave work groups and mip levels ragged.
pub const SHOT: Shot = Shot { size: [161, 91], frames: 3, time: 1.0, dt: 0.05 };

pub fn vulkan() -> Renderer<Vulkan> {
    Vulkan::headless(&framewright_vulkan::Settings::new().validate(true).split_queue(true)).unwrap()
}

pub fn gl() -> Renderer<Gl> {
    Gl::headless(&framewright_gl::Settings::new().validate(true)).unwrap()
}

/// Starts with no history, and fails on any validation message.
pub fn draw(renderer: &mut Renderer<impl Backend>, shot: Shot) -> Capture {
    capture(renderer, &mut Deferred::new().unwrap(), shot).unwrap()
}

pub fn deferred() -> Command {
    Command::new(env!("CARGO_BIN_EXE_deferred"))
}

/// The mean over all channels, in 255ths.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}
