//! The pieces of a prompt, and the form in which an agent is given an attached file.

use std::path::Path;

use agent_client_protocol_schema::v1 as acp;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::session::Session;
use crate::api::{Attachment, Code, MAX_ATTACHED_BYTES, Problem};
use crate::store::Store;
use crate::{documents, files};

/// The most text from files in one prompt. More would fill any context, and is better read in portions.
const MAX_EMBEDDED_BYTES: usize = 1_000_000;

/// One piece of a prompt.
pub struct Block(pub(super) acp::ContentBlock);

impl From<String> for Block {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// Turns the files of one prompt into blocks. Give it the most important first, since room runs out.
pub struct Packer {
    agent: String,
    takes_images: bool,
    takes_embedded: bool,
    /// It cannot follow a link to a file on this computer.
    is_remote: bool,
    /// It has no reader of its own for a PDF or a Word file.
    needs_extraction: bool,
    room: usize,
    room_for_text: usize,
    notes: Vec<Problem>,
}

impl Packer {
    /// For a prompt to `agent` in `session`.
    pub fn new(agent: &str, session: &Session) -> Self {
        let peer = &session.0.peer;
        let abilities = &peer.greeting.abilities.prompt_capabilities;
        Self {
            agent: agent.into(),
            takes_images: abilities.image,
            takes_embedded: abilities.embedded_context,
            is_remote: peer.profile.is_remote,
            needs_extraction: peer.profile.is_builtin(),
            room: MAX_ATTACHED_BYTES,
            room_for_text: if peer.profile.is_remote { usize::MAX } else { MAX_EMBEDDED_BYTES },
            notes: Vec::new(),
        }
    }

    /// The file itself if the agent takes its kind, or else a link to its copy. This blocks.
    pub fn pack(&mut self, store: &Store, attachment: &Attachment) -> Block {
        let uri = uri(&store.attachment_path(attachment));
        let whole = match (attachment.size <= self.room).then(|| store.read_attachment(attachment))
        {
            Some(Ok(bytes)) => self.whole(attachment, &uri, &bytes),
            Some(Err(problem)) => {
                self.notes.push(problem);
                return format!("[The attached file {:?} is lost.]", attachment.name).into();
            }
            None => None,
        };
        if whole.is_some() {
            self.room -= attachment.size;
        }
        let is_shown = matches!(whole, Some(acp::ContentBlock::Image(_)));
        if whole.is_none() && self.is_remote {
            self.note(Code::AttachmentOutOfReach, attachment);
        } else if !is_shown && is_picture(attachment) {
            self.note(Code::AttachmentNotShown, attachment);
        }
        Block(whole.unwrap_or_else(|| link(attachment, uri)))
    }

    /// What the person should know about how the files went.
    pub fn into_notes(self) -> Vec<Problem> {
        self.notes
    }

    fn whole(&mut self, file: &Attachment, uri: &str, bytes: &[u8]) -> Option<acp::ContentBlock> {
        if let Some(mime) = files::image_type(bytes).filter(|_| self.takes_images) {
            let image = acp::ImageContent::new(STANDARD.encode(bytes), mime).uri(uri.to_owned());
            return Some(acp::ContentBlock::Image(image));
        }
        let (text, mime) = if self.needs_extraction && documents::is_packaged(&file.name, bytes) {
            let read = documents::read(&file.name, bytes).map_err(|it| self.notes.push(it));
            (read.ok().map(|document| document.text), "text/plain")
        } else {
            (files::text(bytes), file.mime.as_str())
        };
        let text = text.filter(|text| text.len() <= self.room_for_text);
        let contents = match (text, self.takes_embedded, self.is_remote) {
            (Some(text), true, _) => {
                self.room_for_text -= text.len();
                let contents = acp::TextResourceContents::new(text, uri);
                acp::EmbeddedResourceResource::TextResourceContents(
                    contents.mime_type(mime.to_owned()),
                )
            }
            (None, true, true) => {
                let contents = acp::BlobResourceContents::new(STANDARD.encode(bytes), uri);
                acp::EmbeddedResourceResource::BlobResourceContents(
                    contents.mime_type(file.mime.clone()),
                )
            }
            (Some(text), false, true) => {
                return Some(format!("<file name={:?}>\n{text}\n</file>", file.name).into());
            }
            (_, _, false) | (None, false, true) => return None,
        };
        Some(acp::ContentBlock::Resource(acp::EmbeddedResource::new(contents)))
    }

    fn note(&mut self, code: Code, attachment: &Attachment) {
        let note = Problem::new(code).with("agent", &self.agent).with("file", &attachment.name);
        self.notes.push(note);
    }
}

/// An SVG is text, and is read as that.
fn is_picture(attachment: &Attachment) -> bool {
    attachment.mime.starts_with("image/") && attachment.mime != "image/svg+xml"
}

fn link(attachment: &Attachment, uri: String) -> acp::ContentBlock {
    let link = acp::ResourceLink::new(attachment.name.clone(), uri)
        .mime_type(attachment.mime.clone())
        .size(i64::try_from(attachment.size).ok());
    acp::ContentBlock::ResourceLink(link)
}

fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from)
}
