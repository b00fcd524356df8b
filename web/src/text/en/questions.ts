export const question = {
  asks: {
    permission: (agent: string) => `${agent} asks for permission`,
    form: (agent: string) => `${agent} has a question`,
    login: (agent: string) => `${agent} can't answer yet`,
    budget: (agent: string) => `${agent} has paused`,
  },
  run: "Run this command?",
  folder: "Folder",
  allow: "Allow",
  always: "Always here",
  alwaysCommand: (agent: string) =>
    `“Always here” lets ${agent} run exactly this command in this folder without asking.`,
  alwaysTool: (agent: string, tool: string) =>
    `“Always here” lets ${agent} use the tool “${tool}” inside this folder without asking.`,
  deny: "Deny",
  loginHint: "Your message waits, and is sent once you have.",
  budgetHint: "Allow grants as much again for today.",
  open: (channel: string) => `Open #${channel}`,
  elsewhere: (agent: string, channel: string) => `${agent} is waiting for you in #${channel}`,
};

export const form = {
  submit: "Submit",
  decline: "Decline",
  optional: "optional",
  noChoice: "None",
  required: "This needs an answer.",
  number: "Enter a number, such as 1.5.",
  integer: "Enter a whole number.",
  least: {
    text: (limit: number) => `Use at least ${limit} characters.`,
    number: (limit: number) => `Enter ${limit} or more.`,
    many: (limit: number) => `Choose at least ${limit}.`,
  },
  most: {
    text: (limit: number) => `Use at most ${limit} characters.`,
    number: (limit: number) => `Enter ${limit} or less.`,
    many: (limit: number) => `Choose at most ${limit}.`,
  },
};

export const inbox = {
  title: "Inbox",
  withCount: (count: number) => `Inbox: ${count} waiting`,
  waiting: "Waiting",
  noQuestions: "Nothing is waiting for you",
  noQuestionsHint: "Questions from every channel gather here.",
  rules: "Always allowed",
  noRules: "Nothing is always allowed",
  noRulesHint: "What you answer with “Always here” is listed here, and can be revoked.",
  tool: (name: string) => `The tool “${name}”`,
  place: (agent: string, place: string) => `${agent} in ${place}`,
  revoke: "Revoke",
  log: "Decisions",
  loadingLog: "Loading decisions…",
  noDecisions: "No decisions yet",
  noDecisionsHint: "Every answer is logged here, whether you or a rule gave it.",
  older: "Show earlier decisions",
  outcome: {
    allowed: "Allowed",
    allowed_always: "Always allowed",
    denied: "Denied",
    answered: "Answered",
    cancelled: "Cancelled",
  },
  by: {
    person: "by you",
    rule: "by a rule",
    policy: "by its permissions",
    turn: "with the reply",
  },
};
