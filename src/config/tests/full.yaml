agents:
  alice: # a program
    command: opencode
    args: [acp]
    env: { TOKEN: "${MY_TOKEN}" }
    instructions: You review Rust code, café included.
    start: lazy
    permissions: read-only
    tools: [data, memory, browser, github]
    max_daily_cost: 2.5
  bob:
    provider: work
    model: some-model
providers:
  work: { base_url: "http://127.0.0.1:8080/v1", api_key: "${WORK_KEY}" }
mcp_servers:
  github: { command: github-mcp-server, args: [stdio] }
channels:
  shop: { agents: [alice, bob], cwd: ~/code/shop, team: finance }
sources:
  sales: { url: "postgres://reader@db/sales" }
tasks:
  planner: { agent: alice, model: large, thinking: high }
  coder: alice
  reviewer: bob
  fixer: alice
  setup: [npm ci]
  checks: [npm test]
  max_qa_rounds: 40
  max_workers: 2
  allow: [make docs]
  max_time: 2h
  max_cost: 4.5
  command_timeout: 10m
browser:
  pause: 0
  daily_actions: 200
  sensitive_sites: ["https://WWW.Example.com/login", "*bank*"]
  sensitive_pause: 8s
  sensitive_daily_actions: 0
limits:
  max_agents: 11
  start_timeout: 90s
  idle_agent: 1h
  idle_session: 5m
  max_sessions: 3
  max_handoffs: 0
  max_steps: 9
  query_timeout: 1500ms
  max_rows: 500
preferences:
  hotkey: Ctrl+Alt+K
  language: fr
  retention_days: 90
  theme: dark
