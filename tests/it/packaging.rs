//! The scripts in `packaging/`, run in a miniature clone with stand-ins for the system's tools.

#[cfg(target_os = "linux")]
mod debian;
mod macos;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;

use tempfile::TempDir;

const MANIFEST: &str = r#"[package]
name = "sidekicks"
version = "1.2.3"
edition = "2024"
[[bin]]
name = "sidekicks"
path = "src/main.rs"
[[bin]]
name = "sidekicks-desktop"
path = "src/desktop.rs"
[workspace]
"#;

const LOCK: &str = "version = 4\n[[package]]\nname = \"sidekicks\"\nversion = \"1.2.3\"\n";

/// Prints its name, its arguments, its folder, its input and the build folder that it was told of.
const PROGRAM: &str = r#"fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let folder = std::env::current_dir().unwrap();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let leak = std::env::var_os("CARGO_TARGET_DIR");
    print!("NAME {arguments:?} {:?} {input:?} {leak:?}", folder.file_name().unwrap());
    std::process::exit(if arguments.is_empty() { 0 } else { 3 });
}"#;

/// A cache that clones share, and a folder of stand-ins in front of PATH. Cargo is the real one.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempfile::Builder::new().prefix("a machine's ").tempdir().unwrap());
        for name in ["pkg-config", "node", "npm", "xcode-select"] {
            machine.stand_in(name, "exit 0");
        }
        machine.write("work/input", "piped");
        machine
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    fn stand_in(&self, name: &str, script: &str) {
        let path = format!("bin/{name}");
        self.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn add_clone(&self, name: &str) {
        self.write(&format!("{name}/Cargo.toml"), MANIFEST);
        self.write(&format!("{name}/Cargo.lock"), LOCK);
        self.write(&format!("{name}/web/index.html"), "");
        for file in ["build.rs", "src/desktop.rs"] {
            self.write(&format!("{name}/{file}"), "fn main() {}");
        }
        self.set_program(name, name);
        let project = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut copy = Command::new("cp");
        copy.arg("-R").args([project.join("packaging"), project.join("resources")]);
        assert!(copy.arg(self.path(name)).status().unwrap().success());
    }

    /// Dated long ago, so that cargo alone would take any earlier build for a current one.
    fn set_program(&self, clone: &str, name: &str) {
        self.write(&format!("{clone}/src/main.rs"), PROGRAM.replace("NAME", name));
        let file = fs::File::open(self.path(&format!("{clone}/src/main.rs"))).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    fn run(&self, script: &str, arguments: &[&str]) -> Output {
        self.command(script, arguments).output().unwrap()
    }

    fn command(&self, script: &str, arguments: &[&str]) -> Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(self.path(script));
        command.args(arguments).current_dir(self.path("work")).env("PATH", path);
        command.env("XDG_CACHE_HOME", self.path("cache")).env_remove("CARGO_TARGET_DIR");
        command.stdin(fs::File::open(self.path("work/input")).unwrap());
        // Nothing is signed with a real certificate.
        command.env_remove("SIDEKICKS_SIGN_IDENTITY").env_remove("SIDEKICKS_NOTARY_PROFILE");
        command
    }

    /// The name that the clone's program prints.
    fn name(&self, clone: &str) -> String {
        let output = self.run(&format!("{clone}/packaging/run"), &[]);
        assert!(output.status.success(), "{output:?}");
        text(&output.stdout).split(' ').next().unwrap().to_owned()
    }
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn run_becomes_the_program_and_is_silent_the_second_time() {
    let machine = Machine::new();
    machine.add_clone("one");
    symlink("../one/packaging/run", machine.path("bin/link")).unwrap();
    let expected = r#"one ["ask", "a b", ""] "work" "piped" None"#;

    let first = machine.run("one/packaging/run", &["ask", "a b", ""]);
    assert_eq!((text(&first.stdout), first.status.code()), (expected, Some(3)), "{first:?}");
    assert!(text(&first.stderr).contains("building"), "{first:?}");
    assert!(!machine.path("one/target").exists());

    machine.stand_in("cargo", "exit 1");
    let second = machine.run("bin/link", &["ask", "a b", ""]);
    assert_eq!((text(&second.stdout), text(&second.stderr)), (expected, ""));
}

#[test]
fn run_never_starts_a_stale_build() {
    let machine = Machine::new();
    machine.add_clone("one");
    machine.add_clone("two");
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(machine.name("one"), "one"));
        scope.spawn(|| assert_eq!(machine.name("two"), "two"));
    });
    assert_eq!(machine.name("one"), "one");

    machine.set_program("one", "edited");
    assert_eq!([machine.name("one"), machine.name("two")], ["edited", "two"]);

    machine.write("one/src/main.rs", "not Rust");
    let broken = machine.run("one/packaging/run", &[]);
    assert_eq!((broken.status.success(), text(&broken.stdout)), (false, ""));
}

#[test]
fn run_installs_what_is_missing_and_says_so() {
    let machine = Machine::new();
    machine.add_clone("one");
    machine.stand_in("uname", "echo Linux");
    machine.stand_in("id", "echo 1000");
    machine.stand_in("pkg-config", "exit 1");
    machine.stand_in("dpkg-query", r#"case "$*" in *webkit*) exit 1 ;; *) echo installed ;; esac"#);
    machine.stand_in("apt-get", "exit 1");
    machine.stand_in("sudo", r#"cat; echo "sudo $*""#);
    machine.stand_in("node", "exit 1");
    machine.stand_in(
        "micromamba",
        r#"mkdir -p "$5/bin" && echo 'exit 0' >"$5/bin/node" && chmod +x "$5/bin/node""#,
    );

    let output = machine.run("one/packaging/run", &[]);
    assert_eq!(text(&output.stdout), r#"one [] "work" "piped" None"#, "{output:?}");
    let said = text(&output.stderr);
    assert!(said.contains("installing with apt-get: libwebkit2gtk-4.1-dev\n"), "{said}");
    let is_install = |line: &str| line.starts_with("sudo ") && line.ends_with("4.1-dev");
    assert!(said.lines().any(is_install), "{said}");
    assert!(said.contains("installing from conda-forge") && said.contains("nodejs="), "{said}");
}

#[test]
fn test_says_what_it_leaves_out_and_fails_when_a_suite_does() {
    let machine = Machine::new();
    machine.add_clone("one");
    machine.write("one/web/package-lock.json", "");
    machine.write("one/web/node_modules/.installed-lock", "");
    for name in ["zsh", "fish", "nu", "cargo", "curl"] {
        machine.stand_in(name, "exit 0");
    }
    let passed = machine.run("one/packaging/test", &["quick"]);
    assert!(passed.status.success(), "{passed:?}");
    assert!(text(&passed.stderr).contains("leaving out the real window, the browser, OpenCode"));

    for (program, suite) in [("cargo", "--lib"), ("cargo", "--test it"), ("npm", "test")] {
        machine.stand_in(program, &format!(r#"case "$*" in *"{suite}"*) exit 7 ;; esac"#));
        assert_eq!(machine.run("one/packaging/test", &["quick"]).status.code(), Some(7), "{suite}");
        machine.stand_in(program, "exit 0");
    }
    assert_eq!(machine.run("one/packaging/test", &["quikc"]).status.code(), Some(2));
}

#[test]
fn test_agents_installs_the_adapters_and_runs_the_scenarios_with_them() {
    let machine = Machine::new();
    machine.add_clone("one");
    machine.stand_in("dpkg-query", "echo installed");
    machine.stand_in("cargo", r#"echo "$* with $SIDEKICKS_TEST_ADAPTERS""#);
    let passed = machine.run("one/packaging/test", &["agents"]);
    assert!(passed.status.success(), "{passed:?}");
    assert!(text(&passed.stderr).contains(" @google/gemini-cli@"), "{passed:?}");
    let run = format!("-- scenarios:: with {}", machine.path("cache").display());
    assert!(text(&passed.stdout).contains(&run), "{passed:?}");

    machine.stand_in("cargo", r#"case "$*" in *scenarios*) exit 7 ;; esac"#);
    assert_eq!(machine.run("one/packaging/test", &["agents"]).status.code(), Some(7));
}
