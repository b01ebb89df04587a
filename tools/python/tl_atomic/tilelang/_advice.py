"""Puts advice for a TileLang program in place of the command's advice for C++."""

from tl_atomic._command import Finding

_CUDA_DTYPES = ("int32", "uint32", "float32")
_ADVICE = {
    "address-space": "Update a tensor, or use T.atomic_add on single elements of a "
    "T.alloc_shared buffer.",
    "fence": "Hand the data over between two kernels, or give the signal "
    'memory_order="release" and the wait memory_order="acquire".',
    "lock": "Release the lock on every path, and hold it at each access it guards.",
    "lost-update": "Update the element with one T.atomic_add, T.atomic_max or "
    "T.atomic_min, or give each block elements of its own.",
    "memory-order": "If another thread relies on the order, hand the data over "
    "between two kernels. Otherwise leave out memory_order.",
    "misaligned": "Start each vector at a multiple of its length, as in out[2 * t], "
    "or use T.atomic_add on single elements.",
    "missing-cast": "Give the values the buffer's dtype first, with T.cast or with "
    "T.copy into a fragment of that dtype.",
    "repeated-update": "Several threads hold each element of a reduced fragment. "
    "T.copy it into a T.alloc_shared buffer, and add from there.",
    "spin-wait": "Poll with T.atomic_load, or split the kernel in two at the wait.",
    "type-pun": "Use T.atomic_add on single elements.",
    "uninitialized": "T.clear the buffer first, and then call T.sync_threads().",
}
_BETWEEN_BLOCKS = (
    "Blocks run in any order. Clear the output before the launch, and put any "
    "other step that must come first into a kernel of its own."
)
_WITHIN_A_BLOCK = (
    "Call T.sync_threads() between the two, outside any `if` that some threads of "
    "the block skip."
)


def _accumulate(dtype: str | None) -> str:
    if dtype is None or dtype in _CUDA_DTYPES:
        return "Use T.atomic_add on single elements of an int32 or float32 buffer."
    is_integer = dtype == "bool" or "int" in dtype
    wide = "int32" if is_integer else "float32"
    if dtype.endswith("64"):
        return f"Accumulate in {wide}, if the values fit."
    return f"Accumulate in {wide}, and convert the result afterwards."


def _advice(check: str, remark: str, dtype: str | None) -> str | None:
    match check:
        case "barrier":
            return _BETWEEN_BLOCKS if "two blocks" in remark else _WITHIN_A_BLOCK
        case "unsupported-dtype" | "minmax-sign":
            return _accumulate(dtype)
        case "tma-dtype":
            return f"{_accumulate(dtype)} Or leave out use_tma."
        case "unsupported-arch":
            return "Use T.atomic_add on single elements, or a newer target."
    return _ADVICE.get(check)


def explain(finding: Finding, dtype: str | None) -> tuple[str, str]:
    """What is wrong, and what to do. The command parts the two with a semicolon."""
    fault, _, remark = finding.message.partition("; ")
    if advice := _advice(finding.check.removeprefix("tl-atomic-"), remark, dtype):
        return fault, advice
    return finding.message, f"See 'tl-atomic --explain {finding.check}'."
