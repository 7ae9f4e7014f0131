use crate::support::{files_in, marked_lines, run};

#[test]
fn the_good_samples_have_no_diagnostic() {
    for path in files_in("samples") {
        assert_eq!(run(&["check", path.to_str().unwrap(), "--format", "json"], "").stdout, "[]\n", "{path:?}");
    }
}

#[test]
fn each_broken_sample_has_its_marked_faults() {
    for path in files_in("samples/broken") {
        let ran = run(&["check", path.to_str().unwrap(), "--format", "json"], "");
        assert_eq!(ran.error_lines(), marked_lines(&std::fs::read_to_string(&path).unwrap()), "{path:?}");
        assert_eq!(ran.status, 1);
    }
}

/// Each block of the README that starts with `$ scripts/run`, where `…` stands for any text.
#[test]
fn the_readme_shows_what_is_printed() {
    let blocks: Vec<&str> = include_str!("../../README.md").split("```console\n$ scripts/run ").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (command, shown) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let printed = run(&command.split(' ').collect::<Vec<_>>(), "").stdout;
        let mut rest = printed.as_str();
        for piece in shown.split(['…', '\n']).map(str::trim) {
            rest = rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in\n{printed}")).1;
        }
    }
}
