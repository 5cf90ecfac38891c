"""Scripts quench through its JSON output: each learner's error on one SYK instance."""

import json
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path


def quench(*arguments: str | Path) -> str:
    return subprocess.run(["quench", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    c1 = json.loads(quench("calibrate", "--n", "12", "--beta", "1/4", "--format", "json"))["c1"]
    print(f"c1 = {float(Fraction(c1['exact'])):.6f}")

    with tempfile.TemporaryDirectory() as directory:
        couplings, expectations = Path(directory, "g.csv"), Path(directory, "mu.csv")
        quench("sample", "--n", "12", "--seed", "1", "-o", couplings)
        quench("thermal", couplings, "--beta", "1/4", "-o", expectations, "--quiet")
        for method in ("linear", "calibrated", "maxent"):
            fit = quench("learn", expectations, "--method", method, "--truth", couplings, "--format", "json", "--quiet")
            print(f"{method}: {json.loads(fit)['rms_error']:.3f}")


if __name__ == "__main__":
    main()
