"""Takes an ONNX model through emx-onnx-cgen and scoptrim, and runs both programs.

    pip install emx-onnx-cgen
    python trim_model.py OUTPUT_FOLDER [MODEL.onnx]

Without a model it takes the one of `last_step.py`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import onnx
from last_step import last_step_model

import scoptrim


def output_of(source: Path, testbench: Path) -> bytes:
    program = source.with_suffix(".run").absolute()
    subprocess.run(["cc", "-O2", source, testbench, "-lm", "-o", program], check=True)
    return subprocess.run([program], cwd=source.parent, capture_output=True, check=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description="Generate C for an ONNX model, and simplify it.")
    parser.add_argument("folder", type=Path, help="where the C files go")
    parser.add_argument("model", type=Path, nargs="?")
    arguments = parser.parse_args()
    folder: Path = arguments.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    model: Path = arguments.model or folder / "last_step.onnx"
    if arguments.model is None:
        onnx.save(last_step_model(), model)

    generated, trimmed, testbench = folder / "model.c", folder / "model.trimmed.c", folder / "testbench.c"
    generator = [sys.executable, "-m", "emx_onnx_cgen", "compile"]
    subprocess.run([*generator, model, generated, "--testbench-file", testbench], check=True, stdout=subprocess.DEVNULL)

    result = scoptrim.simplify_c(generated.read_text(encoding="utf-8"), path=generated)
    trimmed.write_text(result.text, encoding="utf-8")
    for finding in result.findings:
        print(f"{generated.name}:{finding.line}: {finding.function}: `{finding.array}` loses stores: {finding.reason}")
    if result.verdict:
        print(result.verdict.message)

    is_same = output_of(generated, testbench) == output_of(trimmed, testbench)
    print("both programs print the same" if is_same else "the programs differ")
    return 0 if is_same else 1


if __name__ == "__main__":
    sys.exit(main())
