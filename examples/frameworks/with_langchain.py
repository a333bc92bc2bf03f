"""Give a request to start a run. Once the reviewer has decided, give none to resume it."""

import sys
from decimal import Decimal

from langchain.agents import create_agent
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver

from ringi_client import Ringi
from ringi_client.langchain import RingiMiddleware


@tool
def refund(order: str, amount: Decimal) -> str:
    """Pay money back to the customer."""
    with open("refunds.txt", "a") as ledger:
        print(order, amount, file=ledger)
    return f"Refunded {amount}."


def main() -> None:
    thread: RunnableConfig = {"configurable": {"thread_id": "shop-1"}}
    with SqliteSaver.from_conn_string("paused.sqlite3") as saver:
        model = ChatOpenAI(model="gpt-5-mini")
        middleware = [RingiMiddleware(Ringi())]
        agent = create_agent(model, [refund], middleware=middleware, checkpointer=saver)
        if request := " ".join(sys.argv[1:]):
            result = agent.invoke({"messages": [{"role": "user", "content": request}]}, thread)
        else:
            result = agent.invoke(None, thread)
    print("Waiting for approval." if "__interrupt__" in result else result["messages"][-1].text)


if __name__ == "__main__":
    main()
