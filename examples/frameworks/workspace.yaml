tools:
  refund:
    level: L4
    summary: "Refund {amount} on order {order}"
    target: "{order}"
    input_schema:
      type: object
      required: [order, amount]
      properties: {order: {type: string}, amount: {type: number, exclusiveMinimum: 0}}

agents:
  shop: {tools: [refund]}

rules:
  - name: small refunds
    tools: refund
    when: [{argument: amount, op: "<=", value: 10}]
    effect: allow
    unattended: true
  - name: other refunds
    tools: refund
    when: [{argument: amount, op: ">", value: 10}]
    effect: approval
