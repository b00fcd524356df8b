//! `ask --file`.

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::api::{Attachment, AttachmentSource, Command, NewMessage, Problem, Reply};
use crate::cli::unexpected_reply;
use crate::ipc::Client;
use crate::store::{attachable_size, read_attachable};

/// Reads the files here, where their paths mean what the person meant. None is read if they pass a limit.
pub(super) fn read(paths: &[PathBuf]) -> Result<Vec<AttachmentSource>, Problem> {
    let sizes: Result<Vec<_>, _> = paths.iter().map(|path| attachable_size(path)).collect();
    Attachment::check_limits(sizes?.into_iter())?;
    let source = |path: &PathBuf| {
        let data = STANDARD.encode(read_attachable(path)?);
        Ok(AttachmentSource::Bytes { name: path.to_string_lossy().into(), data })
    };
    paths.iter().map(source).collect()
}

/// Sends `message` with these files. If that fails, no copy of them is left.
pub(super) fn send(
    client: &mut Client,
    message: NewMessage,
    sources: Vec<AttachmentSource>,
) -> Result<Reply, Problem> {
    let mut attachments = Vec::new();
    let stored = sources.into_iter().try_for_each(|source| {
        let Reply::Attachments(new) = client.call(Command::Attach { source, draft: false })? else {
            return Err(unexpected_reply());
        };
        attachments.extend(new);
        Ok(())
    });
    let message = NewMessage { attachments: Some(attachments.clone()), ..message };
    let sent = stored.and_then(|()| client.call(Command::Send(message)));
    if sent.is_err() && !attachments.is_empty() {
        // A runtime that cannot be told sweeps them when it next starts.
        let _ = client.call(Command::DiscardAttachments { attachments });
    }
    sent
}
