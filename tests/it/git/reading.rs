use std::fs;

use sidekicks::api::Code;
use sidekicks::git::{Change, Git};
use sidekicks::shell_path::ShellEnvironment;

use super::{BRANCH, LINES, Shop, read, refusal, write};

#[tokio::test]
async fn a_repository_is_found_from_any_folder_or_its_absence_explained() {
    let shop = Shop::new();
    write(&shop.root, &[("deep/er/file", "")]);
    assert_eq!(shop.git.discover(&shop.root.join("deep/er")).await.unwrap().root(), shop.root);
    shop.run("worktree add -q -b side ROOT/linked");
    let linked = shop.git.discover(&shop.sandbox.path("linked")).await.unwrap();
    assert_eq!(linked.root(), shop.sandbox.path("linked"));
    assert_eq!(linked.default_branch().await.unwrap(), "main");

    shop.run("init -q ROOT/empty");
    shop.run("init -q --bare ROOT/bare");
    refusal(shop.git.discover(&shop.sandbox.path("empty")).await, Code::GitNoCommits);
    for folder in ["home", "missing", "bare"] {
        let found = shop.git.discover(&shop.sandbox.path(folder)).await;
        assert!(refusal(found, Code::GitNotRepository).contains(folder));
    }
    let bare_path = ShellEnvironment::from_variables([("PATH", shop.sandbox.path("home"))]);
    refusal(Git::new(bare_path, shop.keeper.clone()).discover(&shop.root).await, Code::GitMissing);

    shop.sandbox.script("bin/git", "#!/bin/sh\necho 'No developer tools were found' >&2; exit 1\n");
    refusal(shop.git.discover(&shop.root).await, Code::GitMissing);
    shop.sandbox.script("bin/git", "#!/bin/sh\necho --path-format=absolute; echo /shop\n");
    refusal(shop.git.discover(&shop.root).await, Code::GitTooOld);
}

#[tokio::test]
async fn the_default_branch_is_the_remotes_then_a_usual_one_then_the_current() {
    let shop = Shop::new();
    let repository = shop.repository().await;
    shop.run("switch -q -c été");
    shop.run("branch release");
    shop.run("tag release");
    assert_eq!(repository.default_branch().await.unwrap(), "main");
    shop.run("branch -D main");
    assert_eq!(repository.default_branch().await.unwrap(), "été");
    shop.run("update-ref refs/remotes/origin/release HEAD");
    shop.run("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/release");
    assert_eq!(repository.default_branch().await.unwrap(), "release");
    assert_eq!(repository.branches().await.unwrap(), ["release", "été"]);
    for name in ["main", "--all", "release~1", "a b", ""] {
        refusal(repository.tip(name).await, Code::GitNoBranch);
    }
}

#[tokio::test]
async fn a_file_is_read_as_committed() {
    let shop = Shop::new();
    shop.commit(&[("dir/[é] *.yaml", "committed")]);
    write(&shop.root, &[("dir/[é] *.yaml", "edited"), ("new", "")]);
    let repository = shop.repository().await;
    assert_eq!(
        repository.read_file("main", "dir/[é] *.yaml").await.unwrap().unwrap(),
        b"committed"
    );
    for absent in ["new", "dir", "*.txt"] {
        assert_eq!(repository.read_file("main", absent).await.unwrap(), None);
    }
    refusal(repository.read_file("nowhere", "a.txt").await, Code::GitFailed);
}

#[tokio::test]
async fn changes_count_from_the_merge_base_whatever_the_persons_settings() {
    let shop = Shop::new();
    shop.commit(&[("old name", &"same\n".repeat(20)), ("gap", "x\n\ny\n")]);
    let settings = [
        "color.diff always",
        "diff.noprefix true",
        "diff.external false",
        "diff.context 0",
        "diff.renames false",
        "diff.suppressBlankEmpty true",
        "core.pager false",
        "format.pretty oneline",
    ];
    let (task, _) = shop.add().await;
    fs::remove_file(task.path().join("b.txt")).unwrap();
    fs::rename(task.path().join("old name"), task.path().join("새 이름")).unwrap();
    write(task.path(), &[("gap", "x\n\nz\n"), ("logo.png", "\0\0"), (":odd", "diff --git\n")]);
    task.commit_all("Rework\n\n# Why it matters").await.unwrap();
    shop.commit(&[("a.txt", &LINES.repeat(2))]);
    for setting in settings {
        shop.run(&format!("config {setting}"));
    }

    let repository = shop.repository().await;
    let changes = repository.changes("main", BRANCH).await.unwrap();
    let seen: Vec<_> = changes
        .iter()
        .map(|it| (it.path.as_str(), it.change.clone(), it.added, it.removed, it.is_binary))
        .collect();
    let expected = [
        (":odd", Change::Added, 1, 0, false),
        ("b.txt", Change::Deleted, 0, 1, false),
        ("gap", Change::Modified, 1, 1, false),
        ("logo.png", Change::Added, 0, 0, true),
        ("새 이름", Change::Renamed { from: "old name".into() }, 0, 0, false),
    ];
    assert_eq!(seen, expected);
    let hunks = |index: usize| repository.hunks("main", BRANCH, &changes[index]);
    assert_eq!(hunks(0).await.unwrap(), "@@ -0,0 +1 @@\n+diff --git\n");
    assert_eq!(hunks(2).await.unwrap(), "@@ -1,3 +1,3 @@\n x\n \n-y\n+z\n");
    assert_eq!(hunks(4).await.unwrap(), "");
    let diff = repository.diff("main", BRANCH).await.unwrap();
    assert!(diff.contains("+++ b/gap\n") && diff.contains("rename to 새 이름"), "{diff}");
    assert!(!diff.contains("a.txt"), "{diff}");

    let ours = repository.log(BRANCH, "main", 9).await.unwrap();
    assert_eq!((ours.len(), ours[0].message.as_str()), (1, "Rework\n\n# Why it matters"));
    assert_eq!(ours[0].id, task.head().await.unwrap());
    assert_eq!(
        repository.log("main", BRANCH, 9).await.unwrap()[0].message,
        "A change by the person"
    );
}

#[tokio::test]
async fn the_apps_folder_stays_out_of_git() {
    let shop = Shop::new();
    shop.commit(&[(".gitignore", "*\n!*/\n!*.md\n!.gitignore\n")]);
    write(&shop.root, &[(".git/info/exclude", "mine")]);
    shop.add().await;
    let (task, _) = shop.add().await;
    assert_eq!(read(&shop.root, ".git/info/exclude"), "mine\n.sidekicks/\n");
    write(&shop.root, &[(".sidekicks/specs/001/spec.md", "")]);
    write(task.path(), &[(".sidekicks/task/qa_report.md", "")]);
    assert_eq!(shop.run("status --porcelain"), "");
    assert!(!task.is_dirty().await.unwrap());
    shop.run_in(task.path(), "add -f .sidekicks/task");
    assert_eq!(task.commit_all("Nothing").await.unwrap(), None);
}
