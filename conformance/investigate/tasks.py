"""Lets several investigations share batches, where starting a batch costs more than its cases.

Each investigation is a *task* with a thread of its own, so that it can be written as plain steps.
Only one thread runs at a time. A task runs until it asks for experiments, and then waits its turn.
"""

import queue
import threading
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class _Cancelled(BaseException):
    """Ends a task from within its question."""


class Task(Generic[Question, Answer]):
    """A Task runs `work`, which gets a function to ask with. `question` is None once it has ended.

    An error that ends the work is raised in the caller's thread.
    """

    def __init__(self, work: Callable[[Callable[[Question], Answer]], None]) -> None:
        self.question: Question | None = None
        self._answers = queue.SimpleQueue[Sequence[Answer]]()
        self._questions = queue.SimpleQueue[Question | BaseException | None]()
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)

    def start(self) -> None:
        self._thread.start()
        self._wait()

    def answer(self, answer: Answer) -> None:
        """Lets the task go on, and waits for its next question."""
        self._answers.put([answer])
        self._wait()

    def cancel(self) -> None:
        """Ends the task at its next question, and waits for that."""
        self._answers.put([])
        if self._thread.is_alive():
            self._thread.join()
        self.question = None

    def _wait(self) -> None:
        self.question = None
        if isinstance(message := self._questions.get(), BaseException):
            raise message
        self.question = message

    def _ask(self, question: Question) -> Answer:
        self._questions.put(question)
        if not (answers := self._answers.get()):
            raise _Cancelled
        return answers[0]

    def _run(self, work: Callable[[Callable[[Question], Answer]], None]) -> None:
        try:
            work(self._ask)
            self._questions.put(None)
        except BaseException as error:
            self._questions.put(error)
