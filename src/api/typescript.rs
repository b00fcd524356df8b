//! Generates `web/src/api/types.ts`, and fails when the committed file has drifted.

use std::fmt::Write;

use ts_rs::{Config, TS};

use super::*;

macro_rules! declarations {
    ($($name:ty),* $(,)?) => {{
        let mut text = String::from("// Generated from src/api by `SIDEKICKS_REGENERATE=1 cargo test --lib`. Do not edit.\n");
        $(write!(text, "\n{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&Config::new())).unwrap();)*
        text
    }};
}

#[test]
fn the_typescript_types_are_current() {
    let generated = declarations![
        AgentEdit,
        AgentEntry,
        AgentForm,
        AgentPick,
        AgentState,
        AgentStatus,
        Answer,
        Asks,
        Attachment,
        AttachmentSource,
        Channel,
        Choice,
        Code,
        Command,
        Cost,
        Decider,
        Decision,
        Diff,
        DownloadedModel,
        Event,
        ExportFormat,
        Fact,
        Field,
        FieldKind,
        FieldValue,
        Found,
        FoundProgram,
        FoundServer,
        Frame,
        FromPage,
        Hit,
        Image,
        Imported,
        Installing,
        KeySource,
        KeyedProvider,
        Language,
        LocalModel,
        Location,
        LogLine,
        LogOrigin,
        LoginMethod,
        MemoryRequest,
        Message,
        MessageId,
        MessageStatus,
        ModelList,
        ModelProgress,
        NewMessage,
        OptionKind,
        OptionValue,
        Outcome,
        Part,
        PastedKey,
        PhaseId,
        PhaseState,
        PlanStep,
        PopoverAction,
        Preference,
        Preferences,
        Problem,
        Progress,
        ProviderEdit,
        ProviderEntry,
        Question,
        Reply,
        Request,
        Resize,
        Role,
        Rule,
        SavedPrompt,
        Scope,
        Search,
        SessionInfo,
        SessionOption,
        SettingsReply,
        SettingsRequest,
        SetupState,
        SlashCommand,
        Snapshot,
        Status,
        StepStatus,
        StopReason,
        Stretch,
        Survey,
        TaskCast,
        TaskChanges,
        TaskCommand,
        TaskCriterion,
        TaskDetail,
        TaskDiff,
        TaskNote,
        TaskPart,
        TaskPhase,
        TaskRun,
        TaskSource,
        TaskStage,
        TaskState,
        TaskSummary,
        TaskTurn,
        Terminal,
        TestResult,
        Theme,
        Timing,
        ToPage,
        ToolCall,
        ToolContent,
        ToolKind,
        ToolStatus,
        TraceEntry,
        TraceKind,
        Turn,
        TurnPhase,
        Usage,
        Variable,
        WindowMode,
        WindowState
    ];
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/api/types.ts");
    if std::env::var_os("SIDEKICKS_REGENERATE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed == generated, "run `SIDEKICKS_REGENERATE=1 cargo test --lib`");
}
