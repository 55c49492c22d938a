//! What a driver's validation has said.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Bounds the memory of a program that never looks.
const MAX_KEPT: usize = 1000;

/// The warnings and errors of a driver's validation, from any thread.
#[derive(Debug, Default)]
pub struct Messages(Mutex<Vec<String>>);

impl Messages {
    /// Adds a message, unless a thousand are waiting.
    pub fn push(&self, message: String) {
        let mut messages = self.lock();
        if messages.len() < MAX_KEPT {
            messages.push(message);
        }
    }

    /// Takes the messages that have come since the last call.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
