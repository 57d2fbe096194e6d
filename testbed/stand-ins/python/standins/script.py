"""Reads the script that a prompt carries. `script.ts` defines the language."""

import base64
import json
import re

MARKER = re.compile(r"@script:([\w-]*);")


def read_script(prompt, defaults):
    """The prompt's last script over `defaults`, with this turn's reply as its `say`."""
    script, rest = dict(defaults), prompt
    markers = list(MARKER.finditer(prompt))
    if markers:
        script.update(json.loads(base64.urlsafe_b64decode(markers[-1][1] + "==")))
        rest = prompt[markers[-1].end() :]
    for reply in script.get("replies", []):
        if reply["when"] in rest:
            script["say"] = reply["say"]
    return script
