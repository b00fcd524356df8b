//! The tools' arguments. Models spell them in many ways, so the obvious ones are all read.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// Text, which may arrive as a number or a switch, or as a list with one item a line.
#[derive(Clone, Serialize)]
pub(super) struct Text(pub String);

/// A number, which may arrive as text.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Number(pub f64);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Nothing {}

#[derive(Deserialize, JsonSchema)]
pub(super) struct InTab {
    /// From list_tabs. Default: the tab that you last opened or were given.
    #[serde(alias = "tab_id", alias = "tabId")]
    tab: Option<Number>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Query {
    /// The element's ref from read_page.
    #[serde(rename = "ref")]
    pub reference: Option<Text>,
    /// Or a CSS selector.
    pub selector: Option<Text>,
    /// Or its visible text or label.
    #[serde(alias = "label")]
    pub text: Option<Text>,
    /// Picks the one beside this text, such as in the same row.
    #[serde(alias = "beside", alias = "near_text", alias = "row")]
    pub near: Option<Text>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Open {
    /// An http or https address.
    pub url: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Navigate {
    /// An http or https address.
    pub url: String,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Read {
    /// Which part of a long page, from 1.
    #[serde(alias = "part")]
    pub page: Option<Number>,
    /// Read only this element.
    #[serde(rename = "ref")]
    pub reference: Option<Text>,
    /// Or only the element that this CSS selector finds.
    pub selector: Option<Text>,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Click {
    #[serde(flatten)]
    pub query: Query,
    /// Double-click.
    #[serde(alias = "double_click", alias = "doubleClick")]
    pub double: Option<bool>,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Fill {
    #[serde(flatten)]
    pub query: Query,
    /// The new text, which is empty to clear; an option's label; or true or false for a checkbox.
    #[serde(alias = "checked")]
    pub value: Text,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Type {
    #[serde(flatten)]
    pub query: Query,
    /// What to type.
    pub value: Option<Text>,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Press {
    /// Such as Enter, Tab, Escape, ArrowDown or Control+A.
    #[serde(alias = "value", alias = "keys")]
    pub key: Option<Text>,
    #[serde(flatten)]
    pub query: Query,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Scroll {
    /// down, up, left, right, top or bottom. Without it, a named element is brought into view.
    #[serde(alias = "value", alias = "to")]
    pub direction: Option<Text>,
    /// In pixels. Default: most of a screen.
    #[serde(alias = "pixels", alias = "y", alias = "dy")]
    pub amount: Option<Number>,
    #[serde(flatten)]
    pub query: Query,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wait {
    #[serde(flatten)]
    pub query: Query,
    /// Or a piece of the address to wait for.
    pub url: Option<String>,
    /// Wait until it is gone instead.
    #[serde(alias = "hidden")]
    pub gone: Option<bool>,
    /// In seconds: 15 by default, and at most 60. With nothing to wait for, how long to pause.
    #[serde(alias = "seconds", alias = "time")]
    pub timeout: Option<Number>,
    #[serde(alias = "timeoutMs", alias = "ms")]
    #[schemars(skip)]
    pub timeout_ms: Option<Number>,
    #[schemars(skip)]
    pub value: Option<Text>,
    #[serde(flatten)]
    pub tab: InTab,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Task {
    /// What you will do, in one sentence for the person.
    pub task: String,
    /// Every site that you will act on, such as example.com. A subdomain is a site of its own.
    pub sites: Vec<String>,
}

impl InTab {
    /// Browsers number their tabs from 1, so 0 is a model's way of leaving it out.
    pub(super) fn number(&self) -> Option<u32> {
        self.tab.filter(|it| it.0 != 0.0).map(|it| it.0 as u32)
    }
}

impl Query {
    /// Without the fields that a model has sent empty.
    pub(super) fn tidied(self) -> Self {
        let given = |field: Option<Text>| field.filter(|it| !it.0.trim().is_empty());
        Self {
            reference: given(self.reference),
            selector: given(self.selector),
            text: given(self.text),
            near: given(self.near),
        }
    }

    /// As the agent put it. Empty if it names nothing.
    pub(super) fn wording(&self) -> String {
        let fields = [&self.reference, &self.selector, &self.text, &self.near];
        fields.into_iter().flatten().map(|it| it.0.as_str()).collect::<Vec<_>>().join(" · ")
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let scalar = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(D::Error::custom("expected text")),
        };
        match Value::deserialize(deserializer)? {
            Value::Array(items) => {
                items.into_iter().map(scalar).collect::<Result<Vec<_>, _>>().map(|it| it.join("\n"))
            }
            value => scalar(value),
        }
        .map(Self)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Text(text) = Text::deserialize(deserializer)?;
        let number = text.trim().parse::<f64>().ok().filter(|it| it.is_finite());
        number.map(Self).ok_or_else(|| D::Error::custom(format!("“{text}” isn't a number")))
    }
}

macro_rules! described_as {
    ($name:ident, $plain:ty) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$plain>::json_schema(generator)
            }
        }
    };
}
described_as!(Text, String);
described_as!(Number, f64);
