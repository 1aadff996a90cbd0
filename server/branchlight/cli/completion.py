"""`branchlight completion`: a script for the shell, made from the argument parser."""

from argparse import ArgumentParser, Namespace

import shtab

from branchlight.cli.arguments import build_parser

_BY_METAVAR = {"TARGET": shtab.glob("*.java"), "FOLDER": shtab.DIRECTORY, "FILE": shtab.FILE}


def completion(options: Namespace) -> int:
    parser, commands = build_parser()
    for command in commands.values():
        _mark_paths(command)
    print(shtab.complete(parser, options.shell))
    return 0


def _mark_paths(command: ArgumentParser) -> None:
    for action in command._actions:
        if kind := _BY_METAVAR.get(str(action.metavar)):
            vars(action)["complete"] = kind
