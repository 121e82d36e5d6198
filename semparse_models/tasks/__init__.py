"""The tasks of a joint parser. docs/plugins.md shows how to write one."""

from semparse_models.tasks.documents import DocumentMetric, DocumentTask
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext

__all__ = ["DocumentMetric", "DocumentTask", "Metric", "Parses", "Task", "TaskContext"]
