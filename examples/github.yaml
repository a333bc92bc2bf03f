# Reads run. Writes to acme/shop need one person, its merges and deletions two. No other write runs.
servers:
  github:
    mcp: {command: [github-mcp-server, stdio, --toolsets=all], env: {GITHUB_PERSONAL_ACCESS_TOKEN: "${GITHUB_TOKEN}"}}
    defaults: {level: L3, target: "{owner}/{repo}", output: untrusted}
    tools:
      - {match: ["get_*", "list_*", "search_*", "find_*", "*_get", "*_list", "issue*_read", pull_request_read], level: L1}
      - {match: [merge_pull_request, "delete_*"], level: L4}
agents:
  coder: {tools: "github.*"}
rules:
  - {name: reads, levels: L1, effect: allow}
  - {name: writes, levels: L3, targets: acme/shop, effect: approval}
  - {name: merges and deletions, levels: L4, targets: acme/shop, effect: approval, quorum: 2}
  - {name: deletions by method, targets: acme/shop, effect: approval, quorum: 2,
     when: [{argument: method, op: exists}, {argument: method, op: matches, value: "delete*"}]}
  # These ids may belong to any repository, whatever `owner` and `repo` say.
  - {name: thread ids, when: [{argument: threadId, op: exists}], effect: deny}
  - {name: comment ids, when: [{argument: commentNodeID, op: exists}], effect: deny}
