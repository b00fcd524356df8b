export const agents = {
  title: "Agents",
  inChannel: (channel: string) => `In #${channel}`,
  others: "Other agents",
  state: {
    stopped: "Starts when needed",
    starting: "Starting",
    ready: "Ready",
    busy: "Working",
    waiting: "Waiting for you",
    needs_login: "Needs you to log in",
    failed: "Failed",
    still_running: "May still be running",
    unknown: "Status unknown",
  },
  outdated: "Its configuration changed. It restarts once it is idle.",
  start: "Start",
  restart: "Restart",
  forceRestart: "Force restart",
  confirmRestart: (agent: string) => `Restart ${agent}?`,
  restartEnds: (count: number, channels: string) =>
    count === 1
      ? `This ends its reply in ${channels}. What it has written so far is kept.`
      : `This ends its ${count} replies in ${channels}. What it has written so far is kept.`,
};

export const session = {
  title: (channel: string) => `Options in #${channel}`,
  open: "Mode, model and options",
  opening: (agent: string) => `Waiting for ${agent}…`,
  none: (agent: string) => `${agent} offers no modes, models or options.`,
  closed: (agent: string) => `The session of ${agent} has closed.`,
  remembered: "Choices are remembered for this channel.",
  context: "Context",
  contextShare: (share: string) => `${share} of context`,
  tokens: (used: string, size: string) => `${used} of ${size} tokens`,
  cost: "Cost of this session",
};

export const handOver = {
  title: "Continue with another agent",
  from: (agent: string) => `Continue with another agent in place of ${agent}`,
  to: (agent: string) => `Continue with ${agent}`,
  hint: (agent: string) => `It takes over from ${agent}, with the conversation so far.`,
  joins: (channel: string) => `Joins #${channel}`,
};

export const login = {
  open: "Log in…",
  methods: (agent: string) => `Ways to log in to ${agent}`,
  noMethods: (agent: string) =>
    `${agent} offers no way to log in from here. Log in with its own program.`,
  inTerminal: "Opens a terminal",
  pending: "Logging in. If a browser window opens, finish there.",
  opening: "Opening a terminal…",
  finishInTerminal: "Finish in the terminal window, then come back here.",
  done: "I have logged in",
};
