//! Follows the line markers of the preprocessor's output.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::readable;

/// The headers of ISO C, POSIX and the compilers, without `.h`. So are all that end in `intrin`.
const STANDARD_HEADERS: &str = "assert complex ctype errno fenv float inttypes limits locale math setjmp signal \
    stdalign stdarg stdatomic stdbit stdbool stddef stdint stdio stdlib string tgmath threads time uchar wchar wctype \
    alloca dirent dlfcn fcntl malloc memory netdb poll pthread sched semaphore strings termios unistd \
    sys/mman sys/resource sys/select sys/socket sys/stat sys/time sys/types sys/wait \
    altivec arm_acle arm_mve arm_neon arm_sve omp riscv_vector wasm_simd128";

/// Whether `path` is such a header, right in a folder such as `include` or `x86_64-linux-gnu`.
fn is_standard_path(path: &str) -> bool {
    let Some(stem) = path.strip_suffix(".h") else { return false };
    let intrinsics = stem.rsplit('/').next().filter(|name| name.ends_with("intrin"));
    let mut folders = STANDARD_HEADERS
        .split_whitespace()
        .chain(intrinsics)
        .filter_map(|name| stem.strip_suffix(name)?.strip_suffix('/'));
    folders.any(|folder| folder.rsplit('/').next().is_some_and(|last| last == "include" || last.contains("-linux-")))
}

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
    /// The user, although the compiler calls it a system header, since such a one includes it.
    UserBehindSystem,
    System,
    /// It is a standard header, or a system header that such a one includes.
    Library,
}

/// Which file the preprocessor's output is from, as its line markers say.
#[derive(Default)]
pub struct Provenance<'a> {
    pub file: &'a str,
    is_system: bool,
    /// Those of the open headers.
    owners: Vec<Owner>,
    own_folders: &'a [PathBuf],
    pub user_headers: FxHashSet<&'a str>,
    /// Whether the main file has begun, after the compiler's macros and what the command line includes.
    pub has_started: bool,
}

impl<'a> Provenance<'a> {
    /// The user's headers are searched for in the `own_folders`.
    pub fn new(own_folders: &'a [PathBuf]) -> Self {
        Self { own_folders, ..Self::default() }
    }

    /// That of a header which the current file includes.
    fn owner_of(&self, name: &str, is_flagged: bool) -> Owner {
        let lies_in = |name: &str, folder: &Path| Path::new(&*readable(&unescaped(name))).starts_with(folder);
        let mut own_folders = self.own_folders.iter().filter(|folder| lies_in(name, folder));
        match self.owners.last() {
            _ if !is_flagged => Owner::User,
            Some(Owner::UserBehindSystem) if own_folders.next().is_some() => Owner::UserBehindSystem,
            // The toolchain itself may lie in a folder of the user's.
            Some(Owner::System | Owner::Library) if own_folders.any(|folder| !lies_in(self.file, folder)) => {
                Owner::UserBehindSystem
            }
            Some(Owner::Library) => Owner::Library,
            _ if is_standard_path(name) => Owner::Library,
            _ => Owner::System,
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
            self.is_system = flags.contains('3') && self.owners.last() != Some(&Owner::UserBehindSystem);
        }
        if enters && !self.is_system && !name.starts_with('<') {
            self.user_headers.insert(name);
        }
        self.has_started |= name == "<stdin>" && !self.file.is_empty();
        self.file = name;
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
