"""What the page of a brain adds when that brain evolved inside a dream."""

from collections.abc import Iterator, Mapping
from typing import Any

from critterlab.site.page import Block, Facts, Text


def dreamed_upbringing(result: Mapping[str, Any], headline: tuple[str, str]) -> Iterator[Block]:
    measure, unit = headline
    yield Text(
        "This brain never met the game below until it had been chosen. It evolved inside a "
        f"transformer's dream of that game, at temperature {result['dream']['temperature']:g}, "
        "sensing only the last two frames. A brain can learn to exploit a dream's mistakes, so "
        "compare how it does in each. To repeat it, add `--inside` and the dream's run to the "
        "command at the end of this page."
    )
    rows = {
        "in its dream": result["dream"],
        "in the real game": result["holdout"],
        "by the same search in the real game": result["control"],
    }
    known = {where: row[measure] for where, row in rows.items() if row.get(measure) is not None}
    yield Facts({where: f"{value:,.1f} {unit}" for where, value in known.items()})
