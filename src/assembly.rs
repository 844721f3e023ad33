//! The names in a piece of assembly, any two of which it may make one.

/// With these, assembly can make names that its text does not spell.
const NAME_BUILDERS: [&str; 3] = [".macro", ".irp", ".include"];

pub fn may_build_names(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    NAME_BUILDERS.iter().any(|word| text.contains(word))
}

/// Each word, and its parts between the signs that may be a part of a name or not.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|own: char| own.is_ascii() && !own.is_alphanumeric() && !"_.$".contains(own));
    words.flat_map(|word| word.split(['$', '.']).chain(word.split('.')).chain(word.split('$')).chain([word]))
}
