//! A damaged database is set aside, and the latest backup takes its place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::{ALICE, Sandbox, eventually, files_in};
use crate::tasks::shop::Shop;

fn edit(file: impl AsRef<Path>, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(&file).unwrap();
    change(&mut bytes);
    fs::remove_file(&file).unwrap();
    fs::write(file, bytes).unwrap();
}

/// Changes the first letter of `word` wherever it is.
fn garble(bytes: &mut [u8], word: &str) {
    let places: Vec<_> = memchr::memmem::find_iter(bytes, word).collect();
    assert!(!places.is_empty(), "no {word}");
    places.into_iter().for_each(|at| bytes[at] ^= 0x20);
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = folder.exists().then(|| files_in(folder)).into_iter().flatten();
    files.map(|(path, bytes)| (path.strip_prefix(folder).unwrap().into(), bytes)).collect()
}

/// The folders that were set aside, oldest first.
fn set_aside(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folders = fs::read_dir(sandbox.paths().instance().join("damaged")).into_iter().flatten();
    let mut folders: Vec<_> = folders.map(|it| it.unwrap().path()).collect();
    folders.sort();
    folders
}

#[test]
fn each_kind_of_damage_is_set_aside_untouched_and_the_backup_restored() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.write("menu.txt", "Oysters");
    sandbox.ok(&["ask", "--file", "menu.txt", "say Walrus"]);
    let kinds: [fn(&Path); 8] = [
        |store| edit(store.join("db/db"), Vec::clear),
        |store| edit(store.join("db/db"), |bytes| bytes.truncate(200)),
        |store| edit(store.join("db/db"), |bytes| bytes.fill(0)),
        |store| edit(store.join("db/db"), |bytes| garble(bytes, "Walrus")),
        |store| edit(store.join("db/db"), |bytes| garble(bytes, "Round 4")),
        |store| fs::remove_dir_all(store.join("db")).unwrap(),
        |store| fs::remove_dir_all(store).unwrap(),
        |store| {
            let mut chance = fastrand::Rng::with_seed(1);
            files_in(store).keys().for_each(|file| edit(file, |bytes| chance.fill(bytes)));
        },
    ];
    let store = sandbox.paths().store();
    for (round, damage) in kinds.into_iter().enumerate() {
        sandbox.ask(&format!("say Round {round}"));
        let export = sandbox.ok(&["export"]);
        sandbox.ok(&["quit"]);
        damage(&store);
        let damaged = contents(&store);

        let ran = sandbox.run(&["export"]);
        ran.assert(0, &["was damaged", "was restored"]);
        assert_eq!(ran.stdout, export, "round {round}");
        assert!(contents(&set_aside(&sandbox)[round].join("store")) == damaged, "round {round}");
    }
    assert_eq!(sandbox.found("Walrus").len(), 2);
}

#[test]
fn the_missing_span_is_told_until_it_is_dismissed() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say Walrus");
    sandbox.ok(&["quit"]);
    sandbox.ask("say Carpenter");
    sandbox.ok(&["quit"]);
    for file in sandbox.backup_files().into_iter().chain([sandbox.paths().store().join("db/db")]) {
        if memchr::memmem::find(&fs::read(&file).unwrap(), b"Carpenter").is_some() {
            edit(file, |bytes| garble(bytes, "Carpenter"));
        }
    }
    let backups = contents(&sandbox.paths().instance().join("backups"));

    sandbox.run(&["history", "general"]).assert(0, &["What was saved between 2", "is missing"]);
    assert_eq!(sandbox.texts("general"), ["say Walrus", "Walrus"]);
    (0..4).for_each(|_| drop(sandbox.ok(&["backup", "create"])));
    assert!(contents(&set_aside(&sandbox)[0].join("backups")) == backups);
    sandbox.ok(&["quit"]);
    assert!(sandbox.run(&["doctor"]).stdout.contains("✗ Store"));
    assert_eq!(sandbox.ask("say on"), "on");
    assert_eq!(sandbox.problem_codes(), ["store_restored"]);
    sandbox.ok(&["backup", "dismiss"]);
    assert!(sandbox.problem_codes().is_empty());
    sandbox.ok(&["quit"]);

    fs::remove_dir_all(sandbox.paths().instance().join("backups")).unwrap();
    edit(sandbox.paths().store().join("db/db"), Vec::clear);
    sandbox.run(&["ask", "say anew"]).assert(0, &["no readable backup"]);
}

#[test]
fn tasks_rules_and_the_folders_of_channels_come_back() {
    let shop = Shop::new("");
    let id = shop.start();
    shop.settle(&id, "ready");
    let export = shop.ok(&["export"]);
    shop.ok(&["quit"]);
    edit(shop.paths().store().join("db/db"), Vec::clear);
    assert_eq!(shop.ok(&["export"]), export);
    shop.ok(&["task", "merge", &id]);

    let sandbox = Sandbox::new(ALICE);
    sandbox.ok(&["channel", "create", "gone", "alice"]);
    sandbox.ok(&["channel", "create", "shop", "alice"]);
    sandbox.ok(&["channel", "delete", "gone", "--yes"]);
    sandbox.send("shop", "permission cargo test");
    let [question] = sandbox.await_questions();
    sandbox.ok(&["approve", "--always", &question]);
    let folder = sandbox.ok(&["ask", "-c", "shop", "cwd"]);
    sandbox.ok(&["quit"]);
    edit(sandbox.paths().store().join("db/db"), Vec::clear);
    sandbox.run(&["history", "shop"]).assert(0, &["Nothing is missing"]);
    assert_eq!(sandbox.ok(&["ask", "-c", "shop", "cwd"]), folder);
    assert_eq!(sandbox.ok(&["ask", "-c", "shop", "permission cargo test"]), "allowed\n");
}

#[test]
fn what_only_looks_like_damage_costs_nothing() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say Walrus");
    sandbox.kill_runtime();
    let store = sandbox.paths().store();
    for file in ["format", "mark", "db/snap.FFFFFFFFFFFFFFFF.generating"] {
        fs::write(store.join(file), b"\xff\0").unwrap();
    }
    assert_eq!(sandbox.texts("general"), ["say Walrus", "Walrus"]);
    assert!(sandbox.problem_codes().is_empty() && set_aside(&sandbox).is_empty());
}

#[test]
fn a_recovery_that_was_cut_off_is_finished() {
    let sandbox = Sandbox::new(ALICE);
    sandbox.ask("say Walrus");
    sandbox.ok(&["quit"]);
    let (store, draft) = (sandbox.paths().store(), sandbox.paths().instance().join("restoring"));
    // While the new store was built, and then between the two renames.
    edit(store.join("db/db"), Vec::clear);
    sandbox.write(draft.join("db/db").to_str().unwrap(), "half");
    assert_eq!(sandbox.texts("general").len(), 2);
    sandbox.ok(&["quit"]);
    fs::rename(&store, &draft).unwrap();
    sandbox.run(&["history", "general"]).assert(0, &["Nothing is missing"]);
    assert_eq!((sandbox.texts("general").len(), set_aside(&sandbox).len()), (2, 1));
}

#[test]
fn damage_that_a_later_read_meets_stops_the_runtime_and_the_next_start_mends_it() {
    let sandbox = Sandbox::new(ALICE);
    // Enough for sled to put the first ones on a page that no launch reads.
    let line =
        |n| crate::transfer::line("general", &format!("Walrus {n}."), "2020-01-01T00:00:00Z");
    sandbox.import((0..200).map(line).collect::<String>());
    assert_eq!(sandbox.found("Walrus").len(), 200);
    sandbox.ok(&["quit"]);
    let serve = sandbox.serve();
    let file = sandbox.paths().store().join("db/db");
    let mut bytes = fs::read(&file).unwrap();
    garble(&mut bytes, "Walrus 100.");
    fs::write(&file, bytes).unwrap();

    sandbox.run(&["history", "general", "--all"]).assert(1, &["is damaged"]);
    serve.wait().assert(1, &["is damaged"]);
    eventually("it has gone", || sandbox.run(&["status"]).status == Some(1));
    assert_eq!(sandbox.texts("general").len(), 200);
    assert_eq!(sandbox.problem_codes(), ["store_restored_whole"]);
}
