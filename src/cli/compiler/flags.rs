//! What the flags of a build mean for its files. A flag that is in no list here may mean anything.

use crate::c::WITHOUT_LIBRARY;

/// The starts of those that change the language, its predefined macros or its library.
const ABOUT_THE_LANGUAGE: &str = "--target= --std= -nostdinc -undef -trigraphs -fhosted -fbuiltin -fasm -fno-asm -fno-gnu-keywords \
    -fno-short- -fno-signed-bitfields -fpack-struct -fsso-struct -fplan9-extensions -fexec-charset \
    -fwide-exec-charset -finput-charset -fexcess-precision -ffp- -ftrapping-math -fno-fast-math \
    -ffinite-math-only -fopenacc -fno-pic -fno-pie -fsanitize= -std= -ansi -m -O -pthread -fopenmp \
    -fsigned- -funsigned- -fno-signed-char -fno-unsigned-char -ffreestanding -fno-builtin -fshort- \
    -fsingle-precision-constant -fms-extensions -fgnu89-inline -ffast-math -fpic -fPIC -fpie -fPIE \
    -fstack-protector -fno-stack-protector -fmath-errno -fno-math-errno -fcf-protection -fexceptions \
    -fno-exceptions -fno-inline -funsafe-math-optimizations -fassociative-math -freciprocal-math \
    -fno-signed-zeros -fno-trapping-math -fno-finite-math-only -fno-PIC -fno-PIE -fno-sanitize \
    -fasynchronous-unwind-tables -fno-asynchronous-unwind-tables -fblocks -fno-semantic-interposition \
    -fno-openmp -finline -funwind-tables -fno-unwind-tables";
/// The starts of those that bear only on messages, the quality of the code or linking.
const ABOUT_THE_OUTPUT: &str = "-g -W -M -l -L -o -pedantic -pipe -shared -static -rdynamic -pie -no-pie -pg -Qunused-arguments \
    -save-temps -no-canonical-prefixes -nostartfiles --coverage --param \
    --serialize-diagnostics -fdiagnostics- -fno-diagnostics- -fcolor-diagnostics -fno-color-diagnostics \
    -fansi-escape-codes -fmessage-length -fmax-errors -ferror-limit -ffunction-sections -fdata-sections \
    -fomit-frame-pointer -fno-omit-frame-pointer -fvisibility -flto -fno-lto -ffat-lto-objects \
    -fno-fat-lto-objects -fcommon -fno-common -fstrict-aliasing -fstrict-overflow \
    -fstack-clash-protection -fstack-usage -funroll- -fno-unroll- -ftree- -fno-tree- -fvectorize \
    -fno-vectorize -fslp-vectorize -fno-slp-vectorize -falign- -fplt -fno-plt \
    -fprofile-arcs -fprofile-update -fprofile-abs-path -ftest-coverage -fcoverage- -fdebug- -ffile-prefix-map \
    -fmacro-prefix-map -fuse-ld -fopt-info -ftime-report -fno-optimize-sibling-calls -fno-ident \
    -specs=nano.specs -specs=nosys.specs -specs=rdimon.specs --specs=nano.specs --specs=nosys.specs \
    --specs=rdimon.specs";
/// They start as those do, but mean more.
const LOOK_ALIKES: &str = "-Wp, -gcc- -gen- -obj";
/// The starts of further flags whose whole meaning is in the LLVM IR that clang makes under them.
const RECORDED_IN_IR: &str = "-x -stdlib= -frtti -fno-rtti -fcxx-exceptions -fno-cxx-exceptions -fno-threadsafe-statics \
    -fsized-deallocation -fno-sized-deallocation -faligned- -fchar8_t -fno-char8_t -fcoroutines -fconstexpr- \
    -ftemplate- -fpermissive -fwrapv -ftrapv -fno-strict-aliasing -fno-strict-overflow -fno-delete-null-pointer-checks";
/// The starts of those that ask for a further file. It would be named after the IR's file, or name that file.
const WITH_SIDE_FILE: &str = "--coverage -fprofile-arcs -ftest-coverage -gsplit-dwarf -fstack-usage";
const MODES: [&str; 7] = ["-c", "-S", "-w", "-v", "-s", "-xc", "--"];

pub fn starts_with_one_of(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|start| word.starts_with(start))
}

pub fn is_recorded_in_ir(word: &str) -> bool {
    starts_with_one_of(RECORDED_IN_IR, word)
}

pub fn asks_for_side_file(word: &str) -> bool {
    starts_with_one_of(WITH_SIDE_FILE, word)
}

pub fn is_about_the_language(word: &str) -> bool {
    starts_with_one_of(ABOUT_THE_LANGUAGE, word) || WITHOUT_LIBRARY.contains(&word)
}

/// Whether the flags rule out NaNs and infinities, and give up the sign of a zero. The last flag on each counts.
pub fn has_finite_math<'a>(level: Option<&str>, flags: impl Iterator<Item = &'a str>) -> bool {
    let is_fast = level == Some("-Ofast");
    let (mut is_finite, mut ignores_signs) = (is_fast, is_fast);
    for flag in flags {
        match flag {
            "-ffast-math" => (is_finite, ignores_signs) = (true, true),
            "-ffinite-math-only" => is_finite = true,
            "-fno-signed-zeros" | "-funsafe-math-optimizations" => ignores_signs = true,
            "-fno-finite-math-only" => is_finite = false,
            other if other == "-fno-fast-math" || other.starts_with("-ffp-model") => {
                (is_finite, ignores_signs) = (false, false)
            }
            "-fsigned-zeros" => ignores_signs = false,
            _ => {}
        }
    }
    is_finite && ignores_signs
}

/// A part of a `-Wp,` list that asks for a file of dependencies, or names that.
fn is_about_dependencies(part: &str) -> bool {
    part.starts_with("-M") || !part.starts_with(['-', '@'])
}

/// The `-D` and `-U` in a `-Wp,` list, unless it has something else that matters.
pub fn macros_for_preprocessor(word: &str) -> Option<Vec<&str>> {
    let parts = word.strip_prefix("-Wp,")?.split(',').filter(|part| !is_about_dependencies(part));
    parts.map(|part| (part.len() > 2 && (part.starts_with("-D") || part.starts_with("-U"))).then_some(part)).collect()
}

/// Whether the file means the same without `word`.
pub fn is_irrelevant(word: &str) -> bool {
    !word.starts_with(['-', '@'])
        || MODES.contains(&word)
        || starts_with_one_of(ABOUT_THE_OUTPUT, word) && !starts_with_one_of(LOOK_ALIKES, word)
}
