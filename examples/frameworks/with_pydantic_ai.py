"""Give a request to start a run. Once the reviewer has decided, give none to resume it."""

import sys
from decimal import Decimal
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_ai import Agent, DeferredToolRequests, FunctionToolset, ModelMessage

from ringi_client import Ringi
from ringi_client.pydantic_ai import RingiToolset, ask_again

SAVED = Path("paused.json")
Paused = TypeAdapter(tuple[list[ModelMessage], DeferredToolRequests])


def refund(order: str, amount: Decimal) -> str:
    """Pay money back to the customer."""
    with open("refunds.txt", "a") as ledger:
        print(order, amount, file=ledger)
    return f"Refunded {amount}."


def main() -> None:
    agent = Agent[None, str | DeferredToolRequests](
        "openai-chat:gpt-5-mini",
        toolsets=[RingiToolset(FunctionToolset([refund]), Ringi())],
        output_type=[str, DeferredToolRequests],
    )
    if request := " ".join(sys.argv[1:]):
        result = agent.run_sync(request)
    else:
        history, held = Paused.validate_json(SAVED.read_bytes())
        result = agent.run_sync(message_history=history, deferred_tool_results=ask_again(held))
    if isinstance(result.output, DeferredToolRequests):
        SAVED.write_bytes(Paused.dump_json((result.all_messages(), result.output)))
        print("Waiting for approval.")
    else:
        print(result.output)


if __name__ == "__main__":
    main()
