"""The result of a %%cuda cell: its output, and its source with findings and counters beside it."""

import collections
import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spillway.commands import Report

type Counters = collections.Counter[str]


@dataclass(frozen=True)
class Ratio:
    """A column of the table. It is empty for a line that does not do what it counts."""

    title: str
    meaning: str
    numerator: str
    denominator: str
    is_costly: Callable[[float], bool]

    def of(self, counters: Counters) -> float | None:
        below = counters[self.denominator]
        return counters[self.numerator] / below if below else None


# A warp that reads 32 consecutive floats touches 4 sectors.
RATIOS = (
    Ratio(
        "Active lanes",
        "Of the 32 lanes of a warp",
        "active_lanes",
        "warp_instructions",
        lambda x: x < 16,
    ),
    Ratio(
        "Sectors / load",
        "4 for consecutive floats",
        "global_load_sectors",
        "global_load_requests",
        lambda x: x > 16,
    ),
    Ratio(
        "Sectors / store",
        "4 for consecutive floats",
        "global_store_sectors",
        "global_store_requests",
        lambda x: x > 16,
    ),
    Ratio(
        "Wavefronts / shared access",
        "1 for floats with no bank conflict",
        "shared_wavefronts",
        "shared_requests",
        lambda x: x > 4,
    ),
)

# The backgrounds are translucent, so that they suit a light page and a dark one.
CELL = "padding:0 0.6em;border:0;line-height:1.4;vertical-align:top;"
CODE = CELL + "text-align:left;white-space:pre;font-family:monospace;"
FINDING = "background:rgba(230,60,50,0.18);"
COSTLY = "background:rgba(240,170,0,0.3);"


@dataclass(frozen=True, repr=False)
class Listing:
    """`report` has the keys of `spillway exec --json`."""

    source: str
    file: str
    report: Report

    def _is_cell(self, file: str) -> bool:
        return Path(file).name == Path(self.file).name

    def _counters_by_line(self) -> dict[int, Counters]:
        lines: dict[int, Counters] = collections.defaultdict(collections.Counter)
        for launch in self.report["launches"]:
            for line in launch["lines"]:
                if self._is_cell(line["file"]):
                    lines[line["line"]].update({k: v for k, v in line.items() if k != "file"})
        return lines

    def _without_folder(self, message: str) -> str:
        return message.replace(self.file, Path(self.file).name)

    def _message_of(self, finding: Report) -> str:
        return f"{finding['kind']}: {self._without_folder(finding['message'])}"

    def _place_and_message_of(self, finding: Report) -> str:
        return f"{Path(finding['file']).name}:{finding['line']}: {self._message_of(finding)}"

    def _printed(self) -> str:
        return str(self.report["stdout"] + self.report["stderr"])

    def _summary(self) -> list[str]:
        report = self.report
        is_virtual = report["backend"] == "virtual"
        lines = [
            f"Ran on the virtual GPU, as {report['arch']}."
            if is_virtual
            else f"Ran on the GPU, {report['device']}. To look for bugs and to count: %%cuda --backend virtual"
        ]
        refused = {
            (one["name"], one["cuda_error"]) for one in report["launches"] if one["cuda_error"]
        }
        lines += [f"A launch of {name} ended with {error}." for name, error in sorted(refused)]
        if "error" in report:
            lines.append(self._without_folder(report["error"]["message"]))
        elif is_virtual:
            lines.append("It found no bug.")
        return lines + list(report.get("warnings", []))

    def __repr__(self) -> str:
        findings = map(self._place_and_message_of, self.report["findings"])
        return "\n".join([*self._printed().splitlines(), *self._summary(), *findings])

    def _rows(self) -> Iterator[str]:
        counters = self._counters_by_line()
        ratios = [one for one in RATIOS if any(one.of(line) for line in counters.values())]
        titles = "".join(
            f'<th style="{CELL}" title="{one.meaning}">{one.title}</th>' for one in ratios
        )
        yield f'<tr><th></th><th></th><th style="{CELL}">Warp instructions</th>{titles}</tr>'
        findings = [one for one in self.report["findings"] if self._is_cell(one["file"])]
        marked = {one["line"] for one in findings}
        marked |= {
            one["other_line"] for one in findings if self._is_cell(one.get("other_file", ""))
        }
        for number, text in list(enumerate(self.source.rstrip().split("\n"), 1))[1:]:
            line = counters[number]
            cells = f'<td style="{CELL}opacity:0.6">{number}</td>'
            cells += f'<td style="{CODE}{FINDING * (number in marked)}">{html.escape(text)}</td>'
            count = line["warp_instructions"]
            cells += f'<td style="{CELL}">{f"{count:,}" if count else ""}</td>'
            for ratio in ratios:
                value = ratio.of(line)
                shade = COSTLY if value is not None and ratio.is_costly(value) else ""
                cells += f'<td style="{CELL}{shade}">{"" if value is None else f"{value:.1f}"}</td>'
            yield f'<tr style="background:none">{cells}</tr>'
            for finding in findings:
                if finding["line"] == number:
                    yield (
                        f'<tr style="background:none"><td></td><td colspan="{len(ratios) + 2}" '
                        f'style="{CELL}{FINDING}text-align:left;white-space:normal;max-width:0">'
                        f"{html.escape(self._message_of(finding))}</td></tr>"
                    )

    def _repr_html_(self) -> str:
        printed = self._printed()
        lines = range(2, self.source.rstrip().count("\n") + 2)
        elsewhere = [
            self._place_and_message_of(one)
            for one in self.report["findings"]
            if not (self._is_cell(one["file"]) and one["line"] in lines)
        ]
        parts = [f"<pre>{html.escape(printed)}</pre>"] if printed else []
        parts += [f"<p>{html.escape(' '.join(self._summary()))}</p>"]
        parts += [f'<p style="{FINDING}">{html.escape(text)}</p>' for text in elsewhere]
        if self.report["launches"] or self.report["findings"]:
            rows = "".join(self._rows())
            parts.append(
                f'<table style="margin-left:0;table-layout:auto;border-collapse:collapse">{rows}</table>'
            )
        return "".join(parts)
