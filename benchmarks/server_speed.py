"""The HTTP and MCP servers' rows for run.py. Both sides are warm."""

import contextlib
import os
import shutil
import subprocess
from functools import partial

import httpx2
import psutil
import trafilatura
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from measuring import OFFLINE_RULES, compare, family, new_children, program
from playwright.sync_api import sync_playwright

import mantis_core as mantis

PEER = "Playwright + trafilatura"


def rows(inputs, site):
    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules={OFFLINE_RULES}"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab = chromium.new_page()
        urls = {name: f"{site}/{path.name}" for name, path in inputs.items()}
        _read_with_playwright(tab, urls["small"])
        yield from _http_rows(inputs, urls, tab)
        yield from _mcp_rows(inputs, urls, tab)


def _read_with_playwright(tab, url):
    tab.goto(url, wait_until="networkidle")
    return trafilatura.extract(tab.content(), output_format="markdown", with_metadata=True)


def _shoot_with_playwright(tab, url):
    tab.goto(url, wait_until="networkidle")
    return tab.screenshot()


def _in_process(html, strategy):
    return mantis.to_markdown(mantis.from_html(html, strategy=strategy))


def _http_rows(inputs, urls, tab):
    with _http_server() as (http, processes):

        def call(method, path, **request):
            return lambda: http.request(method, path, **request).raise_for_status()

        call("GET", "/extract", params={"url": urls["small"]})()
        for name, path in inputs.items():
            html, url = path.read_bytes(), urls[name]
            peers = {"the library": partial(_in_process, html, "page")}
            yield from compare("HTTP: POST /extract", name, call("POST", "/extract", content=html), peers, processes)
            peers = {PEER: partial(_read_with_playwright, tab, url)}
            ours = call("GET", "/extract", params={"url": url})
            yield from compare("HTTP: GET /extract", name, ours, peers, processes, min_rounds=3)
        peers = {"Playwright": partial(_shoot_with_playwright, tab, urls["usual"])}
        yield from compare(
            "HTTP: GET /take", "usual", call("GET", "/take", params={"url": urls["usual"]}), peers, processes
        )


@contextlib.contextmanager
def _http_server():
    arguments = [program("mantis"), "serve", "--port", "0", "--allow-private"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, key = (server.stdout.readline().split()[-1] for _ in range(2))
            with httpx2.Client(base_url=url, headers={"X-Access-Key": key}, timeout=120) as http:
                yield http, partial(family, psutil.Process(server.pid))
        finally:
            server.terminate()


def _mcp_rows(inputs, urls, tab):
    processes = new_children()
    server = StdioServerParameters(command=program("mantis"), args=["mcp", "--allow-private"], env=os.environ)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            if result.is_error:
                raise RuntimeError(result.content)

        call("read_page", url=urls["small"])
        for name, path in inputs.items():
            html, url = path.read_text(), urls[name]
            peers = {"the library": partial(_in_process, html, "auto")}
            yield from compare("MCP: convert_html", name, partial(call, "convert_html", html=html), peers, processes)
            peers = {PEER: partial(_read_with_playwright, tab, url)}
            yield from compare(
                "MCP: read_page", name, partial(call, "read_page", url=url), peers, processes, min_rounds=3
            )
