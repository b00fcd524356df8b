//! Seeded walks through the machine, with what must hold after every event.

use super::*;
use crate::api::TaskRun;
use crate::tasks::report::{Report, Verdict};

const SEEDS: u64 = 300;
const EVENTS: usize = 250;

/// SplitMix64, so that a seed means the same walk for ever.
struct Dice(u64);

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % sides as u64) as usize
    }

    fn limits(&mut self) -> Limits {
        Limits {
            max_qa_rounds: 1 + self.below(6) as u32,
            max_workers: 1 + self.below(3),
            max_time: (self.below(3) == 0).then_some(Duration::from_secs(5)),
            max_cost: None,
        }
    }

    /// Phases depend on later ones, so that their order is no help.
    fn plan(&mut self) -> Plan {
        let count = 1 + self.below(5);
        let phases = (0..count).map(|id| {
            let needs: Vec<_> = (id + 1..count).filter(|_| self.below(3) == 0).collect();
            let (parallel, subtasks) = (self.below(3) > 0, self.below(4));
            serde_json::json!({"id": id, "goal": "g", "depends_on": needs, "parallel": parallel, "subtasks": subtasks})
        });
        crate::tasks::plan::read(&phases.collect::<serde_json::Value>().to_string()).unwrap()
    }

    fn review(&mut self, is_kind: bool) -> Review {
        let text = ["APPROVED", "REJECTED", "REJECTED again", "Hm"]
            [if is_kind { 0 } else { self.below(4) }];
        let passed = is_kind || self.below(3) > 0;
        let check = TaskRun { command: "c".into(), passed, exit_code: None, output: String::new() };
        Review {
            tree: self.below(9).to_string(),
            checks: vec![check],
            report: Report::read(Some(text.into()), None),
        }
    }

    fn outcome(&mut self, step: Step, is_kind: bool) -> Outcome {
        match (step, self.below(3)) {
            (Step::Draft, _) => Outcome::Drafted("drafted".into(), None),
            (Step::Plan, _) => Outcome::Planned(self.plan()),
            (Step::Review, _) => Outcome::Reviewed(self.review(is_kind)),
            (Step::Errand(Errand::Merge), 0) => Outcome::Conflicts(Vec::new()),
            (Step::Errand(Errand::Merge | Errand::Publish), 1) => Outcome::Outdated,
            (Step::Errand(Errand::Merge | Errand::Confirm), _) => Outcome::Merged,
            (Step::Errand(Errand::Publish), _) => Outcome::Published("address".into()),
            (Step::Errand(Errand::Sweep), _) => Outcome::Swept(None),
            _ => Outcome::Committed(self.below(1 << 30).to_string()),
        }
    }

    /// Steps that were told to stop still end, at any later time.
    fn input(&mut self, begun: &mut Vec<(Step, u32)>) -> Input {
        let problem = Problem::new(Code::Other);
        match self.below(60) {
            0 => Input::EditSpec(self.below(2).to_string()),
            1 => Input::Pause(problem),
            2 => Input::Restarted,
            3 if self.below(8) == 0 => Input::Discard,
            4 | 5 => Input::Merge,
            6 => Input::Publish,
            7..10 => Input::Spent(Spent { millis: 1000, cost: None }),
            10..14 => Input::Approve { seen: None, base: None },
            roll if roll < 18 || begun.is_empty() => Input::Resume,
            roll => {
                let (step, edition) = begun.remove(self.below(begun.len()));
                let result = match roll {
                    18..26 => Err(Setback::Failed(Attempt { problem, tried: String::new() })),
                    26 => Err(Setback::Limited(problem)),
                    27 => Err(Setback::Blocked(problem)),
                    28 => Err(Setback::Stopped),
                    _ => Ok(self.outcome(step, false)),
                };
                Input::Ended { step, edition, result }
            }
        }
    }
}

/// Takes random events, and returns the states that it came through.
fn walk(task: &mut Task, dice: &mut Dice, limits: &Limits) -> Vec<TaskState> {
    let (mut begun, mut states) = (Vec::new(), Vec::new());
    for _ in 0..dice.below(EVENTS) {
        let (before, input) = (task.clone(), dice.input(&mut begun));
        if task.apply(input.clone(), limits).is_err() {
            assert_eq!(*task, before, "a refused {input:?} changed the task");
        }
        check_state(task, limits);
        check_change(&before, &input, task);
        for step in task.steps().into_iter().map(|step| (step, task.edition)) {
            if !begun.contains(&step) {
                begun.push(step);
            }
        }
        states.push(task.state());
    }
    let checkpoint = serde_json::to_string(task).unwrap();
    assert_eq!(serde_json::from_str::<Task>(&checkpoint).unwrap(), *task);
    states
}

fn check_state(task: &Task, limits: &Limits) {
    let steps = task.steps();
    assert_eq!(steps.is_empty(), !task.is_working() && task.errand.is_none(), "stuck: {task:?}");
    let needs_no_approval =
        |step: &Step| matches!(step, Step::Draft | Step::Errand(Errand::Sweep | Errand::Tidy));
    assert!(task.is_approved || steps.iter().all(needs_no_approval), "{task:?}");
    assert!(!task.is_approved || task.last_approved.as_ref() == Some(&task.spec));

    let apart = task.count(|it| *it == Progress::Apart);
    assert!(
        apart <= limits.max_workers && task.count(|it| matches!(it, Progress::Combining(_))) <= 1
    );
    assert!(task.count(|it| *it == Progress::Alone) == 0 || steps.len() <= 1, "{task:?}");
    for unit in task.units.iter().filter(|unit| unit.progress != Progress::Waiting) {
        assert!(task.phases()[unit.phase].needs.iter().all(|it| task.is_phase_done(*it)));
    }
    if matches!(task.state(), TaskState::Ready | TaskState::Merged) {
        let review = task.qa.last.as_ref().unwrap();
        assert!(review.report.verdict == Verdict::Approved && review.failed_checks().count() == 0);
        assert!(task.is_approved && task.count(|it| *it != Progress::Done) == 0);
    }
    if matches!(task.state(), TaskState::Paused | TaskState::NeedsHuman) {
        assert!(task.reason().is_some());
    }
}

fn check_change(before: &Task, input: &Input, after: &Task) {
    assert!(after.qa.rounds >= before.qa.rounds);
    assert!(!before.state().is_final() || after.state() == before.state());
    if after.edition == before.edition {
        let mut pairs = before.units.iter().zip(&after.units);
        assert!(
            pairs
                .all(|(old, new)| old.progress != Progress::Done || new.progress == Progress::Done)
        );
    }
    if let Stage::Ready(commit) = &after.stage {
        assert!(matches!(&before.stage, Stage::Review(it) | Stage::Ready(it) if it == commit));
    }
    if after.errand == Some(Errand::Merge) && before.errand != after.errand {
        assert!(matches!(input, Input::Merge));
    }
    if matches!(input, Input::Restarted) {
        assert!(!after.is_working() && after.qa == before.qa && after.attempts == before.attempts);
    }
}

fn seeded(seed: u64) -> (Task, Dice, Limits) {
    let mut dice = Dice(seed);
    let wish =
        Wish { text: "wish".into(), conversation: String::new(), approve: seed.is_multiple_of(2) };
    let task = Task {
        spec: "spec".into(),
        wish: seed.is_multiple_of(3).then_some(wish),
        ..Task::default()
    };
    let limits = dice.limits();
    (task, dice, limits)
}

#[test]
fn no_order_of_events_breaks_a_promise() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let (mut task, mut dice, limits) = seeded(seed);
        seen.extend(walk(&mut task, &mut dice, &limits).iter().map(|state| format!("{state:?}")));
    }
    assert_eq!(seen.len(), 10, "the walks miss a state: {seen:?}");
}

#[test]
fn from_wherever_it_is_good_agents_bring_it_to_an_end() {
    for seed in 0..SEEDS {
        let (mut task, mut dice, limits) = seeded(seed);
        walk(&mut task, &mut dice, &limits);
        let has_ended = (0..200).any(|_| {
            let _ = task.apply(Input::Approve { seen: None, base: None }, &limits);
            let _ = task.apply(Input::Resume, &limits);
            if let Some(&step) = task.steps().first() {
                let result = Ok(dice.outcome(step, true));
                task.apply(Input::Ended { step, edition: task.edition, result }, &limits).unwrap();
            }
            task.state() == TaskState::Ready || task.state().is_final()
        });
        assert!(has_ended, "seed {seed}: {task:?}");
    }
}

#[test]
fn left_alone_it_stops_whatever_the_agents_do() {
    for seed in 0..SEEDS {
        let (mut task, mut dice, limits) = seeded(seed);
        let _ = task.apply(Input::Approve { seen: None, base: None }, &limits);
        let has_stopped = (0..500).any(|_| {
            let Some(&step) = task.steps().last() else { return true };
            let failure = Attempt { problem: Code::Other.into(), tried: String::new() };
            let result = if dice.below(4) == 0 {
                Err(Setback::Failed(failure))
            } else {
                Ok(dice.outcome(step, false))
            };
            task.apply(Input::Ended { step, edition: task.edition, result }, &limits).is_err()
        });
        assert!(has_stopped && task.qa.rounds <= limits.max_qa_rounds, "seed {seed}: {task:?}");
    }
}
