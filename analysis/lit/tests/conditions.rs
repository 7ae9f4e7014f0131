use spirv_lens_lit::{Features, Test};

fn features() -> Features {
    Features(["asserts", "target=x86_64-linux"].map(str::to_owned).into())
}

#[test]
fn and_binds_tighter_than_or() {
    for (condition, holds) in [
        ("asserts || absent && absent", true),
        ("(asserts || absent) && absent", false),
        ("!absent && target={{.*}}-linux", true),
        ("target={{x86}}", false),
    ] {
        assert_eq!(features().satisfy(condition), Ok(holds), "{condition}");
    }
}

#[test]
fn a_broken_condition_is_refused() {
    for condition in ["", "a b", "(a", "a &&", "{{(}}", &"(".repeat(10_000)] {
        assert!(features().satisfy(condition).is_err(), "{condition}");
    }
}

#[test]
fn branches_nest() {
    let text =
        "; RUN: echo %if asserts %{%if absent %{a%} %else %{b%}%} %else %{c%} %if gone %{d%}";
    let line = Test::read(text, &features()).unwrap().run_lines.remove(0);
    assert_eq!(line.text, "echo b");
    assert_eq!(line.unmet_conditions, ["gone"]);
}
