"""Raw text -> parsed Doc."""

DEFAULT_PARSER = "en_core_web_sm"
MAX_TEXT_CHARACTERS = 2_000_000

# Joins the trees that the parser found inside one written sentence.
RUN_ON = "run_on"
