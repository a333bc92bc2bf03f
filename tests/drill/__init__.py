"""`make drill`: Ringi on several processes, under load and under faults. See docs/faults.md."""
