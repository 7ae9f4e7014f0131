//! The flags that clang gets.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use spirv_lens_base::{SpirvVersion, TargetChoice};

use super::error::FrontendError;
use super::language::SourceLanguage;
use super::tokens::tokens;
use crate::tools::Tool;

const OPENCL_VERSIONS: [&str; 5] = ["1.0", "1.1", "1.2", "2.0", "3.0"];
const OPENCL_CPP_VERSIONS: [&str; 2] = ["1.0", "2021"];
const HLSL_VERSIONS: [&str; 6] = ["2016", "2017", "2018", "2021", "202x", "202y"];
const NARROW_TYPES: [&str; 3] = ["int16_t", "uint16_t", "float16_t"];
const SHADER_TRIPLE: &str = "spirv1.6-unknown-vulkan1.3-compute";

/// What the user has said about how a source is compiled.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub target: TargetChoice,
    /// The entry point of a shader.
    pub entry: Option<String>,
    pub project: ProjectFlags,
    /// What the project's include folders are relative to.
    pub project_folder: PathBuf,
    /// The user's own arguments, which may be anything.
    pub arguments: Vec<String>,
}

/// All that a project's file may say. Each value becomes a part of one flag, which loads no code and
/// writes no file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProjectFlags {
    defines: Vec<String>,
    include: Vec<PathBuf>,
    opencl: Option<String>,
    opencl_cpp: Option<String>,
    hlsl: Option<String>,
}

impl ProjectFlags {
    /// An error says which value will not do.
    pub fn validate(&self) -> Result<(), String> {
        for define in &self.defines {
            let starts_with_name =
                define.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
            if !starts_with_name || define.contains(['\n', '\r', '\0']) {
                return Err(format!("{define:?} is no define; write NAME or NAME=VALUE"));
            }
        }
        let versions: [(_, _, &[&str]); 3] = [
            ("opencl", &self.opencl, &OPENCL_VERSIONS),
            ("opencl-cpp", &self.opencl_cpp, &OPENCL_CPP_VERSIONS),
            ("hlsl", &self.hlsl, &HLSL_VERSIONS),
        ];
        for (key, version, known) in versions {
            if let Some(version) = version
                && !known.contains(&version.as_str())
            {
                return Err(format!("`{key}` is {version:?}, and can be {}", known.join(", ")));
            }
        }
        Ok(())
    }
}

pub(super) fn for_kernels(
    language: SourceLanguage,
    choices: &Choices,
) -> Result<Vec<String>, FrontendError> {
    let target = &choices.target;
    let triple = match (&target.triple, &target.environment) {
        (Some(triple), _) if triple.is_logical() => {
            let (language, triple) = (language.name(), triple.to_string());
            return Err(FrontendError::Triple { language, triple, example: "spirv64" });
        }
        (Some(triple), _) => triple.to_string(),
        // Without a version in the triple, the backend writes SPIR-V 1.4.
        (None, Some(environment)) if environment.version() < SpirvVersion(1, 4) => {
            format!("spirv64v{}", environment.version())
        }
        (None, _) => "spirv64".to_owned(),
    };
    Ok(vec![format!("--target={triple}"), language.flag().to_owned(), level(choices, 2)])
}

/// The flags for the versions of the language that the file may be in, the likeliest first.
pub(super) fn standards(language: SourceLanguage, choices: &Choices) -> Vec<String> {
    if language == SourceLanguage::OpenClCpp {
        let version = choices.project.opencl_cpp.as_deref().unwrap_or("1.0");
        return vec![format!("-cl-std=CLC++{version}")];
    }
    let environment = choices.target.environment.as_ref().map(ToString::to_string);
    let of_device = environment.as_deref().and_then(|it| it.strip_prefix("opencl"));
    let versions = match (&choices.project.opencl, of_device.and_then(|it| it.chars().next())) {
        (Some(version), _) => vec![version.as_str()],
        (None, Some('1')) => vec!["1.2"],
        (None, Some('2')) => vec!["1.2", "2.0"],
        (None, Some('3')) => vec!["1.2", "3.0"],
        (None, _) => vec!["1.2", "2.0", "3.0"],
    };
    versions.iter().map(|version| format!("-cl-std=CL{version}")).collect()
}

pub(super) fn for_hlsl(choices: &Choices) -> Vec<String> {
    let mut flags = vec![SourceLanguage::Hlsl.flag().to_owned(), level(choices, 3)];
    flags.extend(choices.project.hlsl.as_ref().map(|version| format!("-std=hlsl{version}")));
    flags
}

/// What `-enable-16bit-types` stands for, if the preprocessed shader names a type that needs it.
pub(super) fn for_narrow_types(expanded: &str, clang: &Tool) -> Vec<String> {
    let is_narrow = |word: &str| NARROW_TYPES.iter().any(|name| word.starts_with(name));
    if !tokens(expanded).any(|token| is_narrow(token.text)) {
        return Vec::new();
    }
    let mut flags = vec!["-Xclang", "-fnative-half-type"];
    if clang.version.major() >= 22 {
        flags.extend(["-Xclang", "-fnative-int16-type"]);
    }
    flags.into_iter().map(str::to_owned).collect()
}

/// The flag for the user's version of Vulkan, and for this stage.
pub(super) fn shader_target(choices: &Choices, stage: &str) -> Result<String, FrontendError> {
    let target = &choices.target;
    let environment = target.implied_environment().filter(|it| it.is_vulkan());
    let name = environment.as_ref().map(ToString::to_string);
    // clang knows no other version.
    let (architecture, system) = match name.as_deref() {
        Some("vulkan1.3" | "vulkan1.4") | None => ("spirv1.6", "vulkan1.3"),
        Some(_) => ("spirv1.5", "vulkan1.2"),
    };
    if let Some(triple) = &target.triple
        && !triple.is_logical()
    {
        let triple = triple.to_string();
        return Err(FrontendError::Triple { language: "HLSL", triple, example: SHADER_TRIPLE });
    }
    Ok(format!("--target={architecture}-unknown-{system}-{stage}"))
}

/// `usual` is what clang takes for the language.
fn level(choices: &Choices, usual: u8) -> String {
    match choices.target.opt_level {
        Some(level) => format!("-O{level}"),
        None => format!("-O{usual}"),
    }
}

/// The user's arguments come last, so that they win.
pub(super) fn of_user(choices: &Choices) -> Vec<String> {
    let mut flags = Vec::new();
    flags.extend(choices.project.defines.iter().map(|define| format!("-D{define}")));
    for folder in &choices.project.include {
        flags.push(format!("-I{}", choices.project_folder.join(folder).display()));
    }
    flags.extend_from_slice(&choices.arguments);
    flags
}

/// The path, such that clang takes it for no flag.
pub(super) fn file_argument(path: &Path) -> Result<String, FrontendError> {
    let text = path.to_str().ok_or(FrontendError::Name("is not Unicode"))?;
    // clang hands the bare name on to itself, and would then read more flags from that file.
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"@")) {
        return Err(FrontendError::Name("starts with `@`"));
    }
    Ok(if text.starts_with(['-', '@']) { format!("./{text}") } else { text.to_owned() })
}
