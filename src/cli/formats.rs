//! One input, in whichever format it has, from its bytes to its result.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use scoptrim::{CFile, COptions, Jscop, Outcome, Simplifier, Verdict};

use super::arguments::{Emit, Simplify};
use super::output::is_standard_stream;
use crate::report::Subject;

/// More than either format takes, so that it is they that refuse a larger file.
const READ_LIMIT: u64 = 65 << 20;

pub struct Task<'a> {
    pub arguments: &'a Simplify,
    pub c_options: &'a COptions,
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
}

impl<'a> Task<'a> {
    pub fn simplify(&self, input: &Path) -> Result<Simplified<'a>> {
        let arguments = self.arguments;
        let name = display_name(input);
        let bytes = read(input).context(name.clone())?;
        let content = if is_c(input, &bytes) {
            if arguments.emit == Some(Emit::Polly) {
                bail!("{name}: --emit polly needs a file that Polly exported");
            }
            let file = CFile::simplify(&bytes[..], Path::new(&name), self.c_options, self.simplifier)?;
            Content::C { lines: String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect(), file }
        } else {
            if arguments.emit == Some(Emit::C) {
                bail!("{name}: --emit c needs a C input, since JSCoP has no statements to write");
            }
            let before =
                arguments.assumptions.applied_to(Jscop::from_reader(&bytes[..], &name)?).context(name.clone())?;
            let mut after = before.clone();
            let mut outcome = self.simplifier.run(after.scop_mut());
            if arguments.emit == Some(Emit::Polly) {
                outcome.remarks.extend(after.import_obstacles());
            }
            Content::Jscop { before: before.into(), after: after.into(), outcome }
        };
        Ok(Simplified { arguments, name, content })
    }
}

pub fn display_name(input: &Path) -> String {
    if is_standard_stream(input) { "<stdin>".to_owned() } else { input.display().to_string() }
}

pub fn read(input: &Path) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_standard_stream(input) { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(input)?) };
    let mut bytes = Vec::new();
    reader.take(READ_LIMIT).read_to_end(&mut bytes).map(|_| bytes)
}

/// By its name or else by its start: JSCoP is a JSON object.
pub fn is_c(input: &Path, bytes: &[u8]) -> bool {
    let name = input.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let starts_as_json = bytes.iter().find(|byte| byte.is_ascii_graphic()).is_none_or(|first| b"{[".contains(first));
    [".c", ".h", ".i"].iter().any(|ending| name.ends_with(ending))
        || !name.contains(".jscop") && !name.ends_with(".json") && !starts_as_json
}

impl Simplified<'_> {
    pub fn subjects(&self) -> Vec<Subject<'_>> {
        match &self.content {
            Content::Jscop { after, outcome, .. } => {
                vec![Subject { file: &self.name, scop: after.scop(), outcome, c: None }]
            }
            Content::C { file, lines } => {
                let subject = |region| Subject {
                    file: &self.name,
                    c: Some((region, lines)),
                    scop: &region.scop,
                    outcome: &region.outcome,
                };
                file.regions.iter().map(subject).collect()
            }
        }
    }

    pub fn has_waste(&self) -> bool {
        self.subjects().iter().any(|subject| !subject.outcome.edits.is_empty())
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
        }
    }

    fn export(&self, file: &Jscop) -> Result<Vec<u8>> {
        let text = if self.arguments.emit == Some(Emit::Polly) { file.to_polly() } else { file.to_jscop() };
        text.map(String::into_bytes).context(self.name.clone())
    }

    pub fn result(&self) -> Result<Vec<u8>> {
        let export = |file: &Jscop| self.export(file);
        match &self.content {
            Content::Jscop { before, after, .. } if self.arguments.diff => self.diff(&export(before)?, &export(after)?),
            Content::Jscop { after, .. } => export(after),
            Content::C { file, .. } if self.arguments.emit == Some(Emit::Jscop) => {
                if file.regions.is_empty() {
                    bail!("{}: has no region to export: add #pragma scop, or use --autodetect", self.name);
                }
                let documents = file.regions.iter().map(|region| export(&Jscop::from_scop(region.scop.clone())?));
                Ok(documents.collect::<Result<Vec<_>>>()?.concat())
            }
            Content::C { file, .. } if self.arguments.diff => self.diff(&file.input, &file.output),
            Content::C { file, .. } => Ok(file.output.clone()),
        }
    }

    fn diff(&self, before: &[u8], after: &[u8]) -> Result<Vec<u8>> {
        let (diff, mut text) = (similar::TextDiff::from_lines(before, after), Vec::new());
        diff.unified_diff().header(&self.name, &self.name).to_writer(&mut text)?;
        Ok(text)
    }
}
