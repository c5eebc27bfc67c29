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
class OneProcessSweeperConf:
    _target_: str = "hydra_plugins.torchcog_sweeper.OneProcessSweeper"
    params: dict[str, str] = field(default_factory=dict)
    grids: list[dict[str, str]] = field(default_factory=list)  # each is swept in turn, on top of `params`


ConfigStore.instance().store("one_process", OneProcessSweeperConf, group="hydra/sweeper", provider="torchcog")


class OneProcessSweeper(Sweeper):
    def __init__(self, params: dict[str, str], grids: list[dict[str, str]]) -> None:
        self.grids = [{**params, **grid} for grid in grids or [{}]]

    def setup(self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig) -> None:
        self.context, self.loader = hydra_context, hydra_context.config_loader
        self.task: Callable[..., Any] = task_function
        self.master = config

    def sweep(self, arguments: list[str]) -> None:
        for grid in self.grids:
            self._sweep_grid([f"{key}={value}" for key, value in grid.items()] + arguments)

    def launch(self, work: Callable[[int], Any], jobs: list[int], folder: Path) -> list[Any]:
        """What `work` returns for each job, in the launcher's processes. Their logs go to `folder`."""
        self.master.hydra.sweep.dir = place = str(folder.absolute())
        shared = f"hydra.sweep.dir={QuotedString(place, Quote.single).with_quotes()}"
        launcher = Plugins.instance().instantiate_launcher(
            self.context, lambda config: work(config.job), self.master
        )
        return [done.return_value for done in launcher.launch([[f"+job={job}", shared] for job in jobs], 0)]

    def _sweep_grid(self, arguments: list[str]) -> None:
        has_launcher = not self.master.hydra.launcher._target_.endswith(".BasicLauncher")
        parser = OverridesParser.create(self.loader)
        given = parser.parse_overrides(arguments)
        overrides = {override.get_key_element(): override for override in given}
        if endless := [
            key for key, o in overrides.items() if o.is_sweep_override() and not o.is_discrete_sweep()
        ]:
            raise HydraException(f"the sweep over {endless[0]} needs a list or a range of values")

        # Composing takes a tenth of a second, so jobs that differ only in numbers share a composition.
        composed: dict[tuple[str, ...], DictConfig] = {}
        numeric = {key for key in overrides if type(self.master.get(key, None)) in (int, float)}
        for texts in self._jobs(overrides):
            shared = tuple(_choices(overrides[key])[0] if key in numeric else texts[key] for key in texts)
            if shared not in composed:
                composed[shared] = self.loader.load_sweep_config(self.master, list(shared))
                HydraConfig.instance().set_config(composed[shared])
            config = OmegaConf.masked_copy(
                composed[shared], [str(k) for k in composed[shared] if k != "hydra"]
            )
            for key in numeric & set(texts):
                config[key] = parser.parse_override(texts[key]).value()
            self.task(config, self.launch if has_launcher else None)

    def _jobs(self, overrides: dict[str, Override]) -> list[dict[str, str]]:
        """Every combination. Of several models, each takes only the settings that it has."""
        models = _choices(overrides["model"]) if "model" in overrides else []
        keys = {
            model: set(self.loader.load_sweep_config(self.master, [model])) for model in models if models[1:]
        }
        foreign = {model: set().union(*keys.values()) - own for model, own in keys.items()}
        jobs = {}
        for job in product(*map(_choices, overrides.values())):
            texts = dict(zip(overrides, job, strict=True))
            own = {
                key: text for key, text in texts.items() if key not in foreign.get(texts.get("model", ""), ())
            }
            jobs[tuple(own.values())] = own
        return list(jobs.values())


def _choices(override: Override) -> list[str]:
    if not override.is_sweep_override():
        return [str(override.input_line)]
    return [f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()]
