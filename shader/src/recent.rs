//! A map that forgets what was used longest ago.

use std::collections::HashMap;
use std::hash::Hash;

#[derive(Debug)]
pub(crate) struct Recent<K, V, const MOST: usize> {
    entries: HashMap<K, (V, u64)>,
    clock: u64,
}

impl<K, V, const MOST: usize> Default for Recent<K, V, MOST> {
    fn default() -> Self {
        Self { entries: HashMap::new(), clock: 0 }
    }
}

impl<K: Hash + Eq, V: Clone, const MOST: usize> Recent<K, V, MOST> {
    pub fn get(&mut self, key: &K) -> Option<V> {
        self.clock += 1;
        let (value, last_used) = self.entries.get_mut(key)?;
        *last_used = self.clock;
        Some(value.clone())
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.clock += 1;
        self.entries.insert(key, (value, self.clock));
        if self.entries.len() > MOST {
            let oldest = self.entries.values().map(|entry| entry.1).min();
            self.entries.retain(|_, entry| Some(entry.1) != oldest);
        }
    }

    pub fn get_or_make(&mut self, key: K, make: impl FnOnce(&K) -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = make(&key);
            self.insert(key, value.clone());
            value
        })
    }
}
