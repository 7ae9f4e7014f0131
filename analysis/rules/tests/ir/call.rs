use expect_test::expect;

use crate::support::check;

#[test]
fn a_kernel_cannot_be_called() {
    check(expect![[r#"
        define spir_kernel void @inner() {
        ;                       ------ related: defined here
          ret void
        }
        define spir_kernel void @outer() {
          call spir_kernel void @inner()
        ; ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[call/kernel]: `@inner` is an entry point, and SPIR-V does not let one be called
        ; = note: move its body into a `spir_func`, and call that from both
          ret void
        }
    "#]]);
}
