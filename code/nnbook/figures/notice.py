"""What stands in for a figure whose data make sense but cannot be drawn."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from textwrap import fill
from typing import ParamSpec, TypeVar

import numpy as np

from nnbook.figures import diagram
from nnbook.figures.picture import Picture
from nnbook.figures.style import GREY

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def notice(reason: str) -> Picture:
    """Say why there is no drawing. An error would stop the cells below, which still work."""
    figure, axes = diagram.canvas(height=0.8)
    diagram.label(axes, 3.5, 0.4, fill(reason, 70), color=GREY)
    return Picture(figure, caption="There is nothing to draw.", alt=reason)


def in_the_plane(
    draw: Callable[Arguments, Drawn],
) -> Callable[Arguments, Drawn | Picture]:
    """For a figure whose first argument holds points: give a notice unless they are 2-D."""

    @wraps(draw)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn | Picture:
        points, *_ = signature(draw).bind(*args, **kwargs).arguments.values()
        if (size := np.shape(points)[-1]) != 2:
            return notice(
                f"A flat picture has room for two numbers a point, and these have {size}."
            )
        return draw(*args, **kwargs)

    return checked
