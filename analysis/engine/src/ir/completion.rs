//! What may be typed next. The line is unfinished, so this goes by its tokens and not by its tree.

use spirv_lens_base::{AddressSpace, Edit, Span};
use spirv_lens_llvm::{
    Definition, Function, ItemId, Name, Namespace, Opcode, TokenKind, Type, is_type_keyword,
    tokenize,
};

use super::Ir;
use crate::reference::{callables, opcode_sentence, storage_class_sentence};
use crate::{Completion, Completions, Kind};

const TYPES: &str = "i1 i8 i16 i32 i64 half bfloat float double ptr void label target";
const CONSTANTS: &str = "null true false zeroinitializer poison undef";
const ENTITIES: &str = "define declare attributes target source_filename";
const OF_ENTITIES: &str = "spir_kernel spir_func internal private external linkonce_odr dso_local global constant type addrspace triple datalayout";
const TARGET_TYPES: &str = "spirv.Image spirv.SignedImage spirv.Sampler spirv.SampledImage spirv.Event spirv.DeviceEvent spirv.Queue spirv.Pipe spirv.ReserveId spirv.VulkanBuffer spirv.Layout spirv.Type spirv.CooperativeMatrixKHR";
const ORDERINGS: &str = "monotonic acquire release acq_rel seq_cst";

/// The words that follow an opcode at once, and those that follow its operands.
fn words_of(opcode: Opcode) -> (&'static str, &'static str) {
    use Opcode::*;
    match opcode {
        ICmp => ("eq ne ugt uge ult ule sgt sge slt sle", ""),
        FCmp => ("oeq one ogt oge olt ole ord ueq une ugt uge ult ule uno", ""),
        AtomicRmw => {
            ("xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin", ORDERINGS)
        }
        CmpXchg => ("weak volatile", ORDERINGS),
        Fence => (ORDERINGS, ""),
        Load | Store => ("volatile atomic", "align"),
        Alloca => ("", "align addrspace"),
        GetElementPtr => ("inbounds nuw", ""),
        Add | Sub | Mul | Shl => ("nsw nuw", ""),
        FAdd | FSub | FMul | FDiv | FRem | FNeg => {
            ("fast nnan ninf nsz arcp contract afn reassoc", "")
        }
        Call => ("spir_func", ""),
        _ if opcode.is_cast() => ("", "to"),
        _ => ("", ""),
    }
}

fn words(list: &'static str, kind: Kind) -> impl Iterator<Item = Completion> {
    list.split_whitespace().map(move |word| Completion::new(word, kind, ""))
}

impl Ir<'_> {
    pub fn completions(&self, offset: u32) -> Completions {
        let text = self.document().text();
        let line =
            text.slice(Span::new(text.line_span(text.line(offset)).start.min(offset), offset));
        let stem = line
            .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || "-._$".contains(last));
        let (before, typed) =
            line.split_at(stem.strip_suffix(['%', '@', '!', '#']).unwrap_or(stem).len());
        Completions::new(
            Span::new(offset - typed.len() as u32, offset),
            typed,
            self.candidates(offset, before, typed),
        )
    }

    fn candidates(&self, offset: u32, before: &str, typed: &str) -> Vec<Completion> {
        let tokens: Vec<_> = tokenize(before).collect();
        let word = |from_end: usize| {
            tokens.len().checked_sub(from_end).map_or("", |index| &before[tokens[index].span])
        };
        let id = self.item_around(offset).unwrap_or_else(|| self.module.item_at(offset));
        let within = offset.saturating_sub(self.module.start(id));
        let function = self.module[id]
            .function()
            .filter(|function| function.body.as_ref().is_some_and(|body| body.span.start < within));
        let opcode = tokens.iter().find_map(|token| Opcode::from_keyword(&before[token.span]));
        let values = || {
            function
                .map(|function| self.values(function, within, opcode, expected_type(before)))
                .unwrap_or_default()
        };
        let types = || words(TYPES, Kind::Type).chain(self.symbols(Namespace::Type, typed));
        match typed.chars().next() {
            _ if before.ends_with("target(\"") => words(TARGET_TYPES, Kind::Type).collect(),
            _ if before[tokens.last().map_or(0, |last| last.span.end as usize)..].contains(';')
                || before.matches('"').count() % 2 == 1 =>
            {
                Vec::new()
            }
            _ if (word(2), word(1)) == ("addrspace", "(") => address_spaces().collect(),
            _ if word(1) == "label" => function.map(labels).unwrap_or_default(),
            Some('@') => self
                .symbols(Namespace::Global, typed)
                .chain(self.undeclared(id).filter(|_| {
                    opcode == Some(Opcode::Call)
                        || tokens.first().is_some_and(|first| &before[first.span] == "declare")
                }))
                .collect(),
            Some('!') => self.symbols(Namespace::Metadata, typed).collect(),
            Some('#') => self.symbols(Namespace::Attributes, typed).collect(),
            Some('%') if opcode == Some(Opcode::Phi) && word(1) == "," => {
                function.map(labels).unwrap_or_default()
            }
            Some('%') => values().into_iter().chain(self.symbols(Namespace::Type, typed)).collect(),
            _ => match (opcode, function) {
                (None, Some(_)) => Opcode::ALL
                    .iter()
                    .map(|each| Completion {
                        sentence: opcode_sentence(each.keyword()),
                        ..Completion::new(each.keyword(), Kind::Opcode, "")
                    })
                    .collect(),
                (None, None) if tokens.is_empty() => words(ENTITIES, Kind::Keyword).collect(),
                (None, None) => words(OF_ENTITIES, Kind::Keyword)
                    .chain(types())
                    .chain(words(CONSTANTS, Kind::Constant))
                    .collect(),
                (
                    Some(
                        opcode @ (Opcode::ICmp | Opcode::FCmp | Opcode::AtomicRmw | Opcode::Fence),
                    ),
                    _,
                ) if word(1) == opcode.keyword() => {
                    words(words_of(opcode).0, Kind::Enumerant).collect()
                }
                (Some(opcode), _) if word(1) == opcode.keyword() => {
                    types().chain(words(words_of(opcode).0, Kind::Keyword)).collect()
                }
                (Some(_), _) if expected_type(before).is_some() => {
                    let space = words("addrspace", Kind::Keyword).filter(|_| word(1) == "ptr");
                    values()
                        .into_iter()
                        .chain(space)
                        .chain(words(CONSTANTS, Kind::Constant))
                        .collect()
                }
                (Some(opcode), _)
                    if word(1) == ","
                        && (opcode.is_binary()
                            || matches!(opcode, Opcode::ICmp | Opcode::FCmp)) =>
                {
                    values()
                }
                (Some(opcode), _) => {
                    types().chain(words(words_of(opcode).1, Kind::Keyword)).collect()
                }
            },
        }
    }

    /// The values that may be used here: those of the `wanted` type first, and of those the
    /// nearest.
    fn values(
        &self,
        function: &Function,
        offset: u32,
        opcode: Option<Opcode>,
        wanted: Option<Type>,
    ) -> Vec<Completion> {
        let Some(body) = &function.body else { return Vec::new() };
        let here = body
            .blocks
            .partition_point(|block| function.local(block.label).span.start <= offset)
            .saturating_sub(1);
        let dominators = function.cfg().dominators();
        let is_in_scope = |local: &spirv_lens_llvm::LocalId| match function.local(*local).definition
        {
            Definition::Parameter(_) => true,
            Definition::Instruction(_) if opcode == Some(Opcode::Phi) => true,
            Definition::Instruction(index) => {
                match body.blocks.partition_point(|block| block.instructions.end <= index as usize)
                {
                    block if block == here => {
                        body.instructions[index as usize].span.end < offset
                            && function.instruction_at(offset) != Some(index as usize)
                    }
                    block => !dominators.is_reachable(here) || dominators.dominates(block, here),
                }
            }
            _ => false,
        };
        let mut locals: Vec<_> = function
            .local_ids()
            .filter(is_in_scope)
            .map(|local| (self.module.local_type(function, local), function.local(local)))
            .collect();
        locals.sort_by_key(|(ty, local)| {
            (wanted.as_ref().is_some_and(|wanted| wanted != *ty), local.span.start.abs_diff(offset))
        });
        locals
            .into_iter()
            .map(|(ty, local)| {
                Completion::new(format!("%{}", local.name), Kind::Value, ty.to_string())
            })
            .collect()
    }

    fn symbols(&self, namespace: Namespace, typed: &str) -> impl Iterator<Item = Completion> {
        let names = self.module.items().filter_map(move |(id, item)| {
            Some((
                id,
                item.symbol.as_ref().filter(|symbol| symbol.namespace == namespace)?.to_string(),
            ))
        });
        let matching = names
            .filter(move |(_, name)| Completion::matches(name, typed))
            .take(Completions::MOST * 4);
        matching.filter_map(|(id, name)| {
            self.kind_and_detail(id).map(|(kind, detail)| Completion::new(name, kind, detail))
        })
    }

    /// The builtins and intrinsics that the module does not have yet. Their declarations go before
    /// `item`.
    fn undeclared(&self, item: ItemId) -> impl Iterator<Item = Completion> {
        let (start, line_break) = (
            self.module.absolute(item, self.module[item].span).start,
            self.document().text().line_break(),
        );
        let is_32_bit = self.target().is_ok_and(|target| target.triple.pointer_bits() == 32);
        callables()
            .filter(|known| self.module.find_global(&Name::text(known.symbol())).is_none())
            .map(move |known| {
                let declaration = known.declaration.map(|text| {
                    if is_32_bit {
                        text.replace("spir_func i64", "spir_func i32")
                    } else {
                        text.to_owned()
                    }
                });
                Completion {
                    sentence: Some(known.sentence),
                    declaration: declaration
                        .as_ref()
                        .filter(|_| self.module[item].is_definition())
                        .map(|text| Edit::insert(start, format!("{text}{line_break}{line_break}"))),
                    ..Completion::new(
                        format!("@{}", known.symbol()),
                        Kind::Function,
                        declaration.unwrap_or_default(),
                    )
                }
            })
    }
}

fn labels(function: &Function) -> Vec<Completion> {
    let blocks = function.body.iter().flat_map(|body| &body.blocks);
    blocks
        .map(|block| {
            Completion::new(format!("%{}", function.local(block.label).name), Kind::Block, "label")
        })
        .collect()
}

fn address_spaces() -> impl Iterator<Item = Completion> {
    (0..).map_while(|number| {
        let class = AddressSpace(number).storage_class()?;
        Some(Completion {
            sentence: storage_class_sentence(class),
            ..Completion::new(number.to_string(), Kind::Enumerant, class)
        })
    })
}

/// The type that `before` ends in.
fn expected_type(before: &str) -> Option<Type> {
    let before = before.trim_end();
    let starts: Vec<_> = tokenize(before)
        .filter(|token| {
            token.kind != TokenKind::Local
                && (token.kind != TokenKind::Word || is_type_keyword(&before[token.span]))
        })
        .collect();
    let parse = |start: u32| {
        Type::parse_prefix(&before[start as usize..])
            .filter(|&(_, length)| (start + length) as usize == before.len())
    };
    starts.iter().rev().take(16).find_map(|token| parse(token.span.start)).map(|(ty, _)| ty)
}
