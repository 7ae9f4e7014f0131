//! Cuts a large module down to one function by its layout alone, without parsing it.

use memchr::memmem;

/// The text of IR with empty lines in place of each definition, except for the one that has `line`
/// and those that it names. Lines count from 1, and each keeps its number.
pub(crate) fn around_line(text: &str, line: u32) -> String {
    let definitions = definitions(text);
    let offset = match line.checked_sub(2) {
        Some(before) => memchr::memchr_iter(b'\n', text.as_bytes()).nth(before as usize),
        None => None,
    };
    let around = offset.and_then(|at| definitions.iter().find(|it| it.contains(&(at + 1))));
    let wanted = around.map_or("", |range| &text[range.clone()]);
    let names: Vec<&str> = globals_in(wanted).collect();

    let mut cut = String::new();
    let mut done = 0;
    for range in definitions {
        let definition = &text[range.clone()];
        if globals_in(definition).next().is_some_and(|name| names.contains(&name)) {
            continue;
        }
        cut += &text[done..range.start];
        cut += &"\n".repeat(memchr::memchr_iter(b'\n', definition.as_bytes()).count());
        done = range.end;
    }
    cut + &text[done..]
}

/// Each runs from a line that starts with `define` to the next that starts with `}`, as LLVM prints it.
fn definitions(text: &str) -> Vec<std::ops::Range<usize>> {
    let (opening, closing) = (memmem::Finder::new("\ndefine "), memmem::Finder::new("\n}"));
    let mut all = Vec::new();
    let mut at = 0;
    while let Some(start) = opening.find(&text.as_bytes()[at..]).map(|found| at + found + 1)
        && let Some(length) = closing.find(&text.as_bytes()[start..])
    {
        at = start + length + "\n}".len();
        all.push(start..at);
    }
    all
}

fn globals_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('@').skip(1).filter_map(|rest| rest.split(['(', ',', ' ', '\n']).next())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_function_stays_on_its_lines_with_its_callees() {
        let function = |name, body| format!("define void @{name}() {{\n  {body}\n}}\n");
        let [a, b, c] = [("a", "ret void"), ("b", "ret void"), ("c", "call void @a()")]
            .map(|(name, body)| function(name, body));
        let text = format!("; top\n{a}{b}{c}!0 = !{{}}");
        assert_eq!(super::around_line(&text, 9), format!("; top\n{a}\n\n\n{c}!0 = !{{}}"));
        assert_eq!(super::around_line(&text, 1), format!("; top\n{}!0 = !{{}}", "\n".repeat(9)));
    }
}
