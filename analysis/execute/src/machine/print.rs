//! `printf`, with the vectors of OpenCL C.

use fish_printf::{Arg, printf_c_locale};

use super::stop::Cause;
use super::thread::Thread;
use super::{Machine, Printed};
use crate::arithmetic::{float, mask, sign_extend};
use crate::code::{Access, Flaw, Lane, Print, Scalar, SiteId};

/// The longest string, and the largest width or precision.
const LONGEST: usize = 4096;

/// One `%...` of a format.
struct Conversion<'a> {
    /// The flags, the width and the precision.
    layout: &'a str,
    /// The width of the integer that `hh` or `h` asks for.
    narrowed: Option<u8>,
    letter: char,
}

impl Machine<'_> {
    pub(super) fn print(
        &mut self,
        print: &Print,
        thread: &Thread,
        site: SiteId,
    ) -> Result<(), Cause> {
        let format = self.string(thread.get(print.format).bits, site)?;
        let mut printed =
            Printed { text: String::new(), flaw: Flaw::NONE, event: self.record.trace.current() };
        let mut arguments = print.arguments.iter();
        let mut rest = format.as_str();
        while let Some((before, after)) = rest.split_once('%') {
            printed.text += before;
            if let Some(after) = after.strip_prefix('%') {
                printed.text.push('%');
                rest = after;
                continue;
            }
            let (conversion, after) = Conversion::read(after).ok_or_else(unknown_format)?;
            let mut parts = Vec::new();
            for &lane in arguments.next().ok_or_else(unknown_format)? {
                let cell = thread.get(lane.register);
                printed.flaw = printed.flaw.max(cell.flaw);
                parts.push(self.formatted(&conversion, lane, cell.bits, site)?);
            }
            printed.text += &parts.join(",");
            rest = after;
        }
        printed.text += rest;
        self.spend(100 + printed.text.len() as u64)?;
        self.memory.charge(printed.text.len() as u64 + 8)?;
        self.record.printed.push(printed);
        Ok(())
    }

    fn formatted(
        &mut self,
        conversion: &Conversion,
        lane: Lane,
        bits: u64,
        site: SiteId,
    ) -> Result<String, Cause> {
        let width = conversion.narrowed.unwrap_or(64).min(lane.bits().min(64) as u8);
        let value = match (conversion.letter, lane.scalar) {
            ('d' | 'i', Scalar::Int(_)) => Arg::SInt(sign_extend(bits, width), 64),
            ('u' | 'o' | 'x' | 'X', Scalar::Int(_)) => Arg::UInt(bits & mask(width)),
            ('c', Scalar::Int(_)) => Arg::UInt(bits & mask(8)),
            ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A', Scalar::Float(format)) => {
                Arg::Float(float::to_f64(format, bits))
            }
            ('s', Scalar::Pointer(_)) => Arg::String(self.string(bits, site)?),
            ('p', Scalar::Pointer(_)) => return Ok(format!("{bits:#x}")),
            _ => return Err(unknown_format()),
        };
        let format = format!("%{}{}", conversion.layout, conversion.letter);
        let mut text = String::new();
        printf_c_locale(&mut text, format.as_str(), &mut [value]).map_err(|_| unknown_format())?;
        Ok(text)
    }

    fn string(&mut self, address: u64, site: SiteId) -> Result<String, Cause> {
        let mut bytes = Vec::new();
        for offset in 0..LONGEST as u64 {
            let address = address.wrapping_add(offset);
            let cell = self.memory.load(address, Access::plain(Scalar::I8), self.input, site)?;
            if cell.bits == 0 {
                break;
            }
            bytes.push(cell.bits as u8);
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, and gives the text after it too.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let (layout, rest) =
            text.split_at(text.find(|next: char| !"-+ #.0123456789".contains(next))?);
        let mut numbers =
            layout.split(|next: char| !next.is_ascii_digit()).filter(|number| !number.is_empty());
        if !numbers.all(|number| number.parse().is_ok_and(|number: usize| number <= LONGEST)) {
            return None;
        }
        // The argument itself tells how many lanes it has.
        let rest = rest
            .strip_prefix('v')
            .map_or(rest, |rest| rest.trim_start_matches(|next: char| next.is_ascii_digit()));
        let (length, rest) = rest.split_at(rest.find(|next: char| !"hl".contains(next))?);
        let narrowed = match length {
            "hh" => Some(8),
            "h" => Some(16),
            _ => None,
        };
        let letter = rest.chars().next()?;
        Some((Self { layout, narrowed, letter }, &rest[letter.len_utf8()..]))
    }
}

fn unknown_format() -> Cause {
    Cause::Unmodelled("a `printf` whose format is unusual or does not fit its arguments".into())
}
