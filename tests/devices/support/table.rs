//! Many operations in one module, so that a device compiles and starts only once.
//!
//! The module reads a row of operands, and writes a row with the result of each operation.

use spirv_lens_execute::Scalar;

use super::ours::Bytes;
use super::values::{Domain, ROWS, Rng, Tolerance, Type};

#[derive(Default)]
pub struct Table {
    pub operations: Vec<Operation>,
    pub inputs: Row,
    pub outputs: Row,
    /// For each column of the inputs, its values and which operand it is.
    sources: Vec<(Domain, usize)>,
}

/// It is laid out as a struct of OpenCL C.
#[derive(Default)]
pub struct Row {
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub index: usize,
    pub offset: usize,
    pub ty: Type,
}

pub struct Operation {
    /// Computes `$r` from `$a`, `$b` and so on. Each name that starts with `$` is its own.
    pub code: String,
    pub signature: String,
    pub operands: Vec<Column>,
    pub result: Column,
    pub undefined: Undefined,
    tolerance: Tolerance,
}

/// Where our interpreter may say that a result is not defined.
#[derive(Clone, Copy)]
pub enum Undefined {
    Nowhere,
    /// In some rows. The others are compared.
    Somewhere,
    /// Exactly where the device has computed true in this column.
    Where(Column),
}

impl Table {
    /// `signature` is the type of the result and those of the operands, each with its domain
    /// unless that is `any`: `f32 f32:tame i32`.
    pub fn add(&mut self, signature: &str, code: &str) -> &mut Operation {
        let mut types = signature.split(' ');
        let result = self.outputs.add(Type::parse(types.next().unwrap()));
        let operands = types.enumerate().map(|(at, operand)| self.operand(operand, at)).collect();
        // Code that computes `$poison` tells where its result is not defined.
        let mut undefined = Undefined::Nowhere;
        if code.contains("$poison") {
            undefined = Undefined::Where(self.outputs.add(Type { scalar: Scalar::BOOL, lanes: 1 }));
        }
        let (code, signature) = (code.to_owned(), signature.to_owned());
        let tolerance = Tolerance::Exact;
        self.operations.push(Operation { code, signature, operands, result, undefined, tolerance });
        self.operations.last_mut().unwrap()
    }

    /// Operations share their inputs.
    fn operand(&mut self, text: &str, position: usize) -> Column {
        let (ty, domain) = text.split_once(':').unwrap_or((text, "any"));
        let (ty, source) = (Type::parse(ty), (Domain::parse(domain), position));
        for &column in &self.inputs.columns {
            if column.ty == ty && self.sources[column.index] == source {
                return column;
            }
        }
        self.sources.push(source);
        self.inputs.add(ty)
    }

    pub fn input(&self) -> Vec<u8> {
        let mut random = Rng::with_seed(1);
        let mut bytes = vec![0; ROWS * self.inputs.size()];
        for (row, cells) in bytes.chunks_mut(self.inputs.size()).enumerate() {
            for (column, &(domain, position)) in self.inputs.columns.iter().zip(&self.sources) {
                let Type { scalar, lanes } = column.ty;
                for lane in 0..lanes {
                    // Each lane goes through the same rows, from another one on.
                    let value =
                        domain.value(scalar, (row + 53 * lane) % ROWS, position, &mut random);
                    cells[column.offset + lane * value.len()..][..value.len()]
                        .copy_from_slice(&value);
                }
            }
        }
        bytes
    }

    pub fn blank_output(&self) -> Vec<u8> {
        vec![0xCD; ROWS * self.outputs.size()]
    }

    /// Fails with the first wrong row of each operation. `side` names our interpreter.
    #[track_caller]
    pub fn assert_same(&self, device: &[u8], side: &str, ours: &Bytes) {
        let (bytes, defined): (Vec<u8>, Vec<bool>) = ours.iter().copied().unzip();
        let results = Results { table: self, input: self.input(), device, ours: bytes, defined };
        let mut mistakes = Vec::new();
        for operation in &self.operations {
            if let Err(mistake) = results.check(operation) {
                mistakes.push(format!("{} ({}): {mistake}", operation.code, operation.signature));
            }
        }
        let (wrong, all) = (mistakes.len(), self.operations.len());
        assert!(wrong == 0, "{wrong} of {all} differ in {side}:\n{}", mistakes.join("\n"));
    }
}

impl Operation {
    pub fn within(&mut self, tolerance: Tolerance) -> &mut Self {
        self.tolerance = tolerance;
        self
    }

    /// Its specification leaves the result open for some of the operands.
    pub fn partial(&mut self) -> &mut Self {
        self.undefined = Undefined::Somewhere;
        self
    }

    /// Each operand with its name.
    pub fn named_operands(&self) -> impl Iterator<Item = (char, Column)> {
        ('a'..).zip(self.operands.iter().copied())
    }
}

impl Row {
    fn add(&mut self, ty: Type) -> Column {
        let offset = self.end().next_multiple_of(ty.size());
        let column = Column { index: self.columns.len(), offset, ty };
        self.columns.push(column);
        column
    }

    fn end(&self) -> usize {
        self.columns.last().map_or(0, |last| last.offset + last.ty.size())
    }

    pub fn size(&self) -> usize {
        let alignment = self.columns.iter().map(|column| column.ty.size()).max();
        self.end().next_multiple_of(alignment.unwrap_or(1))
    }
}

struct Results<'a> {
    table: &'a Table,
    input: Vec<u8>,
    device: &'a [u8],
    ours: Vec<u8>,
    defined: Vec<bool>,
}

impl Results<'_> {
    fn check(&self, operation: &Operation) -> Result<(), String> {
        let row_size = self.table.outputs.size();
        let Column { offset, ty, .. } = operation.result;
        let mut compared = 0;
        for row in 0..ROWS {
            let start = row * row_size + offset;
            for lane in 0..ty.lanes {
                let first = start + lane * ty.lane_size();
                let bytes = first..first + ty.lane_size();
                let is_defined = !self.defined[bytes.clone()].contains(&false);
                let should_be_defined = match operation.undefined {
                    Undefined::Nowhere => true,
                    Undefined::Somewhere => is_defined,
                    Undefined::Where(flag) => self.device[row * row_size + flag.offset] & 1 == 0,
                };
                let (device, ours) = (&self.device[bytes.clone()], &self.ours[bytes]);
                let is_same = operation.tolerance.accepts(ty.scalar, device, ours);
                if is_defined != should_be_defined || (is_defined && !is_same) {
                    let spell = |all: &[u8], is_defined: bool| {
                        if is_defined { ty.spell(&all[start..]) } else { "undefined".to_owned() }
                    };
                    return Err(format!(
                        "of {} in row {row} is {} on the device, and {} here",
                        self.operands(operation, row),
                        spell(self.device, should_be_defined),
                        spell(&self.ours, is_defined),
                    ));
                }
                compared += usize::from(is_defined);
            }
        }
        if compared < ROWS / 50 {
            return Err(format!("only {compared} results are defined"));
        }
        Ok(())
    }

    fn operands(&self, operation: &Operation, row: usize) -> String {
        let cells = &self.input[row * self.table.inputs.size()..];
        let spell = |column: &Column| column.ty.spell(&cells[column.offset..]);
        Vec::from_iter(operation.operands.iter().map(spell)).join(", ")
    }
}
