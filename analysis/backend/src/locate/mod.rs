//! Puts each failure of the tools on the text that causes it.
//!
//! The tools stop at their first failure. Once that is located, its cause is set aside and the rest
//! is compiled again.
//!
//! - `check` is that loop.
//! - `clues` finds the `culprit` where the message or a dump gives it away.
//! - `bisect` finds it in all other cases, by trying prefixes of the `steps`. `refine` narrows it
//!   down to an operand or a type among the step's `contents`. `limit` clears a step that only
//!   happens to be where a large module crosses a limit.
//! - `genuine` drops a culprit that only fails because others have been set aside.
//! - `wording` and `subject` make a fault of it, and `aside` takes it out of the module.

mod aside;
mod bisect;
mod check;
mod clues;
mod contents;
mod culprit;
mod genuine;
mod limit;
mod newer;
mod refine;
mod steps;
mod subject;
mod wording;
