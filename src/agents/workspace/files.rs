//! Reading and writing text files inside the folder.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use agent_client_protocol_schema::v1 as acp;

use super::Workspace;
use crate::agents::request::{Request, Responder, refusal};
use crate::agents::tool_change;
use crate::agents::translate::Update;
use crate::api::{ToolCall, ToolKind};
use crate::approvals::Proposal;
use crate::files::{read_text, replace};
use crate::paths;

pub(super) fn read(
    workspace: &Arc<Workspace>,
    request: acp::ReadTextFileRequest,
    responder: Responder,
) {
    let workspace = workspace.clone();
    tokio::task::spawn_blocking(move || {
        let attached = workspace.host.paths.attached_file(&request.path);
        let real = attached.map_or_else(|| workspace.confine(&request.path), Ok);
        let text = real.and_then(|path| match read_text(&path) {
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    && workspace.quirks.missing_file_is_empty =>
            {
                Ok(String::new())
            }
            text => text.map_err(|error| failure(&request.path, &error)),
        });
        let skipped = request.line.unwrap_or(1).saturating_sub(1) as usize;
        let limit = request.limit.map_or(usize::MAX, |limit| limit as usize);
        let lines = text
            .map(|text| text.split_inclusive('\n').skip(skipped).take(limit).collect::<String>());
        responder.conclude(lines.map(acp::ReadTextFileResponse::new));
    });
}

pub(super) fn write(
    workspace: &Arc<Workspace>,
    request: acp::WriteTextFileRequest,
    responder: Responder,
) {
    let proposal = match workspace.confine(&request.path) {
        Ok(real) => propose(workspace, &request, &real),
        Err(outside) => return responder.refuse(outside),
    };
    let owner = workspace.clone();
    workspace.tell(Update::Request(Request::action(proposal, responder, move |responder| {
        tokio::task::spawn_blocking(move || {
            // Confined again, since a link may have changed while the question waited.
            let written = owner.confine(&request.path).and_then(|real| {
                replace(&real, &request.content).map_err(|error| failure(&request.path, &error))
            });
            responder.conclude(written.map(|()| acp::WriteTextFileResponse::new()));
        });
    })));
}

fn propose(workspace: &Workspace, request: &acp::WriteTextFileRequest, real: &Path) -> Proposal {
    let shown = paths::relative(&workspace.folder, &request.path);
    let diff =
        tool_change::diff(shown.clone(), &read_text(real).unwrap_or_default(), &request.content);
    let call = ToolCall {
        title: format!("Write {shown}"),
        kind: ToolKind::Edit,
        content: vec![diff],
        ..Default::default()
    };
    Proposal { call, paths: vec![request.path.clone()], ..Default::default() }
}

fn failure(path: &Path, error: &io::Error) -> acp::Error {
    match error.kind() {
        ErrorKind::NotFound => acp::Error::resource_not_found(Some(path.display().to_string())),
        _ => refusal(format!("{}: {error}", path.display())),
    }
}
