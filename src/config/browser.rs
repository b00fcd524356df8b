//! How far automation in the browser may go.

use std::time::Duration;

use serde::Serialize;

use super::model::duration;

const SENSITIVE_SITES: &str = "linkedin.com *bank* *banque* paypal.com chase.com wellsfargo.com \
    citi.com hsbc.* revolut.com wise.com mail.* *.mail.* webmail.* gmail.com outlook.* \
    fastmail.com icloud.com";

/// The limits of automation in the browser.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default, deny_unknown_fields))]
pub struct Browser {
    /// The least time between two automated actions.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub pause: Duration,
    /// The most automated actions in a day. 0 turns automation off.
    pub daily_actions: usize,
    /// Sites that get a further warning and lower limits, with their subdomains. `*` stands for any text.
    #[cfg_attr(test, schemars(with = "super::schema::List"))]
    pub sensitive_sites: Vec<String>,
    /// The least time before an automated action on a sensitive site.
    #[serde(serialize_with = "duration")]
    #[cfg_attr(test, schemars(with = "super::schema::Duration"))]
    pub sensitive_pause: Duration,
    /// The most automated actions in a day on sensitive sites.
    pub sensitive_daily_actions: usize,
}

impl Default for Browser {
    fn default() -> Self {
        Self {
            pause: Duration::from_secs(1),
            daily_actions: 500,
            sensitive_sites: SENSITIVE_SITES.split_whitespace().map(String::from).collect(),
            sensitive_pause: Duration::from_secs(5),
            sensitive_daily_actions: 50,
        }
    }
}
