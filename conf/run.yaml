# Settings of train.py and evaluate.py.
defaults:
  - common
  - wordlists
  - corpora
  - _self_

data: sample # a registry name or a path
out: null # runs/DATE-TIME
report: null # a table of the papers' kind; see docs/settings.md

# torchcog writes a run's folder itself, whole or not at all, so Hydra writes nothing.
hydra:
  output_subdir: null
  run:
    dir: .
  help:
    template: |
      Change settings with key=value. To sweep, add -m and give lists: -m m=32,256 alpha=0.5,0.7

      $APP_CONFIG_GROUPS
      Settings:

      $CONFIG
