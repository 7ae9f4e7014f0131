//! Checks for other targets than the default one, which is a kernel with no extension.

use expect_test::Expect;

use crate::support::check_configured;

/// Checks a module for Vulkan.
pub fn check_shader(annotated: Expect) {
    check_configured(r#"triple = "spirv1.6-unknown-vulkan1.3-compute""#, annotated);
}

/// Checks a kernel that may use one extension.
pub fn check_with_extension(extension: &str, annotated: Expect) {
    check_configured(&format!(r#"extensions = ["{extension}"]"#), annotated);
}
