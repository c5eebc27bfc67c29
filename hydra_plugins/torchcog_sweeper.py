"""A Hydra sweeper that hands every job's config to the task in this process, and writes nothing.

torchcog collects those configs and checks them. Then it trains them as one batch, or uses the launcher that
comes with them. Hydra imports this module in every app that it starts, so it imports nothing of torchcog.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig, OmegaConf


@dataclass
class BatchSweeperConf:
    _target_: str = "hydra_plugins.torchcog_sweeper.BatchSweeper"
    params: dict[str, str] = field(default_factory=dict)
    grids: list[dict[str, str]] = field(default_factory=list)  # each is swept in turn, on top of `params`


ConfigStore.instance().store("one_process", BatchSweeperConf, group="hydra/sweeper", provider="torchcog")


class BatchSweeper(Sweeper):
    """Calls the task with each job's config and with itself, so that the task can launch the jobs later."""

    def __init__(self, params: dict[str, str], grids: list[dict[str, str]]) -> None:
        self.grids = [{**params, **grid} for grid in grids or [{}]]

    def setup(self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig) -> None:
        self.context = hydra_context
        self.task: Callable[..., Any] = task_function
        self.master = config
        self.has_launcher = not config.hydra.launcher._target_.endswith(".BasicLauncher")

    def sweep(self, arguments: list[str]) -> None:
        self.master.get("out", None)  # resolves the time in its default once, for all the jobs
        for grid in self.grids:
            self._sweep_grid([f"{key}={value}" for key, value in grid.items()] + arguments)

    def launch(self, work: Callable[[int], Any], numbers: list[int], folder: Path) -> list[Any]:
        """What `work` returns for each job's number in the launcher's processes, which log to `folder`."""
        self.master.hydra.sweep.dir = str(folder.absolute())
        in_folder = f"hydra.sweep.dir={QuotedString(str(folder.absolute()), Quote.single).with_quotes()}"
        launcher = Plugins.instance().instantiate_launcher(
            self.context, lambda config: work(config.job), self.master
        )
        finished = launcher.launch([[f"+job={number}", in_folder] for number in numbers], 0)
        return [job.return_value for job in finished]

    def _sweep_grid(self, arguments: list[str]) -> None:
        """Call the task with every combination of these overrides. A later one replaces an earlier one."""
        loader = self.context.config_loader
        parser = OverridesParser.create(loader)
        overrides = {override.key_or_group: override for override in parser.parse_overrides(arguments)}
        group_keys = [key for key in overrides if loader.get_group_options(key)]

        # Composing takes a tenth of a second, so jobs that choose the same config files share a composition.
        composed: dict[tuple[str, ...], DictConfig] = {}
        for combination in product(*map(_choices, overrides.values())):
            choices = dict(zip(overrides, combination, strict=True))
            files = tuple(choices.pop(key) for key in group_keys)
            if files not in composed:
                composed[files] = loader.load_sweep_config(self.master, list(files))
                HydraConfig.instance().set_config(composed[files])
            config = OmegaConf.masked_copy(
                composed[files], [str(key) for key in composed[files] if key != "hydra"]
            )
            OmegaConf.copy_cache(self.master, config)
            for key, choice in choices.items():
                OmegaConf.update(config, key, parser.parse_override(choice).value(), force_add=True)
            self.task(config, self)


def _choices(override: Override) -> list[str]:
    """An override with one value for each value that this one sweeps."""
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not override.is_discrete_sweep():
        raise HydraException(f"the sweep over {override.key_or_group} needs a list or a range of values")
    return [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]
