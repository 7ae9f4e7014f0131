//! What each pointer points to, and why.

use spirv_lens_backend::Pointer;
use spirv_lens_base::{Cancel, Source, Span, abbreviate};
use spirv_lens_llvm::deduce::{Pointee, Reason};
use spirv_lens_llvm::{
    Definition, Function, ItemId, LocalId, Metadata, Name, Opcode, Operand, Operation, Type, Value,
};
use spirv_lens_rules::ir::describe_builtin_read;

use super::Ir;
use crate::{Error, ValueType};

impl Ir<'_> {
    pub fn pointer_types(&self, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
        self.target()?;
        let deduced = match self.deduced(cancel) {
            Err(error) if error.means_no_backend() => Default::default(),
            deduced => deduced?,
        };
        let pointers = self.module.items().flat_map(|(item, _)| {
            let locals = self.checked().pointees(item).iter().map(|&(local, _)| Some(local));
            [None].into_iter().chain(locals).map(move |local| Pointer { item, local })
        });
        let mut types: Vec<ValueType> = pointers
            .filter_map(|pointer| self.pointer_type(pointer, deduced.pointees.get(&pointer)))
            .collect();
        types.sort_unstable_by_key(|each| each.span);
        Ok(types)
    }

    /// The pointee as far as is known without asking the backend now, and whether the backend has
    /// given it.
    pub(super) fn known_pointee(&self, pointer: Pointer) -> Option<(Type, bool)> {
        let ours = match pointer.local {
            Some(local) => self.checked().pointees(pointer.item).get(local)?.ty.untyped(),
            None => self.module[pointer.item].global()?.ty.clone(),
        };
        // A slice can only confirm: where it disagrees, it may have missed a call.
        let theirs = self.confirmed(pointer.item).and_then(|confirmed| {
            confirmed
                .deduced
                .pointees
                .get(&pointer)
                .filter(|theirs| confirmed.function.is_none() || **theirs == ours)
                .cloned()
        });
        Some(theirs.map_or((ours, false), |theirs| (theirs, true)))
    }

    pub(super) fn known_pointer_type(&self, pointer: Pointer) -> Option<ValueType> {
        let (pointee, is_theirs) = self.known_pointee(pointer)?;
        self.pointer_type(pointer, is_theirs.then_some(&pointee))
    }

    fn pointer_type(&self, pointer: Pointer, theirs: Option<&Type>) -> Option<ValueType> {
        let (id, item) = (pointer.item, &self.module[pointer.item]);
        let (ours, space, mut described) = match pointer.local.zip(item.function()) {
            Some((local, function)) => {
                let ours = self.checked().pointees(id).get(local)?;
                (
                    ours.ty.untyped(),
                    self.module.local_type(function, local).address_space()?,
                    self.describe_local(id, function, local, ours),
                )
            }
            None => {
                let (global, symbol) = item.global().zip(item.symbol.as_ref())?;
                let itself = Operand {
                    ty: Type::Unknown,
                    value: Value::Global(symbol.name.clone()),
                    span: symbol.span,
                    start: 0,
                };
                let selects = describe_builtin_read(&self.checked().context(), None, &itself)
                    .filter(|_| global.ty.is_number());
                let evidence = Some("that is the variable's type".to_owned());
                (
                    global.ty.clone(),
                    global.address_space,
                    ValueType {
                        evidence,
                        selects,
                        ..blank(symbol.to_string(), self.module.absolute(id, symbol.span))
                    },
                )
            }
        };

        if theirs.is_some_and(|theirs| *theirs != ours) {
            (described.evidence, described.casts) = (None, Vec::new());
        }
        Some(ValueType {
            ty: Type::Pointer(space).to_string(),
            pointee: Some(theirs.unwrap_or(&ours).to_string()),
            storage_class: self.target().ok()?.storage_class(space),
            source: if theirs.is_some() { Source::Llc } else { Source::BuiltIn },
            ..described
        })
    }

    fn describe_local(
        &self,
        id: ItemId,
        function: &Function,
        local: LocalId,
        pointee: &Pointee,
    ) -> ValueType {
        let named = function.local(local);
        let span = match named.definition {
            Definition::Parameter(index) if named.span.is_empty() => {
                function.parameters[index as usize].span
            }
            _ => named.span,
        };
        let all = &self.checked().pointees(id).disagreements;
        let place = |index: u32| &function.instructions()[index as usize];
        let own = all.iter().filter(|each| {
            place(each.instruction).operation.operands[each.operand as usize].local() == Some(local)
        });

        ValueType {
            function: self.module[id].name().map(Name::bare),
            evidence: Some(self.evidence(id, function, local, pointee)),
            casts: own
                .map(|each| {
                    (
                        self.module.absolute(id, place(each.instruction).span),
                        each.wanted.to_string(),
                    )
                })
                .collect(),
            selects: self.selects(id, &Operand::of_local(local)),
            ..blank(format!("%{}", named.name), self.module.absolute(id, span))
        }
    }

    /// The builtin that a pointer reads, or the member that its `getelementptr` selects.
    pub(super) fn selects(&self, id: ItemId, pointer: &Operand) -> Option<String> {
        let (context, function) = (self.checked().context(), self.module[id].function());
        describe_builtin_read(&context, function, pointer).or_else(|| {
            let gep =
                pointer.operation(function).filter(|gep| gep.opcode == Opcode::GetElementPtr)?;
            let offset = context.layout().offset(gep)?;
            let scaled = offset
                .scaled
                .iter()
                .map(|(index, stride)| format!("{stride} × {}", &self.module[id].text[index.span]));
            let constant = (offset.constant != 0 || offset.scaled.is_empty())
                .then(|| offset.constant.to_string());
            let bytes = format!(
                "byte offset {}",
                constant.into_iter().chain(scaled).collect::<Vec<_>>().join(" + ")
            );
            Some(match self.member_of(id, gep) {
                Some((container, path)) => {
                    format!("`{path}` of `{}`, at {bytes}", short(&container))
                }
                None => bytes,
            })
        })
    }

    /// The same in a word, if the instruction does not plainly say it.
    pub(super) fn selected_member(&self, id: ItemId, pointer: &Operand) -> Option<String> {
        let function = self.module[id].function();
        let gep = pointer.operation(function).filter(|gep| gep.opcode == Opcode::GetElementPtr)?;
        let builtin = describe_builtin_read(&self.checked().context(), function, pointer);
        builtin
            .map(|words| words.rsplit('`').nth(1).unwrap_or(&words).to_owned())
            .or_else(|| Some(self.member_of(id, gep)?.1))
    }

    /// The type that a `getelementptr` goes into, and the path in it.
    fn member_of(&self, id: ItemId, gep: &Operation) -> Option<(Type, String)> {
        let (context, function) = (self.checked().context(), self.module[id].function());
        let (container, path) = match gep.byte_offset() {
            Some(index) => {
                let base =
                    self.checked().pointees(id).of(context.scope(), function, &gep.operands[0])?;
                let path = context.layout().path_to(&base, index.integer()?).ok()?;
                (base, path)
            }
            None => (
                gep.element_type()?.clone(),
                self.module.path_of(gep.element_type()?, gep.operands.get(2..)?)?,
            ),
        };
        (!path.is_empty()).then(|| (container, context.spell(function, &path)))
    }

    fn evidence(
        &self,
        id: ItemId,
        function: &Function,
        local: LocalId,
        pointee: &Pointee,
    ) -> String {
        let (item, ty) = (&self.module[id], short(&pointee.ty.untyped()));
        let at = |index: usize| {
            let instruction = &function.instructions()[index];
            (self.line(id, instruction.span), &instruction.operation)
        };
        let operand =
            |operation: &Operation| abbreviate(&item.text[operation.operands[0].span], 60);
        let parameter = function.parameters.iter().position(|parameter| parameter.local == local);
        match (&pointee.reason, function.defining_instruction(local)) {
            (Reason::Use(index), _) => {
                let (line, user) = at(*index as usize);
                match user.opcode {
                    Opcode::Load => format!("line {line} loads `{ty}` through it"),
                    Opcode::Store => format!("line {line} stores `{ty}` through it"),
                    Opcode::GetElementPtr => format!("line {line} indexes it as `{ty}`"),
                    Opcode::Call => {
                        format!(
                            "line {line} passes it to `{}`, which takes a pointer to `{ty}`",
                            operand(user)
                        )
                    }
                    Opcode::AtomicRmw | Opcode::CmpXchg => {
                        format!("line {line} updates `{ty}` through it")
                    }
                    other => format!(
                        "the `{}` on line {line} ties it to a pointer to `{ty}`",
                        other.keyword()
                    ),
                }
            }
            (Reason::Definition, Some(index)) => {
                let (line, source) = at(index);
                match source.opcode {
                    Opcode::Alloca => format!("line {line} allocates `{ty}`"),
                    Opcode::GetElementPtr => {
                        format!("the `getelementptr` on line {line} selects `{ty}`")
                    }
                    Opcode::Load => {
                        format!(
                            "line {line} loads it from `{}`, which holds such a pointer",
                            operand(source)
                        )
                    }
                    Opcode::Call => format!(
                        "the call to `{}` on line {line} gives such a pointer",
                        operand(source)
                    ),
                    other => format!(
                        "the `{}` on line {line} makes it from such a pointer",
                        other.keyword()
                    ),
                }
            }
            (Reason::Caller(caller), _) => format!("`@{caller}` passes such a pointer"),
            (Reason::Attribute, _) => {
                let attribute =
                    parameter.and_then(|index| function.parameters[index].pointee.as_ref());
                format!(
                    "its attribute `{}` says so",
                    attribute.map_or("", |attribute| &attribute.keyword)
                )
            }
            _ => match parameter.and_then(|index| self.declared_in_metadata(function, index)) {
                Some(declared) => format!(
                    "no use tells, and the backend does not read the kernel's metadata, which says `{declared}`"
                ),
                None => "no use tells, and that is the default".to_owned(),
            },
        }
    }

    fn declared_in_metadata<'a>(
        &'a self,
        function: &'a Function,
        parameter: usize,
    ) -> Option<&'a str> {
        let attachment = function.attachments.iter().find(|each| each.name == "kernel_arg_type")?;
        match self.module.resolve_metadata(&attachment.node) {
            Metadata::Tuple(types) if let Metadata::Text(text) = types.get(parameter)? => {
                Some(text)
            }
            _ => None,
        }
    }
}

fn blank(value: String, span: Span) -> ValueType {
    ValueType { value, span, ..ValueType::default() }
}

fn short(ty: &Type) -> String {
    abbreviate(&ty.to_string(), 80)
}
