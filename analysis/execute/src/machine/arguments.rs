//! How the function that is run gets its arguments from the input, and where its result goes.

use super::Machine;
use super::cell::Cell;
use super::memory::ENDLESS;
use super::pointer::ObjectId;
use super::stop::Cause;
use super::thread::Thread;
use super::trace::Allocation;
use crate::arithmetic::{mask, sign_extend};
use crate::code::{Access, Field, Key, Parameter, Scalar, SiteId};

impl Machine<'_> {
    /// `owned` gets the memory that the group has for itself.
    pub(super) fn arguments(&mut self, owned: &mut Vec<ObjectId>) -> Result<Vec<Cell>, Cause> {
        let signature = self.input.signature.clone();
        let parameters = match &signature {
            Some(signature) => &signature.parameters,
            None => &self.program.parameters,
        };
        let mut cells = Vec::with_capacity(parameters.len());
        for (index, parameter) in (0..).zip(parameters) {
            let address = ObjectId::of_buffer(self.buffer(&Key::Argument(index))?).address();
            match parameter {
                Parameter::Buffer => cells.push(Cell::new(address)),
                Parameter::Opaque => cells.push(Cell::new(0)),
                Parameter::Local => {
                    let id = self.memory.allocate(ENDLESS, SiteId::FUNCTION, true)?;
                    self.record.trace.note_allocation(id, Allocation::Local(index));
                    owned.push(id);
                    cells.push(Cell::new(id.address()));
                }
                Parameter::Value { shape, is_signed } => {
                    for Field { offset, scalar } in shape.words() {
                        cells.push(self.argument(address + offset, scalar, *is_signed)?);
                    }
                }
            }
        }
        self.fit_to_own_types(&mut cells);
        Ok(cells)
    }

    fn argument(&mut self, address: u64, scalar: Scalar, is_signed: bool) -> Result<Cell, Cause> {
        let access = Access::plain(scalar);
        let mut cell = self.memory.load(address, access, self.input, SiteId::FUNCTION)?;
        if is_signed {
            cell.bits = sign_extend(cell.bits, scalar.bits() as u8).cast_unsigned();
        }
        Ok(cell)
    }

    /// The backend widens an integer of an odd width.
    fn fit_to_own_types(&self, cells: &mut [Cell]) {
        let mut cells = cells.iter_mut();
        for parameter in &self.program.parameters {
            let Parameter::Value { shape, .. } = parameter else {
                cells.next();
                continue;
            };
            for (field, cell) in shape.words().into_iter().zip(&mut cells) {
                *cell = cut_to(field.scalar, *cell);
            }
        }
    }

    pub(super) fn keep_result(&mut self, thread: &Thread) -> Result<(), Cause> {
        if thread.result.is_empty() {
            return Ok(());
        }
        let signature = self.input.signature.clone();
        let shape = signature.as_ref().map_or(&self.program.result, |signature| &signature.result);
        let results = ObjectId::of_buffer(self.buffer(&Key::Result)?).address();
        let start = results + u64::from(thread.number) * shape.size;
        for (Field { offset, scalar }, &cell) in shape.words().into_iter().zip(&thread.result) {
            let access = Access::plain(scalar);
            self.memory.store(start + offset, access, cut_to(scalar, cell), self.input)?;
        }
        Ok(())
    }
}

fn cut_to(scalar: Scalar, cell: Cell) -> Cell {
    if scalar.is_pointer() {
        return cell;
    }
    Cell { bits: cell.bits & mask(scalar.bits() as u8), ..cell }
}
