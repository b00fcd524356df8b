//! Recall: which facts go with a message, within a budget.

use crate::api::Fact;
use crate::toolkits::relevance;

/// About 1,000 tokens, and room for the longest fact in any script.
const BUDGET_BYTES: usize = 4000;
const MAX_RECALLED: usize = 12;

/// The facts that bear on `question`, the best first, as many as fit the budget.
pub(super) fn relevant<'a>(facts: &'a [Fact], question: &str) -> Vec<&'a Fact> {
    let ranked = relevance::rank(question, facts.iter().map(|fact| &fact.text));
    within(BUDGET_BYTES, ranked.into_iter().map(|index| &facts[index]).take(MAX_RECALLED))
}

/// The pinned facts and the relevant ones as a section of a prompt. Pins never take more than half the budget.
pub(super) fn reminder(facts: &[Fact], message: &str) -> Option<String> {
    let pinned = within(BUDGET_BYTES / 2, facts.iter().filter(|fact| fact.pinned));
    let mut others = relevant(facts, message);
    others.retain(|fact| !pinned.contains(fact));
    let chosen = within(BUDGET_BYTES, pinned.into_iter().chain(others));
    let lines: String = chosen.iter().map(|fact| format!("\n- {}", fact.text)).collect();
    (!chosen.is_empty()).then(|| {
        format!("From the user's memory, kept by Sidekicks. Use what bears on the message:{lines}")
    })
}

fn within<'a>(mut budget: usize, facts: impl Iterator<Item = &'a Fact>) -> Vec<&'a Fact> {
    let fits =
        |fact: &&Fact| budget.checked_sub(fact.text.len()).map(|left| budget = left).is_some();
    facts.filter(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact(text: String, pinned: bool) -> Fact {
        Fact { id: text.clone(), text, channel: None, pinned, by: None, at: Default::default() }
    }

    #[test]
    fn neither_pins_nor_weak_matches_crowd_out_the_best_fact() {
        let padding = "x".repeat(900);
        let mut facts =
            Vec::from_iter((0..50).map(|n| fact(format!("server {n} {padding}"), n < 9)));
        facts.push(fact("The staging server is called maple".into(), false));
        let reminder = reminder(&facts, "What is the staging server called?").unwrap();
        assert!(reminder.contains("maple") && reminder.contains("server 0"));
        assert!(reminder.len() < BUDGET_BYTES + 200, "{}", reminder.len());
    }
}
