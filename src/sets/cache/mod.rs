//! A table that forgets its oldest entries, unless they are still in use.
//!
//! The entries lie in the order of their arrival, and only a small index is hashed. So a large table is written, read
//! again and freed front to back, which suits the processor's cache and leaves the allocator whole pages.

mod index;

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use index::{Index, Numbers};
use rustc_hash::FxBuildHasher;

pub struct Cache<Key, Value> {
    /// The oldest first.
    entries: VecDeque<Entry<Key, Value>>,
    /// Entries are numbered as they arrive. The numbers may wrap around.
    oldest_number: u32,
    index: Index,
}

struct Entry<Key, Value> {
    key: Key,
    value: Value,
    fingerprint: u32,
    /// Whether it was asked for while in the older half.
    is_in_use: bool,
}

impl<Key, Value> Default for Cache<Key, Value> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), oldest_number: 0, index: Index::default() }
    }
}

fn fingerprint(key: &impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ (hash >> 32)) as u32
}

impl<Key: Eq + Hash, Value: Clone> Cache<Key, Value> {
    pub fn get(&mut self, key: &Key) -> Option<Value> {
        let position = self.index.position_of(fingerprint(key), self.numbers())?;
        let is_old = position < self.entries.len() / 2;
        let entry = &mut self.entries[position];
        if entry.key != *key {
            return None;
        }
        entry.is_in_use |= is_old;
        Some(entry.value.clone())
    }

    /// Keeps at most `capacity` entries. Of two keys with one fingerprint, the older is forgotten.
    pub fn insert(&mut self, key: Key, value: Value, capacity: usize) {
        while self.entries.len() >= capacity.max(1) {
            if let Some(spared) = self.take_oldest_if_in_use() {
                self.push(Entry { is_in_use: false, ..spared });
            }
        }
        self.push(Entry { fingerprint: fingerprint(&key), key, value, is_in_use: false });
    }

    fn numbers(&self) -> Numbers {
        Numbers { oldest: self.oldest_number, count: self.entries.len() }
    }

    fn push(&mut self, entry: Entry<Key, Value>) {
        if self.entries.len() >= self.index.capacity() {
            self.index = Index::of(self.entries.iter().map(|own| own.fingerprint), self.oldest_number);
        }
        self.index.add(entry.fingerprint, self.numbers());
        self.entries.push_back(entry);
    }

    /// Drops it otherwise, and if a later entry has taken its fingerprint.
    fn take_oldest_if_in_use(&mut self) -> Option<Entry<Key, Value>> {
        let numbers = self.numbers();
        self.oldest_number = self.oldest_number.wrapping_add(1);
        let oldest = self.entries.pop_front();
        oldest.filter(|entry| entry.is_in_use && self.index.position_of(entry.fingerprint, numbers) == Some(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_entry_goes_unless_it_is_in_use() {
        for oldest_number in [0, u32::MAX - 2] {
            let mut cache = Cache { oldest_number, ..Cache::default() };
            (0..4).for_each(|key| cache.insert(key, 10 * key, 4));
            assert_eq!(cache.get(&0), Some(0));
            cache.insert(4, 40, 4);
            assert_eq!([0, 1, 2, 3, 4].map(|key| cache.get(&key)), [Some(0), None, Some(20), Some(30), Some(40)]);
            assert_eq!(cache.entries.len(), 4);
        }
    }

    #[test]
    fn no_recent_entry_is_lost_while_the_table_grows_and_turns_over() {
        let (mut cache, mut random) =
            (Cache { oldest_number: u32::MAX - 500, ..Cache::default() }, fastrand::Rng::with_seed(1));
        let keys = Vec::from_iter((0..5_000).map(|_| random.u64(..)));
        for (count, &key) in keys.iter().enumerate() {
            cache.insert(key, count, 1_000);
            let recent = count.saturating_sub(random.usize(..400));
            assert_eq!(cache.get(&keys[recent]), Some(recent));
        }
        assert_eq!(cache.get(&keys[3_000]), None);
    }

    #[test]
    fn keys_with_one_fingerprint_are_told_apart() {
        #[derive(PartialEq, Eq)]
        struct Alike(u8);
        impl Hash for Alike {
            fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
        }
        let mut cache = Cache::default();
        cache.insert(Alike(1), 'a', 2);
        assert_eq!(cache.get(&Alike(2)), None);
        cache.insert(Alike(2), 'b', 2);
        cache.insert(Alike(3), 'c', 2);
        assert_eq!([1, 2, 3].map(|key| cache.get(&Alike(key))), [None, None, Some('c')]);
    }
}
