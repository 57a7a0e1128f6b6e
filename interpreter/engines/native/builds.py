"""Turns LLVM assembly into machine code in this process, by way of a cache on disk."""

import hashlib
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import write_output

# The code is simple, so these few do as well as LLVM's standard pipelines, in a quarter of the time.
_PASSES = (
    *("sroa", "simplify_cfg", "always_inliner", "global_dead_code_eliminate", "post_order_function_attributes"),
    *("instruction_combine", "new_gvn", "jump_threading", "loop_rotate", "simplify_cfg", "instruction_combine"),
    "dead_store_elimination",
)
_CACHE_BYTES = 200_000_000
_LLVM_LOCK = threading.Lock()


class Build:
    """Machine code, which lasts as long as this object does."""

    def __init__(self, assembly: str, symbols: Iterable[str]) -> None:
        with _LLVM_LOCK:
            llvm = _llvm()
            key = hashlib.sha256(f"{_maker()}\n{assembly}".encode()).digest()
            path = cache_folder() / f"{key.hex()[:40]}.build"
            code = _cached(path, key)
            self.was_cached = code is not None
            if code is None:
                code = _compile(assembly)
                _keep(path, hashlib.sha256(key + code).digest() + code)
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.addresses: dict[str, int] = {name: self._engine.get_function_address(name) for name in symbols}


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("RULEBENDER_CACHE") or user_cache_path("rulebender", appauthor=False)) / "native"


@cache
def why_unavailable() -> str | None:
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
def _processor() -> tuple[str, str]:
    features = ""
    with suppress(RuntimeError):
        features = _llvm().get_host_cpu_features().flatten()
    return _llvm().get_host_cpu_name(), features


def _maker() -> str:
    """All that the machine code depends on, besides the assembly."""
    return f"{_PASSES} {_llvm().llvm_version_info} {_llvm().get_process_triple()} {_processor()}"


def _target() -> Any:
    name, features = _processor()
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    return target.create_target_machine(cpu=name, features=features, opt=2, jit=True)


def _compile(assembly: str) -> bytes:
    llvm, target = _llvm(), _target()
    module = llvm.parse_assembly(assembly)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    passes = llvm.create_new_module_pass_manager()
    for name in _PASSES:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=2)))
    return bytes(target.emit_object(module))


def _cached(path: Path, key: bytes) -> bytes | None:
    """A file starts with a hash of its key and its code, so that a damaged or misplaced one is never run."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)
    return content[32:] if hashlib.sha256(key + content[32:]).digest() == content[:32] else None


def _keep(path: Path, content: bytes) -> None:
    """The builds longest unused make way. A cache that cannot be written only costs time."""
    with suppress(OSError, RulesError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_output(path, content)
        total = 0
        for found, other in sorted(((p.stat(), p) for p in path.parent.glob("*.build")), key=lambda f: -f[0].st_mtime):
            total += found.st_size
            if total > _CACHE_BYTES:
                other.unlink()
