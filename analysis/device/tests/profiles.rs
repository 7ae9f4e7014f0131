//! What a profile promises, and what is said of one that cannot be used.

use std::path::Path;

use serde_json::{Value, json};
use spirv_lens_base::SpirvVersion;
use spirv_lens_device::{Device, Limit, ways_to_capability, ways_to_extension, ways_to_version};

fn built_in(name: &str) -> Device {
    Device::load(name, Path::new("")).unwrap()
}

/// Loads `name` in a folder with these files.
fn load(name: &str, files: &[(&str, &[u8])]) -> Result<Device, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Device::load(name, folder.path()).map_err(|error| error.to_string())
}

fn from(file: &Value) -> Result<Device, String> {
    load("device.json", &[("device.json", file.to_string().as_bytes())])
}

/// A file with one profile, which has one capability set.
fn profile(version: &str, set: Value) -> Value {
    json!({
        "capabilities": {"set": set},
        "profiles": {"VP_TEST": {"api-version": version, "capabilities": ["set"]}},
    })
}

fn has(device: &Device, capability: &str) -> bool {
    device.has_any(ways_to_capability(capability))
}

#[test]
fn each_roadmap_adds_to_the_one_before() {
    let devices = ["VP_KHR_roadmap_2022", "roadmap-2024", "roadmap2026"].map(built_in);
    let with = |capability| devices.each_ref().map(|device| has(device, capability));
    assert_eq!(with("GroupNonUniformArithmetic"), [true, true, true]);
    assert_eq!(with("Int8"), [false, true, true]);
    assert_eq!(with("CooperativeMatrixKHR"), [false, false, true]);
    assert_eq!(with("Int64"), [false, false, false]);

    let limit = |limit| devices.each_ref().map(|device| device.limit(limit));
    assert_eq!(limit(Limit::GroupInvocations), [256, 256, 256]);
    assert_eq!(limit(Limit::SharedMemory), [16384, 16384, 32768]);
    assert_eq!(limit(Limit::PushConstants), [128, 128, 256]);
}

#[test]
fn a_version_and_an_extension_bring_the_features_that_they_require() {
    assert!(!has(&built_in("vulkan1.3"), "VariablePointers"));
    assert!(has(&built_in("vulkan1.4"), "VariablePointers"));
    assert!(has(&built_in("vulkan1.1"), "GroupNonUniform"));
    assert!(has(&built_in("VP_KHR_roadmap_2024"), "ExpectAssumeKHR"));
}

#[test]
fn what_a_profile_states_wins_over_what_its_version_requires() {
    let device = from(&profile(
        "1.4.0",
        json!({
            "features": {"VkPhysicalDeviceVulkan12Features": {"shaderInt8": false}},
            "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 64}}},
        }),
    ));
    let device = device.unwrap();
    assert_eq!((has(&device, "Int8"), has(&device, "Int16")), (false, true));
    assert_eq!(device.limit(Limit::PushConstants), 64);
}

#[test]
fn a_feature_counts_in_each_of_its_structs() {
    for structure in ["Vulkan12Features", "ShaderFloat16Int8Features", "Float16Int8FeaturesKHR"] {
        let features = json!({format!("VkPhysicalDevice{structure}"): {"shaderInt8": true}});
        assert!(has(&from(&profile("1.1.0", json!({"features": features}))).unwrap(), "Int8"));
    }
}

#[test]
fn two_features_with_one_name_are_told_apart() {
    let features =
        json!({"VkPhysicalDeviceCooperativeMatrixFeaturesNV": {"cooperativeMatrix": true}});
    let device = from(&profile("1.3.0", json!({"features": features}))).unwrap();
    assert!(has(&device, "CooperativeMatrixNV") && !has(&device, "CooperativeMatrixKHR"));
}

#[test]
fn subgroup_operations_are_names_or_bits() {
    for operations in [json!(["VK_SUBGROUP_FEATURE_VOTE_BIT"]), json!(3)] {
        let properties =
            json!({"VkPhysicalDeviceSubgroupProperties": {"supportedOperations": operations}});
        let device = from(&profile("1.1.0", json!({"properties": properties}))).unwrap();
        assert!(has(&device, "GroupNonUniformVote") && !has(&device, "GroupNonUniformBallot"));
    }
}

#[test]
fn an_extension_can_stand_in_for_a_version() {
    let extensions = json!({"VK_KHR_spirv_1_4": 1, "VK_KHR_8bit_storage": 1});
    let device = from(&profile("1.1.0", json!({"extensions": extensions}))).unwrap();
    let takes = |minor| device.has_any(ways_to_version(SpirvVersion(1, minor)));
    assert_eq!([3, 4, 5].map(takes), [true, true, false]);
    assert!(device.has_any(ways_to_extension("SPV_KHR_8bit_storage")));
}

#[test]
fn of_alternatives_only_what_all_have_is_certain() {
    let shared = |bytes: u32| json!({"VkPhysicalDeviceProperties": {"limits": {"maxComputeSharedMemorySize": bytes}}});
    let device = from(&json!({
        "capabilities": {
            "core": {
                "features": {"Features": {"shaderFloat16": true, "shaderInt64": true}},
                "properties": shared(65536),
            },
            "amd": {"extensions": {"VK_AMD_gpu_shader_half_float": 1}, "properties": shared(32768)},
        },
        "profiles": {"VP_TEST": {"api-version": "1.2.0", "capabilities": [["core", "amd"]]}},
    }));
    let device = device.unwrap();
    assert_eq!((has(&device, "Float16"), has(&device, "Int64")), (true, false));
    assert_eq!(device.limit(Limit::SharedMemory), 32768);
}

#[test]
fn a_required_profile_is_built_in_or_beside_it_and_may_require_it_in_turn() {
    let mut base = profile("1.1.0", json!({"features": {"Features": {"shaderInt64": true}}}));
    base["profiles"]["VP_TEST"]["profiles"] = json!(["VP_OWN"]);
    let required = ["VP_TEST", "VP_KHR_roadmap_2024"];
    let own = json!({"api-version": "1.3.0", "capabilities": [], "profiles": required});
    let own = json!({"profiles": {"VP_OWN": own}}).to_string();

    let alone = load("own.json", &[("own.json", own.as_bytes())]);
    assert!(alone.unwrap_err().ends_with("put `VP_TEST.json` beside it"));

    let base = base.to_string();
    let files = [("own.json", own.as_bytes()), ("VP_TEST.json", base.as_bytes())];
    let device = load("own.json", &files).unwrap();
    assert!(has(&device, "Int64") && has(&device, "Int8"));
}

#[test]
fn one_of_several_profiles_is_chosen_by_its_name() {
    let mut file = profile("1.1.0", json!({}));
    file["profiles"]["VP_NEW"] = json!({"api-version": "1.4.0", "capabilities": []});
    let text = file.to_string();
    let choose = |name| load(name, &[("all.json", text.as_bytes())]);
    assert_eq!(choose("all.json#VP_NEW").unwrap().version().to_string(), "1.4");
    assert!(choose("all.json").unwrap_err().contains("choose one of VP_NEW, VP_TEST"));
    assert!(choose("all.json#VP_OLD").unwrap_err().contains("it has no such profile"));
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let file = profile("1.2.0", json!({"features": {"Features": {"shaderInt64": true}}}));
    let text = format!("\u{FEFF}{file:#}").replace('\n', "\r\n");
    let little = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let big = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [text.as_bytes(), &little, &big] {
        assert_eq!(load("device.json", &[("device.json", bytes)]), Ok(from(&file).unwrap()));
    }
}

#[test]
fn a_file_that_is_no_profile_gets_its_cause_and_is_not_quoted() {
    let nested = "[".repeat(100_000);
    let huge = " ".repeat(17 << 20);
    for (text, cause) in [
        ("", "it is empty"),
        ("secret", "it is not JSON at line 1, column 1"),
        ("{\n\"secret\": [1,", "its JSON breaks off in line 2"),
        ("\"secret\"", "has no `profiles`"),
        (r#"{"profiles": ["secret"]}"#, "has no `profiles`"),
        (r#"{"profiles": {"secret": "secret"}}"#, "`api-version` has to be a version"),
        (r#"{"VkPhysicalDeviceProperties": {}}"#, "the format of an old vulkaninfo"),
        (&nested, "it is not JSON"),
        (&huge, "it is larger than 16 MiB"),
    ] {
        let message = load("device.json", &[("device.json", text.as_bytes())]).unwrap_err();
        assert!(message.contains(cause) && message.contains("vulkaninfo"), "{message}");
        assert!(!message.contains("secret"), "{message}");
    }
}

#[test]
fn a_wrong_value_is_named_by_its_key() {
    let limits = json!({"limits": {"maxComputeWorkGroupSize": [1, 2]}});
    for (set, cause) in [
        (json!([]), "`capabilities` has to be an object of objects"),
        (json!({"extensions": ["VK_KHR_8bit_storage"]}), "`extensions` has to be an object"),
        (json!({"features": {"shaderInt8": true}}), "`features` has to be an object of structs"),
        (json!({"features": {"S": {"shaderInt8": "yes"}}}), "`shaderInt8` has to be true or false"),
        (json!({"properties": {"S": limits}}), "has to be a list of three whole numbers"),
    ] {
        let message = from(&profile("1.3.0", set)).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    let mut file = profile("1.3.0", json!({}));
    file["profiles"]["VP_TEST"]["capabilities"] = json!(["other"]);
    assert!(from(&file).unwrap_err().contains("the capability set `other`"));
    file["profiles"]["VP_TEST"]["capabilities"] = json!(vec!["set"; 1000]);
    assert!(from(&file).unwrap_err().contains("more than 256 capability sets"));
}

#[test]
fn an_unknown_name_gets_those_that_there_are() {
    for (name, remedy) in [
        ("VP_KHR_roadmp_2022", "did you mean `VP_KHR_roadmap_2022`?"),
        ("VP_KHR_roadmap_2023", "the profiles are VP_KHR_roadmap_2022, VP_KHR_roadmap_2024"),
        ("opencl3.0", "--target-env opencl3.0"),
        (".", "it is not a regular file"),
    ] {
        let message = load(name, &[]).unwrap_err();
        assert!(message.contains(remedy), "{message}");
    }
}
