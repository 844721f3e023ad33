//! Builds structs and unions.

use super::attributes::Attributes;
use super::layout::{Member, place};
use super::specifiers::Specifiers;
use super::{Builder, Node, Rule, child, children, opaque};
use crate::c::typed::{BitField, ExprId, Field, Record, RecordId, Type, TypeKind};

impl<'a> Builder<'a> {
    /// `struct tag;` declares a new type, even if an outer scope has that tag.
    pub(super) fn declare_lone_tag(&mut self, specifiers: &Node<'_>) {
        if let [record] = &children(specifiers)[..]
            && record.as_rule() == Rule::record
            && let Some(tag) = child(record, Rule::word).map(|tag| self.text(&tag))
            && !self.scope().tags.contains_key(tag)
        {
            self.new_record(Some(tag), self.text(record) == "union");
        }
    }

    pub(super) fn add_record(&mut self, record: Record) -> Type {
        self.program.records.push(record);
        Type::of(TypeKind::Record(RecordId(self.program.records.len() - 1)))
    }

    fn new_record(&mut self, tag: Option<&'a str>, is_union: bool) -> Type {
        let ty = self.add_record(Record { is_union, ..Record::default() });
        self.scope().tags.extend(tag.map(|tag| (tag, ty.clone())));
        ty
    }

    pub(super) fn record(&mut self, node: &Node<'_>, specifiers: &mut Specifiers) -> Type {
        let (tag, body) = (child(node, Rule::word).map(|tag| self.text(&tag)), child(node, Rule::members));
        let is_union = self.text(node) == "union";
        let known =
            tag.and_then(|tag| if body.is_some() { self.scope().tags.get(tag).cloned() } else { self.lookup_tag(tag) });
        specifiers.defines_type |= known.is_none() || body.is_some();
        if known.is_none() && body.is_none() {
            self.program.first_mentions.insert(self.position(node));
        }
        let ty = known.unwrap_or_else(|| self.new_record(tag, is_union));
        let mut attributes = Attributes::default();
        self.read_attributes(&children(node), &mut attributes);
        let Some(body) = body else {
            // Clang applies such attributes to the definition that follows, and gcc does not.
            if attributes.has_unknown || attributes.affect_layout() {
                self.scope().tags.extend(tag.map(|tag| (tag, opaque())));
                return opaque();
            }
            return ty;
        };
        let mut members = Vec::new();
        for part in children(&body) {
            match part.as_rule() {
                Rule::member => self.members(&part, &mut members, &mut specifiers.lengths),
                _ => self.static_assertion(&part),
            }
        }
        if let TypeKind::Record(id) = ty.kind {
            // A record that holds itself would make every walk over its parts endless.
            if members.iter().any(|member| self.program.has_part(&member.ty, &|part| part.kind == ty.kind)) {
                return opaque();
            }
            let placement =
                place(&self.program, &members, is_union, &attributes, self.packings.within(&self.span(node)));
            let start = |index: usize| placement.as_ref().map(|placement| placement.starts[index]);
            let fields = members.into_iter().enumerate().filter_map(|(index, member)| self.field(member, start(index)));
            let record = Record {
                is_union,
                end: self.span(node).end,
                fields: fields.collect(),
                layout: placement.as_ref().map(|all| all.layout),
            };
            self.program.records[id.0] = record;
        }
        self.scope().tags.extend(tag.map(|tag| (tag, ty.clone())));
        ty
    }

    fn members(&mut self, node: &Node<'_>, members: &mut Vec<Member>, lengths: &mut Vec<ExprId>) {
        let parts = children(node);
        let specifiers = self.specifiers(&parts[0]);
        lengths.extend(&specifiers.lengths);
        if parts.len() == 1 && matches!(specifiers.ty.kind, TypeKind::Record(_) | TypeKind::Opaque) {
            let is_untagged = child(&parts[0], Rule::record).is_some_and(|record| child(&record, Rule::word).is_none());
            if is_untagged || self.program.target.abi.has_microsoft_members {
                let is_certain = is_untagged && !specifiers.attributes.has_unknown;
                let ty = if is_certain { specifiers.ty.clone() } else { opaque() };
                let mut attributes = specifiers.attributes.clone();
                // Only clang applies attributes to an anonymous member.
                attributes.has_unknown_alignment |= attributes.affect_layout();
                members.push(Member { name: String::new(), ty, width: None, attributes });
            }
        }
        for field in &parts[1..] {
            let (name, mut ty, mut attributes) = match child(field, Rule::declarator) {
                Some(declarator) => {
                    let shape = self.shape(&specifiers, &declarator);
                    lengths.extend(shape.lengths);
                    (shape.name.map_or("", |name| self.tokens.text(name)), shape.ty, shape.attributes)
                }
                None => ("", specifiers.ty.clone(), specifiers.attributes.clone()),
            };
            let mut width = None;
            if let Some(parts) = child(field, Rule::width).map(|width| children(&width)) {
                self.read_attributes(&parts, &mut attributes);
                let bits = self.constant(&parts[0]).and_then(|bits| u32::try_from(bits).ok());
                attributes.has_unknown |= bits.is_none();
                width = Some(bits.unwrap_or(0));
            }
            if attributes.has_unknown {
                ty = opaque();
            }
            members.push(Member { name: name.to_owned(), ty, width, attributes });
        }
    }

    /// `None` for a bit-field without a name, which is only padding.
    fn field(&self, member: Member, start: Option<u128>) -> Option<Field> {
        let Member { name, mut ty, width, .. } = member;
        let target = &self.program.target;
        if let Some(width) = width {
            if name.is_empty() {
                return None;
            }
            if let Some(int) = ty.as_int() {
                // gcc computes with a long bit-field in a type of just its width.
                let has_own_type = !target.dialect.is_clang && width > target.int().bits && width < int.bits;
                if has_own_type || int.is_signed && !target.abi.has_signed_bit_fields {
                    ty = opaque();
                }
            }
        }
        let bit_field = width.map(|width| BitField { start: start.map_or(0, |start| (start % 8) as u32), width });
        Some(Field { name, ty, offset: start.and_then(|start| u64::try_from(start / 8).ok()), bit_field })
    }

    /// The steps to the field `name`, through any anonymous members.
    pub(super) fn path_to_field(&self, whole: &Type, name: &str) -> Option<Vec<(RecordId, usize)>> {
        let TypeKind::Record(record) = whole.kind else { return None };
        self.program[record].fields.iter().enumerate().find_map(|(index, field)| {
            let mut path = match field.name.as_str() {
                "" => self.path_to_field(&field.ty, name)?,
                own if own == name => Vec::new(),
                _ => return None,
            };
            path.insert(0, (record, index));
            Some(path)
        })
    }
}
