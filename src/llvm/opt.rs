//! Finds an `opt` with Polly, and spells passes for its version.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::options::{LlvmOptions, PollyPass};
use super::process::{self, Finished};
use crate::Error;

/// The versions that are looked for by name. A newer `opt` is taken to work like the last.
const VERSIONS: RangeInclusive<u32> = 19..=22;
/// From this version on, Polly is one pass with phases.
const FIRST_WITH_PHASES: u32 = 22;
const FIRST_TO_SPLIT_SUBSCRIPTS: u32 = 22;

#[derive(Clone)]
pub struct Opt<'a> {
    program: PathBuf,
    version: u32,
    options: &'a LlvmOptions,
    hoists_loads: bool,
}

impl<'a> Opt<'a> {
    /// The user's `opt`, or the first on the path that will do. One of the version that wrote the
    /// input comes first, since that compiler may not read what a newer one writes.
    pub fn find(options: &'a LlvmOptions, producer: Option<u32>) -> Result<Self, Error> {
        if let Some(program) = &options.opt {
            return Self::probe(program, options);
        }
        let named = |version: u32| format!("opt-{version}");
        let names = producer.map(named).into_iter().chain(["opt".to_owned()]).chain(VERSIONS.rev().map(named));
        let mut refusals = String::new();
        for program in names.filter_map(|name| which::which(name).ok()) {
            match Self::probe(&program, options) {
                Ok(opt) => return Ok(opt),
                Err(refusal) => refusals += &format!("\n    {refusal}"),
            }
        }
        Err(Error::new(format!(
            "LLVM IR needs `opt` {} or newer with Polly, and the path has none: install it (on Debian, llvm-{}), \
             or give --opt{refusals}",
            VERSIONS.start(),
            VERSIONS.end()
        )))
    }

    fn probe(program: &Path, options: &'a LlvmOptions) -> Result<Self, Error> {
        let name = program.display();
        let banner = process::run(program, &["--version".into()], b"", options.time_limit())?.succeeded()?.output;
        let version = version_after(&banner, "LLVM version ")
            .ok_or_else(|| Error::new(format!("`{name}` is not LLVM's opt: --version names no LLVM version")))?;
        if version < *VERSIONS.start() {
            return Err(Error::new(format!("`{name}` is LLVM {version}: {} or newer is needed", VERSIONS.start())));
        }
        let opt = Self { program: program.to_owned(), version, options, hoists_loads: false };
        let trial = opt.polly(opt.preparation(), &["-disable-output".into()], "")?;
        if trial.messages.contains("argument '-polly-process-unprofitable'") {
            return Err(Error::new(format!("`{name}` was built without Polly")));
        }
        trial.succeeded().map(|_| opt)
    }

    /// The same, with Polly's hoisting of invariant loads, unless the user turns that off.
    pub fn hoisting_loads(&self) -> Self {
        Self { hoists_loads: true, ..self.clone() }
    }

    pub fn run(&self, arguments: &[&str], module: &[u8]) -> Result<Finished, Error> {
        let arguments: Vec<OsString> = arguments.iter().map(OsString::from).collect();
        process::run(&self.program, &arguments, module, self.options.time_limit())
    }

    /// Runs `passes` with the user's arguments. Of two values for one option, the later counts.
    pub fn polly(&self, passes: &str, own: &[OsString], module: &str) -> Result<Finished, Error> {
        let mut arguments = vec![OsString::from("-polly-process-unprofitable")];
        if self.hoists_loads {
            arguments.push("-polly-invariant-load-hoisting".into());
        }
        arguments.extend(self.options.polly_arguments.iter().map(OsString::from));
        // These tell only that two accesses may swap, not that their arrays are apart: memory can
        // change its type, and a scope can end. Without them, Polly tests for overlap at run time.
        arguments.extend(["-enable-tbaa=false", "-enable-scoped-noalias=false"].map(OsString::from));
        arguments.push(format!("-passes={passes}").into());
        arguments.extend_from_slice(own);
        process::run(&self.program, &arguments, module.as_bytes(), self.options.time_limit())
    }

    fn has_phases(&self) -> bool {
        self.version >= FIRST_WITH_PHASES
    }

    /// Whether its `instcombine` takes `A[i][j]` apart, where older ones put it together.
    pub fn splits_subscripts(&self) -> bool {
        self.version >= FIRST_TO_SPLIT_SUBSCRIPTS
    }

    pub fn preparation(&self) -> &'static str {
        if self.has_phases() { "polly-custom<prepare>" } else { "polly-prepare" }
    }

    /// What Polly prints of the SCoPs of `module`.
    pub fn print_scops(&self, own: &[OsString], module: &str) -> Result<String, Error> {
        let mut own = own.to_vec();
        own.extend(["-polly-use-llvm-names", "-polly-print-instructions", "-disable-output"].map(OsString::from));
        if self.has_phases() {
            own.push("-polly-print-scops".into());
        }
        let passes = if self.has_phases() { "polly-custom<scops>" } else { "print<polly-function-scops>" };
        let finished = self.polly(passes, &own, module)?.succeeded()?;
        Ok(String::from_utf8_lossy(&finished.output).into_owned() + &finished.messages)
    }

    pub fn export(&self, imports: bool) -> String {
        self.pipeline(imports.then_some("import-jscop").into_iter().chain(["export-jscop"]).collect())
    }

    /// Polly's chosen passes, and code generation.
    pub fn generation(&self, imports: bool) -> String {
        let has = |pass| self.options.polly_passes.contains(&pass);
        let [simplify, again] = if self.has_phases() { ["simplify-0", "simplify-1"] } else { ["simplify"; 2] };
        let phases = [
            (imports, "import-jscop"),
            // Only Simplify drops the accesses that we emptied, which would defeat the scheduler's patterns.
            (has(PollyPass::Simplify) || imports && has(PollyPass::Scheduler), simplify),
            (has(PollyPass::Optree), "optree"),
            (has(PollyPass::Delicm), "delicm"),
            (has(PollyPass::Simplify) && self.options.remaps_scalars(), again),
            (has(PollyPass::Scheduler), "opt-isl"),
            (true, "codegen"),
        ];
        self.pipeline(phases.into_iter().filter_map(|(is_on, phase)| is_on.then_some(phase)).collect())
    }

    /// Not the flags of the old pass manager: there the scheduler would get the dependences from
    /// before the import.
    fn pipeline(&self, phases: Vec<&str>) -> String {
        if self.has_phases() {
            format!("polly-custom<{}>", phases.join(";"))
        } else {
            format!("scop(polly-{})", phases.join(",polly-"))
        }
    }
}

/// The number that follows the first `words` in `text`.
pub fn version_after(text: &[u8], words: &str) -> Option<u32> {
    let text = String::from_utf8_lossy(text);
    text.split_once(words)?.1.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}
