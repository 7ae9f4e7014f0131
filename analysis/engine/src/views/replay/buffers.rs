//! A buffer's contents at one point of a run.

use spirv_lens_execute::{Field, Key, Scalar, Shape, Side, spell};

use super::{Position, Replay};

/// A part of a buffer, on each side that has run.
pub struct Watched {
    /// The index of the element that it starts with.
    pub first: u64,
    pub values_per_element: usize,
    pub sides: Vec<(Side, Vec<String>)>,
    /// Which of the values was written last.
    pub last_written: Option<usize>,
    pub has_more: bool,
}

impl Replay {
    /// The buffers that can be watched: each with its index and its name. Those that the run writes
    /// come first.
    pub fn buffers(&self) -> Vec<(u32, &str)> {
        let program = &self.main_film().program;
        let mut buffers = Vec::new();
        for (index, buffer) in (0..).zip(self.run.input.buffers()) {
            let Some(port) = program.port(&buffer.key) else { continue };
            let is_by_value = matches!(port.key, Key::Argument(_)) && !port.is_array;
            if !is_by_value && port.key != Key::Result {
                buffers.push((index, self.spelling.buffers[index as usize].name.as_str()));
            }
        }
        buffers.sort_by_key(|&(index, _)| self.main_film().written_extent(index) == 0);
        buffers
    }

    /// About `most` values, around the last that was written. Other invocations have written theirs
    /// if they have run before: each runs in turn until it has to wait.
    pub fn watch(&self, position: Position, buffer: u32, most: usize) -> Watched {
        let (film, input) = (self.main_film(), &self.run.input);
        let own = &input.buffers()[buffer as usize];
        let element = match film.program.port(&own.key) {
            Some(port) => Shape { fields: port.element.words(), size: port.element.size },
            None => Shape::of(Scalar::I8),
        };
        let per_element = element.fields.len();
        let films = [&self.run.ir, &self.run.spirv].into_iter().flatten();
        let written = films.map(|film| film.written_extent(buffer)).fold(own.extent(), u64::max);
        let count =
            own.size.unwrap_or(written).div_ceil(element.size).max(1) as usize * per_element;

        let last_write =
            position.on(self.side_of_file()).and_then(|now| film.last_write(buffer, now));
        let in_sight = (most / per_element).max(1) as u64;
        let first = last_write.unwrap_or(0) / element.size / in_sight * in_sight;
        let start = first as usize * per_element;
        let end = count.min(start + most.max(1));
        let fields: Vec<Field> = (start..end).map(|index| element.repeated(index)).collect();

        let mut sides = Vec::new();
        for side in [Side::Ir, Side::Spirv] {
            let Some(film) = self.run.film(side) else { continue };
            // Before its first instruction, the invocation has written nothing.
            let moment = position.on(side).or(film.moments(position.invocation).first().copied());
            let values = film.contents(input, buffer, &fields, moment.unwrap_or_default());
            let spelled = |(field, bits): (&Field, Option<u64>)| {
                bits.map_or("undefined".to_owned(), |bits| spell(field.scalar, bits))
            };
            sides.push((side, fields.iter().zip(values).map(spelled).collect()));
        }
        let last_written = last_write.and_then(|at| fields.iter().rposition(|it| it.offset <= at));
        Watched {
            first,
            values_per_element: per_element,
            sides,
            last_written,
            has_more: end < count,
        }
    }
}
