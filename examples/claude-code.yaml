# Claude Code's built-in tools. Reading is free; edits, commands and fetches wait for a person.
# A tool that is not listed here is denied, so add those of your MCP servers as mcp__SERVER__TOOL.

tools:
  Read: {level: L1, summary: "Read {file_path}", target: "{file_path}"}
  Glob: {level: L1}
  Grep: {level: L1}
  # These only steer the session. A subagent's own calls pass through the hook too.
  Agent: &steering {level: L1}
  AskUserQuestion: *steering
  EnterPlanMode: *steering
  ExitPlanMode: *steering
  ListAgents: *steering
  ReportFindings: *steering
  Skill: *steering
  Task: *steering
  TaskCreate: *steering
  TaskGet: *steering
  TaskList: *steering
  TaskOutput: *steering
  TaskStop: *steering
  TaskUpdate: *steering
  TodoWrite: *steering
  ToolSearch: *steering

  WebSearch: {level: L1, summary: "Search the web", outbound: query, output: untrusted}
  WebFetch: {level: L1, summary: "Fetch {url}", outbound: url, output: untrusted}

  Edit: &edit
    level: L3
    description: Change a file.
    summary: "Edit {file_path}"
    target: "{file_path}"
    items: 1
    diff: {before: old_string, after: new_string}
    rollback: Rewind in Claude Code, or restore the file from version control.
  Write:
    <<: *edit
    description: Create or overwrite a file.
    summary: "Write {file_path}"
    diff: {after: content}
  NotebookEdit:
    <<: *edit
    description: Change a notebook.
    summary: "Edit {notebook_path}"
    target: "{notebook_path}"
    diff: {after: new_source}
  Bash: &shell
    level: L4
    description: Run a shell command.
    summary: "Run a command"
    timeout: 15m
  PowerShell: *shell

agents:
  claude-code:
    tools: ["*"]
    trust_run_id: true  # Claude Code sets the session's id, and the model can't.
    checks: {report: retry}

rules:
  - {name: reads, levels: L1, effect: allow}
  - {name: edits, levels: L3, effect: approval}
  - name: git status
    tools: Bash
    when: &status [{argument: command, op: matches, value: "git status*"}]
    effect: allow
    unattended: true
  - {name: commands, tools: Bash, unless: *status, effect: approval}
  - {name: PowerShell commands, tools: PowerShell, effect: approval}
  - {name: secrets, tools: [Read, Edit, Write], targets: ["*/.env", "*/.env.*", "*/.ssh/*"], effect: deny}
  - {name: its own settings, levels: L3, targets: "*/.claude/settings*", effect: deny}

tests:
  - {agent: claude-code, tool: Bash, arguments: {command: git status --short}, expect: allow}
  - {agent: claude-code, tool: Bash, arguments: {command: "git status; rm -rf ~"}, expect: approval}
  - {agent: claude-code, tool: Read, arguments: {file_path: /srv/app/.env}, expect: deny}
