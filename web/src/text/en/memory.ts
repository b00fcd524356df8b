export const toolkits = {
  title: "Tools",
  offers: {
    data: "Query your databases",
    memory: "Look up and propose memories",
    browser: "Act in your browser",
  },
};

export const memory = {
  title: "Memory",
  loading: "Loading…",
  none: "Nothing is remembered yet. Begin a message with “remember that”, or add a fact here.",
  filter: "Filter",
  noMatch: "No fact matches.",
  more: (count: number) => `${count} more. Filter to find them.`,
  add: "New fact",
  edit: (fact: string) => `Edit: ${fact}`,
  remove: (fact: string) => `Forget: ${fact}`,
  confirm: "Forget this for good?",
  forget: "Forget",
  text: "Fact",
  example: "We release on Thursdays.",
  where: "Holds in",
  everywhere: "Every channel",
  pin: "Send it with every message",
  pinned: "pinned",
  by: (agent: string) => `proposed by ${agent}`,
  save: "Save",
};
