//! Removes the drafts when a signal stops the command, and then dies of that signal, as a shell expects.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{fs, io, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::draft;

/// Set the moment that a signal arrives, which is before the thread that cleans up wakes.
static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn clean_up_on_signals() -> io::Result<()> {
    let stopping = Vec::from_iter([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)));
    let mut signals = Signals::new(&stopping)?;
    for signal in stopping {
        signal_hook::flag::register(signal, IS_STOPPING.clone())?;
    }
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in signals.forever() {
            // The list stays locked until the process has died, so that no other thread starts a draft.
            let drafts = draft::all();
            for path in drafts.iter() {
                let _ = fs::remove_file(path);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Never returns if a signal has arrived, so that the signal decides how the command ends.
pub fn yield_to_signal() {
    while IS_STOPPING.load(Ordering::SeqCst) {
        thread::park();
    }
}

/// `nohup`, and a script that starts the command in the background, ask for a signal to be ignored.
#[expect(unsafe_code, reason = "no safe call tells how a signal is handled")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: `sigaction` is plain data, for which zeros are valid. With no new action, the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
