# yaml-language-server: $schema=./sidekicks.schema.json
#
# Welcome to Sidekicks! This file says which agents you can talk to.
# Save it and your change takes effect. If it has a mistake, Sidekicks tells you
# the line and carries on with the settings it had.
#
# A line that starts with "#" is a note. Indent with spaces, not tabs.

# An agent is any program that speaks the Agent Client Protocol (ACP).
# Its name is how you mention it, as in "@opencode". Beside "command" it can have:
#   instructions: You review Rust code.
#   permissions: ask                   (or read-only, or allow)
#   tools: [data, memory, browser]     (your databases, facts and browser tabs)
#   env: { API_KEY: "${MY_KEY}" }      (takes MY_KEY from your shell)
agents:
  # {agents}

# Channels are separate conversations. You can also create them in the app.
# With none here, "general" holds every agent.
channels:
  # general:
  # shop:
  #   cwd: ~/code/shop

preferences:
  hotkey: Alt+Shift+Space   # opens Sidekicks; Alt is Option on a Mac; "none" turns it off
  theme: system             # or light, or dark
