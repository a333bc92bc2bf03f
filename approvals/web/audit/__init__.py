"""The auditor's viewer."""
