//! Reads attributes, `_Alignas` and assembler names.

use super::{Builder, Node, Rule, after_brackets};
use crate::c::source::Span;
use crate::c::typed::Purity;

/// Attributes that change neither a type nor what a program stores.
const HARMLESS: &str = "access alloc_align alloc_size always_inline artificial assume_aligned availability cold common \
    deprecated designated_init dllexport dllimport error fallthrough flag_enum flatten format format_arg \
    hot leaf likely malloc maybe_unused no_instrument_function no_sanitize no_sanitize_address no_stack_protector \
    noclone nocommon nodebug nodiscard noinline noipa nonnull nonstring noreturn Noreturn nothrow reproducible \
    returns_nonnull sentinel tls_model unavailable unlikely unsequenced unused visibility warn_unused_result warning";

/// These change where a function goes or how it is called or compiled, and not what its statements mean.
const ABOUT_FUNCTIONS: &str = "aarch64_vector_pcs cdecl constructor destructor externally_visible fastcall gnu_inline \
    internal_linkage interrupt long_call minsize ms_abi no_icf no_profile_instrument_function no_reorder \
    no_sanitize_memory no_sanitize_thread no_sanitize_undefined no_split_stack no_builtin nocf_check noplt optimize \
    optnone overloadable pcs preserve_most regparm retain section simd stack_protect stdcall sysv_abi target \
    target_clones used vectorcall min_vector_width export_name force_align_arg_pointer";

pub fn is_harmless_attribute(name: &str) -> bool {
    HARMLESS.split_whitespace().any(|known| known == name)
}

#[derive(Clone, Default)]
pub struct Attributes {
    /// Whether one of them is not understood.
    pub has_unknown: bool,
    /// Whether one is not known even as an attribute of functions.
    pub has_strange: bool,
    /// Whether one may make a number a vector, or give it another size. That reaches a function's result.
    pub changes_numbers: bool,
    pub alignment: Option<u64>,
    /// Whether one asks for an alignment whose value is not certain.
    pub has_unknown_alignment: bool,
    pub is_packed: bool,

    pub is_weak: bool,
    pub is_alias: bool,
    /// The tokens of its assembler name.
    pub assembler_name: Option<Span>,
    pub returns_twice: bool,
    pub purity: Option<Purity>,
}

impl Attributes {
    pub fn affect_layout(&self) -> bool {
        self.alignment.is_some() || self.has_unknown_alignment || self.is_packed
    }
}

impl Builder<'_> {
    /// Adds those among `nodes` that are attributes.
    pub(super) fn read_attributes(&mut self, nodes: &[Node<'_>], attributes: &mut Attributes) {
        for node in nodes.iter().filter(|node| node.as_rule() == Rule::attribute) {
            let (start, end) = (self.position(node), self.span(node).end);
            match self.text(node) {
                "asm" => attributes.assembler_name = Some(start..end),
                "_Alignas" => self.read_alignment(start + 2..end - 1, attributes),
                "__attribute__" => self.attribute_list(start + 3..end - 2, true, attributes),
                "[" => self.attribute_list(start + 2..end - 2, false, attributes),
                _ => self.attribute_list(start + 2..end - 1, false, attributes),
            }
        }
    }

    fn attribute_list(&mut self, list: Span, is_gnu: bool, attributes: &mut Attributes) {
        let mut index = list.start;
        while index < list.end {
            let (name, mut end) = (self.tokens.text(index), index + 1);
            if self.tokens.text(end) == "::" {
                // Compilers ignore the attributes of other vendors, and we cannot tell which those are.
                attributes.has_unknown |= name.trim_matches('_') != "gnu";
                end += 1;
            } else if name != "," {
                if self.tokens.text(end) == "(" {
                    end = after_brackets(self.tokens, end);
                }
                let (name, arguments) = (name.trim_matches('_'), index + 2..(end - 1).max(index + 2));
                // In `[[...]]`, compilers ignore these in most places.
                if is_gnu || !["const", "pure"].contains(&name) {
                    self.attribute(name, arguments, is_gnu, attributes);
                }
            }
            index = end;
        }
    }

    fn attribute(&mut self, name: &str, arguments: Span, is_gnu: bool, attributes: &mut Attributes) {
        match name {
            // In `[[...]]` these apply by other rules of position.
            "aligned" if is_gnu => return self.read_alignment(arguments, attributes),
            "packed" if is_gnu => attributes.is_packed = true,
            "aligned" | "packed" => attributes.has_unknown_alignment = true,
            // The target sees to it.
            "may_alias" => {}
            "weak" => attributes.is_weak = true,
            "alias" | "weakref" | "ifunc" => {
                attributes.is_alias = true;
                attributes.is_weak |= name == "weakref";
                self.note_alias_targets(arguments.clone());
            }
            "returns_twice" => attributes.returns_twice = true,
            "const" => attributes.purity = Some(Purity::Const),
            "pure" => attributes.purity = attributes.purity.or(Some(Purity::Pure)),
            "mode" | "vector_size" | "ext_vector_type" | "overloadable" => {
                (attributes.has_unknown, attributes.changes_numbers) = (true, true);
            }
            _ if is_harmless_attribute(name) => {}
            _ => {
                attributes.has_unknown = true;
                attributes.has_strange |= !ABOUT_FUNCTIONS.split_whitespace().any(|known| known == name);
            }
        }
        self.mention(arguments);
    }

    fn read_alignment(&mut self, argument: Span, attributes: &mut Attributes) {
        self.mention(argument.clone());
        let value = self.read(Rule::argument, &argument, "", |builder, nodes| {
            if nodes[0].as_rule() == Rule::type_name {
                let ty = builder.type_name(&nodes[0]).ty;
                builder.alignment_of(&ty)
            } else {
                builder.constant(&nodes[0]).and_then(|value| u64::try_from(value).ok())
            }
        });
        match value {
            Ok(Some(0)) => {}
            Ok(Some(value)) => attributes.alignment = attributes.alignment.max(Some(value)),
            _ => attributes.has_unknown_alignment = true,
        }
    }
}
