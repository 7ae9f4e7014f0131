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
    Fold,
    FoldAll,
    RawIds,
    Inspector,
    Triple,
    OptLevel,
    Extensions,
    Backend,
    Edit,
    Help,
    Close,
    Quit,
}

/// The keys with spaces between, the action, and what it does.
pub type Binding = (&'static str, Action, &'static str);

#[rustfmt::skip]
pub const KEYMAP: [(&str, &[Binding]); 4] = [
    ("Move", &[
        ("j ↓", Action::Down, "down"),
        ("k ↑", Action::Up, "up"),
        ("^d ^f PgDn", Action::PageDown, "half a screen down"),
        ("^u ^b PgUp", Action::PageUp, "half a screen up"),
        ("g Home", Action::Top, "to the start"),
        ("G End", Action::Bottom, "to the end"),
        ("h ←", Action::Left, "to the IR, or to the pass before"),
        ("l →", Action::Right, "to the SPIR-V, or to the next pass"),
        ("Tab", Action::OtherSide, "to the other side"),
        ("H <", Action::ScrollLeft, "scroll left"),
        ("L >", Action::ScrollRight, "scroll right"),
        ("w", Action::NextName, "choose the next name on the line"),
        ("b", Action::PreviousName, "choose the name before"),
    ]),
    ("Jump", &[
        ("Enter", Action::Enter, "go to the definition, or open a fold"),
        ("Backspace ^o", Action::Back, "go back"),
        ("/", Action::Search, "search, or filter a list"),
        ("n", Action::NextMatch, "next match"),
        ("N", Action::PreviousMatch, "match before"),
        ("]", Action::NextProblem, "next problem"),
        ("[", Action::PreviousProblem, "problem before"),
        ("}", Action::NextFunction, "next function"),
        ("{", Action::PreviousFunction, "function before"),
        ("d", Action::Problems, "list the problems"),
        ("f", Action::Functions, "list the functions"),
        ("o", Action::Files, "open another file of the folder"),
    ]),
    ("Show", &[
        ("p", Action::Passes, "follow the line through the passes"),
        ("c", Action::Compare, "compare all backends"),
        ("E", Action::Explain, "explain the problem on the line"),
        ("!", Action::Command, "the command that compiles the file"),
        ("z Space", Action::Fold, "fold a section, or all but the followed line"),
        ("Z", Action::FoldAll, "fold or unfold all sections"),
        ("r", Action::RawIds, "names or raw ids"),
        ("i", Action::Inspector, "a larger inspector, or none"),
        ("?", Action::Help, "this help"),
    ]),
    ("Change", &[
        ("t", Action::Triple, "the triple"),
        ("O", Action::OptLevel, "the optimisation level"),
        ("x", Action::Extensions, "the extensions"),
        ("B", Action::Backend, "the backend"),
        ("e", Action::Edit, "the file, in $EDITOR"),
        ("Esc", Action::Close, "close this view"),
        ("q ^c", Action::Quit, "quit"),
    ]),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    KEYMAP.iter().flat_map(|(_, bindings)| *bindings)
}

pub fn action(key: KeyEvent) -> Option<Action> {
    let name = match key.code {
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
    };
    bindings().find(|(keys, ..)| keys.split(' ').any(|each| each == name)).map(|binding| binding.1)
}

/// The first key for it.
pub fn key_of(action: Action) -> &'static str {
    bindings()
        .find(|binding| binding.1 == action)
        .and_then(|binding| binding.0.split(' ').next())
        .unwrap_or_default()
}
