"""The code that lets a bundle import the modules that it holds."""

# For each module: whether it is a package, and its text. A bundle has its own table in place of this one.
_BUNDLED: dict = {}
# BUNDLE FROM HERE


def _add_bundled_modules() -> None:
    import sys
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name not in _BUNDLED:
                return None
            return ModuleSpec(name, self, is_package=_BUNDLED[name][0])  # type: ignore[arg-type]

        def create_module(self, _: ModuleSpec) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            module.__file__ = module.__name__ + ".py"
            exec(compile(_BUNDLED[module.__name__][1], module.__file__, "exec"), vars(module))  # noqa: S102

    sys.meta_path.insert(0, Importer())


_add_bundled_modules()
