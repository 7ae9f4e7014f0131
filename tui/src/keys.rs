//! The one keymap. The help and the hint line are made from it.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
    Left,
    Right,
    OtherSide,
    ScrollLeft,
    ScrollRight,
    NextName,
    PreviousName,
    Enter,
    Back,
    Search,
    NextMatch,
    PreviousMatch,
    NextProblem,
    PreviousProblem,
    NextFunction,
    PreviousFunction,
    Problems,
    Functions,
    Files,
    Passes,
    Compare,
    Explain,
    Command,
    Graph,
    Fold,
    FoldAll,
    DebugInfo,
    Wrap,
    Source,
    RawIds,
    Inspector,
    Values,
    StepInto,
    StepBack,
    StepOver,
    StepBackOver,
    StepOut,
    RunToCursor,
    Difference,
    NextIteration,
    PreviousIteration,
    Iteration,
    NextInvocation,
    PreviousInvocation,
    Invocation,
    Input,
    Watch,
    Triple,
    OptLevel,
    Extensions,
    Backend,
    Edit,
    Help,
    Close,
    Quit,
}

pub struct Binding {
    /// The names of the keys as the help shows them, with spaces between. `^d` is Ctrl+D.
    pub keys: &'static str,
    pub action: Action,
    pub help: &'static str,
}

const fn bind(keys: &'static str, action: Action, help: &'static str) -> Binding {
    Binding { keys, action, help }
}

const RUN: &str = "Run";

/// The bindings, under the headings that they have in the help.
#[rustfmt::skip]
pub const KEYMAP: [(&str, &[Binding]); 5] = [
    ("Move (a number first repeats it, as in 5j)", &[
        bind("j ↓", Action::Down, "down"),
        bind("k ↑", Action::Up, "up"),
        bind("^d ^f PgDn", Action::PageDown, "half a screen down"),
        bind("^u ^b PgUp", Action::PageUp, "half a screen up"),
        bind("g Home", Action::Top, "to the start"),
        bind("G End", Action::Bottom, "to the end, or to a line, as in 30G"),
        bind("h ←", Action::Left, "to the pane on the left, or to the pass before"),
        bind("l →", Action::Right, "to the pane on the right, or to the next pass"),
        bind("Tab", Action::OtherSide, "to the next pane"),
        bind("H <", Action::ScrollLeft, "scroll left"),
        bind("L >", Action::ScrollRight, "scroll right"),
        bind("w", Action::NextName, "choose the next name on the line"),
        bind("b", Action::PreviousName, "choose the name before"),
    ]),
    ("Jump", &[
        bind("Enter", Action::Enter, "go to the definition, or open a fold"),
        bind("Backspace ^o", Action::Back, "go back"),
        bind("/", Action::Search, "search the code or the passes, or filter a list"),
        bind("n", Action::NextMatch, "next match"),
        bind("N", Action::PreviousMatch, "match before"),
        bind("]", Action::NextProblem, "next problem"),
        bind("[", Action::PreviousProblem, "problem before"),
        bind("}", Action::NextFunction, "next function"),
        bind("{", Action::PreviousFunction, "function before"),
        bind("d", Action::Problems, "list the problems"),
        bind("f", Action::Functions, "list the functions"),
        bind("o", Action::Files, "open another file of the folder"),
    ]),
    ("Show", &[
        bind("p", Action::Passes, "follow the line through the passes"),
        bind("C", Action::Graph, "the control-flow graph of the function in this pane"),
        bind("c", Action::Compare, "compare all backends"),
        bind("E", Action::Explain, "explain the problem on the line"),
        bind("!", Action::Command, "the command that compiles the file"),
        bind("z Space", Action::Fold, "fold a section, or all but the followed line"),
        bind("Z", Action::FoldAll, "fold or unfold all sections"),
        bind("M", Action::DebugInfo, "fold or unfold the debug metadata"),
        bind("\\", Action::Wrap, "wrap long lines, or not"),
        bind("P", Action::Source, "the source program, or not"),
        bind("r", Action::RawIds, "names, or raw ids and numbers"),
        bind("i", Action::Inspector, "a larger inspector, or none"),
        bind("?", Action::Help, "this help"),
    ]),
    (RUN, &[
        bind("v", Action::Values, "the value of each line, or not"),
        bind("s", Action::StepInto, "step, also into a call"),
        bind("S", Action::StepBack, "step back"),
        bind(".", Action::StepOver, "step over a call"),
        bind(",", Action::StepBackOver, "step back over a call"),
        bind("u", Action::StepOut, "run until the function returns"),
        bind("R", Action::RunToCursor, "run to the cursor"),
        bind("D", Action::Difference, "go to where the two sides first differ"),
        bind("+", Action::NextIteration, "the line's next iteration"),
        bind("-", Action::PreviousIteration, "the iteration before"),
        bind("=", Action::Iteration, "choose an iteration"),
        bind(")", Action::NextInvocation, "next invocation"),
        bind("(", Action::PreviousInvocation, "the invocation before"),
        bind("I", Action::Invocation, "choose an invocation"),
        bind("a", Action::Input, "show and change the arguments"),
        bind("W", Action::Watch, "watch a buffer"),
    ]),
    ("Change", &[
        bind("t", Action::Triple, "the triple"),
        bind("O", Action::OptLevel, "the optimisation level"),
        bind("x", Action::Extensions, "the extensions"),
        bind("B", Action::Backend, "the backend"),
        bind("e", Action::Edit, "the file, in $EDITOR"),
        bind("Esc", Action::Close, "close this view"),
        bind("q ^c", Action::Quit, "quit"),
    ]),
];

/// The action that the key is bound to.
pub fn action(key: KeyEvent) -> Option<Action> {
    let name = name_of(key);
    let binding = bindings().find(|binding| binding.keys.split(' ').any(|each| each == name))?;
    Some(binding.action)
}

/// Whether the action starts a run, or moves through one.
pub fn is_about_run(action: Action) -> bool {
    let mut sections = KEYMAP.iter().filter(|(heading, _)| *heading == RUN);
    sections.any(|(_, bindings)| bindings.iter().any(|binding| binding.action == action))
}

/// Whether a count repeats the action.
pub fn is_motion(action: Action) -> bool {
    use Action::*;
    matches!(
        action,
        PageDown
            | PageUp
            | Left
            | Right
            | ScrollLeft
            | ScrollRight
            | NextName
            | PreviousName
            | Back
            | NextMatch
            | PreviousMatch
            | NextProblem
            | PreviousProblem
            | NextFunction
            | PreviousFunction
    )
}

/// The name of the first key that is bound to the action.
pub fn key_of(action: Action) -> &'static str {
    let Some(binding) = bindings().find(|binding| binding.action == action) else { return "" };
    binding.keys.split(' ').next().unwrap_or_default()
}

fn bindings() -> impl Iterator<Item = &'static Binding> {
    KEYMAP.iter().flat_map(|(_, bindings)| *bindings)
}

/// The key as the keymap spells it.
fn name_of(key: KeyEvent) -> String {
    match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            format!("^{letter}")
        }
        KeyCode::Char(' ') => "Space".to_owned(),
        KeyCode::Char(letter) => letter.to_string(),
        KeyCode::Down => "↓".to_owned(),
        KeyCode::Up => "↑".to_owned(),
        KeyCode::Left => "←".to_owned(),
        KeyCode::Right => "→".to_owned(),
        KeyCode::PageDown => "PgDn".to_owned(),
        KeyCode::PageUp => "PgUp".to_owned(),
        other => format!("{other:?}"),
    }
}
