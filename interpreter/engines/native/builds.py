"""Turns LLVM assembly into machine code in this process, by way of the cache on disk.

The key of a build is a hash of its assembly and of `_toolchain()`. Any setting that is given to LLVM must be in the
latter, or a change to it would go on finding the old builds.
"""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from rulebender.dsl.cache import installation
from rulebender.interpreter.engines.native import cache as build_cache

# The code is simple, so these few do as well as LLVM's standard pipelines, in a quarter of the time.
_PASSES = (
    "sroa",
    "simplify_cfg",
    "always_inliner",
    "global_dead_code_eliminate",
    "post_order_function_attributes",
    "instruction_combine",
    "new_gvn",
    "jump_threading",
    "loop_rotate",
    "simplify_cfg",
    "instruction_combine",
    "loop_simplify",
    "loop_unroll",
    "instruction_combine",
    "simplify_cfg",
    "new_gvn",
    "dead_store_elimination",
)
_TUNING = {"speed_level": 2}
_CODE_GENERATION = {"opt": 2, "jit": True}

_LLVM_LOCK = threading.Lock()


class Build:
    """Machine code, which lasts as long as this object does. `addresses` says where each of the symbols is.

    Assembly is slow to write. So a build may also be `known_as` something that settles all of its assembly, and is then
    found without that being written.
    """

    def __init__(self, write_assembly: Callable[[], str], symbols: Iterable[str], known_as: object = None) -> None:
        with _LLVM_LOCK:
            self.was_cached = True
            code = _cached_code(known_as)
            if code is None:
                key, code = self._find_or_compile(write_assembly())
                if known_as:
                    installation.keep({_alias(known_as): key})
            self._loaded = _load(code)
            self.addresses: dict[str, int] = {name: self._loaded.get_function_address(name) for name in symbols}

    def _find_or_compile(self, assembly: str) -> tuple[bytes, bytes]:
        """The build's key, and its code."""
        key = hashlib.sha256(f"{_toolchain()}\n{assembly}".encode()).digest()
        code = build_cache.find(key)
        if code is None:
            self.was_cached = False
            code = _compile(assembly)
            build_cache.keep(key, code)
        return key, code


def is_cached(known_as: object) -> bool:
    with _LLVM_LOCK:
        return _cached_code(known_as) is not None


def _cached_code(known_as: object) -> bytes | None:
    key = installation.find(_alias(known_as)) if known_as else None
    return build_cache.find(key) if key else None


def _alias(known_as: object) -> bytes:
    return installation.key_of("build", known_as, _toolchain())


@cache
def why_unavailable() -> str | None:
    """Why machine code cannot be run here, or None if it can."""
    try:
        _llvm().check_jit_execution()
    except ImportError:
        return "llvmlite is not installed"
    except (OSError, RuntimeError) as error:
        return f"llvmlite does not work here ({str(error).splitlines()[0]})"
    return None


@cache
def _llvm() -> Any:
    import llvmlite.binding as llvm  # type: ignore[import-untyped]

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


@cache
def _processor() -> dict[str, str]:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        features = _llvm().get_host_cpu_features().flatten()
    return {"cpu": _llvm().get_host_cpu_name(), "features": features}


def _toolchain() -> str:
    """All that the machine code depends on, besides the assembly."""
    llvm = _llvm()
    return repr([llvm.llvm_version_info, llvm.get_process_triple(), _processor(), _PASSES, _TUNING, _CODE_GENERATION])


def _target_machine() -> Any:
    llvm = _llvm()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(**_processor(), **_CODE_GENERATION)


def _compile(assembly: str) -> bytes:
    """Gives an object file."""
    llvm = _llvm()
    machine = _target_machine()
    module = llvm.parse_assembly(assembly)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _PASSES:
        getattr(passes, f"add_{name}_pass")()
    tuning = llvm.create_pipeline_tuning_options(**_TUNING)
    passes.run(module, llvm.create_pass_builder(machine, tuning))
    return bytes(machine.emit_object(module))


def _load(code: bytes) -> Any:
    """Links an object file into this process."""
    llvm = _llvm()
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return linker
