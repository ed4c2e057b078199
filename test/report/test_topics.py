"""`--explain=TOPIC` and the manual know every topic that a rewrite reports under."""

import re
from pathlib import Path

from pyopt.report.findings import TOPICS

ROOT = Path(__file__).parents[2]
TOPIC = re.compile(r'(?:\b(?:accept|decline)\(\s*|TOPIC = )"([a-z-]+)"')


def test_every_topic_can_be_asked_for_and_is_in_the_manual():
    used = {topic for file in (ROOT / "pyopt").rglob("*.py") for topic in TOPIC.findall(file.read_text("utf-8"))}
    assert used == set(TOPICS)
    assert ", ".join(f"`{topic}`" for topic in TOPICS) in (ROOT / "docs/explaining.md").read_text("utf-8")
