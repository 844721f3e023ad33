//! Reads the SCoPs that Polly prints, for what its JSCoP leaves out.

use super::ir::Instruction;
use crate::jscop::target;
use crate::model::AccessKind;

#[derive(Default)]
pub struct PrintedScop<'a> {
    pub function: &'a str,
    pub entry: &'a str,
    /// A block, or `FunctionExit`.
    pub exit: &'a str,
    /// The array of each load that Polly hoists.
    pub hoisted: Vec<&'a str>,
    /// The generated code runs only for parameters in `assumed` and not in `invalid`.
    pub assumed: &'a str,
    pub invalid: &'a str,
    /// Those with dimensions, in the order of the JSCoP file.
    pub arrays: Vec<PrintedArray<'a>>,
    pub statements: Vec<PrintedStatement<'a>>,
}

pub struct PrintedArray<'a> {
    pub name: &'a str,
    pub dimensions: usize,
    pub element_bytes: Option<usize>,
    /// The array from which the SCoP loads its base pointer.
    pub base_origin: Option<&'a str>,
}

pub struct PrintedStatement<'a> {
    pub name: &'a str,
    pub accesses: Vec<PrintedAccess<'a>>,
    /// Of a region statement, only those of its entry block. Polly leaves out what it can compute
    /// from iterators and parameters.
    pub instructions: Vec<Instruction<'a>>,
}

pub struct PrintedAccess<'a> {
    pub kind: AccessKind,
    pub is_scalar: bool,
    pub array: &'a str,
}

pub fn parse(text: &str) -> Vec<PrintedScop<'_>> {
    let (mut lines, mut scops) = (text.lines(), Vec::<PrintedScop<'_>>::new());
    while let Some(line) = lines.next() {
        if let Some(function) = line.strip_prefix("    Function: ") {
            scops.push(PrintedScop { function, ..PrintedScop::default() });
        }
        let Some(scop) = scops.last_mut() else { continue };
        let mut section = || Vec::from_iter(lines.by_ref().take_while(|line| *line != "    }"));
        match line.trim() {
            "Invariant Accesses: {" => {
                scop.hoisted = section()
                    .into_iter()
                    .filter(|line| line.contains("Stmt_"))
                    .map(|line| target(line).map_or("", |(name, _)| name))
                    .collect()
            }
            "Arrays {" => scop.arrays = section().into_iter().filter_map(array).collect(),
            "Statements {" => scop.statements = statements(&section()),
            "Assumed Context:" => scop.assumed = lines.next().unwrap_or_default(),
            "Invalid Context:" => scop.invalid = lines.next().unwrap_or_default(),
            line => {
                if let Some(blocks) = line.strip_prefix("Region: ").and_then(|name| name.split_once("---")) {
                    (scop.entry, scop.exit) = blocks;
                }
            }
        }
    }
    scops
}

/// From `double MemRef_A[*][%n]; // Element size 8`.
fn array(line: &str) -> Option<PrintedArray<'_>> {
    let declarator = &line[line.find(" MemRef")? + 1..];
    let (name, sizes) = declarator.split_at(declarator.find(['[', ';'])?);
    let element_bytes = line.rsplit(' ').next()?.parse().ok();
    let dimensions = sizes.split(';').next()?.matches("][").count() + 1;
    let base_origin = sizes.split_once("[BasePtrOrigin: ").and_then(|(_, rest)| rest.split(']').next());
    sizes.starts_with('[').then_some(PrintedArray { name, dimensions, element_bytes, base_origin })
}

fn statements<'a>(section: &[&'a str]) -> Vec<PrintedStatement<'a>> {
    let (mut lines, mut statements) = (section.iter().copied(), Vec::new());
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("    \t") {
            statements.push(PrintedStatement { name, accesses: Vec::new(), instructions: Vec::new() });
        }
        let Some(statement) = statements.last_mut() else { continue };
        let kind = match line.split_whitespace().next() {
            Some("ReadAccess") => AccessKind::Read,
            Some("MustWriteAccess") => AccessKind::MustWrite,
            Some("MayWriteAccess") => AccessKind::MayWrite,
            Some("Instructions") => {
                let listed = lines.by_ref().take_while(|line| line.trim() != "}");
                statement.instructions = listed.map(Instruction::parse).collect();
                continue;
            }
            _ => continue,
        };
        let array = lines.next().and_then(target).map_or("", |(name, _)| name);
        statement.accesses.push(PrintedAccess { kind, is_scalar: line.ends_with("[Scalar: 1]"), array });
    }
    statements
}
