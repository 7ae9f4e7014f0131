//! The tables of causes, against the real tools. Each file of `tests/causes` has the name of the
//! entry that it is an example of.

use std::collections::BTreeMap;

use crate::support::{check, files_in, marked_lines, run};

/// The `why` of each entry, by its name.
fn causes() -> BTreeMap<String, String> {
    let mut causes = BTreeMap::new();
    for path in files_in("analysis/backend/causes") {
        let table: toml_edit::DocumentMut = std::fs::read_to_string(path).unwrap().parse().unwrap();
        for entry in table["cause"].as_array_of_tables().unwrap() {
            let [name, why] = ["name", "why"].map(|key| entry[key].as_str().unwrap().to_owned());
            causes.insert(name, why);
        }
    }
    causes
}

/// `verify` gives the first fault as the tools' tier words it, whether or not a rule knows it too.
#[test]
fn each_example_gets_its_cause_on_the_marked_line() {
    let causes = causes();
    let verdicts = run(&["verify", "tests/causes", "--format", "json", "--runs", "1"], "").json();
    let mut wrong = Vec::new();
    for path in files_in("tests/causes") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_own = |verdict: &&serde_json::Value| {
            verdict["file"].as_str().unwrap().ends_with(&format!("/{name}.ll"))
        };
        let verdict = verdicts.as_array().unwrap().iter().find(is_own);
        let reason = verdict.and_then(|verdict| verdict["reason"].as_str()).unwrap_or_default();
        let line = marked_lines(&std::fs::read_to_string(&path).unwrap())[0];
        if !reason.contains(&causes[name]) || !reason.contains(&format!("(line {line}:")) {
            wrong.push(format!("{name}, line {line}: {reason}"));
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
}

#[test]
fn a_known_cause_comes_with_a_way_around_it_and_the_tools_words() {
    let text = include_str!("../causes/float-to-bool.ll");
    let [error] = &check(text, &[]).diagnostics()[..] else { panic!() };
    assert_eq!(error["code"], "cast/unsupported");
    assert_eq!(error["notes"][0], "convert to `i32` and `trunc` that, or use `fcmp`");
    assert!(error["notes"][1].as_str().unwrap().starts_with("llc (LLVM 22"), "{error}");
}
