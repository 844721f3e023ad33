//! Follows the line markers of the preprocessor's output.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::folders::{Place, SearchFolders};
use super::readable;

/// The name in a line marker, without the escapes of a string.
pub fn unescaped(name: &str) -> String {
    let (mut plain, mut rest) = (String::new(), name);
    while let Some((before, after)) = rest.split_once('\\') {
        let byte = after.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let escaped = byte.map(char::from).or(after.chars().next());
        plain.extend(before.chars().chain(escaped));
        rest = &after[if byte.is_some() { 3 } else { escaped.map_or(0, char::len_utf8) }..];
    }
    plain + rest
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    User,
    /// The user, although the compiler calls it a system header.
    FlaggedUser,
    System,
    /// It is a standard header, or one of the toolchain that such a one includes.
    Library,
}

/// Which file the preprocessor's output is from, as its line markers say.
pub struct Provenance<'a> {
    pub file: &'a str,
    is_system: bool,
    /// Those of the open headers.
    owners: Vec<Owner>,
    folders: &'a SearchFolders,
    pub user_headers: FxHashSet<&'a str>,
    /// Whether the main file has begun, after the compiler's macros and what the command line includes.
    pub has_started: bool,
}

impl<'a> Provenance<'a> {
    pub fn new(folders: &'a SearchFolders) -> Self {
        Self {
            file: "",
            is_system: false,
            owners: Vec::new(),
            folders,
            user_headers: FxHashSet::default(),
            has_started: false,
        }
    }

    /// That of a header which the current file includes. The compiler may have `flagged` it as a system header.
    fn owner_of(&self, name: &str, is_flagged: bool) -> Owner {
        if !is_flagged {
            return Owner::User;
        }
        match (self.folders.place_of(Path::new(&*readable(&unescaped(name)))), self.owners.last()) {
            (Place::Standard, _) | (Place::Toolchain, Some(Owner::Library)) => Owner::Library,
            (Place::Toolchain, _) => Owner::System,
            (Place::Elsewhere, _) if name.starts_with('<') || !self.folders.are_known() => Owner::System,
            (Place::Elsewhere, _) => Owner::FlaggedUser,
        }
    }

    /// Takes note of a directive, if it is a line marker.
    pub fn follow(&mut self, directive: &'a str) {
        let rest = directive[1..].trim_ascii_start().strip_prefix(|first: char| first.is_ascii_digit());
        let place = rest.and_then(|rest| rest.split_once('"')?.1.rsplit_once('"'));
        let Some((name, flags)) = place else { return };
        let enters = flags.contains('1');
        if enters {
            self.owners.push(self.owner_of(name, flags.contains('3')));
        } else if flags.contains('2') {
            self.owners.pop();
        }
        // A system macro expanded in our file flags the lines of its expansion too.
        if enters || name != self.file {
            self.is_system = flags.contains('3') && self.owners.last() != Some(&Owner::FlaggedUser);
        }
        if enters && !self.is_system && !name.starts_with('<') {
            self.user_headers.insert(name);
        }
        self.has_started |= name == "<stdin>" && !self.file.is_empty();
        self.file = name;
    }

    /// Whether the `string` may hold the name of the current file. Only its plain end is looked for, since compilers
    /// escape the other characters in several ways.
    pub fn may_be_named_in(&self, string: &str) -> bool {
        let is_plain = |own: char| own.is_ascii_alphanumeric() || "._-<>".contains(own);
        let (rest, end) = self.file.split_at(self.file.trim_end_matches(is_plain).len());
        // An octal escape ends in digits.
        string.contains(if rest.ends_with('\\') {
            end.trim_start_matches(|own: char| own.is_ascii_digit())
        } else {
            end
        })
    }

    pub fn is_main(&self) -> bool {
        self.file == "<stdin>" || !self.is_system && !self.user_headers.contains(self.file)
    }

    pub fn is_system_header(&self) -> bool {
        self.is_system && self.file != "<stdin>"
    }

    /// Whether the text is the C library's or the compiler's own. Any other system header may say anything.
    pub fn is_standard_header(&self) -> bool {
        self.is_system_header() && self.owners.last() == Some(&Owner::Library)
    }
}
