# @package _global_
# The tag NOUN, beside UDPipe if that is installed.
defaults:
  - /protocol: [four_languages]

report: nouns
