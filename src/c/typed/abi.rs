//! The rules for alignment and bit-fields, which no macro states. They are known only for some targets.

use super::settings::Settings;

/// Targets that align each scalar to its size, up to `__BIGGEST_ALIGNMENT__`.
const NATURALLY_ALIGNED: [&str; 10] = [
    "__x86_64__",
    "__aarch64__",
    "__ARM_EABI__",
    "__riscv",
    "__powerpc64__",
    "__wasm__",
    "__loongarch__",
    "__mips__",
    "__MSP430__",
    "__AVR__",
];
/// Systems that depart from their processor's usual rules.
const DEVIANT: [&str; 4] = ["_AIX", "__EMSCRIPTEN__", "__iamcu__", "__riscv_abi_rve"];
const FLAGS_THAT_MOVE_FIELDS: [&str; 6] =
    ["-fpack-struct", "-mms-bitfields", "-fsso-struct", "-mstructure-size", "-frandomize-layout", "-mno-bit-align"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignments {
    Natural,
    /// As on 32-bit x86, where `double` and `long long` have four bytes.
    AtMostFour,
    /// Only scalars of up to four bytes have a layout.
    Unfamiliar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BitFields {
    SystemV,
    /// The same, but that a bit-field without a name also aligns its record.
    Arm,
    Unfamiliar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enumerations {
    AtLeastInt,
    Shortest,
    Unfamiliar,
}

#[derive(Clone, Copy)]
pub struct Abi {
    pub alignments: Alignments,
    pub bit_fields: BitFields,
    pub enumerations: Enumerations,
    pub has_known_records: bool,
    /// Whether `int x : 3` is signed.
    pub has_signed_bit_fields: bool,
    /// Whether a member such as `struct tag;` may be an anonymous one.
    pub has_microsoft_members: bool,
    biggest_alignment: Option<u64>,
}

impl Abi {
    pub fn of(settings: &Settings<'_>) -> Self {
        let defines_any = |names: &[&str]| names.iter().any(|name| settings.defines(name));
        let is_windows = defines_any(&["_WIN32", "__CYGWIN__", "__UEFI__"]);
        let is_arm = defines_any(&["__aarch64__", "__arm__"]);
        let alignments = if defines_any(&DEVIANT) || settings.has_flag(&["-malign-", "-mlong-double-"]) {
            Alignments::Unfamiliar
        } else if defines_any(&NATURALLY_ALIGNED) {
            Alignments::Natural
        } else if settings.defines("__i386__") && !is_windows && !settings.has_hidden_flags() {
            Alignments::AtMostFour
        } else {
            Alignments::Unfamiliar
        };
        let bit_fields = if is_windows || defines_any(&["__AVR__", "__mips__"]) || is_arm && defines_any(&["__APPLE__"])
        {
            BitFields::Unfamiliar
        } else if is_arm {
            BitFields::Arm
        } else {
            BitFields::SystemV
        };
        let changes_midway = settings.has_local_option("pack-struct") || settings.has_local_option("short-enums");
        let is_familiar = alignments != Alignments::Unfamiliar && !settings.has_hidden_flags() && !changes_midway;
        let enumerations = if changes_midway {
            Enumerations::Unfamiliar
        } else if settings.is_on("-fshort-enums", "-fno-short-enums")
            || settings.number("__ARM_SIZEOF_MINIMAL_ENUM") == Some(1)
        {
            Enumerations::Shortest
        } else if is_familiar && !settings.defines("_MSC_VER") {
            Enumerations::AtLeastInt
        } else {
            Enumerations::Unfamiliar
        };
        Self {
            alignments,
            bit_fields,
            enumerations,
            has_known_records: is_familiar && !settings.has_flag(&FLAGS_THAT_MOVE_FIELDS),
            has_signed_bit_fields: !settings.has_flag(&["-funsigned-bitfields", "-fno-signed-bitfields"]),
            has_microsoft_members: is_windows || settings.has_flag(&["-fms-", "-fplan9-extensions"]),
            biggest_alignment: settings.number("__BIGGEST_ALIGNMENT__"),
        }
    }

    /// The alignment of a scalar of `size` bytes.
    pub fn alignment(&self, size: u64) -> Option<u64> {
        match self.alignments {
            Alignments::AtMostFour if size <= 12 => Some(size.min(4)),
            Alignments::Natural if size.is_power_of_two() => Some(size.min(self.biggest_alignment?)),
            Alignments::Unfamiliar if matches!(size, 1 | 2 | 4) => Some(size.min(self.biggest_alignment?)),
            _ => None,
        }
    }
}
