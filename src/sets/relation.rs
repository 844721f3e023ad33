//! What sets and maps have in common.

macro_rules! relation_basics {
    ($name:ident, $pieces:ident, $piece_list:ident, $from_piece:ident, $to_str:ident) => {
        impl $name {
            pub(super) fn new(
                context: &Context,
                result: std::result::Result<isl_rs::$name, isl_rs::LibISLError>,
            ) -> Result<Self> {
                Handle::new(context, result).map(|handle| Self(std::rc::Rc::new(handle)))
            }

            /// What `build` makes of `text`, read as a `role`. Equal texts give one value, which shares its operations.
            pub(crate) fn from_text<E: From<SetError>>(
                context: &Context,
                role: &'static str,
                text: &str,
                build: impl FnOnce() -> std::result::Result<Self, E>,
            ) -> std::result::Result<Self, E> {
                let call = Call::new(role, &[], Detail::Names(vec![text.to_owned()]));
                Handle::remembered(context, call, || build().map(|made| made.0)).map(Self)
            }

            pub(super) fn raw(&self) -> Result<isl_rs::$name> {
                self.0.give(self.context())
            }

            pub(crate) fn context(&self) -> &Context {
                &self.0.context
            }

            operations! {
                /// What is in either.
                pub fn union(other: &Self) -> Self = union;
                /// What is in both.
                pub fn intersect(other: &Self) -> Self = intersect unless intersect;
                /// What is in `self` and not in `other`.
                pub fn subtract(other: &Self) -> Self = subtract unless subtract;
                pub(crate) fn intersect_params(parameters: &Set) -> Self = intersect_params;
                fn pruned_parameters() -> Self = drop_unused_params;
            }

            pub(crate) fn drop_unused_params(&self) -> Result<Self> {
                if self.dim_count(DimType::Param)? == 0 { Ok(self.clone()) } else { self.pruned_parameters() }
            }

            predicates! {
                /// Whether there is no element, whatever the parameters.
                pub fn is_empty() = is_empty unless is_empty;
                /// Whether both have the same elements, however they are written.
                pub fn is_equal(other: &Self) = is_equal unless is_equal;
                /// Whether every element is also in `other`.
                pub fn is_subset(other: &Self) = is_subset unless is_subset;
                pub(crate) fn is_disjoint(other: &Self) = is_disjoint unless is_disjoint;
            }

            /// The same elements, without the pieces that are found to be empty or to lie in another.
            pub(super) fn pruned(&self) -> Result<Self> {
                let context = self.context();
                if self.piece_count()? <= 1 {
                    return Ok(self.clone());
                }
                directly!(context, [self] pruned).map_or_else(|| Ok(self.clone()), |made| Self::new(context, Ok(made)))
            }

            /// The same elements, in fewer pieces where isl finds them.
            pub(crate) fn coalesce(&self) -> Result<Self> {
                remembered!($name, self.context(), "coalesce", [self], Detail::None, {
                    self.pruned()?.merged()
                })
            }

            /// The same elements, with strides made explicit and in fewer pieces. Slower than `coalesce`.
            pub(crate) fn simplified(&self) -> Result<Self> {
                remembered!($name, self.context(), "simplified", [self], Detail::None, {
                    Self::new(self.context(), self.pruned()?.raw()?.detect_equalities())?.merged()
                })
            }

            /// isl's coalescing. The result is remembered as its own, since a second attempt is as slow.
            fn merged(&self) -> Result<Self> {
                let merged = Self::new(self.context(), self.raw()?.coalesce())?;
                remembered!($name, self.context(), "coalesce", [merged], Detail::None, { Ok(merged.clone()) })
            }

            /// No element, in the same space.
            pub(crate) fn emptied(&self) -> Result<Self> {
                remembered!($name, self.context(), "emptied", [self], Detail::None, {
                    let space = self.context().made(self.0.raw.get_space())?;
                    Self::new(self.context(), isl_rs::$name::empty(space))
                })
            }

            /// How many convex pieces the representation has: the measure of its complexity.
            pub(crate) fn piece_count(&self) -> Result<usize> {
                self.count(self.0.raw.$pieces())
            }

            /// The convex pieces, whose union is the relation.
            pub(crate) fn pieces(&self) -> Result<Vec<Self>> {
                if self.piece_count()? == 1 {
                    return Ok(vec![self.clone()]);
                }
                let context = self.context();
                let list = context.made(self.0.raw.$piece_list())?;
                (0..context.checked(list.size())?)
                    .map(|index| Self::new(context, isl_rs::$name::$from_piece(context.made(list.get_at(index))?)))
                    .collect()
            }

            /// The most divisions and existential variables in any one piece.
            pub(crate) fn local_count(&self) -> Result<usize> {
                let context = self.context();
                let list = context.made(self.0.raw.$piece_list())?;
                (0..context.checked(list.size())?).try_fold(0, |most, index| {
                    Ok(self.count(context.made(list.get_at(index))?.dim(DimType::Div))?.max(most))
                })
            }

            /// The parameters of the space, in order.
            pub(crate) fn parameters(&self) -> Result<Vec<String>> {
                Ok(self.dim_names(DimType::Param)?.into_iter().flatten().collect())
            }

            /// The parameters that a constraint mentions.
            pub(crate) fn used_parameters(&self) -> Result<Vec<String>> {
                self.drop_unused_params()?.parameters()
            }

            /// The same relation, with `first` leading its parameter list.
            pub(crate) fn with_parameters(&self, first: &[String]) -> Result<Self> {
                if first.is_empty() {
                    return Ok(self.clone());
                }
                remembered!($name, self.context(), "with_parameters", [self], Detail::Names(first.to_vec()), {
                    let model = super::matrix::parameter_space(self.context(), first)?;
                    Self::new(self.context(), self.raw()?.align_params(model))
                })
            }

            /// The same relation, with each parameter renamed.
            pub(crate) fn rename_parameters(&self, rename: impl Fn(&str) -> String) -> Result<Self> {
                let mut renamed = self.clone();
                for (position, name) in (0..).zip(self.parameters()?) {
                    renamed = renamed.with_dim_name(DimType::Param, position, &rename(&name))?;
                }
                Ok(renamed)
            }

            fn with_dim_name(&self, kind: DimType, position: u32, name: &str) -> Result<Self> {
                Self::new(self.context(), self.raw()?.set_dim_name(kind, position, c_name(name)?))
            }

            fn dim_names(&self, kind: DimType) -> Result<Vec<Option<String>>> {
                let (context, raw) = (self.context(), &self.0.raw);
                (0..self.dim_count(kind)? as u32)
                    .map(|position| {
                        // isl-rs crashes when asked for a name that is not there.
                        let named = context.checked(raw.has_dim_name(kind, position))?;
                        let name = named.then(|| context.checked(raw.get_dim_name(kind, position)));
                        Ok(name.transpose()?.map(str::to_owned))
                    })
                    .collect()
            }

            fn dim_count(&self, kind: DimType) -> Result<usize> {
                self.count(self.0.raw.dim(kind))
            }

            fn count(&self, size: std::result::Result<i32, isl_rs::LibISLError>) -> Result<usize> {
                usize::try_from(self.context().checked(size)?).map_err(|_| SetError::failed("isl gave no size"))
            }

            /// The relation in isl's notation.
            pub(crate) fn text(&self) -> Result<String> {
                let context = self.context();
                // isl-rs's `to_str` leaks its string, and crashes once the budget is spent.
                context.without_budget(|| {
                    // SAFETY: the object is alive and not null, and isl gives the string away.
                    let text = unsafe { ffi::take_string(ffi::$to_str(self.0.raw.ptr)) };
                    context.take_error()?;
                    text.ok_or_else(|| SetError::failed("isl printed nothing"))
                })
            }
        }

        /// Prints isl's notation. Equal values may print differently: compare with `is_equal`.
        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&self.text().unwrap_or_else(|error| format!("<{error}>")))
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, out)
            }
        }
    };
}

pub(super) use relation_basics;
