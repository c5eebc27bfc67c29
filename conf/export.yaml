defaults:
  - common
  - wordlists
  - outputs
  - _self_
  - model: null

tree: nj # or upgma
expert: null # the column that the report compares the sets with; by default the list's own sets

# For the graph, whose links are found anew.
model: null
checkpoint: null
