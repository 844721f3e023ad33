//! Has a compiler confirm the types, constants and layouts of the typed form.
//!
//! `SCOPTRIM_C_CORPUS` may list further folders of C files, with colons between them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::c::source::{Compiler, Source, Tokens, encode};
use crate::c::typed::{Program, RecordId, Storage, Target};
use crate::c::verification::claims::Claims;

const CLANG: &str = "clang-22";
/// Clang refuses old C unless it is told not to.
const LENIENT: [&str; 3] = ["-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion"];

#[derive(Debug, Default)]
struct Counts {
    files: usize,
    expressions: usize,
    constants: usize,
    records: usize,
    bit_fields: usize,
    unreadable_functions: usize,
}

fn all_claims<'a>(program: &'a Program, tokens: &'a Tokens) -> Claims<'a> {
    let mut claims = Claims::new(program, tokens);
    program.bodies.iter().for_each(|body| claims.body(body));
    let is_local = |position: usize| program.bodies.iter().any(|body| body.span.contains(&position));
    program.symbols.iter().filter(|own| own.formula.is_none()).for_each(|symbol| claims.symbol(symbol));
    for symbol in program.symbols.iter().filter(|own| own.scope.end == tokens.list.len() && !own.is_library) {
        match symbol.storage {
            _ if is_local(symbol.position) => {}
            Storage::Global => claims.has_type(&symbol.name, &symbol.ty),
            Storage::Typedef => claims.has_type(&format!("(*({} *)0)", symbol.name), &symbol.ty),
            _ => {}
        }
    }
    claims
}

#[derive(Default)]
struct Tally {
    counts: Counts,
    refused_files: usize,
    differences: Vec<String>,
}

impl Tally {
    fn compare(&mut self, command: &str, arguments: &[OsString], path: &Path) {
        let arguments = [arguments, &LENIENT.map(OsString::from)].concat();
        let compiler = Compiler::named(command, arguments, path);
        let Ok((tokens, Ok(()))) = Tokens::of(&Source::new(&std::fs::read(path).unwrap()), &compiler) else {
            self.refused_files += 1;
            return;
        };
        let program = Program::parse(&tokens, Target::of(&tokens, &compiler.flags()).unwrap(), false, &|_| true);
        let mut claims = all_claims(&program, &tokens);
        self.counts.expressions += claims.types;
        self.counts.constants += claims.values;
        self.counts.records += claims.records.len();
        self.counts.unreadable_functions += program.bodies.iter().filter(|body| body.block.is_err()).count();
        let (unit, records) = (claims.unit(), claims.records);
        let file = tempfile::Builder::new().suffix(".i").tempfile().unwrap();
        std::fs::write(&file, encode(&unit)).unwrap();
        let mut check = Command::new(command.split(' ').next().unwrap());
        check.args(compiler.flags()).args(["-fsyntax-only", "-w"]).arg(file.path());
        if command.starts_with(CLANG) {
            check.args(["-Xclang", "-fdump-record-layouts-simple"]);
        }
        let output = check.output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        let mut faults = Vec::from_iter(messages.lines().filter(|line| line.contains("error")).take(8).map(|line| {
            let number = line.split(':').nth(1).and_then(|number| number.parse::<usize>().ok()).unwrap_or(1);
            format!("{line}\n    {}", unit.lines().nth(number - 1).unwrap_or_default())
        }));
        if command.starts_with(CLANG) && output.status.success() {
            faults.extend(self.misplaced_bit_fields(&program, &records, &String::from_utf8_lossy(&output.stdout)));
        }
        self.counts.files += 1;
        self.differences.extend(faults.iter().map(|fault| format!("{command} {}: {fault}", path.display())));
    }

    /// No constant expression gives the place of a bit-field, so clang's list of layouts must have each record's.
    fn misplaced_bit_fields(&mut self, program: &Program, records: &BTreeSet<RecordId>, dump: &str) -> Vec<String> {
        let lists = dump.lines().filter_map(|line| line.trim().strip_prefix("FieldOffsets: [")?.strip_suffix("]>"));
        let lists = Vec::from_iter(
            lists.map(|list| Vec::from_iter(list.split(", ").filter_map(|bit| bit.parse::<u64>().ok()))),
        );
        let mut faults = Vec::new();
        for fields in records.iter().map(|record| &program[*record].fields) {
            self.counts.bit_fields += fields.iter().filter(|field| field.bit_field.is_some()).count();
            let starts = fields
                .iter()
                .map(|field| 8 * field.offset.unwrap() + field.bit_field.map_or(0, |bits| u64::from(bits.start)));
            let starts = Vec::from_iter(starts);
            // Clang also lists the bit-fields without a name.
            let holds_all = |list: &Vec<u64>| {
                let mut rest = list.iter();
                starts.iter().all(|start| rest.any(|found| found == start))
            };
            if fields.iter().any(|field| field.bit_field.is_some()) && !lists.iter().any(holds_all) {
                faults.push(format!("no record has fields at the bits {starts:?}, from `{}` on", fields[0].name));
            }
        }
        faults
    }

    fn finish(&self) {
        println!("{:?}, and {} files that the compiler refuses", self.counts, self.refused_files);
        assert!(self.differences.is_empty(), "{}", self.differences.join("\n"));
        assert!(self.counts.expressions > 0 && self.counts.constants > 0, "nothing was compared");
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn compare_folders(folders: &[PathBuf]) {
    let mut tally = Tally::default();
    for folder in folders {
        let headers = [folder.join("include"), folder.join("generated/include"), folder.join("../generated/include")];
        let arguments = headers.iter().filter(|path| path.is_dir()).flat_map(|path| ["-I".into(), path.into()]);
        let arguments = Vec::from_iter(arguments);
        for entry in walkdir::WalkDir::new(folder) {
            let entry = entry.unwrap();
            if entry.path().extension().is_some_and(|extension| extension == "c") {
                stacker::grow(crate::limits::C_STACK_BYTES, || tally.compare(CLANG, &arguments, entry.path()));
            }
        }
    }
    tally.finish();
}

#[test]
fn hard_cases_agree_on_each_target() {
    let mut tally = Tally::default();
    let mut commands = Vec::from(["cc", "cc -std=gnu89", "cc -funsigned-char -fshort-enums"].map(str::to_owned));
    for target in ["x86_64-linux-gnu", "i386-linux-gnu", "aarch64-linux-gnu", "arm-none-eabi", "riscv32", "msp430"] {
        commands.extend(["gnu17", "c23"].map(|standard| format!("{CLANG} --target={target} -std={standard}")));
    }
    for command in &commands {
        stacker::grow(crate::limits::C_STACK_BYTES, || {
            tally.compare(command, &[], &in_project("tests/typed/hard_cases.c"))
        });
    }
    tally.finish();
    assert_eq!((tally.refused_files, tally.counts.unreadable_functions), (0, 0));
    assert!(tally.counts.bit_fields > 0);
}

#[test]
fn the_projects_c_files_agree() {
    compare_folders(&["tests/c", "tests/kernels"].map(in_project));
}

#[test]
fn a_corpus_agrees_if_one_is_given() {
    if let Some(folders) = std::env::var_os("SCOPTRIM_C_CORPUS") {
        compare_folders(&Vec::from_iter(std::env::split_paths(&folders)));
    }
}
