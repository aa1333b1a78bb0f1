"""The base Flask application, which serves pages only to the local user who started it."""

import logging
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from flask import Flask, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from ..model.errors import UsageError, log_internal_error
from ..reports.html import answers
from ..reports.html.rendering import CONTENT_SECURITY_POLICY, render_template

LOOPBACK_HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 1_000_000
SECURITY_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class LocalSite(Flask):
    """Requires a token in every URL, since a cookie would also be sent to other local ports.

    A subclass adds the routes, which must include an endpoint named "home".
    """

    def __init__(self) -> None:
        super().__init__(__name__, static_folder=None)
        self.token = secrets.token_urlsafe(24)
        # Other users can read the browser's command line, so it receives a single-use token.
        self.launch_token: str | None = secrets.token_urlsafe(24)
        self.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
        self.before_request(self.authorize_request)
        self.after_request(add_security_headers)
        self.url_defaults(lambda endpoint, values: values.update(token=self.token))
        self.register_error_handler(Exception, handle_request_error)

    def authorize_request(self) -> ResponseReturnValue | None:
        is_local = request.host.rpartition(":")[0] in (LOOPBACK_HOST, "localhost")
        is_same_origin = request.origin in (None, f"http://{request.host}")
        fetch_site = request.headers.get("Sec-Fetch-Site", "none")
        if not (is_local and is_same_origin and fetch_site in ("none", "same-origin")):
            abort(403, "Only this machine's own pages are served.")
        if (token := request.args.get("token", "")) == self.launch_token:
            self.launch_token = None
            return redirect(url_for("home"))
        if not secrets.compare_digest(token.encode(), self.token.encode()):
            abort(403, "Use the whole address that was printed, with its token.")
        return None

    def serve(self, port: int, open_browser: bool, announce_url: Callable[[str], None]) -> None:
        """Serve until interrupted by Ctrl-C. If `port` is 0, any free port is used."""
        try:
            listener = socket.create_server((LOOPBACK_HOST, port))
        except OSError as error:
            raise UsageError(f"Port {port} cannot be used: {error.strerror}.") from None
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # its access log has the token
        with listener, suppress(KeyboardInterrupt):
            server = make_server(LOOPBACK_HOST, port, self, threaded=True, fd=listener.fileno())
            url_prefix = f"http://{LOOPBACK_HOST}:{listener.getsockname()[1]}/?token="
            announce_url(url_prefix + self.token)
            if open_browser:
                launch_url = f"{url_prefix}{self.launch_token}"
                Thread(target=webbrowser.open, args=[launch_url], daemon=True).start()
            server.serve_forever()


def render_page(template_name: str, **context: Any) -> str:
    """Render a template that may use `url_for` and the fragments in the `answers` module."""
    return render_template(template_name, url_for=url_for, answers=answers, **context)


def handle_request_error(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, UsageError):
        return render_page("error.html", message=str(error), home_url=url_for("home")), 400
    # The request may not have been authorized, so this page has no URL that reveals the token.
    return render_page("error.html", message=log_internal_error(error), home_url=None), 500


def add_security_headers(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    return response
