"""A page that holds its style, script and data, and loads nothing."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from typing import Any

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<header><h1>{title}</h1><p id="summary">{summary}</p><nav aria-label="Views"></nav></header>
<main><noscript>This report needs JavaScript.</noscript></main>
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def page(title: str, summary: str, script_name: str, data: dict[str, Any]) -> str:
    """Users' text reaches the page only as data, and only the page's own script may run."""
    style, *scripts = (
        (files(__package__) / x).read_text("utf-8") for x in ("page.css", "page.js", script_name)
    )
    script = "\n".join(scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _PAGE.format(
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        title=html.escape(title),
        summary=html.escape(summary),
        style=style,
        script=script,
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
