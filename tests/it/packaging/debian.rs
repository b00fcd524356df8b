//! The Debian package, around the miniature clone's programs. `packaging/prove-install` tries the real ones.

use super::{Machine, text};

#[test]
fn the_package_holds_both_programs_and_depends_on_what_they_link() {
    let machine = Machine::new();
    machine.add_clone("one");
    let talks = r#"fn main() { println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>()); }"#;
    machine.write("one/src/main.rs", talks);
    machine.stand_in("help2man", "echo manual");
    machine.stand_in("dpkg-query", r#"case "$*" in *Status-Status*) echo installed ;; *) exec /usr/bin/dpkg-query "$@" ;; esac"#);
    let mut bundle = machine.command("one/packaging/bundle-debian", &["out"]);
    let output =
        bundle.env("DEBEMAIL", "me@example.com").env_remove("DEBFULLNAME").output().unwrap();
    let package = text(&output.stdout).trim_end();
    assert!(package.starts_with("out/sidekicks_1.2.3_"), "{output:?}");
    assert_eq!(std::fs::read_dir(machine.path("work/out")).unwrap().count(), 1);

    let read = |option| machine.run("/usr/bin/dpkg-deb", &[option, package]).stdout;
    let (control, files) = (read("--field"), read("--contents"));
    for field in ["\nDepends: libc6 (>= ", ", ca-certificates\n", "Sidekicks <me@example.com>\n"] {
        assert!(text(&control).contains(field), "{}", text(&control));
    }
    for (mode, file) in [
        ("-rwxr-xr-x", "bin/sidekicks"),
        ("-rwxr-xr-x", "bin/sidekicks-desktop"),
        ("-rw-r--r--", "share/applications/sidekicks.desktop"),
        ("-rw-r--r--", "share/icons/hicolor/256x256/apps/sidekicks.png"),
        ("-rw-r--r--", "share/zsh/vendor-completions/_sidekicks"),
    ] {
        let line = text(&files).lines().find(|it| it.ends_with(&format!(" ./usr/{file}")));
        assert!(
            line.is_some_and(|it| it.starts_with(&format!("{mode} root/root"))),
            "{file}: {line:?}"
        );
    }
}
