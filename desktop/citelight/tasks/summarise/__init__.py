"""Summarise documents, or a part of one."""
