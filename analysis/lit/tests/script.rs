use spirv_lens_lit::Script;

fn script(text: &str) -> Script {
    Script::new([(0, text)].into_iter())
}

/// Each command, with `!` if it has to fail, `|` if it is piped into, and `<` before its input.
fn commands(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for command in script(text).commands {
        let mut words = Vec::new();
        words.extend(command.is_piped.then(|| "|".to_owned()));
        words.extend(command.negation.map(|_| "!".to_owned()));
        words.push(command.program.text().to_owned());
        words.extend(command.arguments.iter().map(|word| word.text().to_owned()));
        words.extend(command.input.map(|file| format!("<{}", file.text())));
        all.push(words.join(" "));
    }
    all
}

#[test]
fn a_line_goes_on_after_a_backslash() {
    let text = "; RUN: llc-22 -O2 \\\r\n; RUN: '%s' | FileCheck %s\r\n; RUN: %llc_dwarf -O1";
    assert_eq!(commands(text), ["llc-22 -O2 %s", "| FileCheck %s", "%llc_dwarf -O1"]);
    assert_eq!(script(text).running("llc").count(), 2);
}

#[test]
fn only_a_comment_that_starts_with_the_keyword_counts() {
    assert_eq!(commands("; no RUN: llc -O2\n;; RUN: llcx -O1 ';RUN:'\n"), ["llcx -O1 ;RUN:"]);
    assert_eq!(script("; RUN: llcx\n; RUN: echo llc").running("llc").count(), 0);
}

#[test]
fn operators_need_no_spaces() {
    let text = "; RUN: cd %t&&llc<a.ll -o - 2>&1|FileCheck %s>/dev/null;true";
    assert_eq!(commands(text), ["cd %t", "llc -o - <a.ll", "| FileCheck %s", "true"]);
}

#[test]
fn quotes_and_backslashes_keep_operators_in_a_word() {
    assert_eq!(commands(r#"; RUN: sed 's|a b|c|' "x\"\n" a\;é"#), [r#"sed s|a b|c| x"\n a;é"#]);
}

#[test]
fn what_stands_before_the_program_is_taken_off() {
    let text = "; RUN: not --crash env A=1 llc %s\n; RUN: not not llc\n; RUN: not";
    assert_eq!(commands(text), ["! llc %s", "llc"]);
}

#[test]
fn a_definition_sees_the_latest_value_of_an_older_one() {
    let text = "; DEFINE: %{level} = -O0\n; DEFINE: %{go} = llc \\\n; DEFINE: %{level} %s\n\
        ; RUN: %{go}\n; REDEFINE: %{level} = -O3\n; RUN: %{go} %{other}";
    assert_eq!(commands(text), ["llc -O0 %s", "llc -O3 %s %{other}"]);
}

#[test]
fn definitions_that_double_each_other_stop_growing() {
    let mut text = "; DEFINE: %{0} = a\n".to_owned();
    for level in 1..200 {
        text += &format!("; DEFINE: %{{{level}}} = %{{{0}}} %{{{0}}}\n", level - 1);
    }
    let commands = commands(&format!("{text}; RUN: llc %{{199}}"));
    assert!(commands[0].len() < 1 << 17, "{}", commands[0].len());
}

#[test]
fn a_condition_keeps_whole_commands_and_decides_parts() {
    let whole = "; RUN: %if a && b %{llc -O0 | spirv-val%} %else %{ llc -O1 %}";
    assert_eq!(commands(whole), ["llc -O0", "| spirv-val", "llc -O1"]);
    let part = "; RUN: llc %if a %{ -O1 %} %else %{ -O2 %} %if !b %{ -x %} %else %{ -y %} %s";
    assert_eq!(commands(part), ["llc -O1 -y %s"]);
}

#[test]
fn a_value_has_its_place_in_the_file() {
    let text =
        "; DEFINE: %{arch} = spirv64\n; RUN: llc -march %{arch} --mtriple=\"a-b\" -x=%{arch}-c";
    let script = script(text);
    let written = |name| {
        let value = script.commands[0].value(name).unwrap();
        (&text[value.span()], value.is_in_one_piece())
    };
    let expected = [("spirv64", true), ("a-b", true), ("spirv64", false)];
    assert_eq!(["march", "mtriple", "x"].map(written), expected);
}

#[test]
fn a_file_is_mentioned_in_any_folder() {
    let script = script("; RUN: llc %t/a.ll\n; RUN: llc < a.ll\n; RUN: llc ba.ll");
    let mentions: Vec<bool> = script.commands.iter().map(|each| each.mentions("a.ll")).collect();
    assert_eq!(mentions, [true, true, false]);
}

#[test]
fn only_a_star_makes_a_failure_certain() {
    assert!(script("; XFAIL: asserts, *").expected_failure.is_some());
    let conditional = script("; XFAIL: target={{.*}}-aix");
    assert!(conditional.expected_failure.is_none() && conditional.may_be_expected_to_fail);
}
