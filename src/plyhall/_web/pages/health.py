"""What monitoring asks for."""

from collections.abc import Iterator

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from plyhall._addresses import is_loopback
from plyhall._hall.hall import Hall

router = APIRouter(include_in_schema=False)


class _HallCollector(Collector):
    """Reads the hall's own counts when asked, so that a move costs nothing here."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    def collect(self) -> Iterator[Metric]:
        hall, store = self._hall, self._hall.store
        yield GaugeMetricFamily("plyhall_connections", "Open connections.", len(hall.connections))
        yield GaugeMetricFamily("plyhall_players", "Accounts logged in.", len(hall.presence.names()))
        yield GaugeMetricFamily("plyhall_matches", "Matches in progress.", len(hall.tables))
        yield GaugeMetricFamily("plyhall_matches_set_aside", "Matches that do not replay.", len(hall.tables.set_aside))
        yield GaugeMetricFamily("plyhall_store_up", "1 while commits go through in time.", not store.trouble)
        yield CounterMetricFamily("plyhall_commits", "Group commits.", store.commits)
        yield CounterMetricFamily("plyhall_entries", "Moves and other log entries stored.", store.entries)
        yield CounterMetricFamily("plyhall_dropped_changes", "Faulty writes.", store.writer.dropped_changes)


@router.get("/healthz")
async def health(request: Request) -> Response:
    hall: Hall = request.app.state.hall
    report = {"store": hall.store.trouble or "ok", "set_aside": sorted(hall.tables.set_aside)}
    return JSONResponse(report, 200 if hall.store.trouble in ("", "slow") else 503)


def _is_local(request: Request) -> bool:
    """Straight from this machine, and not from a visitor through a proxy on it."""
    if any(name in ("forwarded", "via", "x-real-ip") or name.startswith("x-forwarded-") for name in request.headers):
        return False
    return bool(request.client and is_loopback(request.client.host) and is_loopback(request.url.hostname or ""))


async def _has_administrators_token(request: Request) -> bool:
    accounts = request.app.state.hall.accounts
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    holder = scheme.lower() == "bearer" and await accounts.tokens.holder(token)
    return bool(holder and accounts.is_admin(holder.name))


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    if not (_is_local(request) or await _has_administrators_token(request)):
        raise HTTPException(403, "this is for the server's own machine, or for an administrator's bot token")
    registry = CollectorRegistry()
    registry.register(_HallCollector(request.app.state.hall))
    ProcessCollector(registry=registry)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
