//! The providers that need no `base_url`, from `resources/providers.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::api::name_key;

/// What one well-known provider needs.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    /// Its name in the configuration.
    pub name: String,
    /// Its name for people.
    pub title: String,
    /// `None` for the model that runs inside Sidekicks.
    pub base_url: Option<String>,
    /// Where its older versions listen.
    pub older_port: Option<u16>,
    /// The variable that usually holds its key. A provider without one needs no key.
    pub key_variable: Option<String>,
    /// A header that must carry the key too, beside `Authorization`.
    pub key_header: Option<String>,
    /// A path that tests a key, because anyone may list the models.
    pub key_test: Option<String>,
    /// Sent with every request.
    pub headers: BTreeMap<String, String>,
    /// How it is told to think.
    pub thinking: ThinkingStyle,
    /// The window that it gives a model unless told otherwise, if it neither lists nor enforces that.
    pub context_window: Option<usize>,
    /// What its list puts before the names that its documentation uses.
    pub model_prefix: String,
    /// A regular expression for the models to pick from when none is configured.
    pub prefer: Option<String>,
}

/// The fields of a request that carry a [`super::Thinking`], and the form in which thoughts go back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ThinkingStyle {
    /// `reasoning_effort`.
    #[default]
    Effort,
    /// `reasoning.effort` or `reasoning.max_tokens`.
    OpenRouter,
    /// `thinking.budget_tokens`.
    Anthropic,
    /// `reasoning_effort`, or Google's `thinking_budget`.
    Gemini,
    /// `reasoning_effort`, and `thinking.type` to turn it off. Every reply goes back with `reasoning_content`.
    DeepSeek,
    /// A `reasoning_effort` of `none` or `high`. Thoughts go back as a part of the content.
    Mistral,
}

static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../resources/providers.json")).unwrap_or_default()
});

impl Preset {
    /// Every preset.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The preset called `name`, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|preset| preset.name == name_key(name))
    }
}
