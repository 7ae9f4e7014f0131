//! For a clang without `hlsl.h`: the names of HLSL's vector types, and what to say of the rest.
//!
//! The functions are not stood in for. What they compile to is what the user wants to learn.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use super::messages::ClangError;
use crate::patterns::patterns;
use crate::tools::Tool;

const FILE_NAME: &str = "hlsl-types.h";

/// The intrinsic functions of HLSL that have no prefix of [`FAMILIES`].
const FUNCTIONS: &str = "abs acos AddUint64 all and any asdouble asfloat asfloat16 asin asint \
    asint16 asuint asuint16 atan atan2 ceil CheckAccessFullyMapped clamp clip cos cosh countbits \
    cross D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant \
    distance dot dot2add dot4add_i8packed dot4add_u8packed dst exp exp2 f16tof32 f32tof16 \
    faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth hlsl isfinite isinf \
    isnan ldexp length lerp lit log log10 log2 mad max min modf mul NonUniformResourceIndex \
    normalize or pow radians rcp reflect refract reversebits round rsqrt saturate select sign sin \
    sincos sinh smoothstep sqrt step tan tanh transpose trunc vk";
const FAMILIES: [&str; 6] = [
    "Wave",
    "Quad",
    "Interlocked",
    "GroupMemoryBarrier",
    "DeviceMemoryBarrier",
    "AllMemoryBarrier",
];

patterns! {
    UNKNOWN = r"^(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'";
    MATRIX_TYPE = r"^(?:bool|half|float|double|u?int(?:\d+_t)?)[1-4]x[1-4]$";
    NOT_FOUND = r"^'(hlsl\.h)' file not found";
}

/// The path of a header with the types. It stays, so that the user can repeat our command.
pub(super) fn header() -> io::Result<PathBuf> {
    let in_cache = dirs::cache_dir().map(|cache| write_into(&cache.join("spirv-lens")));
    match in_cache {
        Some(Ok(path)) => Ok(path),
        // A container's home is often read-only.
        _ => Ok(temporary()?.keep().map_err(|error| error.error)?.1),
    }
}

fn write_into(folder: &Path) -> io::Result<PathBuf> {
    let (path, text) = (folder.join(FILE_NAME), text());
    if std::fs::read(&path).is_ok_and(|written| written == text.as_bytes()) {
        return Ok(path);
    }
    std::fs::create_dir_all(folder)?;
    // Another clang may be reading it.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(&path).map_err(|error| error.error)?;
    Ok(path)
}

fn temporary() -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::with_suffix(FILE_NAME)?;
    file.write_all(text().as_bytes())?;
    Ok(file)
}

fn text() -> String {
    let mut text = "// The names of HLSL's types, for a clang that has no hlsl.h.\n".to_owned();
    text += &aliases(&[
        ("unsigned int", "uint"),
        ("unsigned int", "uint32_t"),
        ("int", "int32_t"),
        ("unsigned long", "uint64_t"),
        ("long", "int64_t"),
        ("float", "float32_t"),
        ("double", "float64_t"),
    ]);
    for scalar in ["bool", "int", "half", "float", "double"] {
        text += &vectors(scalar);
    }
    text += "#ifdef __HLSL_ENABLE_16_BIT\n";
    text +=
        &aliases(&[("unsigned short", "uint16_t"), ("short", "int16_t"), ("half", "float16_t")]);
    text + "#endif\n"
}

fn aliases(types: &[(&str, &str)]) -> String {
    types.iter().map(|(ty, name)| format!("typedef {ty} {name};\n{}", vectors(name))).collect()
}

fn vectors(scalar: &str) -> String {
    let mut text = String::new();
    for length in 2..=4 {
        writeln!(text, "typedef vector<{scalar}, {length}> {scalar}{length};")
            .expect("a string takes any text");
    }
    text
}

/// Names the real cause in each error about something that `hlsl.h` declares.
pub(super) fn blame_missing_header(errors: &mut [ClangError], clang: &Tool) {
    let mut has_remedy = false;
    for error in errors {
        let found = UNKNOWN.captures(&error.message).or(NOT_FOUND.captures(&error.message));
        let Some(name) = found.map(|found| found[1].to_owned()) else { continue };
        let message = if name == "hlsl.h" {
            format!("this {clang} is packaged without hlsl.h")
        } else if is_in_header(&name) {
            format!("`{name}` comes from hlsl.h, and this {clang} is packaged without that header")
        } else {
            continue;
        };
        // clang's guesses at a misspelling are beside the point.
        let words = std::mem::replace(&mut error.message, message);
        error.notes = vec![(None, clang.quote(words.split(';').next().unwrap_or_default()))];
        if !std::mem::replace(&mut has_remedy, true) {
            let remedy = "name a clang that has it with --clang: one built with \
                          -DCLANG_ENABLE_HLSL=ON. Or call clang's own builtins, such as \
                          `__builtin_hlsl_dot` and `__builtin_elementwise_max`";
            error.notes.push((None, remedy.to_owned()));
        }
    }
}

fn is_in_header(name: &str) -> bool {
    FUNCTIONS.split(' ').any(|function| function == name)
        || FAMILIES.iter().any(|family| name.starts_with(family))
        || MATRIX_TYPE.is_match(name)
}
