//! The kinds of [`Pass`](crate::Pass), which decide its methods.

use crate::declared::PassKind;

mod sealed {
    pub trait Sealed {
        const KIND: Kind;
    }
    pub struct Kind(pub(in crate::declare) crate::declared::PassKind);
}

/// Any kind of pass.
pub trait Kind: sealed::Sealed {}
/// Passes with attachments.
pub trait Draws: Kind {}
/// Passes that run compute shaders.
pub trait Dispatches: Kind {}
/// Passes with a closure.
pub trait HasClosure: Kind {}
/// Passes whose closure runs shaders.
pub trait RunsShaders: HasClosure {}
/// Passes that are one shader, with its resources bound by name.
pub trait Declarative: Kind {}

pub(super) fn of<K: Kind>() -> PassKind {
    K::KIND.0
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident is $kind:ident: $($group:ident),*;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}
        impl sealed::Sealed for $name {
            const KIND: sealed::Kind = sealed::Kind(PassKind::$kind);
        }
        impl Kind for $name {}
        $(impl $group for $name {})*
    )*};
}

kinds! {
    /// A closure that draws.
    Raster is Raster: Draws, HasClosure, RunsShaders;
    /// A closure that dispatches.
    Compute is Compute: Dispatches, HasClosure, RunsShaders;
    /// A closure that copies.
    Transfer is Copy: HasClosure;
    /// One shader drawn over the whole target.
    Fullscreen is Raster: Draws, Declarative;
    /// One dispatch.
    Kernel is Compute: Dispatches, Declarative;
}
