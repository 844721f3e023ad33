//! Whose a header is, by the folder that it lies in.
//!
//! The compiler's own mark does not tell: it calls every header a system header that such a one includes, and
//! many flags and pragmas set it. So all but the toolchain's are taken for the user's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The headers of ISO C, POSIX and the compilers, without `.h`. So are a compiler's own that end in `intrin`.
const STANDARD_HEADERS: &str = "assert complex ctype errno fenv float inttypes limits locale math setjmp signal \
    stdalign stdarg stdatomic stdbit stdbool stddef stdint stdio stdlib string tgmath threads time uchar wchar wctype \
    alloca dirent dlfcn fcntl malloc memory netdb poll pthread sched semaphore strings termios unistd \
    sys/mman sys/resource sys/select sys/socket sys/stat sys/time sys/types sys/wait \
    altivec arm_acle arm_mve arm_neon arm_sve omp riscv_vector wasm_simd128";

/// Parts of the flags that add a folder at the end of the list, or that hide other flags.
const AFTER_THE_TOOLCHAIN: [&str; 7] = ["dirafter", "-after", "withprefix", "with-prefix", "@", "specs", "-config"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// It is one of those headers, in a folder of the toolchain.
    Standard,
    Toolchain,
    Elsewhere,
}

/// The folders that the compiler searches, in order and without links.
pub struct SearchFolders {
    /// Where relative paths start.
    base: PathBuf,
    all: Vec<(PathBuf, Place)>,
    /// The folders of the headers so far, without links. Hundreds of headers share a few.
    resolved: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
    /// Whether one is relative, and another folder from `base` than from where scoptrim runs.
    pub is_misplaced: bool,
}

fn is_compilers_own(folder: &Path) -> bool {
    folder.iter().any(|part| ["gcc", "gcc-cross", "clang"].iter().any(|own| part == *own))
        && folder.join("stddef.h").exists()
}

impl SearchFolders {
    /// From the `messages` of a run with `-v` in the folder `base`. The toolchain's start with the compiler's own.
    /// If the `flags` may add more behind them, only those in the usual places count.
    pub fn listed(messages: &str, base: &Path, flags: &[String]) -> Self {
        let lines = messages.lines().skip_while(|line| !line.ends_with("search starts here:"));
        let listed = Vec::from_iter(lines.filter_map(|line| line.strip_prefix(' ')));
        let first = listed.iter().rposition(|folder| is_compilers_own(Path::new(folder))).unwrap_or(listed.len());
        let may_end_in_users = flags.iter().any(|flag| AFTER_THE_TOOLCHAIN.iter().any(|part| flag.contains(part)));
        let place = |position: usize, folder: &str| {
            let is_toolchains = if may_end_in_users {
                folder.starts_with("/usr/include")
                    || folder.starts_with("/usr/lib/") && is_compilers_own(Path::new(folder))
            } else {
                position >= first
            };
            if is_toolchains { Place::Toolchain } else { Place::Elsewhere }
        };
        let all = listed
            .iter()
            .enumerate()
            .filter_map(|(position, folder)| Some((base.join(folder).canonicalize().ok()?, place(position, folder))));
        let missing = messages
            .lines()
            .filter_map(|line| line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"'));
        let means_another =
            |folder: &str| base.join(folder).canonicalize().ok() != Path::new(folder).canonicalize().ok();
        Self {
            base: base.to_owned(),
            all: all.collect(),
            resolved: RefCell::default(),
            is_misplaced: listed.iter().copied().chain(missing).any(means_another),
        }
    }

    pub fn are_known(&self) -> bool {
        !self.all.is_empty()
    }

    /// The innermost folder that has it decides.
    pub fn place_of(&self, header: &Path) -> Place {
        // A header of the toolchain may be a link to anywhere.
        let mut resolved = self.resolved.borrow_mut();
        let parent = resolved.entry(self.base.join(header).with_file_name(""));
        let Some(parent) = parent.or_insert_with_key(|folder| folder.canonicalize().ok()) else {
            return Place::Elsewhere;
        };
        let path = parent.join(header.file_name().unwrap_or_default());
        let around =
            self.all.iter().filter_map(|(folder, place)| Some((path.strip_prefix(folder).ok()?, folder, *place)));
        let Some((name, folder, place)) = around.min_by_key(|(name, ..)| name.iter().count()) else {
            return Place::Elsewhere;
        };
        let stem = name.to_str().and_then(|name| name.strip_suffix(".h")).unwrap_or_default();
        let is_standard = STANDARD_HEADERS.split_whitespace().any(|own| own == stem)
            || stem.ends_with("intrin") && is_compilers_own(folder);
        if place == Place::Toolchain && is_standard { Place::Standard } else { place }
    }
}
