//! One input, in whichever format it has, from its bytes to its result.

use std::path::Path;

use anyhow::{Context, Result, bail};
use scoptrim::{CFile, COptions, CRegion, Jscop, LlvmFile, LlvmOptions, Outcome, Simplifier, Verdict};

use super::arguments::{Emit, Simplify};
use crate::cli::input::{Input, Language, names_bitcode};
use crate::report::Subject;

pub struct Task<'a> {
    pub arguments: &'a Simplify,
    pub c_options: &'a COptions,
    pub llvm_options: &'a LlvmOptions,
    pub simplifier: &'a Simplifier,
}

pub struct Simplified<'a> {
    arguments: &'a Simplify,
    name: String,
    content: Content,
}

enum Content {
    Jscop { before: Box<Jscop>, after: Box<Jscop>, outcome: Outcome },
    C { file: CFile, lines: Vec<String> },
    Llvm(LlvmFile),
}

impl<'a> Task<'a> {
    /// `destination` is where the result will go, if anywhere.
    pub fn simplify(&self, input: &Input, destination: Option<&Path>) -> Result<Simplified<'a>> {
        let name = input.name.clone();
        let content = match (input.language, self.arguments.emit()) {
            (Language::C | Language::Jscop, Some(Emit::Llvm)) => {
                bail!("{name}: --emit llvm needs LLVM IR as its input")
            }
            (Language::C, Some(Emit::Polly)) => bail!("{name}: --emit polly needs a file that Polly exported"),
            (Language::Jscop, Some(Emit::C)) => {
                bail!("{name}: --emit c needs a C input, since JSCoP has no statements to write")
            }
            (Language::Llvm, Some(Emit::C)) => bail!("{name}: --emit c needs a C input"),
            (Language::C, _) => self.simplify_c(input)?,
            (Language::Jscop, _) => self.simplify_jscop(input)?,
            (Language::Llvm, _) => self.simplify_llvm(input, destination)?,
        };
        Ok(Simplified { arguments: self.arguments, name, content })
    }

    fn simplify_c(&self, Input { name, bytes, .. }: &Input) -> Result<Content> {
        let file = CFile::simplify(&bytes[..], Path::new(name), self.c_options, self.simplifier)?;
        Ok(Content::C { lines: String::from_utf8_lossy(bytes).lines().map(str::to_owned).collect(), file })
    }

    fn simplify_jscop(&self, input: &Input) -> Result<Content> {
        let before = self.arguments.assumptions.read_jscop(input)?;
        let mut after = before.clone();
        let mut outcome = self.simplifier.run(after.scop_mut());
        if self.arguments.emit() == Some(Emit::Polly) {
            outcome.remarks.extend(after.import_obstacles());
        }
        Ok(Content::Jscop { before: before.into(), after: after.into(), outcome })
    }

    fn simplify_llvm(&self, Input { name, bytes, .. }: &Input, destination: Option<&Path>) -> Result<Content> {
        let arguments = self.arguments;
        let mut options = arguments.assumptions.llvm_options(name, self.llvm_options.clone())?;
        if destination.is_none() || arguments.emits_models() {
            options = options.models_only();
        }
        let writes_bitcode = if arguments.diff { Some(false) } else { destination.and_then(names_bitcode) };
        options = writes_bitcode.into_iter().fold(options, LlvmOptions::bitcode);
        let mut file = LlvmFile::simplify(&bytes[..], Path::new(name), &options, self.simplifier)?;
        for scop in file.scops.iter_mut().filter(|_| arguments.emit() == Some(Emit::Polly)) {
            scop.outcome.remarks.extend(scop.file.iter().flat_map(Jscop::import_obstacles));
        }
        Ok(Content::Llvm(file))
    }
}

impl Simplified<'_> {
    pub fn subjects<'s>(&'s self) -> Vec<Subject<'s>> {
        match &self.content {
            Content::Jscop { before, after, outcome } => {
                let (original, scop) = (before.scop(), after.scop());
                vec![Subject { file: &self.name, function: None, original, scop, outcome, c: None }]
            }
            Content::C { file, lines } => {
                let subject = |region: &'s CRegion| Subject {
                    file: &self.name,
                    c: Some((region, lines)),
                    function: Some(&region.function),
                    original: &region.original,
                    scop: &region.scop,
                    outcome: &region.outcome,
                };
                file.regions.iter().map(subject).collect()
            }
            Content::Llvm(file) => (file.scops.iter())
                .map(|scop| Subject {
                    file: &self.name,
                    function: Some(&scop.function),
                    original: &scop.original,
                    scop: &scop.scop,
                    outcome: &scop.outcome,
                    c: None,
                })
                .collect(),
        }
    }

    /// Why there is no subject, if that is so.
    pub fn note(&self) -> Option<&'static str> {
        match &self.content {
            Content::C { file, .. } if file.regions.is_empty() && self.arguments.assumptions.autodetects() => {
                self.arguments.verbose.then_some("no region found that has a loop or a write to remove")
            }
            Content::C { file, .. } if file.regions.is_empty() => {
                Some("no region found: mark one with #pragma scop, or use --autodetect")
            }
            Content::Llvm(file) if file.scops.is_empty() => {
                Some("Polly found no SCoP: give it IR that is not yet optimized, or try --canonicalize always")
            }
            _ => None,
        }
    }

    pub fn is_changed(&self) -> bool {
        match &self.content {
            Content::Jscop { outcome, .. } => !outcome.edits.is_empty(),
            Content::C { file, .. } => file.output != file.input,
            Content::Llvm(_) => self.has_waste() || self.arguments.llvm.generates_code_anyway(),
        }
    }

    pub fn has_waste(&self) -> bool {
        // Polly passes even loop bounds in scalars, which cost nothing.
        let counts_scalars = self.arguments.exact || !matches!(self.content, Content::Llvm(_));
        self.subjects().iter().any(|subject| {
            let is_store = |id| subject.scop.access(id).is_write() && !subject.scop.access(id).is_scalar();
            subject.outcome.edits.iter().any(|edit| counts_scalars || edit.access.is_some_and(is_store))
        })
    }

    /// With `--verify`. A JSCoP result is judged by the text that is written, not by its model.
    pub fn verdict(&self) -> Result<Option<Verdict>> {
        match &self.content {
            _ if !self.arguments.verify => Ok(None),
            Content::Jscop { before, after, .. } => {
                let written = Jscop::from_reader(&self.export(after)?[..], "the result")?;
                Ok(Some(scoptrim::verify(before.scop(), written.scop()).context(self.name.clone())?))
            }
            Content::C { file, .. } => Ok(file.verdict.clone()),
            Content::Llvm(file) => {
                let mut verdict = Verdict::Proved;
                for own in &file.scops {
                    verdict = verdict.and(scoptrim::verify(&own.original, &own.scop).context(self.name.clone())?);
                }
                Ok(Some(verdict))
            }
        }
    }

    fn export(&self, file: &Jscop) -> Result<Vec<u8>> {
        let text = if self.arguments.emit() == Some(Emit::Polly) { file.to_polly() } else { file.to_jscop() };
        text.map(String::into_bytes).context(self.name.clone())
    }

    pub fn result(&self) -> Result<Vec<u8>> {
        let export = |file: &Jscop| self.export(file);
        match &self.content {
            Content::Jscop { before, after, .. } if self.arguments.diff => self.diff(&export(before)?, &export(after)?),
            Content::Jscop { after, .. } => export(after),
            Content::C { file, .. } if self.arguments.emit() == Some(Emit::Jscop) => {
                if file.regions.is_empty() {
                    let advice = if self.arguments.assumptions.autodetects() { "" } else { ", or use --autodetect" };
                    bail!("{}: has no region to export: add #pragma scop{advice}", self.name);
                }
                let documents = file.regions.iter().map(|region| export(&Jscop::from_scop(region.scop.clone())?));
                Ok(documents.collect::<Result<Vec<_>>>()?.concat())
            }
            Content::C { file, .. } if self.arguments.diff => self.diff(&file.input, &file.output),
            Content::C { file, .. } => Ok(file.output.clone()),
            Content::Llvm(file) if self.arguments.emits_models() => {
                let files = Vec::from_iter(file.scops.iter().filter_map(|scop| scop.file.as_ref()));
                if files.is_empty() {
                    bail!("{}: has no SCoP to export", self.name);
                }
                Ok(files.into_iter().map(export).collect::<Result<Vec<_>>>()?.concat())
            }
            Content::Llvm(file) if self.arguments.diff => self.diff(file.canonical.as_bytes(), &file.output),
            Content::Llvm(file) => Ok(file.output.clone()),
        }
    }

    fn diff(&self, before: &[u8], after: &[u8]) -> Result<Vec<u8>> {
        let (diff, mut text) = (similar::TextDiff::from_lines(before, after), Vec::new());
        let name = name_for_patch(&self.name);
        diff.unified_diff().header(&name, &name).to_writer(&mut text)?;
        Ok(text)
    }
}

/// `patch` ends a name at a space unless a tab follows, and reads quotes as C does.
fn name_for_patch(name: &str) -> String {
    let needs_escape = |character: char| character.is_ascii_control() || character == '"' || character == '\\';
    if name.contains(needs_escape) || name.trim() != name {
        let spell = |own: char| if needs_escape(own) { format!("\\{:03o}", u32::from(own)) } else { own.to_string() };
        format!("\"{}\"", String::from_iter(name.chars().map(spell)))
    } else if name.contains(' ') {
        format!("{name}\t")
    } else {
        name.to_owned()
    }
}
