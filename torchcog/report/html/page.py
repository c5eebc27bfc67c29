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


def report_page(title: str, summary: str, script_name: str, data: dict[str, Any]) -> str:
    """The HTML of a report. Users' text reaches it only as data, and only its own script may run.

    Args:
        title: The page's heading.
        summary: A line below the heading.
        script_name: The file in this folder that draws the report. It runs after page.js.
        data: What that script finds in its variable `data`.
    """
    folder = files(__package__)
    script = "\n".join((folder / name).read_text("utf-8") for name in ("page.js", script_name))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _PAGE.format(
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        title=html.escape(title),
        summary=html.escape(summary),
        style=(folder / "page.css").read_text("utf-8"),
        script=script,
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
