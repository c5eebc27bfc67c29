# @package _global_
# Whether perplexity or typology picks a good parent (section 5.1).
defaults:
  - /protocol: [four_languages]

report: correlations
