"""Makes pytest run case files. It imports and collects nothing until an option asks for it."""

import pytest

_OPTIONS = {
    "device": (
        "SERIAL",
        "append",
        "A phone, all, local, simulated[:NAME] or litert[:NAME]. Several share the cases.",
    ),
    "accelerator": ("NAME", "append", "Only this accelerator. Repeatable."),
    "mode": ("MODE", "append", "As conformance run's --mode. Repeatable."),
    "baseline": ("FILE", "store", "Known failures and skips."),
    "out": ("DIR", "store", "Also keep a run folder here, for report, diff and reduce."),
    "label": ("TEXT", "store", "Names what was tested, such as a driver's build."),
    "seed": ("N", "store", "Changes all random data."),
    "timeout": ("SECONDS", "store", "For each case, compiling included."),
    "tolerance": ("bounds|cts", "store", "Overrides each case's own tolerance."),
    "transport": ("auto|server|direct", "store", "How phones are reached."),
    "nnapi-library": ("PATH_ON_DEVICE", "store", "A vendor's support library."),
    "litert": ("PATH", "append", "LiteRT's libraries to run on the device. Repeatable."),
    "delegate": ("LIB.so", "append", "A vendor's LiteRT delegate plugin. Repeatable."),
    "delegate-option": ("KEY=VALUE", "append", "For the plugins and the NPU. Repeatable."),
}
_FLAGS = {
    "conformance": "Collect YAML case files. Every --conformance-* option implies it.",
    "conformance-bundled": "Collect the bundled suites too.",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("conformance", "NNAPI conformance cases")
    for name, text in _FLAGS.items():
        group.addoption(f"--{name}", action="store_true", help=text)
    for name, (metavar, action, text) in _OPTIONS.items():
        group.addoption(f"--conformance-{name}", metavar=metavar, action=action, help=text)
    parser.addini("conformance_files", "Patterns of case files, which turn collecting on.", "args")


def pytest_configure(config: pytest.Config) -> None:
    flags = [f"--{name}" for name in (*_FLAGS, *(f"conformance-{name}" for name in _OPTIONS))]
    if config.getini("conformance_files") or any(
        config.getoption(f) not in (None, False) for f in flags
    ):
        from conformance.pytest_plugin.plugin import ConformancePlugin

        config.pluginmanager.register(ConformancePlugin(config))
