"""The tasks of a joint parser. docs/plugins.md shows how to write one."""

from semparse_models.tasks.task import Metric, Parses, Task, TaskContext

__all__ = ["Metric", "Parses", "Task", "TaskContext"]
