//! Finds what a word is a misspelling of, in time that hardly grows with the number of words.

use crate::words::closest;

/// So many words on each side of the typed one are compared with it, in each of the two orders.
const NEIGHBOURS: usize = 12;

/// A misspelling leaves the start of a word as it is, or its end. So the word that was meant is near
/// the typed one in the alphabet, or in the alphabet of the words read backwards.
#[derive(Debug, Default)]
pub struct Dictionary {
    words: Vec<String>,
    /// Each word in lower case, with its index. They are sorted.
    forwards: Vec<(String, usize)>,
    backwards: Vec<(String, usize)>,
}

impl Dictionary {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<String> = words.into_iter().map(str::to_owned).collect();
        let sorted_by = |key: fn(&str) -> String| {
            let mut keys: Vec<_> = words.iter().map(|word| key(word)).zip(0..).collect();
            keys.sort_unstable();
            keys
        };
        Self { forwards: sorted_by(str::to_lowercase), backwards: sorted_by(reversed), words }
    }

    /// As [`closest`]. Among many words, it may miss one that differs at both ends.
    pub fn closest(&self, typed: &str) -> Option<&str> {
        if self.words.len() <= 4 * NEIGHBOURS {
            return closest(typed, self.words.iter().map(String::as_str));
        }
        let mut near: Vec<usize> = neighbours(&self.forwards, &typed.to_lowercase()).collect();
        near.extend(neighbours(&self.backwards, &reversed(typed)));
        near.sort_unstable();
        near.dedup();
        closest(typed, near.into_iter().map(|index| self.words[index].as_str()))
    }
}

fn reversed(word: &str) -> String {
    word.to_lowercase().chars().rev().collect()
}

fn neighbours<'a>(
    sorted: &'a [(String, usize)],
    key: &str,
) -> impl Iterator<Item = usize> + use<'a> {
    let place = sorted.partition_point(|(other, _)| other.as_str() < key);
    let range = place.saturating_sub(NEIGHBOURS)..sorted.len().min(place + NEIGHBOURS);
    sorted[range].iter().map(|&(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelling_at_any_place_is_found_among_thousands() {
        let words: Vec<String> = (0..5000).map(|number| format!("global_{number}_table")).collect();
        let dictionary = Dictionary::new(words.iter().map(String::as_str));
        for typed in
            ["lobal_1234_table", "Globl_1234_table", "global_1234_tabel", "global_1234__table"]
        {
            assert_eq!(dictionary.closest(typed), Some("global_1234_table"), "{typed}");
        }
        assert_eq!(dictionary.closest("something"), None);
    }
}
