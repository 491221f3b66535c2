"""What the routes of a server of tables share: who is asking, and the links that they are given."""

from typing import Annotated, Any

from fastapi import Request

from arena.seats.guard import bearer
from arena.seats.refusal import Refusal
from arena.web.hosted_table import HostedTable
from arena.web.table_store import LinkKind, TableStore


def tables_of(request: Request) -> TableStore:
    tables: TableStore = request.app.state.tables
    return tables


def as_host(request: Request) -> TableStore:
    tables, token = tables_of(request), bearer(request.headers)
    if tables.is_host(token):
        tables.requests.take()
        return tables
    if grant := request.app.state.access.grant(token):
        grant.requests.take()
        raise Refusal(403, "not_host", "Only the host can do this.")
    raise Refusal(401, "unknown_token", "Send the host's token as `Authorization: Bearer TOKEN`.")


def base_url(request: Request) -> str:
    return tables_of(request).public_url or f"{request.url.scheme}://{request.headers['host']}"


Host = Annotated[TableStore, as_host]
HostsTable = Annotated[HostedTable, lambda request: as_host(request).find(request.path_params["table_id"])]
BaseUrl = Annotated[str, base_url]


def link_to(request: Request, seat: int | None, token: str, page: str = "/table") -> dict[str, Any]:
    """The token goes after `#`, which browsers never send, so it stays out of every log."""
    return {"seat": seat, "token": token, "url": f"{base_url(request)}{page}#{token}"}


def renewed_link(request: Request, table: HostedTable, link: LinkKind) -> dict[str, Any]:
    token = tables_of(request).new_link(table, link)
    made = link_to(
        request, link if isinstance(link, int) else None, token, "/join" if link == "join" else "/table"
    )
    return {**made, "renewals": table.stored.renewals[str(link)]}
