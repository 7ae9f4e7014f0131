//! Names the ids of the output after the IR.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{Definition, ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Instruction, Names, Op};

use super::link::{Link, Origin, Site};
use super::source_map::SourceMap;

/// What the IR calls something.
struct IrName<'a> {
    sigil: char,
    name: &'a Name,
    is_block: bool,
}

impl SourceMap {
    /// Readable names for the output's ids. A value has its IR name. The IR's `%7` is `%v7`, or
    /// `%bb7` for a block, and its `@7` is `%g7`.
    pub fn names(&self, module: &Module, output: &Binary) -> Names {
        let values = self.values(output);
        Names::new(output, |position| {
            let IrName { sigil, name, is_block } = name_at(module, *values.get(&position)?)?;
            Some(match name {
                Name::Text(text) => text.to_string(),
                number if sigil == '@' => format!("g{number}"),
                number if is_block => format!("bb{number}"),
                number => format!("v{number}"),
            })
        })
    }

    /// What the IR calls the result of the instruction at `position`, as in `%sum` or `@table`.
    pub(crate) fn ir_name(
        &self,
        module: &Module,
        output: &Binary,
        position: usize,
    ) -> Option<String> {
        let IrName { sigil, name, .. } = name_at(module, *self.values(output).get(&position)?)?;
        Some(format!("{sigil}{name}"))
    }

    /// The links of those instructions whose result is the value at their site, by position. Of
    /// several that come from one IR instruction, that is the last.
    fn values(&self, output: &Binary) -> FxHashMap<usize, Link> {
        let mut last: FxHashMap<(ItemId, Site), (usize, Link)> = FxHashMap::default();
        for (position, instruction) in output.instructions.iter().enumerate() {
            if let Some(&Some(link)) = self.links.get(position)
                && can_be_the_value(instruction, link)
            {
                last.insert((link.item, link.site), (position, link));
            }
        }
        last.into_values().collect()
    }
}

fn can_be_the_value(instruction: &Instruction, link: Link) -> bool {
    if instruction.result.is_none() {
        return false;
    }
    match (link.site, link.origin) {
        (Site::Item, _) => instruction.is(Op::Function) || instruction.is(Op::Variable),
        (_, Origin::Exact) => true,
        (Site::Block(_), _) | (_, Origin::Module) => false,
        // The variable of an unnamed `alloca` has no tag and no name, so its link is never exact.
        (_, Origin::Inferred) => instruction.is(Op::Variable),
    }
}

fn name_at(module: &Module, link: Link) -> Option<IrName<'_>> {
    let item = &module[link.item];
    if link.site == Site::Item {
        let symbol = item.symbol.as_ref()?;
        return Some(IrName {
            sigil: symbol.namespace.sigil(),
            name: &symbol.name,
            is_block: false,
        });
    }
    let function = item.function()?;
    let local = function.local(match link.site {
        Site::Parameter(index) => function.parameters[index].local,
        Site::Block(index) => function.body.as_ref()?.blocks[index].label,
        Site::Instruction(index) => function.instructions()[index].result?,
        Site::Item | Site::End => return None,
    });
    let is_block = matches!(local.definition, Definition::Block(_));
    Some(IrName { sigil: '%', name: &local.name, is_block })
}
