"""Programs print what a real H100 or H200 printed, bit for bit."""
import unittest

from rig import HERE, ROOT, built, smsim


class Values(unittest.TestCase):
    def check(self, name: str, *options: str, skipped: int = 0) -> None:
        outcome = smsim("run", "--config", "h200", *options, HERE / "cuda" / f"{name}.cu")
        expected = (HERE / "hopper" / f"{name}.out").read_text().splitlines()
        self.assertEqual(outcome.out.splitlines()[skipped:], expected[skipped:], outcome.err)
        self.assertEqual(outcome.status, 0)
        self.assertNotIn("it was not timed", outcome.err)

    def test_kernels_on_each_architecture(self) -> None:
        for config in "h200", "t4", "ada", "rtx5090":
            with self.subTest(config):
                self.check("kernels", "--config", config)

    def test_wgmma_and_bulk_copies(self) -> None:
        self.check("products")
        self.check("tiles")

    def test_mbarriers_and_textures_on_each_architecture(self) -> None:
        for config in "h200", "ada", "rtx5090":
            with self.subTest(config):
                self.check("barriers", "--config", config)
                self.check("textures", "--config", config)

    def test_the_language(self) -> None:
        self.check("language", "--threads", "1")

    def test_separate_compilation(self) -> None:
        self.check("language", "--nvcc", "-rdc=true")

    def test_a_debug_build(self) -> None:
        # It fuses no multiply and add, so its first result rounds otherwise, as on a GPU.
        self.check("language", "--nvcc", "-G", skipped=1)

    def test_calls_and_their_errors(self) -> None:
        self.check("runtime")

    def test_pools_graph_updates_and_warps_that_share_an_element(self) -> None:
        self.check("updates")

    def test_a_stream_for_each_thread_and_only_ptx(self) -> None:
        self.check("runtime", "--nvcc", "--default-stream per-thread -arch=compute_90")

    def test_thrust_cub_and_cublas(self) -> None:
        self.check("libraries")

    def test_properties_come_from_the_config(self) -> None:
        outcome = smsim("run", "--set", "gpu.sm_count=7", "--set", "dram.bytes=3G", built("properties"))
        self.assertEqual((outcome.status, outcome.out), (0, "RTX 4090: 7 SMs, 3072 MB\n"))

    def test_the_example_of_the_readme(self) -> None:
        outcome = smsim("run", "--lines", ROOT / "workloads" / "cuda" / "saxpy.cu")
        self.assertEqual(outcome.out, "0 of 1048576 results are wrong\n")
        self.assertRegex(outcome.err, r"saxpy.cu:7 .* if \(i < n\) y\[i\] = .* long scoreboard")
