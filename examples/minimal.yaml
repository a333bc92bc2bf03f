# The smallest useful workspace. The agent runs its tools itself and declares their targets.

tools:
  docs.search: {level: L1}
  ticket.update: {level: L3}
  db.execute: {level: L3}
  mail.send: {level: L4}

agents:
  assistant:
    tools: ["*"]

# Whatever no rule matches is denied, such as db.execute.
rules:
  - name: search the docs
    tools: docs.search
    effect: allow
    max_items: 100
  - name: project A updates
    tools: ticket.update
    targets: "PROJECT-A/*"
    effect: approval
    max_items: 100
  - name: external calls
    levels: L4
    effect: approval
    max_items: 100
