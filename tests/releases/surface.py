"""Lists all that a program may rely on, a fact to a line. Run it as a script to record a new release."""

import inspect
import typing

import click
import msgspec

import assetproc
from assetproc.cli import assetproc as command_line
from assetproc.diagnostics import Code
from assetproc.project.config.values import keys


def commands():
    for name, command in command_line.commands.items():
        yield f"command {name}"
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in command.params:
            is_flag = getattr(each, "is_flag", False)
            for word in [f"argument {arguments.index(each)}"] if each in arguments else each.opts:
                yield f"command {name} {word} {'is a flag' if is_flag else 'takes a value'}"
                if each.multiple or each.nargs == -1:
                    yield f"command {name} {word} may repeat"
                if not each.required:
                    yield f"command {name} {word} may be left out"
                yield from (f"command {name} {word} takes {choice}" for choice in getattr(each.type, "choices", ()))


def settings():
    for name, key in keys().items():
        default = msgspec.json.encode(key.default).decode().replace(".0", "")
        yield f"setting {name} is {default}"
        yield from (f"setting {name} takes {word!r}" for word in words(key.type))


def words(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return typing.get_args(annotation)
    return [word for inner in typing.get_args(annotation) for word in words(inner)]


def python_names():
    seen = set()
    for name in assetproc.__all__:
        yield f"python {name}"
        value = getattr(assetproc, name)
        yield from members(name, value, seen) if inspect.isclass(value) else parameters(name, value)
    for name in ("build", "check"):
        (options,) = typing.get_args(typing.get_type_hints(getattr(assetproc, name))["options"])
        yield from (f"python {name} takes {key}" for key in options.__annotations__)


def members(name, kind, seen):
    """Of a class, and of the records that its fields hold."""
    if (name, kind) in seen or name.count(".") > 2:
        return
    seen.add((name, kind))
    if issubclass(kind, Exception):
        yield from (f"python {name} is a {base.__name__}" for base in kind.__mro__[1:-2])
        return
    yield from parameters(name, kind)
    for member, value in inspect.getmembers(kind):
        if not member.startswith("_"):
            yield f"python {name}.{member}"
            if inspect.isfunction(value):
                yield from parameters(f"{name}.{member}", value)
    for field in msgspec.structs.fields(kind) if issubclass(kind, msgspec.Struct) else ():
        for inner in records_in(field.type):
            if inner.__name__ not in RELEASE_1_CLASSES:
                yield from members(f"{name}.{field.name}", inner, seen)


def records_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, msgspec.Struct):
        return [annotation]
    return [record for inner in typing.get_args(annotation) for record in records_in(inner)]


def parameters(name, function):
    found = inspect.signature(function).parameters.values()
    for place, each in enumerate(found):
        yield f"python {name} takes {each.name}"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"python {name} takes {each.name} in place {place}"
    required = [each.name for each in found if each.default is each.empty and each.kind is not each.VAR_KEYWORD]
    yield f"python {name} needs only {' '.join(sorted(required))}".rstrip()


# These have lines under their own names.
RELEASE_1_CLASSES = {"Box3", "Diagnostic", "Frame", "Geometry", "Model", "Sphere", "Sprite"}


def surface():
    return {*commands(), *settings(), *python_names(), *(f"code {code}" for code in Code)}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))  # noqa: T201
