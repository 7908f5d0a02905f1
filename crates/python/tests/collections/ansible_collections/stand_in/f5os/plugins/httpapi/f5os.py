"""Answers `send_request` as the httpapi plugin of F5's F5OS collection does."""

import json
from urllib.error import HTTPError

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.httpapi import HttpApiBase

DOCUMENTATION = """
name: f5os
short_description: A stand-in for tests
description: Logs in once with a password, and then sends a token.
"""


class HttpApi(HttpApiBase):
    def login(self, username, password):
        reply = self.send_request(method="GET", path="/restconf/data/openconfig-system:system/aaa")
        tokens = [v for k, v in reply.get("headers", {}).items() if k.lower() == "x-auth-token"]
        if not tokens:
            raise AnsibleConnectionFailure(f"the login got HTTP {reply['code']}")
        self.connection._auth = {"X-Auth-Token": tokens[0]}

    def update_auth(self, response, response_text):
        return None

    def handle_httperror(self, error):
        return False

    def send_request(self, *, method, path, headers=None, payload=None):
        # As a proxy on the way might.
        if path.endswith("=404"):
            return {"code": 404, "contents": "Not Found"}
        body = None if payload is None else json.dumps(payload)
        try:
            reply, text = self.connection.send(path, body, method=method, headers=headers or {})
        except HTTPError as error:
            contents = json.load(error)
            if "errors" in contents:
                contents = "\n".join(it["error-message"] for it in contents["errors"]["error"])
            return {"code": error.code, "contents": contents}
        return {
            "code": reply.getcode(),
            "contents": json.loads(text.getvalue() or "{}"),
            "headers": dict(reply.getheaders()),
        }
