//! A role keeps its agent's toolkits.

use super::shop::{CODE, Shop};

#[test]
fn a_coder_is_reminded_of_facts_and_looks_others_up_without_a_question() {
    let shop = Shop::new("");
    let with_memory =
        shop.read("config/sidekicks.yaml").replace("coder.sh],", "coder.sh], tools: [memory],");
    shop.write_config(&with_memory);
    shop.ok(&["memory", "add", "Greetings end with a full stop"]);
    shop.ok(&["memory", "add", "The mascot is an otter"]);
    shop.ok(&["memory", "add", "-c", "general", "The mascot of this channel is a heron"]);
    shop.role("coder", &format!(r#"{CODE}; echo 'mcp memory recall {{"query": "mascot"}}'"#));
    let id = shop.start();
    shop.settle(&id, "ready");

    let prompt = shop.sent("coder", "session/prompt")[0].to_string();
    assert!(prompt.contains("end with a full stop") && !prompt.contains("otter"), "{prompt}");
    let mut said = shop.lines(&["export"]);
    said.retain(|line| line["type"] == "task_message");
    let said = serde_json::json!(said).to_string();
    assert!(said.contains("an otter") && !said.contains("heron"), "{said}");
}
