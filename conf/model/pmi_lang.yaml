_target_: torchcog.cognates.models.pmi_lang.model.PMILang
