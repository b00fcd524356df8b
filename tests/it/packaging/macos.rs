//! The bundle, the disk image and the cask. Apple's tools are stand-ins that note how they were called.

use std::fs;
use std::process::Output;

use regex::Regex;
use sha2::{Digest, Sha256};

use super::{Machine, text};

const IDENTITY: (&str, &str) = ("SIDEKICKS_SIGN_IDENTITY", "Developer ID");
const PROFILE: (&str, &str) = ("SIDEKICKS_NOTARY_PROFILE", "notary");

/// Each executable that it builds holds its target and the oldest macOS that it is for.
const CARGO: &str = r#"[ "$1" = build ] || exit 0
case "$*" in *--target*) for triple; do :; done ;; esac
mkdir -p "$CARGO_TARGET_DIR/$triple/release" && cd "$CARGO_TARGET_DIR/$triple/release"
for name in sidekicks sidekicks-desktop; do
  echo "$name ${triple:-native} $MACOSX_DEPLOYMENT_TARGET" >$name && chmod +x $name
done"#;

fn mac() -> Machine {
    let machine = Machine::new();
    machine.add_clone("one");
    machine.stand_in("uname", "echo Darwin");
    machine.stand_in("cargo", CARGO);
    machine.stand_in("rustc", "echo /");
    machine.stand_in("lipo", r#"cat "$4" "$5" >"$3" && chmod +x "$3""#);
    machine.stand_in("ditto", r#"[ "$1" = -c ] || cp -R "$1" "$2""#);
    machine.stand_in("hdiutil", r#"for image; do :; done; ls -F "$5" >"$image""#);
    noting(&machine, "codesign", "");
    notary(&machine, "Accepted");
    machine
}

/// A stand-in that adds its call, without folders, to `work/calls`, and then runs `script`.
fn noting(machine: &Machine, name: &str, script: &str) {
    let note =
        r#"for word in "$0" "$@"; do printf '%s ' "${word##*/}"; done >>calls; echo >>calls"#;
    machine.stand_in(name, &format!("{note}\n{script}"));
}

/// As the real one, it succeeds whatever the verdict.
fn notary(machine: &Machine, status: &str) {
    let script = format!(
        r#"case $2 in
          submit) echo '{{"id":"12-ab","status":"{status}"}}' ;;
          log) echo "the log of $3" ;;
          staple) [ -d "$3" ] || echo ticket >>"$3" ;;
        esac"#
    );
    noting(machine, "xcrun", &script);
}

fn read(machine: &Machine, name: &str) -> String {
    fs::read_to_string(machine.path(&format!("work/{name}"))).unwrap()
}

fn calls(machine: &Machine) -> Vec<String> {
    read(machine, "calls").lines().map(|line| line.trim_end().to_owned()).collect()
}

fn release(machine: &Machine, variables: &[(&str, &str)]) -> Output {
    let mut command = machine.command("one/packaging/release-macos", &["out"]);
    command.env_remove("SIDEKICKS_HOMEPAGE_URL").envs(variables.iter().copied()).output().unwrap()
}

#[test]
fn the_bundle_is_universal_and_signed_ad_hoc_from_the_inside_out() {
    let machine = mac();
    let output = machine.run("one/packaging/bundle-macos", &["out"]);
    assert_eq!(text(&output.stdout), "out/Sidekicks.app\n", "{output:?}");
    let program = |name| read(&machine, &format!("out/Sidekicks.app/Contents/MacOS/{name}"));
    for name in ["sidekicks", "sidekicks-desktop"] {
        let slices = format!("{name} aarch64-apple-darwin 13.0\n{name} x86_64-apple-darwin 13.0\n");
        assert_eq!(program(name), slices);
    }
    assert_eq!(
        calls(&machine),
        [
            "codesign --force --sign - --identifier app.sidekicks.runtime sidekicks",
            "codesign --force --sign - Sidekicks.app",
            "codesign --verify --deep --strict Sidekicks.app",
        ]
    );
    machine.run("one/packaging/bundle-macos", &["--native", "out"]);
    assert!(program("sidekicks").starts_with("sidekicks native"));

    // A failure must leave the earlier bundle as it was, and nothing beside it.
    for tool in ["codesign", "cargo"] {
        machine.stand_in(tool, "exit 1");
        assert!(!machine.run("one/packaging/bundle-macos", &["out"]).status.success());
        assert!(program("sidekicks").starts_with("sidekicks native"));
        assert_eq!(fs::read_dir(machine.path("work/out")).unwrap().count(), 1);
    }
}

#[test]
fn the_bundle_has_its_settings_its_usage_strings_in_each_language_and_its_icon_in_each_size() {
    let machine = mac();
    machine.run("one/packaging/bundle-macos", &["out"]);
    let file = |name: &str| read(&machine, &format!("out/Sidekicks.app/Contents/{name}"));
    let plist = file("Info.plist");
    for setting in [
        "<key>LSUIElement</key><true/>",
        "<key>LSMinimumSystemVersion</key><string>13.0</string>",
        "<key>CFBundleExecutable</key><string>sidekicks-desktop</string>",
        "<key>CFBundleIconFile</key><string>Sidekicks.icns</string>",
        "<key>CFBundleShortVersionString</key><string>1.2.3</string>",
        "<key>NSLocalNetworkUsageDescription</key>",
    ] {
        assert!(plist.contains(setting), "{setting} is not in {plist}");
    }
    let keys = |pattern: &str, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
    };
    for language in ["fr", "ko"] {
        let strings = file(&format!("Resources/{language}.lproj/InfoPlist.strings"));
        let translated = keys(r#"(?m)^"(\w+)" = "[^"]+";$"#, &strings);
        assert_eq!(translated, keys(r"<key>(\w+UsageDescription)<", &plist));
    }

    let icon = machine.path("work/out/Sidekicks.app/Contents/Resources/Sidekicks.icns");
    let icon = fs::read(icon).unwrap();
    let number = |at: usize| u32::from_be_bytes(icon[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((text(&icon[..4]), number(4)), ("icns", icon.len()));
    let (mut at, mut widths) = (8, Vec::new());
    while at != icon.len() {
        // After the tag and the length comes a PNG, whose width is 16 bytes in.
        widths.push(format!("{}:{}", text(&icon[at..at + 4]), number(at + 24)));
        at += number(at + 4);
    }
    let expected = "ic11:32 ic12:64 ic07:128 ic08:256 ic13:256 ic09:512 ic14:512 ic10:1024";
    assert_eq!(widths.join(" "), expected);
}

#[test]
fn without_credentials_the_image_is_made_and_said_not_to_be_notarised() {
    let machine = mac();
    let output = release(&machine, &[]);
    assert_eq!(text(&output.stdout), "out/Sidekicks-1.2.3.dmg\n", "{output:?}");
    assert!(text(&output.stderr).contains("not notarised"));
    assert_eq!(read(&machine, "out/Sidekicks-1.2.3.dmg"), "Applications@\nSidekicks.app/\n");
    assert!(read(&machine, "out/sidekicks.rb").contains(r#"homepage "@HOMEPAGE@""#));
    assert!(!read(&machine, "calls").contains("xcrun"));
    assert!(text(&release(&machine, &[PROFILE]).stderr).contains(IDENTITY.0));
}

#[test]
fn with_credentials_both_are_notarised_and_the_cask_has_the_stapled_image() {
    let machine = mac();
    let downloads = ("SIDEKICKS_DOWNLOADS_URL", "https://example.com/v1");
    let output = release(&machine, &[IDENTITY, PROFILE, downloads]);
    assert!(output.status.success(), "{output:?}");
    let hardened = "codesign --force --sign Developer ID --options runtime --timestamp \
                    --entitlements entitlements.plist";
    let wait = "--keychain-profile notary --wait --output-format json";
    let image = "Sidekicks-1.2.3.dmg";
    assert_eq!(
        calls(&machine),
        [
            format!("{hardened} --identifier app.sidekicks.runtime sidekicks"),
            format!("{hardened} Sidekicks.app"),
            "codesign --verify --deep --strict Sidekicks.app".into(),
            format!("xcrun notarytool submit Sidekicks.zip {wait}"),
            "xcrun stapler staple Sidekicks.app".into(),
            format!(
                "codesign --sign Developer ID --timestamp --identifier app.sidekicks.image {image}"
            ),
            format!("xcrun notarytool submit {image} {wait}"),
            format!("xcrun stapler staple {image}"),
        ]
    );
    let (cask, stapled) =
        (read(&machine, "out/sidekicks.rb"), read(&machine, &format!("out/{image}")));
    let sum: String = Sha256::digest(&stapled).iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(cask.contains(&format!("version \"1.2.3\"\n  sha256 \"{sum}\"")), "{cask}");
    assert!(cask.contains(r#"url "https://example.com/v1/Sidekicks-#{version}.dmg""#), "{cask}");

    notary(&machine, "Invalid");
    let refused = release(&machine, &[IDENTITY, PROFILE]);
    assert_eq!(refused.status.code(), Some(1));
    assert!(text(&refused.stderr).contains("the log of 12-ab"), "{refused:?}");
    assert_eq!(read(&machine, &format!("out/{image}")), stapled);
}

#[test]
fn the_bundle_is_refused_outside_macos() {
    let machine = mac();
    machine.stand_in("uname", "echo Linux");
    for script in ["bundle-macos", "release-macos"] {
        let output = machine.run(&format!("one/packaging/{script}"), &[]);
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains("needs a Mac"), "{output:?}");
    }
}
