//! Finds an entry of the cache by its fingerprint.
//!
//! In a large table, the time goes to waiting for memory. So a search reads one line of the processor's cache, and
//! nothing is ever removed: a slot is free once its entry has left the cache.

/// With the other fields, they fill a line.
const SLOTS: usize = 7;
/// On average, in a full index. Few buckets then overflow.
const ENTRIES_PER_BUCKET: usize = 4;

/// Those of the entries that the cache holds. They are consecutive, and may wrap around.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub oldest: u32,
    pub count: usize,
}

impl Numbers {
    fn position_of(self, number: u32) -> Option<usize> {
        Some(number.wrapping_sub(self.oldest) as usize).filter(|&position| position < self.count)
    }

    fn next(self) -> u32 {
        self.oldest.wrapping_add(self.count as u32)
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Bucket {
    fingerprints: [u32; SLOTS],
    numbers: [u32; SLOTS],
    /// The number of the last entry that found no room here, and went on to the next bucket.
    last_passed_on: u32,
}

#[derive(Default)]
pub struct Index {
    buckets: Vec<Bucket>,
}

impl Index {
    /// For entries with these `fingerprints`, and with room for as many more.
    pub fn of(fingerprints: impl ExactSizeIterator<Item = u32>, oldest: u32) -> Self {
        let gone = oldest.wrapping_sub(1);
        let empty = Bucket { fingerprints: [0; SLOTS], numbers: [gone; SLOTS], last_passed_on: gone };
        let mut index = Self { buckets: vec![empty; 1 + 2 * fingerprints.len() / ENTRIES_PER_BUCKET] };
        fingerprints.enumerate().for_each(|(count, fingerprint)| index.add(fingerprint, Numbers { oldest, count }));
        index
    }

    pub fn capacity(&self) -> usize {
        self.buckets.len() * ENTRIES_PER_BUCKET
    }

    /// That of the newest entry with this `fingerprint`.
    pub fn position_of(&self, fingerprint: u32, held: Numbers) -> Option<usize> {
        let (bucket, slot) = self.slot_of(fingerprint, held)?;
        held.position_of(self.buckets[bucket].numbers[slot])
    }

    /// Files the entry that comes after those `held`, which are fewer than the capacity.
    pub fn add(&mut self, fingerprint: u32, held: Numbers) {
        let taken_over = self.slot_of(fingerprint, held);
        for position in self.way_of(fingerprint) {
            let bucket = &mut self.buckets[position];
            let slot = match taken_over {
                Some((own, slot)) => (own == position).then_some(slot),
                None => bucket.numbers.iter().position(|&number| held.position_of(number).is_none()),
            };
            if let Some(slot) = slot {
                (bucket.fingerprints[slot], bucket.numbers[slot]) = (fingerprint, held.next());
                return;
            }
            bucket.last_passed_on = held.next();
        }
    }

    fn slot_of(&self, fingerprint: u32, held: Numbers) -> Option<(usize, usize)> {
        for position in self.way_of(fingerprint) {
            let Bucket { fingerprints, numbers, last_passed_on } = &self.buckets[position];
            let matches =
                |&slot: &usize| fingerprints[slot] == fingerprint && held.position_of(numbers[slot]).is_some();
            if let Some(slot) = (0..SLOTS).find(matches) {
                return Some((position, slot));
            }
            held.position_of(*last_passed_on)?;
        }
        None
    }

    /// All buckets, from the one in which `fingerprint` belongs.
    fn way_of(&self, fingerprint: u32) -> impl Iterator<Item = usize> + use<> {
        let count = self.buckets.len();
        let home = ((u64::from(fingerprint) * count as u64) >> u32::BITS) as usize;
        (home..count).chain(0..home)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_the_newest_entry_that_is_held_even_if_all_belong_in_the_last_bucket() {
        let (mut random, oldest) = (fastrand::Rng::with_seed(2), u32::MAX - 100);
        let mut entries = Vec::from_iter((0..30).map(|_| random.u32(u32::MAX - 60..)));
        let (mut index, mut held) = (Index::of(entries.iter().copied(), oldest), Numbers { oldest, count: 30 });
        for _ in 0..500 {
            entries.push(random.u32(u32::MAX - 60..));
            index.add(entries[30], held);
            entries.remove(0);
            held.oldest = held.oldest.wrapping_add(1);
            for wanted in u32::MAX - 60..=u32::MAX {
                assert_eq!(index.position_of(wanted, held), entries.iter().rposition(|&own| own == wanted));
            }
        }
    }
}
