"""The CUDA program of each lesson shows what its trace does."""
import json
import unittest
from typing import Any

from rig import ROOT, new_folder, smsim


def launches(lesson: int, config: str) -> Any:
    report = new_folder() / "report.json"
    source = ROOT / "workloads" / "lessons" / f"lesson{lesson}.cu"
    outcome = smsim("run", "--cold", "--config", config, "--json", "--output", report, source)
    assert (outcome.status, outcome.err) == (0, ""), outcome.err
    return json.loads(report.read_text())["launches"]


# Each launch's active cycles, over those of the first.
RATIOS: dict[int, tuple[str, list[float]]] = {
    1: ("toy", [1, 1.94]),
    2: ("toy", [1, 1, 1, 2]),
    3: ("toy", [1, 0.5, 0.26, 0.5]),
    4: ("toy", [1, 1, 1.05, 1.9]),
    5: ("ada", [1, 0.5, 0.27, 0.26, 0.26]),
    6: ("ada", [1, 2, 1.45, 1.85]),
    7: ("ada", [1, 1, 2, 2]),
    8: ("toy", [1, 1.25]),
    9: ("ada", [1, 2, 7.7, 0.38, 0.73, 11.3, 0.38]),
    10: ("ada", [1, 0.53, 0.3, 0.22]),
    11: ("ada", [1, 2, 2]),
    12: ("ada", [1, 0.7]),
    13: ("h100", [1, 0.56, 0.49, 0.5]),
}


class Lessons(unittest.TestCase):
    def test_the_times_go_as_the_lessons_say(self) -> None:
        for lesson, (config, ratios) in RATIOS.items():
            with self.subTest(lesson):
                cycles = [launch["active_cycles"] for launch in launches(lesson, config)]
                self.assertEqual(len(cycles), len(ratios))
                for own, ratio in zip(cycles, ratios):
                    self.assertAlmostEqual(own / cycles[0] / ratio, 1, delta=0.12, msg=cycles)
