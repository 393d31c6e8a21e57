"""Compiles LLVM's text for a processor, and keeps the code for as long as it is recent or in use."""

import ctypes
import functools
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from ...interface import NotCompilable
from .floats import POW
from .text import Function

_MOST_FUNCTIONS = 400
_lock = threading.RLock()


class Processor(NamedTuple):
    """As LLVM names it."""

    triple: str
    cpu: str = "generic"
    features: str = ""

    @property
    def lanes(self) -> int:
        """How many floats its widest vector holds."""
        features = self.features.split(",")
        return 8 if "+avx512f" in features else 4 if "+avx" in features else 2


class Code(NamedTuple):
    """A function's machine code, which is there for as long as its `owner` is."""

    address: int
    owner: Any


_recent: OrderedDict[Hashable, Code] = OrderedDict()
# After Ctrl-C a context stays here. Closing it would free its module, which would later free itself again and crash.
_contexts: list[Any] = []


@functools.cache
def llvm() -> Any:
    """llvmlite's binding, ready for use."""
    try:
        import llvmlite.binding as binding

        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        binding.check_jit_execution()
    except (ImportError, OSError, RuntimeError) as error:
        raise NotCompilable(f"Machine code cannot be made here, because llvmlite fails: {error}") from error
    c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
    binding.add_symbol(POW, ctypes.cast(c_library.pow, ctypes.c_void_p).value)
    return binding


@functools.cache
def this_processor() -> Processor:
    """The one that we run on."""
    try:
        features = llvm().get_host_cpu_features().flatten()
    except RuntimeError:  # not every system tells
        features = ""
    return Processor(llvm().get_process_triple(), llvm().get_host_cpu_name(), features)


def code_for(processor: Processor, writers: Mapping[Hashable, Callable[[str], Function]]) -> dict[Hashable, Code]:
    """For each key, the code of the function that its writer gives for a name. Only those that are new are compiled."""
    with _lock:  # around one call: in Python 3.13.0, Ctrl-C in a loop here would not release it
        return _code_for(processor, writers)


def _code_for(processor: Processor, writers: Mapping[Hashable, Callable[[str], Function]]) -> dict[Hashable, Code]:
    if new := [key for key in writers if (processor, key) not in _recent]:
        owner = _Module(processor, [writers[key](f"f{number}") for number, key in enumerate(new)])
        for number, key in enumerate(new):
            _recent[processor, key] = Code(owner.engine.get_function_address(f"f{number}"), owner)
    for key in writers:
        _recent.move_to_end((processor, key))
    found = {key: _recent[processor, key] for key in writers}
    while len(_recent) > _MOST_FUNCTIONS:
        _recent.popitem(last=False)
    return found


def target_machine(processor: Processor) -> Any:
    """Generating code at level 2, with no other pass, is quick and leaves the arithmetic as it is."""
    target = llvm().Target.from_triple(processor.triple)
    return target.create_target_machine(processor.cpu, processor.features, opt=2, jit=True)


def parsed(functions: Iterable[Function], context: Any = None) -> Any:
    """The module of these functions."""
    functions = list(functions)
    declarations = sorted(set().union(*(function.declarations for function in functions)))
    return llvm().parse_assembly("\n".join([*declarations, *map(str, functions)]), context)


class _Module:
    """Holds only the finished code. What LLVM needs to make it takes a megabyte."""

    def __init__(self, processor: Processor, functions: list[Function]) -> None:
        # In a context of its own, because LLVM frees a module's constants only with that.
        _contexts.append(llvm().create_context())
        code = llvm().ObjectFileRef.from_data(_object_code(processor, parsed(functions, _contexts[-1])))
        _contexts.pop()
        self.engine = llvm().create_mcjit_compiler(llvm().parse_assembly(""), target_machine(processor))
        self.engine.add_object_file(code)
        self.engine.finalize_object()


def _object_code(processor: Processor, module: Any) -> bytes:
    generator, data_layout = _generator(processor)
    module.triple, module.data_layout = processor.triple, data_layout
    return generator.emit_object(module)


@functools.cache
def _generator(processor: Processor) -> tuple[Any, str]:
    generator = target_machine(processor)
    return generator, str(generator.target_data)
