//! A key is text for the prompt if one is open, and else an action of the keymap.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{actions, jump, stepping, target};
use crate::keys::{self, Action};
use crate::model::{Direction, Model, Overlay, Prompt, Question};

const LARGEST_COUNT: usize = 99_999_999;

pub fn press(model: &mut Model, key: KeyEvent) {
    model.status.notice = None;
    model.is_touched = true;
    match model.prompt.take() {
        Some(prompt) => press_in_prompt(model, prompt, key),
        None => perform_binding(model, key),
    }
}

fn perform_binding(model: &mut Model, key: KeyEvent) {
    let count = model.count.take();
    if let Some(digit) = key.code.as_char().and_then(|letter| letter.to_digit(10)) {
        let count = (count.unwrap_or(0) * 10 + digit as usize).min(LARGEST_COUNT);
        model.count = (count > 0).then_some(count);
    } else if let Some(action) = keys::action(key) {
        actions::perform_counted(model, action, count);
    }
}

/// Puts the prompt back into the model, unless the key closes it.
fn press_in_prompt(model: &mut Model, mut prompt: Prompt, key: KeyEvent) {
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    match key.code {
        KeyCode::Enter => return submit(model, prompt),
        KeyCode::Esc => return filter_list(model, ""),
        KeyCode::Char('c') if has_control => return filter_list(model, ""),
        KeyCode::Char('u') if has_control => prompt.text.clear(),
        KeyCode::Char(letter) if !has_control => prompt.text.push(letter),
        KeyCode::Backspace => {
            prompt.text.pop();
        }
        KeyCode::Down | KeyCode::Up => perform_binding(model, key),
        _ => {}
    }
    if prompt.question == Question::Filter {
        filter_list(model, &prompt.text);
    }
    model.prompt = Some(prompt);
}

fn filter_list(model: &mut Model, filter: &str) {
    if let Some(Overlay::List(list)) = &mut model.overlay {
        list.set_filter(filter);
    }
}

fn submit(model: &mut Model, Prompt { question, text }: Prompt) {
    match question {
        Question::Filter => actions::perform(model, Action::Enter),
        Question::Search => {
            model.pattern = text;
            jump::to_match(model, Direction::Forward);
        }
        Question::Triple => target::set_triple(model, &text),
        Question::Extensions => target::set_extensions(model, &text),
        Question::Input(name) => stepping::set_input(model, &name, &text),
        Question::Iteration | Question::Invocation => match text.trim().parse() {
            Ok(number) if question == Question::Iteration => {
                stepping::go_to_iteration(model, |_| number)
            }
            Ok(number) => stepping::go_to_invocation(model, number),
            Err(_) => model.say(format!("`{text}` is no number")),
        },
    }
}
