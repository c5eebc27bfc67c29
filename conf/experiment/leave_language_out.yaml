# @package _global_
# Every language of `ud`, tagged with networks that have not seen it. Add unseen=family to leave out its kin too.
defaults:
  - override /model: transfer

data: ud

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      lang: "af,ar,cop,cs,cy,de,en,es,eu,fa,fi,fr,ga,ha,he,hi,hu,id,it,ja,lg,lv,mt,pt,ro,ru,rw,si,sv,sw,ta,tr,\
        ug,ur,vi,wo,yo,zh,zu"
