//! The two things that Polly is asked for: the SCoPs of a module with their facts, and their code.
//!
//! SCoPs are exported and imported under the user's own names and flags. The facts come from a copy
//! of the module in which every value has a name that we chose.

use std::ffi::OsString;
use std::path::Path;

use serde_json::Value as Json;

use super::ir::rename::Numbered;
use super::opt::Opt;
use super::{facts, ir, printed};
use crate::Error;
use crate::process::Scratch;

/// Selects blocks in the copy. No name that we choose has an underscore.
const COPY_MARK: &str = "_selected_";
const IMPORT_POSTFIX: &str = "in";

/// A SCoP that Polly found.
#[derive(Clone)]
pub struct Found {
    pub function: String,
    pub entry: String,
    pub exit: String,
    /// Polly's name for it.
    pub region: String,
    /// Its JSCoP with the facts, or why there is none.
    pub document: Result<Json, String>,
    /// For each statement, whether it has control flow inside.
    pub are_regions: Vec<bool>,
}

impl Found {
    /// The name under which Polly exports it.
    pub fn file_name(&self) -> String {
        format!("{}___{}.jscop", self.function, self.region)
    }
}

/// A JSCoP file, for the SCoP that Polly exports under this name.
pub type Import<'a> = (String, &'a [u8]);

/// A module, and the SCoPs in it that Polly is to look at.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub opt: &'a Opt<'a>,
    pub module: &'a str,
    /// Only SCoPs with this in the name of their entry block.
    pub filter: Option<&'a str>,
    /// Whether arrays are named after their values, even if the user's flags do not say so.
    pub uses_llvm_names: bool,
}

pub enum Generated {
    Module(String),
    /// The importer refused the file at this position, for this reason.
    Refused(usize, String),
    /// The code for one of the files is invalid: Polly computes a value only where a narrowed write
    /// runs, and uses it again elsewhere.
    Invalid,
}

impl Selection<'_> {
    /// `describe` gives a SCoP's JSCoP as Polly exported it.
    fn find(&self, describe: impl Fn(&Found) -> Result<Json, String>) -> Result<Vec<Found>, Error> {
        let mut copy = Numbered::new(self.module, self.filter, COPY_MARK);
        let only = OsString::from(format!("-polly-only-region={}", self.filter.map_or("", |_| COPY_MARK)));
        let text = self.opt.print_scops(&[only], &copy.module)?.replace(COPY_MARK, "");
        copy.module = copy.module.replace(COPY_MARK, "");
        let functions = ir::functions(&copy.module);
        let original = |block: &str| copy.originals.get(block).map_or(block, String::as_str).to_owned();
        let mut all = Vec::new();
        for scop in &printed::parse(&text) {
            let (entry, exit) = (original(scop.entry), original(scop.exit));
            let region = format!("{entry}---{exit}");
            let document = Err("its function has no name that Polly can use".to_owned());
            let are_regions = scop.statements.iter().map(|statement| statement.name.contains("__TO__")).collect();
            let mut found = Found { function: scop.function.to_owned(), entry, exit, region, document, are_regions };
            let position = functions.iter().position(|function| function.name == scop.function);
            let function = position.map(|position| &functions[position]);
            if let Some(function) = function {
                found.document = describe(&found).and_then(|plain| Ok(facts::annotate(function, scop, plain)?));
            }
            all.push(((position, function.and_then(|function| function.block(scop.entry))), found));
        }
        all.sort_by_key(|&(place, _)| place);
        Ok(all.into_iter().map(|(_, found)| found).collect())
    }

    /// The SCoPs, in the order of the module. `hidden` is left out of the names in their documents.
    pub fn survey(&self, imports: &[Import<'_>], hidden: &str) -> Result<Vec<Found>, Error> {
        let (folder, mut arguments) = self.exchange(imports)?;
        arguments.push("-disable-output".into());
        self.opt.polly(&self.opt.export(!imports.is_empty()), &arguments, self.module)?.succeeded()?;
        self.find(|found| {
            let text = std::fs::read_to_string(folder.path().join(plain_name(&found.file_name())?));
            let text = text.map_err(|error| format!("Polly cannot export it under its name: {error}"))?;
            serde_json::from_str(&text.replace(hidden, "")).map_err(|error| format!("Polly's export is bad: {error}"))
        })
    }

    /// Polly's remarks on the module, as LLVM's optimization record.
    pub fn remarks(&self) -> Result<String, Error> {
        let (folder, mut arguments) = self.exchange(&[])?;
        let record = folder.path().join("remarks.yaml");
        arguments.push(OsString::from_iter(["-pass-remarks-output=".as_ref(), record.as_os_str()]));
        self.opt.print_scops(&arguments, self.module)?;
        let bytes =
            std::fs::read(record).map_err(|error| Error::new(format!("cannot read Polly's remarks: {error}")))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The SCoPs, without documents.
    pub fn locate(&self) -> Result<Vec<Found>, Error> {
        self.find(|_| Err(String::new()))
    }

    /// `is_proved` switches off Polly's legality check, which knows only the dependences from before
    /// the import.
    pub fn generate(&self, imports: &[Import<'_>], is_proved: bool) -> Result<Generated, Error> {
        let (_folder, mut arguments) = self.exchange(imports)?;
        arguments.push("-S".into());
        if is_proved {
            arguments.push("-disable-polly-legality".into());
        }
        let finished = self.opt.polly(&self.opt.generation(!imports.is_empty()), &arguments, self.module)?;
        if is_proved && finished.messages.contains("does not dominate all uses") {
            return Ok(Generated::Invalid);
        }
        let last_read = finished.messages.lines().rfind(|line| line.starts_with("Reading JScop"));
        let refused =
            imports.iter().position(|(name, _)| last_read.is_some_and(|line| line.contains(&format!("/{name}"))));
        match refused {
            Some(position) if is_proved && finished.messages.contains("malformed jscop file") => {
                Ok(Generated::Refused(position, finished.complaints().take(1).collect()))
            }
            _ => finished.text().map(Generated::Module),
        }
    }

    /// A folder that holds `imports`, and the arguments that send Polly there.
    fn exchange(&self, imports: &[Import<'_>]) -> Result<(Scratch, Vec<OsString>), Error> {
        let cannot_write = |error: std::io::Error| Error::new(format!("cannot write a file for Polly: {error}"));
        let folder = Scratch::new().map_err(cannot_write)?;
        for (name, content) in imports {
            let name = format!("{}.{IMPORT_POSTFIX}", plain_name(name).map_err(Error::new)?);
            std::fs::write(folder.path().join(name), content).map_err(cannot_write)?;
        }
        let mut arguments = vec![
            OsString::from_iter(["-polly-import-jscop-dir=".as_ref(), folder.path().as_os_str()]),
            format!("-polly-import-jscop-postfix={IMPORT_POSTFIX}").into(),
            format!("-polly-only-region={}", self.filter.unwrap_or_default()).into(),
        ];
        if self.uses_llvm_names {
            arguments.push("-polly-use-llvm-names".into());
        }
        Ok((folder, arguments))
    }
}

/// The name of a function for each SCoP in it whose generated code stands under the test `false`.
pub fn functions_with_disabled_code(module: &str) -> Vec<String> {
    let (mut function, mut found) = (None, Vec::new());
    for line in module.lines() {
        function = ir::defined_function(line).or(function);
        if line.starts_with("  br i1 false, label %polly.start") {
            found.extend(function.clone());
        }
    }
    found
}

/// `name`, if it is that of a file inside a folder.
fn plain_name(name: &str) -> Result<&str, String> {
    let is_plain = Path::new(name).file_name().is_some_and(|last| last == name);
    is_plain.then_some(name).ok_or_else(|| format!("Polly would exchange it as `{name}`, which is no file name"))
}
