//! Reads `implementation_plan.json` as models really write it, and says what is wrong with one that will not do.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::{PhaseId, read_switch};
use crate::json;

const MAX_PHASES: usize = 100;
const MAX_SUBTASKS: usize = 32;

/// A valid plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub complexity: Option<String>,
    pub phases: Vec<Phase>,
    /// The planner's JSON, without whatever stood around it.
    pub source: String,
    /// What the planner found out about the repository.
    pub context: Option<String>,
}

/// One phase of a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub id: PhaseId,
    pub goal: String,
    /// The indices of the phases that it depends on.
    pub needs: Vec<usize>,
    pub parallel: bool,
    pub model: Option<String>,
    pub thinking: Option<String>,
    pub subtasks: Vec<String>,
}

/// The plan in `text`, or a sentence that tells the planner what to repair.
pub fn read(text: &str) -> Result<Plan, String> {
    let root = find_json(text)?;
    let listed = root.get("phases").unwrap_or(&root).as_array().filter(|it| !it.is_empty());
    let listed = listed.ok_or("\"phases\" must be a list of at least one phase.")?;
    if listed.len() > MAX_PHASES {
        return Err(format!("There are more than {MAX_PHASES} phases."));
    }
    let mut ids: Vec<PhaseId> = Vec::new();
    for (index, phase) in listed.iter().enumerate() {
        let id =
            id(&phase["id"]).ok_or(format!("Entry {} of \"phases\" has no \"id\".", index + 1))?;
        if position(&ids, &id).is_some() {
            return Err(format!("Two phases have the id {id}."));
        }
        ids.push(id);
    }
    let phases = listed
        .iter()
        .zip(&ids)
        .map(|(value, id)| phase(value, id, &ids).map_err(|fault| format!("Phase {id}: {fault}")));
    let phases = phases.collect::<Result<Vec<_>, _>>()?;
    require_no_cycle(&phases)?;
    let complexity = words(&root["complexity"]);
    Ok(Plan { complexity, phases, source: format!("{root:#}\n"), context: None })
}

/// The whole text, or else what a code fence holds, or else what the outermost braces do.
fn find_json(text: &str) -> Result<Value, String> {
    let fenced = text.split("```").nth(1).map(|it| it.trim_start_matches(char::is_alphanumeric));
    let braced = text.find('{').zip(text.rfind('}')).and_then(|(from, to)| text.get(from..=to));
    let mut fault = String::new();
    for candidate in [Some(text), fenced, braced].into_iter().flatten() {
        match json::parse(candidate) {
            Ok(value) => return Ok(value),
            Err(error) => fault = format!("It is not valid JSON: {error}."),
        }
    }
    Err(fault)
}

fn phase(value: &Value, own: &PhaseId, ids: &[PhaseId]) -> Result<Phase, String> {
    let goal = value["goal"].as_str().map(str::trim).filter(|it| !it.is_empty());
    let goal = goal.ok_or("\"goal\" must be a sentence.")?;
    let needed = match &value["depends_on"] {
        Value::Null => &[][..],
        Value::Array(list) => list,
        one => std::slice::from_ref(one),
    };
    let needs = needed.iter().map(|it| {
        let found = id(it).and_then(|id| position(ids, &id));
        found.ok_or(format!("it depends on {it}, an unknown id."))
    });
    let parallel = match &value["parallel"] {
        Value::Null => Some(false),
        Value::Bool(parallel) => Some(*parallel),
        other => other.as_str().and_then(read_switch),
    };
    Ok(Phase {
        id: own.clone(),
        goal: goal.into(),
        needs: needs.collect::<Result<_, _>>()?,
        parallel: parallel.ok_or("\"parallel\" must be true or false.")?,
        model: words(&value["model"]),
        thinking: words(&value["thinking_budget"]),
        subtasks: subtasks(&value["subtasks"])?,
    })
}

fn subtasks(value: &Value) -> Result<Vec<String>, String> {
    let fault =
        || format!("\"subtasks\" must be a count or a list of goals, at most {MAX_SUBTASKS}.");
    let goal = |it: &Value| {
        [it, &it["goal"], &it["description"], &it["title"]].into_iter().find_map(words)
    };
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(list) if list.len() <= MAX_SUBTASKS => {
            list.iter().map(|it| goal(it).ok_or_else(fault)).collect()
        }
        count => match words(count).and_then(|it| it.parse().ok()) {
            Some(0 | 1) => Ok(Vec::new()),
            Some(count @ 2..=MAX_SUBTASKS) => {
                Ok((1..=count).map(|part| format!("Part {part} of {count}")).collect())
            }
            _ => Err(fault()),
        },
    }
}

/// A string that is not blank, or a number as text.
fn words(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|it| !it.is_empty()),
        Value::Number(number) => number.as_f64().map(|it| it.to_string()),
        _ => None,
    }
}

fn id(value: &Value) -> Option<PhaseId> {
    let text = words(value)?;
    Some(
        text.parse()
            .ok()
            .filter(|_| value.is_number())
            .map_or(PhaseId::Name(text), PhaseId::Number),
    )
}

/// `1` and `"1"` are one id.
fn position(ids: &[PhaseId], id: &PhaseId) -> Option<usize> {
    ids.iter().position(|it| it.to_string() == id.to_string())
}

fn require_no_cycle(phases: &[Phase]) -> Result<(), String> {
    let mut left: Vec<_> = (0..phases.len()).collect();
    while let Some(free) =
        left.iter().position(|index| phases[*index].needs.iter().all(|it| !left.contains(it)))
    {
        left.remove(free);
    }
    let ids: Vec<_> = left.iter().map(|index| phases[*index].id.to_string()).collect();
    if ids.is_empty() {
        return Ok(());
    }
    Err(format!(
        "The dependencies form a cycle, so these phases can never start: {}.",
        ids.join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_read_as_models_write_it() {
        let plan = read(
            "Here is {the} plan:\n```json\n{\"complexity\": \"simple\", \"phases\": [\
             {\"id\": \"api\", \"goal\": \" B \", \"depends_on\": \"1\", \"parallel\": \"true\", \"subtasks\": 2},\
             {\"id\": 1.0, \"goal\": \"A\", \"depends_on\": null, \"thinking_budget\": 8000,\
              \"subtasks\": [\"x\", {\"goal\": \"y\"}]}]}\n```\nDone.",
        )
        .unwrap();
        let [api, one] = &plan.phases[..] else { panic!("{plan:?}") };
        assert_eq!((api.goal.as_str(), &api.needs[..], api.parallel), ("B", &[1][..], true));
        assert_eq!(api.subtasks, ["Part 1 of 2", "Part 2 of 2"]);
        assert_eq!((&one.id, one.thinking.as_deref()), (&PhaseId::Number(1), Some("8000")));
        assert_eq!(one.subtasks, ["x", "y"]);
        assert_eq!(read(&plan.source).unwrap(), plan);
    }

    #[test]
    fn each_fault_is_named() {
        let cases = [
            ("", "not valid JSON"),
            (r#"{"phases": [{"id": 1, "goal": "a"}"#, "not valid JSON"),
            (r#"{"phases": []}"#, "at least one"),
            ("7", "at least one"),
            (r#"[7]"#, "no \"id\""),
            (r#"[{"id": 1}]"#, "\"goal\""),
            (r#"[{"id": 1, "goal": "a"}, {"id": "1", "goal": "b"}]"#, "Two phases"),
            (r#"[{"id": 1, "goal": "a", "depends_on": [9]}]"#, "9, an unknown id"),
            (r#"[{"id": 1, "goal": "a", "depends_on": [1]}]"#, "cycle"),
            (
                r#"[{"id": 1, "goal": "a", "depends_on": 2}, {"id": 2, "goal": "b", "depends_on": 1}]"#,
                "1, 2",
            ),
            (r#"[{"id": 1, "goal": "a", "parallel": "perhaps"}]"#, "\"parallel\""),
            (r#"[{"id": 1, "goal": "a", "subtasks": 1000000}]"#, "\"subtasks\""),
        ];
        for (text, named) in cases {
            assert!(read(text).unwrap_err().contains(named), "{text}: {:?}", read(text));
        }
    }

    #[test]
    fn a_plan_has_at_most_100_phases_of_32_subtasks() {
        let plan = |phases: usize, subtasks: usize| {
            let phase = |id| serde_json::json!({"id": id, "goal": "a", "subtasks": subtasks});
            read(&(1..=phases).map(phase).collect::<Value>().to_string()).is_ok()
        };
        assert_eq!([plan(100, 32), plan(101, 2), plan(1, 33)], [true, false, false]);
    }
}
