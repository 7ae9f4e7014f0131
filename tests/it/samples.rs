use crate::support::{files_in, marked_lines, root, run};

#[test]
fn the_good_samples_have_no_diagnostic() {
    for path in files_in("samples") {
        assert_eq!(
            run(&["check", path.to_str().unwrap(), "--format", "json"], "").stdout,
            "[]\n",
            "{path:?}"
        );
    }
}

#[test]
fn each_broken_sample_has_its_marked_faults() {
    for path in files_in("samples/broken").into_iter().chain(files_in("samples/tour")) {
        let ran = run(&["check", path.to_str().unwrap(), "--format", "json"], "");
        assert_eq!(
            ran.error_lines(),
            marked_lines(&std::fs::read_to_string(&path).unwrap()),
            "{path:?}"
        );
        assert_eq!(ran.status == 0, ran.errors().is_empty());
    }
}

/// Each `console` block, where `…` stands for any text.
#[test]
fn the_docs_show_what_is_printed() {
    let pages = files_in("docs")
        .into_iter()
        .filter(|path| path.extension().unwrap() == "md")
        .chain([root().join("README.md")]);
    let text: String = pages
        .map(|path| {
            std::fs::read_to_string(path).unwrap().replace("$ scripts/run ", "$ spirv-lens ")
        })
        .collect();
    let blocks: Vec<&str> = text.split("```console\n$ spirv-lens ").skip(1).collect();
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
