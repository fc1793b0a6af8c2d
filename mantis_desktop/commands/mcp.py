"""`mantis mcp`."""

import argparse

from mantis_desktop.agents.service import Service, ServiceOptions
from mantis_desktop.commands.arguments import options_from


def run(arguments: argparse.Namespace) -> int:
    with Service(options_from(arguments, ServiceOptions)) as service:
        service.warm_up(browser=False)  # A client may keep this open all day and never read a page.
        from mantis_desktop.agents.mcp_server import create_server

        create_server(service).run("stdio")
    return 0
