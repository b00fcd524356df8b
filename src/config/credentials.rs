//! Finds the secrets in a configuration.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use super::sections::is_variable_name;
use super::{AgentKind, Config, Program};
use crate::secrets::{MASK, is_credential, is_secret_name};

/// How the keys of well-known services begin.
const KEY_PREFIXES: [&str; 9] =
    ["sk-", "sk_", "ghp_", "gho_", "github_pat_", "glpat-", "xoxb-", "hf_", "AIza"];

/// The names and values of the variables that the file used, and the names of those in its sources.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Substitutions(BTreeSet<(String, String)>, BTreeSet<String>);

impl Substitutions {
    pub(super) fn record(&mut self, name: &str, value: &str) {
        self.0.insert((name.into(), value.into()));
    }

    /// Notes the variables in a source's `url` as it is written.
    pub(super) fn note_source(&mut self, written: &str) {
        let names = written.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next());
        self.1.extend(names.map(String::from));
    }
}

impl fmt::Debug for Substitutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

impl Config {
    /// The values that are masked everywhere, stored conversations included: those under secret-looking
    /// names, API keys, passwords in addresses, and what follows an option such as `--token`.
    pub fn credentials(&self) -> Vec<String> {
        let agents = self.agents.iter().filter_map(|agent| match &agent.kind {
            AgentKind::Program(program) => Some(program),
            AgentKind::Builtin { .. } => None,
        });
        let mut named: Vec<(&str, &str)> = Vec::new();
        named.extend(agents.chain(self.mcp_servers.values()).flat_map(named_values));
        named.extend(self.sources.values().map(|source| ("", source.url.as_str())));
        named.extend(self.tasks.setup.iter().chain(&self.tasks.checks).map(|line| ("", &**line)));
        named.extend(self.substitutions.0.iter().map(|(name, value)| (&**name, &**value)));

        let keys = self.provider_keys();
        let others = named.into_iter().flat_map(|(name, value)| secrets_of(name, value));
        distinct(others.chain(keys.iter().map(String::as_str)))
    }

    /// The names of the variables that say how to reach a database server, which no agent is to inherit.
    pub fn source_variables(&self) -> BTreeSet<String> {
        let Substitutions(values, names) = &self.substitutions;
        let servers = self
            .sources
            .values()
            .filter(|it| it.url.contains("://") && !it.url.starts_with("sqlite"));
        let is_of_a_server = |value: &str| {
            servers
                .clone()
                .any(|it| it.url.contains(value) || it.url.contains(&escape_password(value)))
                && !is_path(value)
        };
        let used = values.iter().filter(|(name, value)| {
            names.contains(name)
                && is_of_a_server(value)
                && !["USER", "LOGNAME"].contains(&name.as_str())
        });
        // The driver reads this one by itself.
        let implied =
            servers.clone().any(|it| it.url.starts_with("postgres")).then(|| "PGPASSWORD".into());
        used.map(|(name, _)| name.clone()).chain(implied).collect()
    }

    /// The providers' keys, and the secrets in their addresses.
    pub(super) fn provider_keys(&self) -> Vec<String> {
        distinct(
            self.providers
                .values()
                .flat_map(|it| provider_secrets(it.base_url.as_deref(), it.api_key.as_deref())),
        )
    }

    /// The values that are masked in logs: [`Self::credentials`], and whatever else came from a variable and
    /// is not a path.
    pub fn private_values(&self) -> Vec<String> {
        let credentials = self.credentials();
        let substituted = self.substitutions.0.iter().map(|(_, value)| value.as_str());
        let others = substituted.filter(|value| !is_path(value));
        distinct(credentials.iter().map(String::as_str).chain(others))
    }
}

/// `password` without the signs that would end it in an address. One that is escaped already stays as it is.
pub(super) fn escape_password(password: &str) -> String {
    let escaped =
        |c: char| if "/?# \"".contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
    password.chars().map(escaped).collect()
}

pub(super) fn provider_secrets<'a>(
    base_url: Option<&'a str>,
    api_key: Option<&'a str>,
) -> impl Iterator<Item = &'a str> {
    base_url.into_iter().flat_map(|url| secrets_of("", url)).chain(api_key)
}

pub(super) fn distinct<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let values: BTreeSet<_> = values.filter(|value| !value.is_empty()).collect();
    values.into_iter().map(str::to_owned).collect()
}

/// A Base64 key may begin with a slash too, but its first part is no folder.
fn is_path(value: &str) -> bool {
    let top: std::path::PathBuf = std::path::Path::new(value).components().take(2).collect();
    top.is_absolute() && top.exists()
}

fn named_values(program: &Program) -> impl Iterator<Item = (&str, &str)> {
    let env = program.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    env.chain(named_arguments(&program.args)).chain([("", program.command.as_str())])
}

/// Each argument, with the option that it is the value of, if any.
fn named_arguments(args: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let before = [""].into_iter().chain(args.iter().map(String::as_str));
    before.zip(args).map(|(before, arg)| {
        let is_option = before.starts_with('-') && !before.contains(['=', ' ']);
        (if is_option && !arg.starts_with("--") { before } else { "" }, arg.as_str())
    })
}

fn secrets_of<'a>(name: &str, value: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let whole = is_credential(name, value).then(|| [value, &value[scheme_length(value)..]]);
    whole.into_iter().flatten().chain(spans(value).into_iter().map(|span| &value[span]))
}

/// `value`, or the mask if `name` says that it is a secret.
pub(super) fn mask_named(name: &str, value: &str) -> String {
    if is_credential(name, value) && !value.is_empty() { MASK.into() } else { mask_inside(value) }
}

/// `args` with what follows `--token` and the like masked.
pub(super) fn mask_arguments(args: &[String]) -> Vec<String> {
    named_arguments(args).map(|(option, value)| mask_named(option, value)).collect()
}

/// Whether `text` is one `${VARIABLE}` and nothing else.
pub fn is_reference(text: &str) -> bool {
    text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).is_some_and(is_variable_name)
}

/// A value as the file has it under `name`, masked unless all that is secret in it comes from variables.
pub fn mask_written(name: &str, value: &str) -> String {
    let own: String = value.split_inclusive('}').map(without_reference).collect();
    let own = &own[scheme_length(&own)..];
    if mask_named(name, own) == own && own != value {
        value.into()
    } else {
        mask_named(name, value)
    }
}

/// As [`mask_written`], for the words of a command.
pub fn mask_written_arguments(words: &[String]) -> Vec<String> {
    named_arguments(words).map(|(option, value)| mask_written(option, value)).collect()
}

fn without_reference(text: &str) -> &str {
    text.rfind("${").filter(|at| is_reference(&text[*at..])).map_or(text, |at| &text[..at])
}

/// `text` with the secrets that its own wording gives away masked, however short they are.
pub(super) fn mask_inside(text: &str) -> String {
    let mut masked = String::new();
    let mut done = 0;
    for span in spans(text) {
        if span.start >= done {
            masked.push_str(&text[done..span.start]);
            masked.push_str(MASK);
        }
        done = done.max(span.end);
    }
    masked + &text[done..]
}

/// Where `text` holds a password in an address, a value after a secret-looking name, or a well-known kind of key.
fn spans(text: &str) -> Vec<Range<usize>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(is_word) {
        let start = at + gap;
        at = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
        let (word, rest) = (&text[start..at], &text[at..]);
        if word.len() >= 16 && KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
            found.push(start..at);
        } else if let Some(span) = address_password(rest).or_else(|| value_after(word, rest)) {
            found.push(at + span.start..at + span.end);
            at += span.end;
        }
    }
    found
}

/// The password in `://user:password@host`. People leave `@`, `/` and `#` in it unescaped.
fn address_password(rest: &str) -> Option<Range<usize>> {
    let address = rest.strip_prefix("://")?.split("://").next()?;
    let address = address.split([' ', '\n', '"']).next()?;
    let (user, password) = address[..address.rfind('@')?].split_once(':')?;
    let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let start = "://".len() + user.len() + 1;
    (!user.contains('/') && !is_port && !password.is_empty()).then(|| start..start + password.len())
}

/// The value in `name=value`, `"name": "value"` or `--name value`, if the name looks secret.
fn value_after(name: &str, rest: &str) -> Option<Range<usize>> {
    let assigned = rest.trim_start_matches(['"', '\'']).strip_prefix(['=', ':']);
    let value = assigned.or_else(|| rest.strip_prefix(' ').filter(|_| name.starts_with('-')));
    let value = value.filter(|_| is_secret_name(name))?.trim_start();
    let quote = value.chars().next().filter(|c| ['"', '\''].contains(c));
    let value = &value[quote.map_or(0, char::len_utf8)..];
    let value = &value[scheme_length(value)..];
    if quote.is_none() && (value.starts_with(['{', '[']) || value.starts_with("--")) {
        return None;
    }
    let ends = |c: char| quote.map_or(c.is_whitespace() || "&\"'".contains(c), |quote| c == quote);
    let length = value.find(ends).unwrap_or(value.len());
    let start = rest.len() - value.len();
    (length > 0 && is_credential(name, &value[..length])).then_some(start..start + length)
}

/// The length of the `Bearer ` that a header puts before its token.
fn scheme_length(value: &str) -> usize {
    let starts =
        |scheme: &&str| value.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    ["Bearer ", "Basic ", "Token "].into_iter().find(starts).map_or(0, str::len)
}
