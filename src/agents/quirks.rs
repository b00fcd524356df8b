//! What particular agents need beyond the protocol, from `resources/agent-quirks.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

/// For an agent that we do not know: the usual ids of a mode that asks, and of modes that do not.
const LIKELY_ASKING_MODES: [&str; 2] = ["ask", "default"];
const LIKELY_SILENT_MODES: [&str; 8] = [
    "auto",
    "yolo",
    "acceptedits",
    "autoedit",
    "autoapprove",
    "bypasspermissions",
    "dontask",
    "fullaccess",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Quirks {
    /// It has no way not to ask.
    always_asks: bool,
    /// Makes it ask before it writes or runs anything.
    pub asking_env: BTreeMap<String, String>,
    /// The modes in which it asks. A session in any other is put into the first.
    asking_modes: Vec<String>,
    /// Sent with each session, so that its own lists of allowed tools do not skip the question.
    pub asking_meta: Option<Map<String, Value>>,
    /// Its requests to run a command carry the command line only as their title.
    pub title_is_command: bool,
    /// It cannot create a file if reading that file first gives an error.
    pub missing_file_is_empty: bool,
    /// Its sessions share one MCP server of each name, so a process can hold only one channel's token.
    pub pools_servers: bool,
}

/// By the name that an agent gives in the handshake, since its command may be any wrapper.
static KNOWN: LazyLock<BTreeMap<String, Quirks>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../resources/agent-quirks.json")).unwrap_or_default()
});
static NONE: LazyLock<Quirks> = LazyLock::new(Quirks::default);

impl Quirks {
    pub(super) fn of(name: Option<&str>) -> &'static Self {
        name.and_then(|name| KNOWN.get(name)).unwrap_or(&NONE)
    }

    /// Every agent gets these variables, because its name is known only after it has started.
    pub(super) fn all_asking_env() -> impl Iterator<Item = (&'static String, &'static String)> {
        KNOWN.values().flat_map(|quirks| &quirks.asking_env)
    }

    /// Whether it is known, or likely, to act without asking in `mode`.
    pub(super) fn is_silent_in(&self, mode: &str) -> bool {
        if self.asking_modes.is_empty() {
            let plain = mode.to_lowercase().replace(['-', '_', ' '], "");
            return LIKELY_SILENT_MODES.contains(&plain.as_str());
        }
        !self.asking_modes.iter().any(|asking| asking == mode)
    }

    /// The mode among `offered` to leave a silent one for.
    pub(super) fn asking_mode<'a>(&'a self, offered: &[&str]) -> Option<&'a str> {
        let known = self.asking_modes.iter().map(String::as_str);
        known.chain(LIKELY_ASKING_MODES).find(|mode| offered.contains(mode))
    }

    /// Whether we know that it asks, in `mode` and with or without our variables.
    pub(super) fn surely_asks(&self, mode: Option<&str>, got_env: bool) -> bool {
        let by_mode =
            mode.is_some_and(|mode| self.asking_modes.iter().any(|asking| asking == mode));
        self.always_asks || by_mode || (got_env && !self.asking_env.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_agent_asks_only_in_its_asking_modes() {
        let codex = Quirks::of(Some("@agentclientprotocol/codex-acp"));
        assert!(codex.is_silent_in("agent") && !codex.surely_asks(Some("agent"), true));
        assert_eq!(codex.asking_mode(&["agent", "read-only"]), Some("read-only"));
        assert!(codex.surely_asks(Some("read-only"), false));
    }

    #[test]
    fn an_unknown_agent_is_moved_out_of_a_silent_mode_and_never_trusted() {
        let unknown = Quirks::of(Some("new-agent"));
        assert!(unknown.is_silent_in("Auto-Edit") && !unknown.is_silent_in("architect"));
        assert_eq!(unknown.asking_mode(&["yolo", "default"]), Some("default"));
        assert!(!unknown.surely_asks(Some("default"), true));
    }
}
