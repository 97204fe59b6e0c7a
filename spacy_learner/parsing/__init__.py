"""Raw text -> parsed Doc."""

DEFAULT_PARSER = "en_core_web_sm"

# Joins the trees that the parser found inside one written sentence.
RUN_ON = "run_on"
