import time

import pytest

from agents.checks.numbers import unsourced


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("It costs **$1,000**.", '{"price":1000}'),
        ("It costs $19.90.", "19.9"),
        ("It costs $19.90.", '{"cents":1990}'),
        ("About 33.3 each.", "33.3333"),
        ("That is 15%.", '{"rate":0.15}'),
        ("合計は１，２００円です。", "1200"),
        ("3万円です。", "30000"),
        ("At 2:00 PM, or 2pm.", "2024-05-15T14:00:00"),
        ("午後2時半です。", "14:30"),
        ("On May 15, 2024, the 15th of May, or 5/15.", "2024-05-15"),
        ("On 2024-05-15.", "Make it May 15th."),
        ("2024年5月15日です。", "2024-05-15"),
        ("11. First\n12) Second\n### 13. Third", ""),
        ("There are 3 of them.", ""),
        ("See AB123 and https://example.com/99.", ""),
        ("They cost 450 and 120.", "[120,450]"),
        ("$120 and $45 make $165, or $75 apart.", "120 45"),
        ("$120, $45 and $31 make $196.", "120 45 31"),
        ("3 at $120 make $360.", "3 of 120"),
    ],
)
def test_a_figure_written_another_way_has_a_source(text, source):
    assert unsourced(text, [source]) == []


@pytest.mark.parametrize(
    ("text", "source", "figures"),
    [
        ("It costs $1,100, yes, $1,100.", "1000", ["$1,100"]),
        ("It costs $19.09.", "19.9", ["$19.09"]),
        ("A fee of $5 or 3%.", "", ["$5", "3%"]),
        ("I changed 140 rows.", "1400", ["140"]),
        ("合計は１，３００円です。", "1200", ["１，３００円"]),
        ("At 2:00 AM.", "14:00:00", ["2:00 AM"]),
        ("On May 16.", "2024-05-15 16", ["May 16"]),
        ("On May 15, 2025.", "2024-05-15", ["May 15, 2025"]),
        ("$120 and $45 make $175.", "120 45", ["$175"]),
        ("$20 and $30 make $50.", "", ["$20", "$30", "$50"]),
    ],
)
def test_a_figure_without_a_source_is_given_as_written(text, source, figures):
    assert unsourced(text, [source]) == figures


@pytest.mark.slow
@pytest.mark.parametrize("piece", ["1", "1,", "1.", ",111", " ", "\n", "May ", "${} ", "1:"])
def test_a_long_answer_takes_time_in_proportion(piece):
    def seconds(size):
        text = "".join(piece.replace("{}", str(n)) for n in range(size // len(piece)))[:size]
        start = time.process_time()
        unsourced(text, [text[: size // 2]])
        return time.process_time() - start

    assert seconds(2**17) < 24 * seconds(2**14) + 0.5
