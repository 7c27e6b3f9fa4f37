"""Shows the lab's progress on stderr: a bar on a terminal, a line now and then elsewhere."""

from __future__ import annotations

import collections
import sys
from collections.abc import Callable, Sequence

from xcompat.cli.output import note
from xcompat.errors import Exit, XcompatError
from xcompat.lab.batches import Answer, Batch, Work


class _ClosedPipe(XcompatError):
    """Passes through pytest, which would report any other exception as a fault of its own."""

    exit_code = Exit.CLOSED_PIPE


def measure(
    title: str, work: Work, receive: Callable[[Batch, Answer], None], workers: str, remote: Sequence[str] = ()
) -> None:
    if not work.batches:
        return
    # Imported late: a run with nothing to do is mostly imports.
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from xcompat.lab.scheduling import schedule

    total = sum(len(batch.jobs) for batch in work.batches)
    left = collections.Counter(batch.environment for batch in work.batches)
    on_terminal = sys.stderr.isatty()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, disable=not on_terminal, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)

        def advance(batch: Batch, answer: Answer) -> None:
            receive(batch, answer)
            bar.advance(task, len(batch.jobs))
            left[batch.environment] -= 1
            if not on_terminal and not left[batch.environment]:
                _note_or_stop(
                    f"{title}: {bar.tasks[0].completed:.0f} of {total}, finished with {batch.environment}"
                )

        schedule(work, advance, workers, remote)


def _note_or_stop(text: str) -> None:
    try:
        note(text)
    except BrokenPipeError as error:
        raise _ClosedPipe("nothing reads the progress") from error
