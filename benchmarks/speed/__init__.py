"""`make bench`: Ringi beside LangGraph. docs/performance.md gives the method."""
