use sidekicks::api::Code;
use sidekicks::git::{Combined, Landed};

use super::{FAIL, Shop, read, refusal, write};

#[tokio::test]
async fn a_conflict_changes_nothing_of_the_persons_and_is_resolved_in_the_worktree() {
    let shop = Shop::new();
    let page = "<<<<<<< is how a conflict starts\n";
    shop.commit(&[("é f.txt", page)]);
    let task = shop.task(&[("é f.txt", &format!("{page}task\n"))]).await;
    shop.commit(&[("é f.txt", &format!("{page}person\n"))]);
    let (before, files) = (shop.state(), vec!["é f.txt".to_owned()]);
    assert_eq!(task.merge_into("main", "Merge").await.unwrap(), Landed::Conflicts(files.clone()));
    assert!(!task.is_merging().await.unwrap() && !task.is_dirty().await.unwrap());

    for _ in 0..2 {
        let combined = task.combine("main", "Catch up").await.unwrap();
        assert_eq!(combined, Combined::Conflicts(files.clone()));
        shop.add().await;
    }
    assert!(task.is_merging().await.unwrap());
    shop.run_in(task.path(), "add -A");
    assert!(refusal(task.commit_all("Done").await, Code::GitUnresolved).contains("é f.txt"));
    shop.run_in(task.path(), "commit -qm 'With the markers'");
    refusal(task.finish_merge("Done").await, Code::GitUnresolved);
    assert_eq!(shop.state(), before);

    let both = format!("{page}task\nperson\n");
    write(task.path(), &[("é f.txt", &both)]);
    task.finish_merge("Done").await.unwrap();
    assert!(matches!(task.merge_into("main", "Merge").await.unwrap(), Landed::Merged(_)));
    assert_eq!(read(&shop.root, "é f.txt"), both);
}

#[tokio::test]
async fn a_conflict_without_markers_needs_a_decision() {
    let shop = Shop::new();
    let task = shop.task(&[("a.txt", "task"), ("b.txt", "edited"), ("logo", "\0task")]).await;
    shop.run("rm -q b.txt");
    shop.commit(&[("a.txt", "person"), ("logo", "\0person")]);
    task.combine("main", "Catch up").await.unwrap();
    write(task.path(), &[("a.txt", "both")]);
    assert_eq!(task.unresolved().await.unwrap(), ["b.txt", "logo"]);
    shop.run_in(task.path(), "add b.txt logo");
    let head = task.finish_merge("Catch up").await.unwrap();
    assert_eq!(shop.run(&format!("rev-parse {head}^2")), shop.run("rev-parse main"));
}

#[tokio::test]
async fn combining_ignores_merge_settings_and_is_undone_when_a_hook_refuses() {
    let shop = Shop::new();
    let task = shop.task(&[("task", "")]).await;
    shop.commit(&[("person", "")]);
    shop.run("config merge.ff only");
    let hook = shop.hook("pre-merge-commit", FAIL);
    refusal(task.combine("main", "Catch up").await, Code::GitCommitRefused);
    assert!(!task.is_merging().await.unwrap() && !task.is_dirty().await.unwrap());
    std::fs::remove_file(hook).unwrap();
    assert_eq!(task.combine("main", "Catch up").await.unwrap(), Combined::Done);
    assert!(task.path().join("person").exists());
}
