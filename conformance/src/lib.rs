//! One test suite for any Framewright back end.
//!
//! # Testing a back end
//!
//! Add this crate as a dev-dependency, and put this in a file under `tests/`, with your own constructor in place of
//! the interpreter's. Turn the driver's validation on, and hand its messages over in `Device::take_messages`.
//!
//! ```no_run
//! use framewright_conformance::random::{compare_with_interpreter, seeds};
//!
//! fn renderer() -> framewright::Renderer<impl framewright::Backend> {
//!     framewright_conformance::Interpreter::renderer()
//! }
//!
//! // One test for each case.
//! framewright_conformance::suite!(renderer());
//!
//! // Inside a test of your own:
//! compare_with_interpreter(&mut renderer(), seeds(500));
//! ```
//!
//! | Part | What it checks |
//! |---|---|
//! | [`suite!`] | Formats, samplers, pipeline state, draws, subresources, barriers, aliasing, history and leaks, each against a formula on the CPU |
//! | [`random`] | Seeded random graphs, byte for byte against the [`Interpreter`] |
//!
//! - Any message from validation fails a test.
//! - No case is skipped. One that needs compute, indirect draws or wireframe must be refused with
//!   `ErrorKind::Unsupported` where `DeviceFacts` lacks it. Formats are tested for the usages that the device claims.
//! - A wrong picture is saved beside the expected one under `target/tmp/`, and the failure gives both paths.
//! - Software drivers hide missing barriers. On other devices the cases on barriers use large textures and slow
//!   shaders, so that passes really race.
//! - `FRAMEWRIGHT_RANDOM_GRAPHS` sets how many random graphs run (`5000`), or which (`17..18`).
//! - A test binary reads no files, so it can be copied to another machine.
//!
//! Imports, windows and the commands inside native passes name a back end's own types, so its own tests cover them.

#![forbid(unsafe_code)]

pub mod random;

mod cases;
mod interpreter;
mod texel;

#[doc(hidden)]
pub use cases::run as __run_case;
pub use interpreter::Interpreter;
