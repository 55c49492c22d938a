//! The closures of passes, kept in the frame's arena.

use std::borrow::Cow;
use std::sync::Arc;

use bumpalo::Bump;

use super::{Encoder, Native};
use crate::backend::Backend;
use crate::{Error, Result};

/// What a native closure may return: nothing, or a result whose error fails the frame.
pub trait Outcome: sealed::IntoResult {}

mod sealed {
    pub trait IntoResult {
        fn into_result(self) -> crate::Result<()>;
    }
}

impl Outcome for () {}
impl Outcome for Result<(), Error> {}

impl sealed::IntoResult for () {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl sealed::IntoResult for Result<(), Error> {
    fn into_result(self) -> Result<()> {
        self
    }
}

/// The arena runs no destructors, so a closure that never ran is dropped through this.
pub(crate) trait Discard {
    fn discard(&mut self);
}

impl<F> Discard for Option<F> {
    fn discard(&mut self) {
        *self = None;
    }
}

pub(crate) trait EncodeBody: Discard {
    fn run(&mut self, encoder: &mut Encoder<'_>);
}

impl<F: FnOnce(&mut Encoder<'_>)> EncodeBody for Option<F> {
    fn run(&mut self, encoder: &mut Encoder<'_>) {
        if let Some(body) = self.take() {
            body(encoder);
        }
    }
}

pub(crate) trait PortableBody<H>: Discard {
    fn run(&mut self, encoder: &mut Encoder<'_>, host: &mut H);
}

impl<H, F: FnOnce(&mut Encoder<'_>, &mut H)> PortableBody<H> for Option<F> {
    fn run(&mut self, encoder: &mut Encoder<'_>, host: &mut H) {
        if let Some(body) = self.take() {
            body(encoder, host);
        }
    }
}

pub(crate) trait NativeBody<B: Backend, H>: Discard {
    fn run(&mut self, gpu: &Native<'_, B>, host: &mut H) -> Result<()>;
}

impl<B: Backend, H, R: Outcome, F: FnOnce(&Native<'_, B>, &mut H) -> R> NativeBody<B, H> for Option<F> {
    fn run(&mut self, gpu: &Native<'_, B>, host: &mut H) -> Result<()> {
        self.take().map_or(Ok(()), |body| body(gpu, host).into_result())
    }
}

pub(crate) type SendableBody<'a, B> = &'a mut (dyn FnMut(&Native<'_, B>) -> Result<()> + Send);

pub(crate) trait ParallelBody<B: Backend, H>: Discard {
    /// Only the implementation knows that the host is `Sync`, so it makes the closure that crosses threads.
    fn with_host<'a>(&'a mut self, host: &'a H, arena: &'a Bump) -> SendableBody<'a, B>;
}

impl<B: Backend, H: Sync, R: Outcome, F: FnOnce(&Native<'_, B>, &H) -> R + Send> ParallelBody<B, H> for Option<F> {
    fn with_host<'a>(&'a mut self, host: &'a H, arena: &'a Bump) -> SendableBody<'a, B> {
        arena.alloc(move |gpu: &Native<'_, B>| self.take().map_or(Ok(()), |body| body(gpu, host).into_result()))
    }
}

/// A list in the arena that drops its items, and borrows nothing once it is moved.
pub(crate) type Shelf<'f, T> = bumpalo::collections::Vec<'f, T>;

pub(crate) struct Bodies<'f, T: Discard + ?Sized>(pub Shelf<'f, &'f mut T>);

impl<'f, T: Discard + ?Sized> Bodies<'f, T> {
    pub fn new(arena: &'f Bump) -> Self {
        Self(Shelf::new_in(arena))
    }

    pub fn add(&mut self, body: &'f mut T) -> u32 {
        self.0.push(body);
        self.0.len() as u32 - 1
    }

    pub fn get(&mut self, index: u32) -> &mut T {
        self.0[index as usize]
    }
}

impl<T: Discard + ?Sized> Drop for Bodies<'_, T> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|body| body.discard());
    }
}

/// The closures that name the back end or the host's state. A [`Pass`](crate::Pass) of a [`Frame`](crate::Frame)
/// has it as its last type parameter.
pub struct HostBodies<'f, B: Backend, H> {
    pub(crate) portable: Bodies<'f, dyn PortableBody<H> + 'f>,
    pub(crate) native: Bodies<'f, dyn NativeBody<B, H> + 'f>,
    pub(crate) parallel: Bodies<'f, dyn ParallelBody<B, H> + 'f>,
}

impl<'f, B: Backend, H> HostBodies<'f, B, H> {
    pub(crate) fn new(arena: &'f Bump) -> Self {
        Self { portable: Bodies::new(arena), native: Bodies::new(arena), parallel: Bodies::new(arena) }
    }
}

/// The data of an upload.
pub(crate) enum Bytes<'f> {
    Given(Cow<'f, [u8]>),
    Shared(Arc<[u8]>),
}

impl Bytes<'_> {
    pub fn as_slice(&self) -> &[u8] {
        match self {
            Self::Given(bytes) => bytes,
            Self::Shared(bytes) => bytes,
        }
    }
}

/// All of a frame that borrows from the user.
pub(crate) struct Closures<'a, 'f, B: Backend, H> {
    pub encoders: &'a mut Bodies<'f, dyn EncodeBody + 'f>,
    pub hosted: &'a mut HostBodies<'f, B, H>,
    pub uploads: &'a [(Bytes<'f>, u64)],
    pub arena: &'f Bump,
    pub host: &'a mut H,
}
