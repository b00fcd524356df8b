//! Reads a reviewer's verdict. Only a plain `APPROVED` that nothing else contradicts is approval.

use serde::{Deserialize, Serialize};

use super::spec::checkboxes;

/// What a reviewer decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approved,
    Rejected,
    /// There is no report, or it does not say.
    Unclear,
}

/// What a reviewer left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    /// `qa_report.md`.
    pub text: Option<String>,
    /// `QA_FIX_REQUEST.md`.
    pub fix_request: Option<String>,
}

impl Report {
    /// The report in these two files.
    pub fn read(text: Option<String>, fix_request: Option<String>) -> Self {
        let verdict = text.as_deref().map_or(Verdict::Unclear, verdict);
        Self { verdict, text, fix_request: fix_request.filter(|it| !it.trim().is_empty()) }
    }
}

fn verdict(text: &str) -> Verdict {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("```"));
    let mut lines = lines.map(|line| {
        line.trim_start_matches(['#', '*', '_', '`', ' '])
            .trim_end_matches(['*', '_', '`', ' ', '.', '!'])
            .to_uppercase()
    });
    let is_rejection =
        |line: &str| line.split(|it: char| !it.is_alphabetic()).next() == Some("REJECTED");
    match lines.next().unwrap_or_default().as_str() {
        "APPROVED" if lines.any(|line| line == "REJECTED") => Verdict::Unclear,
        "APPROVED" if checkboxes(text).any(|(_, is_met)| !is_met) => Verdict::Rejected,
        "APPROVED" => Verdict::Approved,
        first if is_rejection(first) => Verdict::Rejected,
        _ => Verdict::Unclear,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_approval_approves() {
        for text in
            ["APPROVED", "\n# Approved\n- [x] a", "**APPROVED**.", "```md\nAPPROVED\n- [X] a\n```"]
        {
            assert_eq!(verdict(text), Verdict::Approved, "{text}");
        }
        for text in ["REJECTED\n- [x] a", "Rejected: no tests", "APPROVED\n- [x] a\n- [ ] b"] {
            assert_eq!(verdict(text), Verdict::Rejected, "{text}");
        }
        let unclear = [
            "",
            "NOT APPROVED",
            "APPROVED?",
            "APPROVED or REJECTED",
            "APPROVED, if the tests pass",
            "~~APPROVED~~",
            "Looks good.\nAPPROVED",
            "APPROVED\n\nREJECTED",
        ];
        for text in unclear {
            assert_eq!(verdict(text), Verdict::Unclear, "{text}");
        }
    }
}
