export const writing = {
  attach: "Attach files…",
  attachments: "Attachments",
  attaching: (name: string) => `Attaching ${name}…`,
  open: (name: string, size: string) => `Open ${name}, ${size}`,
  reveal: (name: string) => `Show ${name} in its folder`,
  remove: (name: string) => `Remove ${name}`,
  drop: "Drop to attach",
  membersAndFiles: "Members and files",
  largeFolder: "Only part of this large folder was searched. Type a subfolder first, as in @src/.",
};

export const prompts = {
  title: "Saved prompts",
  one: "Saved prompt",
  loading: "Loading…",
  none: "Save what you often ask. Typing / and its name puts it in your message.",
  add: "New prompt",
  fromDraft: "New prompt from the draft",
  edit: (name: string) => `Edit /${name}`,
  remove: (name: string) => `Delete /${name}`,
  confirm: (name: string) => `Delete /${name}?`,
  forGood: "This can't be undone.",
  delete: "Delete",
  name: "Name, to type after /",
  example: "review",
  text: "Text",
  save: "Save",
};

export const window = {
  pin: "Pin open",
  unpin: "Unpin",
  detach: "Detach into a window",
  attach: "Return to the menu bar",
  larger: "Make the window larger",
  smaller: "Make the window smaller",
  reset: "Reset the window's size",
};
