"""Which launches are timed, and each form of the report."""
import contextlib
import csv
import io
import json
import sqlite3
import unittest

from rig import HERE, case, case_report, new_folder, place, smsim


class Timing(unittest.TestCase):
    def test_events_read_the_simulated_time(self) -> None:
        report = case_report("repeats")
        self.assertAlmostEqual(float(case("repeats").out.split()[0]), report["time_ns"], delta=2)
        self.assertAlmostEqual(sum(launch["time_ns"] for launch in report["launches"]), report["time_ns"], delta=2)

    def test_a_copy_takes_its_latency_and_its_bytes_at_the_rate_of_the_link(self) -> None:
        report = case_report("barrier", "--set", "host.latency_ns=1000", "--set", "host.pageable_gbs=2")
        self.assertAlmostEqual(report["copy_ns"], 2 * (1000 + (4 << 16) / 2))

    def test_repeats_are_simulated_only_until_the_caches_settle(self) -> None:
        launches = case_report("repeats")["launches"]
        self.assertEqual(len(launches), 300)
        self.assertLessEqual(sum("repeat_of" not in launch for launch in launches), 3)

    def test_data_that_steer_a_launch_make_it_no_repeat(self) -> None:
        launches = case_report("steered", "--cold")["launches"]
        self.assertEqual([launch.get("repeat_of") for launch in launches], [None, 0, 0, None, 3, 3, None])
        self.assertGreater(launches[3]["active_cycles"], 1.1 * launches[0]["active_cycles"])

    def test_a_repeat_on_new_data_is_computed_again(self) -> None:
        first, second, _ = case("inputs").out.splitlines()
        self.assertNotEqual(first, second)
        self.assertEqual(case("inputs", "--launches", "0").out.splitlines()[:2], [first, second])

    def test_caches_are_warm_unless_flushed(self) -> None:
        warm, cold = (case_report("steered", *options)["launches"][1] for options in ((), ("--cold",)))
        self.assertEqual(warm["dram_read_bytes"], 0)
        self.assertGreaterEqual(cold["dram_read_bytes"], 4 << 16)

    def test_choosing_launches(self) -> None:
        for options, timed in ((["--launches", "1:3"], [1, 2]), (["--launches", "5:"], [5, 6]),
                               (["--kernel", "scale"], [6]), (["--kernel", "gather", "--launches", "5:9"], [5])):
            with self.subTest(options):
                report = case_report("steered", *options)
                self.assertEqual([launch["launch"] for launch in report["launches"] if launch["timed"]], timed)
                self.assertIn("lacks launches that were not timed", report["warnings"][0])
        self.assertIn("names none of the kernels", case("race", "--kernel", "revers_").err)

    def test_a_launch_past_the_budget_is_still_executed(self) -> None:
        outcome = case("inputs", "--budget", "10")
        self.assertIn("it was not timed", outcome.err)
        self.assertEqual(outcome.out, case("inputs").out)


class Advice(unittest.TestCase):
    def test_a_cap_is_compiled_and_its_spills_cost_time(self) -> None:
        path = new_folder() / "report.json"
        outcome = smsim("run", "--config", "h100", "--try-caps", "--json", "--output", path, HERE / "cuda/hungry.cu")
        self.assertEqual(outcome.status, 0, outcome.err)
        report = json.loads(path.read_text())
        tightest = report["register_caps"][-1]
        self.assertLessEqual(tightest["regs"], tightest["cap"])
        self.assertGreater(tightest["blocks_per_sm"], report["launches"][0]["blocks_per_sm"])
        self.assertLess(tightest["speedup"], 0.95)

    def test_the_offered_command_explains_the_slowest_launch(self) -> None:
        report = case("steered", "--cold", "--save", new_folder()).err
        offer = report.splitlines()[-1].split()
        self.assertTrue(offer[-1].endswith("0003-gather.launch"), offer)
        explanation = json.loads(smsim(*offer[1:], "--json").out)
        self.assertIn(f"{explanation['time_ns'] / 1000:.3f} us", report)


class Forms(unittest.TestCase):
    def test_text_ranks_the_kernels_and_names_lines(self) -> None:
        text = case("steered", "--sass", "--timeline").err
        self.assertRegex(text, r"% .* 6 .* gather .*\n.*% .* 1 .* scale ")
        self.assertIn("The slowest kernel, in launch 3:", text)
        self.assertRegex(text, place("GATHER") + r" .*out\[i\] = in\[places\[i\]\].*\n(.*\n)*.*LDG")

    def test_csv_has_a_row_for_each_launch(self) -> None:
        rows = list(csv.DictReader(io.StringIO(case("barrier", "--csv").err)))
        self.assertEqual([(row["kernel"], row["block"], row["error"]) for row in rows], [("reverse", "128", "")])
        untimed, = csv.DictReader(io.StringIO(case("barrier", "--csv", "--launches", "1").err.split("\n", 1)[1]))
        self.assertEqual((untimed["kernel"], untimed["cycles"], untimed["error"]), ("reverse", "", ""))

    def test_conditions_hold_for_every_timed_launch(self) -> None:
        self.assertEqual(case("steered", "--expect", "cycles>0").status, 0)
        outcome = case("steered", "--expect", "cycles<0")
        self.assertEqual(outcome.status, 3)
        self.assertIn("launch 6 of scale: expected cycles<0", outcome.err)

    def test_the_database_and_the_page(self) -> None:
        folder = new_folder()
        case("steered", "--cold", "--db", folder / "runs.db", "--html", folder / "page.html")
        with contextlib.closing(sqlite3.connect(folder / "runs.db")) as database:
            kernels = database.execute("SELECT kernel FROM runs ORDER BY kernel").fetchall()
        self.assertEqual(kernels, [("gather",), ("gather",), ("scale",)])
        page = (folder / "page.html").read_text()
        data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
        self.assertEqual([row[4] for row in data["program"]["kernels"]], ["gather", "scale"])
        self.assertIn("in[places[i]]", json.dumps(data["runs"]))

    def test_a_saved_launch_gives_the_cold_result_without_cuda(self) -> None:
        folder = new_folder() / "saved"
        launch = case_report("steered", "--cold", "--launches", "3", "--save", folder)["launches"][3]
        saved, = folder.iterdir()
        self.assertEqual(saved.name, "0003-gather.launch")
        again = json.loads(smsim("--config", "h100", "--json", saved, PATH="/none").out)
        self.assertEqual(again["cycles"], launch["cycles"])
