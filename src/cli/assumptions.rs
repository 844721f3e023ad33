//! The arguments that all commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Args};

use crate::{COptions, Request};

/// How to read an input, and what matters of its results.
#[derive(Args)]
pub struct Assumptions {
    /// Only these arrays matter afterwards
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    live_out: Option<Vec<String>>,

    /// These arrays or scalars do not matter afterwards
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    temporary: Vec<String>,

    /// Take no operand to be a NaN or an infinity, and the sign of a zero not to matter
    #[arg(long)]
    finite_math: bool,

    #[command(flatten)]
    c: C,
}

#[derive(Args)]
#[command(next_help_heading = "C")]
struct C {
    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,

    /// Undefine a macro
    #[arg(short = 'U', value_name = "NAME")]
    undefines: Vec<String>,

    /// Read this header first; also spelt -include
    #[arg(long = "include", value_name = "FILE")]
    includes: Vec<PathBuf>,

    /// How long one run of the C compiler may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    cc_timeout: Option<u32>,

    /// Find regions in a file that has no #pragma scop
    #[arg(long)]
    autodetect: bool,

    /// Take distinct pointers not to overlap, without a run-time test
    #[arg(long)]
    assume_no_alias: bool,

    /// Take these two functions to act as malloc and free
    #[arg(long = "allocator", value_name = "GET:PUT", value_parser = allocator)]
    allocators: Vec<(String, String)>,

    /// Keep calls to <math.h> that may set errno
    #[arg(long)]
    keep_errno: bool,

    /// Lift loads that are proved safe out of their guards, and invariant ones out of their loops
    #[arg(long)]
    hoist_loads: bool,
}

fn allocator(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|part| part.is_alphanumeric() || part == '_' || part == '$')
    };
    match text.split_once(':') {
        Some((get, put)) if is_name(get) && is_name(put) && get != put => Ok((get.to_owned(), put.to_owned())),
        _ => Err("expected the names of two functions with a colon between, such as pool_get:pool_put"),
    }
}

impl Assumptions {
    /// The request for a plain result under these assumptions.
    pub fn request(&self) -> Request {
        let (live_out, temporaries) = (self.live_out.clone(), self.temporary.clone());
        let assumptions = crate::Assumptions { live_out, temporaries, has_finite_math: self.finite_math };
        Request { assumptions, ..Request::default() }
    }

    /// `matches` gives the order of -D and -U, which matters.
    pub fn c_options(&self, matches: &ArgMatches, start: COptions) -> COptions {
        let numbered = |id: &str| matches.indices_of(id).into_iter().flatten();
        let defines = numbered("defines").zip(&self.c.defines).map(|(index, text)| (index, true, text));
        let mut macros = Vec::from_iter(
            defines.chain(numbered("undefines").zip(&self.c.undefines).map(|(index, name)| (index, false, name))),
        );
        macros.sort_unstable();
        let mut options = self.c.include_folders.iter().fold(start, COptions::include_folder);
        options = self.c.includes.iter().fold(options, COptions::include);
        options = macros.into_iter().fold(
            options,
            |options, (_, defines, text)| if defines { options.define(text) } else { options.undefine(text) },
        );
        options = self.c.allocators.iter().fold(options, |options, (get, put)| options.allocator(get, put));
        if let Some(seconds) = self.c.cc_timeout {
            options = options.compiler_timeout(Duration::from_secs(seconds.into()));
        }
        let switches = [
            (self.c.autodetect, COptions::autodetect as fn(COptions) -> COptions),
            (self.c.assume_no_alias, COptions::assume_no_alias),
            (self.c.keep_errno, COptions::keep_errno),
            (self.c.hoist_loads, COptions::hoist_loads),
        ];
        switches.into_iter().fold(options, |options, (is_on, switch)| if is_on { switch(options) } else { options })
    }
}
