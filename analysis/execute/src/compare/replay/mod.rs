//! One run of both sides with the values of each instruction kept, so that it can be stepped through.

mod example;
mod film;
mod value;

use spirv_lens_base::Cancel;

pub use self::example::example;
pub use self::film::Film;
pub use self::value::{Address, Datum, Object};
use super::blame::blame;
use super::counterparts::{Counterparts, Link};
use super::judge::Judge;
use super::{Dropped, Finding, Pair, Verdict};
use crate::code::{Place, Program, Side};
use crate::input::{Input, Signature};
use crate::machine::{self, Choices, Limits, Moment, Settings};

pub struct Replay {
    /// With all that the run has made up.
    pub input: Input,
    pub ir: Option<Film>,
    pub spirv: Option<Film>,
    /// `None` if only one side has run.
    pub verdict: Option<Result<Verdict, Dropped>>,
    /// Where the operands agree and the result does not.
    pub first_difference: Option<(Side, Moment)>,
}

impl Replay {
    /// `pair` is lowered for tracing. `links` has an entry for each instruction of the binary.
    pub fn of_both(
        pair: Pair,
        mut input: Input,
        links: &[Option<Link>],
        limits: Limits,
        cancel: &Cancel,
    ) -> Self {
        if !pair.has_one_signature() {
            let verdict = Some(Err(Dropped::OtherSignature));
            return Self { verdict, ..Self::alone(pair.ir, input, limits, cancel) };
        }
        input.signature = Some(Signature::of(&pair.ir));
        let mut judge = Judge::new(&pair, limits, cancel);
        let mut ir = judge.run_ir(&mut input, 0, true);
        let mut spirv = judge.run_spirv(&mut input, &ir, true);
        let decision = match &ir.record.stop {
            Some(stop) => Err(Dropped::Stops(Side::Ir, stop.clone())),
            None => judge.decide(&mut input, &mut ir, &mut spirv),
        };
        let difference = decision.clone().ok().flatten();
        let blamed = difference.map(|difference| {
            let finding = Finding { input: input.clone(), difference, fuses: judge.fuses, limits };
            blame(&pair, &finding, links, cancel)
        });

        let mut sides = Counterparts::new(&pair, [&ir.record.trace, &spirv.record.trace], links);
        sides.is_lenient = true;
        // Where the results agree, values on the way may differ without being wrong.
        let [of_ir, of_spirv] = film::pair_up(&sides, blamed.is_some());
        let mut ir = Film::new(pair.ir, ir.record, of_ir);
        let spirv = Film::new(pair.spirv, spirv.record, of_spirv);

        let first_difference = blamed.and_then(|blamed| match blamed.moment {
            Some(moment) => Some((Side::Ir, ir.mark_as_different(moment))),
            None => {
                let first = blamed.became.and_then(|index| spirv.first_at(Place::Spirv(index)));
                Some((Side::Spirv, first.or(spirv.last())?))
            }
        });
        let verdict = decision.map(|found| found.map_or(Verdict::Agrees, |it| it.verdict()));
        Self { input, ir: Some(ir), spirv: Some(spirv), verdict: Some(verdict), first_difference }
    }

    /// `program` is lowered for tracing.
    pub fn alone(program: Program, mut input: Input, limits: Limits, cancel: &Cancel) -> Self {
        let choices = Choices { fuses: true, variation: 0 };
        let settings = Settings { limits, choices, keeps_going: true, cancel };
        let record = machine::run(&program, &mut input, settings).record;
        let side = program.side;
        let film = Some(Film::new(program, record, Default::default()));
        let (ir, spirv) = if side == Side::Ir { (film, None) } else { (None, film) };
        Self { input, ir, spirv, verdict: None, first_difference: None }
    }

    pub fn film(&self, side: Side) -> Option<&Film> {
        if side == Side::Ir { self.ir.as_ref() } else { self.spirv.as_ref() }
    }
}
