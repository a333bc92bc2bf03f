"""Logic is written once, as a generator of steps, which is then driven with or without asyncio."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    blocking: Callable[[], Any]
    awaiting: Callable[[], Awaitable[Any]]


Steps: TypeAlias = Generator[Step, Any, T]


def sleep(seconds: float) -> Step:
    return Step(lambda: time.sleep(seconds), lambda: asyncio.sleep(seconds))


def calling(function: Callable[[], Any]) -> Step:
    """For a function that is async just when its driver is."""
    return Step(function, function)


def drive(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                value = step.blocking()
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(value)
    except StopIteration as end:
        return cast(T, end.value)


async def drive_async(steps: Steps[T]) -> T:
    try:
        step = next(steps)
        while True:
            try:
                value = await step.awaiting()
            except BaseException as error:
                step = steps.throw(error)
            else:
                step = steps.send(value)
    except StopIteration as end:
        return cast(T, end.value)
