"""The job in LangGraph, with its defaults. It answers each line on stdin with one on stdout."""

import json
import sys
import time
import uuid
from typing import Any

from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt

from benchmarks.speed import job, model


@tool
def update_ticket(ticket: str, fields: dict[str, str]) -> str:
    """Change a ticket's fields."""
    if interrupt({"ticket": ticket, "fields": fields}) != "approve":
        return "Rejected."
    return job.update_ticket(ticket, fields)


TOOLS = [tool(job.read_ticket), update_ticket]


def without_http(messages: list[Any]) -> AIMessage:
    results = [each.content for each in messages if isinstance(each, ToolMessage)]
    if isinstance(step := model.turn(messages[1].content, results), str):
        return AIMessage(step)
    return AIMessage("", tool_calls=[{"id": f"c{len(results)}", "name": step[0], "args": step[1]}])


def build(saver: PostgresSaver, model_url: str) -> Any:
    ask: Any = without_http
    if model_url:
        ask = ChatOpenAI(model="scripted", base_url=model_url, api_key="-").bind_tools(TOOLS).invoke

    def agent(state: MessagesState) -> dict[str, Any]:
        return {"messages": [ask([SystemMessage(job.INSTRUCTIONS), *state["messages"]])]}

    graph = StateGraph(MessagesState)
    graph.add_node("agent", agent)
    graph.add_node("tools", ToolNode(TOOLS))
    graph.add_edge(START, "agent")
    graph.add_conditional_edges("agent", tools_condition)
    graph.add_edge("tools", "agent")
    return graph.compile(checkpointer=saver)


def run(graph: Any, request: str) -> float:
    """The seconds from the decision to the tool's start or, if nothing was held, the calls made."""
    config = {"configurable": {"thread_id": str(uuid.uuid4())}, "recursion_limit": 1000}
    state = graph.invoke({"messages": [("user", request)]}, config)
    if "__interrupt__" not in state:
        return sum(getattr(each, "status", "") == "success" for each in state["messages"])
    sent = time.monotonic()
    state = graph.invoke(Command(resume="approve"), config)
    return job.tool_start(state["messages"][-1].content) - sent


if __name__ == "__main__":
    with PostgresSaver.from_conn_string(sys.argv[1]) as saver:
        saver.setup()
        graph = build(saver, sys.argv[2])
        for line in sys.stdin:
            print(json.dumps(run(graph, line.strip())), flush=True)
