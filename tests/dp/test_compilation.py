"""The interpreter checks the kernels' results; this checks that they compile for an H100."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from torchcog import dp


def compile_all():
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from torchcog.dp.cuda import groups, hmm, online, overlap, pair_hmm, pairwise, programs

    def build(kernel, types, options, **constants):
        signature = dict(zip(kernel.arg_names, types.split(), strict=False))
        source = ASTSource(kernel, signature | dict.fromkeys(constants, "constexpr"), constants)
        assert triton.compile(source, GPUTarget("cuda", 90, 32), options).asm["cubin"]
        print(kernel.__name__)

    types = "*i16 *i32 *i16 *i32 *fp32 *fp32 *i32 *fp32 *i64 *i16 i32 i32 i32 i32 fp32 fp32"
    for unused in (["counts"], ["aligned"], ["counts", "aligned"]):
        build(pairwise.align_pairs_kernel, types, programs.LAUNCH, **dict.fromkeys(unused))
    types = "*i64 *i16 *i32 *fp32 *i64 *fp32 i32 i32 fp32 fp32"
    for width in groups.WIDTHS:
        build(groups.score_tiles_kernel, types, groups.LAUNCH, WIDTH=width, LANES=groups.TILE_COLUMNS)
    types = "*i16 *i32 *i32 *i32 *i64 *fp32 *fp32 *fp32 *fp64 *fp32 *fp32 *i32 *i32 *fp64 i32 i32 i32"
    build(online.pmi_pass_kernel, types, programs.LAUNCH, N_SOUNDS=41, CACHED_LOGS=4096)
    types = "*i16 *i32 *i32 *i64 *fp32 *fp32 *fp32 *fp32 *fp32 *i64 *i64 *i64 *i16 i32 i32 i32"
    counts = ["match_counts", "gap_counts", "transition_counts"]
    for best, unused in ((False, ["aligned"]), (True, counts), (False, [*counts, "aligned"])):
        build(pair_hmm.hmm_pairs_kernel, types, programs.LAUNCH, BEST_ONLY=best, **dict.fromkeys(unused))
    types = "*i16 *i32 *i32 *i32 *i64 *fp32 *fp32 *fp32 *fp32 *i32 *fp32 *i64 *i64 *i64 *fp64 i32 i32 i32 i32"
    build(pair_hmm.hmm_pass_kernel, types, programs.LAUNCH, N_SOUNDS=41)
    types = "*i16 *i32 *i32 *i32 *fp32 *fp32 *fp32 *i32 *i32 i32 i32 i32 i32 i32"
    for unused in ([], ["kinds", "counts"]):
        build(overlap.overlap_pairs_kernel, types, programs.LAUNCH, **dict.fromkeys(unused))
    types = "*fp32 *fp32 *fp32 *fp32 *fp32 *i32 *i64 *i64 *i64 *fp32 *i64 *fp64 i32 i32 i32 i32 fp32"
    build(hmm.count_emissions_kernel, types, hmm.LAUNCH, N_STATES=17)


def test_every_kernel_compiles_for_sm_90():
    pytest.importorskip("triton")
    environment = os.environ | {"TRITON_INTERPRET": "0"}
    result = subprocess.run([sys.executable, __file__], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    sources = "".join(path.read_text() for path in Path(dp.__file__).parent.glob("cuda/*.py"))
    assert set(result.stdout.split()) == set(re.findall(r"def (\w+_kernel)", sources))


if __name__ == "__main__":
    compile_all()
