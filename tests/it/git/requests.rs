use sidekicks::api::Code;

use super::{BRANCH, Shop, read, refusal};

/// Records its arguments, and then does `rest`.
fn fake(shop: &Shop, program: &str, rest: &str) {
    let script = format!("#!/bin/sh\nprintf '%s|' {program} \"$@\" > ROOT/asked\n{rest}\n");
    shop.sandbox.script(&format!("bin/{program}"), &script);
}

#[tokio::test]
async fn the_branch_is_pushed_and_the_remotes_own_program_opens_the_request() {
    let shop = Shop::new();
    let task = shop.task(&[("new", "")]).await;
    let repository = shop.repository().await;
    let open = || repository.pull_request(BRANCH, "main", "Add $(it)", "Two\nlines");
    let asked = || read(&shop.sandbox.path(""), "asked");
    refusal(open().await, Code::GitNoRemote);
    shop.run("remote add origin ROOT/remote.git");
    refusal(open().await, Code::GitPushFailed);

    shop.run("init -q --bare ROOT/remote.git");
    fake(&shop, "glab", "exit 1");
    fake(&shop, "gh", "echo https://example.com/pull/1");
    assert_eq!(open().await.unwrap(), "https://example.com/pull/1");
    assert_eq!(
        asked(),
        format!("gh|pr|create|--head|{BRANCH}|--base|main|--title|Add $(it)|--body|Two\nlines|")
    );
    let pushed = shop.run(&format!("-C ROOT/remote.git rev-parse {BRANCH}"));
    assert_eq!(pushed, task.head().await.unwrap());

    fake(&shop, "gh", "echo 'it already exists: https://example.com/pull/1' >&2; exit 1");
    assert_eq!(open().await.unwrap(), "https://example.com/pull/1");
    fake(&shop, "gh", "echo not logged in >&2; exit 4");
    assert!(refusal(open().await, Code::GitRequestFailed).contains("not logged in"));

    shop.run("remote set-url origin git@gitlab.invalid:github/shop.git");
    shop.run("remote set-url --push origin ROOT/remote.git");
    fake(&shop, "glab", "echo https://example.com/merge_requests/2");
    assert_eq!(open().await.unwrap(), "https://example.com/merge_requests/2");
    assert!(asked().starts_with(&format!("glab|mr|create|--yes|--source-branch|{BRANCH}|")));
}
