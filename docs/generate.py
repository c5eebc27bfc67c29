"""Writes the page of settings and each command's --help from the declarations in the code: make docs."""

import textwrap
from collections import defaultdict
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import keys_of
from torchcog.cli.main import HELP, VERBS
from torchcog.core.catalogue import CONF
from torchcog.core.model import TASKS
from torchcog.core.settings import Setting, declared_settings

PAGE = Path(__file__).parent / "reference" / "settings.md"
INTRODUCTION = """# Settings

<!-- `make docs` writes this page from the declarations in the code. -->

Give a setting as `key=value`, and a list as `[a,b]`, or keep them in a [config file](runs.md#config-files). \
Paths, titles and names are taken literally, except that commas separate the values of a sweep. The tables \
show each key with its default, and `torchcog VERB --help` lists those of one command.

Every command also takes `model=` and the settings of that model. With `checkpoint=`, only the model's \
settings that are marked \\* can be changed, since the others were fixed in training.
"""
FLAGS = {
    "--cfg job": "Print the settings, and run nothing",
    "--config-dir DIR": "Look for configs, such as model/NAME.yaml, in this folder too",
    "--config-name NAME": "Start from this config",
    "+_target_=MODULE.CLASS": "Use a model class of your own",
}
HELP_WIDTH = 110
KEY_WIDTH = 26

Section = dict[str, Setting]  # by key


def command_sections(command: Command) -> dict[str, Section]:
    """The command's own settings by their headings. A setting that two groups share is under the first."""
    sections: dict[str, Section] = defaultdict(dict)
    listed = set()
    for task in command.tasks:
        for group in command.settings_for(task):
            for key, declaration in declared_settings(group).items():
                if key not in listed:
                    sections[str(group.__doc__)][key] = declaration
                    listed.add(key)
    return sections


def model_sections(command: Command, task: str) -> dict[tuple[str, ...], Section]:
    """The settings of a task's models, by the names of the models that have them alike."""
    shared = keys_of(*command.settings_for(task))
    owners = defaultdict(list)
    declarations = {}
    for model in command.models(task):
        for key, declaration in declared_settings(model).items():
            if key not in shared:
                owners[key, declaration.help, declaration.default].append(model.name)
                declarations[key, declaration.help, declaration.default] = replace(
                    declaration, needs_training=model.needs_training(key)
                )
    sections: dict[tuple[str, ...], Section] = defaultdict(dict)
    for (key, *identity), names in owners.items():
        sections[tuple(names)][key] = declarations[key, *identity]
    return sections


def default_text(declaration: Setting) -> str:
    default = declaration.default
    if isinstance(default, tuple):
        return f"[{','.join(default)}]"
    if isinstance(default, str):
        return "runs/DATE-TIME" if "${now:" in default else default
    return "null" if default is None else str(default).lower()


def meaning(declaration: Setting) -> str:
    """The line of help, with the values that are allowed."""
    if declaration.choices is not None:
        return f"{declaration.help}. Choices: {', '.join(declaration.choices)}"
    if declaration.low is not None and declaration.high is not None:
        return f"{declaration.help}. Range: {declaration.low:g} to {declaration.high:g}"
    return declaration.help


def help_entry(term: str, text: str) -> str:
    start = f"  {term} ".ljust(KEY_WIDTH)
    return textwrap.fill(text, HELP_WIDTH, initial_indent=start, subsequent_indent=" " * KEY_WIDTH) + "\n"


def help_section(heading: str, section: Section, can_train: bool = True) -> str:
    """Where the command cannot train the model, the settings of its training are only named."""
    text = f"{heading}:\n"
    fixed = []
    for key, declaration in section.items():
        override = f"{key}={default_text(declaration)}"
        if can_train or not declaration.needs_training or not declaration.stored:
            text += help_entry(override, meaning(declaration))
        else:
            fixed.append(override)
    return text + (help_entry("set in training", " ".join(fixed)) if fixed else "")


def command_help(module: Any) -> str:
    command = module.COMMAND
    names = [model.name for task in command.tasks for model in command.models(task)]
    choice = Setting(command.default_model, "The model, unless a checkpoint holds one", choices=names)
    sections = [help_section("The model", {"model": choice})]
    sections += [help_section(*section) for section in command_sections(command).items()]
    for task in command.tasks:
        can_train = command.name == "train" or task == "tagging"  # a tagger learns from the text it is given
        for owners, section in model_sections(command, task).items():
            sections.append(help_section(f"With model={' or '.join(owners)}", section, can_train))
    if command.run is None:
        experiments = sorted(path.stem for path in CONF.glob("experiment/*.yaml"))
        experiment = Setting(None, "A prepared run or sweep", choices=experiments)
        sections.append(help_section("Experiments", {"experiment": experiment}))
    flags = "".join(help_entry(*flag) for flag in FLAGS.items())
    return "\n".join([module.__doc__, *sections, f"Hydra's options:\n{flags}"])


def program_help(modules: list[Any]) -> str:
    summaries = (f"  {module.COMMAND.name:10}{module.__doc__.splitlines()[0]}\n" for module in modules)
    return (
        "Cognate sets and part-of-speech tags for languages without annotated data.\n\n"
        f"usage: torchcog VERB ...\n\n{''.join(summaries)}\n"
        "`torchcog VERB --help` lists a verb's settings, and `torchcog --version` prints the version.\n"
    )


def table(section: Section, marks_free_settings: bool = False) -> str:
    lines = ["| Setting | Meaning |", "|---|---|"]
    for key, declaration in section.items():
        mark = "\\*" if marks_free_settings and not declaration.needs_training else ""
        lines.append(f"| `{key}={default_text(declaration)}`{mark} | {meaning(declaration)} |")
    return "\n".join(lines) + "\n"


def settings_page(commands: list[Command]) -> str:
    """A table for the settings that the same commands take, and one for those of the same models."""
    verbs = defaultdict(list)
    declarations: Section = {}
    for command in commands:
        for section in command_sections(command).values():
            declarations |= section
            for key in section:
                verbs[key].append(command.name)
    sections: dict[tuple[str, ...], Section] = defaultdict(dict)
    for key, names in verbs.items():
        sections[tuple(names)][key] = declarations[key]
    parts = [INTRODUCTION, "## Commands\n"]
    for names in sorted(sections, key=len, reverse=True):
        heading = "All commands" if len(names) == len(commands) else ", ".join(names)
        parts += [f"### {heading}\n", table(sections[names])]

    [train] = [command for command in commands if command.name == "train"]
    for task, subject in TASKS.items():
        parts.append(f"## Models of {subject}\n")
        for names, section in model_sections(train, task).items():
            parts += [f"### {', '.join(names)}\n", table(section, marks_free_settings=True)]
    return "\n".join(parts)


def generated_files() -> dict[Path, str]:
    modules = [import_module(f"torchcog.cli.verbs.{verb}") for verb in VERBS]
    files = {HELP / f"{module.COMMAND.name}.txt": command_help(module) for module in modules}
    files[HELP / "torchcog.txt"] = program_help(modules)
    files[PAGE] = settings_page([module.COMMAND for module in modules])
    return files


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, "utf-8")
