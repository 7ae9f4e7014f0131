//! `printf`. The expected texts are those of C, and of OpenCL C for vectors.

use spirv_lens_execute::Cause;

use crate::{Ran, run};

fn print(invocations: u32, format: &str, arguments: &str) -> Ran {
    let constants = format!(
        "@format = constant [{} x i8] c\"{format}\\00\"
         @word = constant [5 x i8] c\"word\\00\"",
        format.len() + 1
    );
    let body = format!("call i32 (ptr, ...) @printf(ptr @format, {arguments})");
    run(1, invocations, &body, &constants)
}

#[test]
fn conversions() {
    for (format, arguments, expected) in [
        ("%d %i %u", "i32 -1, i32 2, i32 -1", "-1 2 4294967295"),
        ("%ld %lx", "i64 -5000000000, i64 -1", "-5000000000 ffffffffffffffff"),
        ("%hhd %hu", "i32 255, i32 65537", "-1 1"),
        ("%#x %X %o", "i32 255, i32 255, i32 8", "0xff FF 10"),
        (
            "[%5d] [%-5d] [%05d] [%+d]",
            "i32 1, i32 2, i32 -3, i32 4",
            "[    1] [2    ] [-0003] [+4]",
        ),
        ("%f %.2f %8.3f", "double 1.5, float 0.25, double -2.0", "1.500000 0.25   -2.000"),
        ("%e %g %g", "double 1500.0, double 0.5, double 1.0e10", "1.500000e+03 0.5 1e+10"),
        ("%a %f %.0f", "double 3.0, double 0xFFF0000000000000, double 2.5", "0x1.8p+1 -inf 2"),
        ("%c %s %.2s 100%%", "i32 65, ptr @word, ptr @word", "A word wo 100%"),
        ("%v2hld", "<2 x i32> <i32 1, i32 -2>", "1,-2"),
        ("%.1v2hlf", "<2 x float> <float 1.0, float 2.5>", "1.0,2.5"),
    ] {
        let ran = print(1, format, arguments);
        assert_eq!((ran.printed.as_str(), ran.stop), (expected, None));
    }
}

#[test]
fn invocations_print_in_their_order() {
    assert_eq!(print(3, "%d;", "i32 %id").printed, "0;1;2;");
}

#[test]
fn a_format_that_does_not_fit_is_not_guessed() {
    for format in ["%d %d", "%f", "%s", "%n", "%", "%99999999999d"] {
        let stop = print(1, format, "i32 1").stop;
        assert!(matches!(stop, Some(Cause::Unmodelled(_))), "{format}: {stop:?}");
    }
}
