"""Give a request to start a run. Once the reviewer has decided, give none to resume it."""

import asyncio
import sys
from decimal import Decimal
from pathlib import Path

from openai import AsyncOpenAI

from agents import Agent, OpenAIChatCompletionsModel, Runner, RunState
from ringi_client import Ringi
from ringi_client.openai_agents import ask_again, gated_tool

SAVED = Path("paused.json")


@gated_tool(Ringi(), "refund")
def refund(order: str, amount: Decimal) -> str:
    """Pay money back to the customer."""
    with open("refunds.txt", "a") as ledger:
        print(order, amount, file=ledger)
    return f"Refunded {amount}."


async def main() -> None:
    model = OpenAIChatCompletionsModel("gpt-5-mini", AsyncOpenAI())
    agent = Agent(name="shop", model=model, tools=[refund])
    if request := " ".join(sys.argv[1:]):
        result = await Runner.run(agent, request)
    else:
        state = await RunState.from_string(agent, SAVED.read_text())
        await ask_again(state)
        result = await Runner.run(agent, state)
    if result.interruptions:
        SAVED.write_text(result.to_state().to_string())
        print("Waiting for approval.")
    else:
        print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main())
