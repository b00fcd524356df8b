export const reading = {
  loadingNewer: "Loading later messages…",
  unread: "New",
  toUnread: "First unread reply",
  goesOn: "(The reply goes on in the conversation.)",
  copy: "Copy message",
  copyCode: "Copy code",
  copying: { copied: "Copied", failed: "Couldn't copy" },
  askAgain: "Ask again",
  edit: "Edit and resend",
  editHint: "This sends a new message. The original stays, and agents that read it remember it.",
  resend: "Resend",
  delete: "Delete message",
  deleteTitle: "Delete this message?",
  deleteText:
    "It leaves this conversation for good. An agent that has read or written it remembers it until you start a new topic, and may keep it in its own files.",
  deleteConfirm: "Delete",
};
