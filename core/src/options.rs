//! What a renderer may do with a frame.

/// How much the planner may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Optimize {
    /// Every pass runs as written, and each resource has its own memory.
    None,
    /// All that keeps the picture.
    #[default]
    Faithful,
    /// Also rewrites that skip the rounding of an intermediate.
    Fast,
}

/// Whether full-screen passes, clears and copies run as compute. It takes a [rewriter](crate::rewrite::Rewriter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Promotion {
    /// If one short timing of the device shows that to be much faster. It rides along with an early frame.
    #[default]
    Probe,
    /// Wherever they can.
    Always,
    /// Never.
    Never,
}

/// Switches for finding a bug in a frame. A correct frame gives the same picture under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Debugging {
    /// Gives each transient its own memory.
    pub no_aliasing: bool,
    /// Makes each pass wait for all that came before it.
    pub full_barriers: bool,
    /// Runs the passes in a random order that their reads and writes allow, drawn from this seed.
    pub random_order: Option<u64>,
    /// Fills each transient before its first use: magenta, with NaN for red in a float format; all ones in a buffer,
    /// but zeros if a pass takes it as indices or indirect arguments.
    pub poison: bool,
}

/// Which GPU times are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// None.
    #[default]
    Off,
    /// The whole frame's.
    Frame,
    /// The frame's and each pass's.
    Passes,
}

/// A renderer's options. They may change between any two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How much the planner may change.
    pub optimize: Optimize,
    /// Whether full-screen passes run as compute.
    pub promotion: Promotion,
    /// Whether a frame waits for its fused and tuned kernels to be built. By default they are built on another thread,
    /// and the passes run as written until then.
    pub waits_for_kernels: bool,
    /// Switches for finding bugs.
    pub debugging: Debugging,
    /// Which GPU times are measured.
    pub timing: Timing,
    /// Whether passes marked for async compute use a second queue where there is one. On by default.
    pub async_compute: bool,
    /// How many threads record parallel passes. With 1, the default, they run like other native passes.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimize: Optimize::default(),
            promotion: Promotion::default(),
            waits_for_kernels: false,
            debugging: Debugging::default(),
            timing: Timing::default(),
            async_compute: true,
            threads: 1,
        }
    }
}
