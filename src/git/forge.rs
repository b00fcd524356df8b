//! Pull requests: a push, and then GitHub's or GitLab's own program.

use super::worktree::fit_message;
use super::{Repository, full_name};
use crate::api::{Code, Problem};

#[derive(Clone, Copy)]
enum Forge {
    GitHub,
    GitLab,
}

impl Forge {
    /// Those that the remote at `address` may be. A company's own host can have any name.
    fn candidates(address: &str) -> &'static [Self] {
        let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
        let authority = rest.split('/').next().unwrap_or_default();
        let host = authority.rsplit('@').next().and_then(|it| it.split(':').next());
        match host.unwrap_or_default().to_lowercase() {
            host if host.contains("gitlab") => &[Self::GitLab],
            host if host.contains("github") => &[Self::GitHub],
            _ => &[Self::GitHub, Self::GitLab],
        }
    }

    fn program(self) -> &'static str {
        match self {
            Self::GitHub => "gh",
            Self::GitLab => "glab",
        }
    }

    /// The subcommand, and the options for the branch, the target and the body.
    fn words(self) -> (&'static [&'static str], [&'static str; 3]) {
        match self {
            Self::GitHub => (&["pr", "create"], ["--head", "--base", "--body"]),
            Self::GitLab => (
                &["mr", "create", "--yes"],
                ["--source-branch", "--target-branch", "--description"],
            ),
        }
    }
}

impl Repository {
    /// Pushes `branch`, never by force, and asks for it to be merged into `target`.
    ///
    /// Returns the request's address, which is empty if the program printed none. Called again, it pushes the new
    /// commits, and returns the open request's address if the program names it.
    pub async fn pull_request(
        &self,
        branch: &str,
        target: &str,
        title: &str,
        body: &str,
    ) -> Result<String, Problem> {
        let remote = self.remote(target).await?;
        let about = |code| Problem::new(code).with("branch", branch).with("remote", &remote);
        let push = self.call().args(["push", "-q", "--no-follow-tags", "--", &remote]);
        let pushed = push.arg(format!("{0}:{0}", full_name(branch))).output().await?;
        pushed.or(about(Code::GitPushFailed))?;

        let address = self.setting(&format!("remote.{remote}.url")).await?.unwrap_or_default();
        let forges = Forge::candidates(&address);
        let mut failure = None;
        for forge in forges {
            let Some(program) = self.git.shell.find_program(forge.program()) else { continue };
            let (create, [from, into, text]) = forge.words();
            let call = self.git.program(program, self.root()).args(create);
            let call = call.args([from, branch, into, target, "--title", &fit_message(title)]);
            let output = call.args([text, &fit_message(body)]).output().await?;
            let words = output.words();
            if output.succeeded() || words.contains("already exists") {
                let found = last_address(&output.text()).or_else(|| last_address(&words));
                return Ok(found.unwrap_or_default());
            }
            let failed = about(Code::GitRequestFailed).with("program", forge.program());
            failure.get_or_insert(failed.because(words));
        }
        let missing = || about(Code::GitForgeMissing).with("program", forges[0].program());
        Err(failure.unwrap_or_else(missing))
    }

    /// Where the person's own `git push` of `target` would go.
    async fn remote(&self, target: &str) -> Result<String, Problem> {
        let listed = self.call().arg("remote").text().await?;
        let remotes: Vec<_> = listed.lines().collect();
        let keys = [
            format!("branch.{target}.pushRemote"),
            "remote.pushDefault".into(),
            format!("branch.{target}.remote"),
        ];
        for key in keys {
            if let Some(name) =
                self.setting(&key).await?.filter(|it| remotes.contains(&it.as_str()))
            {
                return Ok(name);
            }
        }
        let usual = remotes.iter().find(|name| **name == "origin").or(remotes.first());
        usual.map(|name| (*name).to_owned()).ok_or_else(|| Code::GitNoRemote.into())
    }
}

fn last_address(text: &str) -> Option<String> {
    let is_address = |word: &&str| word.starts_with("https://") || word.starts_with("http://");
    text.split_whitespace().rfind(is_address).map(str::to_owned)
}
