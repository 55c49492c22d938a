//! Builds something anew whenever one of its files is saved.

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use framewright::{Error, ErrorKind, Result};
use framewright_assets::{Stopper, Watcher};

use crate::Watch;

/// Builds an effect, a chain or anything else again whenever a file that it was made from is saved, in place or by
/// renaming. It does so on a thread of its own, so frames go on meanwhile.
///
/// A broken edit gives an error and no value, so you keep the last good one.
///
/// ```no_run
/// use framewright_effects::{Effects, Reloader};
///
/// let (mut reloader, tint) = Reloader::start(|watch| watch.effects()?.load(watch.path("tint.frag")))?;
/// let mut chain = Effects::new()?.chain();
/// let id = chain.push(tint);
///
/// // In each frame:
/// match reloader.poll() {
///     Some(Ok(tint)) => drop(chain.replace(id, tint)),
///     Some(Err(error)) => eprintln!("{error}"),
///     None => {}
/// }
/// # Ok::<(), framewright::Error>(())
/// ```
pub struct Reloader<T> {
    /// `None` once the thread has ended.
    running: Option<Running<T>>,
}

struct Running<T> {
    outcomes: Receiver<Result<T>>,
    stopper: Stopper,
    thread: JoinHandle<()>,
}

impl<T: Send + 'static> Reloader<T> {
    /// Runs `build`, and gives its first value. `build` tells the [`Watch`] which files it uses.
    /// It must read them anew each time: make a new `Library` in it, and set parameters and textures there.
    pub fn start(build: impl FnMut(&Watch) -> Result<T> + Send + 'static) -> Result<(Self, T)> {
        let watcher = Watcher::new();
        let stopper = watcher.stopper();
        let (send, outcomes) = sync_channel(1);
        let thread = thread::Builder::new().name("framewright-reload".into()).spawn(move || work(build, watcher, send));
        let thread =
            thread.map_err(|error| Error::new(ErrorKind::Limit, format!("cannot start reloading: {error}")))?;
        let first = outcomes.recv().unwrap_or_else(|_| Err(panicked()));
        let reloader = Self { running: Some(Running { outcomes, stopper, thread }) };
        first.map(|value| (reloader, value))
    }

    /// The outcome of the next save, if it is ready. It never waits.
    pub fn poll(&mut self) -> Option<Result<T>> {
        match self.running.as_ref()?.outcomes.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => self.running.take().map(|_| Err(panicked())),
        }
    }
}

impl<T> Drop for Reloader<T> {
    /// Waits for a build that is under way, since the compiler must not outlive `main`.
    fn drop(&mut self) {
        if let Some(Running { outcomes, stopper, thread }) = self.running.take() {
            drop(outcomes);
            stopper.stop();
            let _ = thread.join();
        }
    }
}

fn panicked() -> Error {
    Error::new(ErrorKind::Invalid, "reloading has stopped, because its build function panicked")
}

fn work<T>(mut build: impl FnMut(&Watch) -> Result<T>, mut watcher: Watcher, outcomes: SyncSender<Result<T>>) {
    loop {
        let (started, watch) = (SystemTime::now(), Watch::default());
        let outcome = tracing::info_span!("reload").in_scope(|| watcher.renew().and_then(|()| build(&watch)));
        let outcome = match watcher.follow(watch.paths(), started) {
            // A file was saved again between being read and being watched.
            Ok(true) => continue,
            Ok(false) => outcome,
            Err(error) => Err(error),
        };
        if outcomes.send(outcome).is_err() || watcher.wait().is_break() {
            return;
        }
    }
}
