"""From a URL, as a user types it, to the way to reach it."""

import re
from urllib.request import getproxies, proxy_bypass

import httpx

from battlepy.common.errors import LoadError
from battlepy.common.loopback import is_loopback
from battlepy.rest.protocol import GAMES

IDLE_SECONDS = 1.0
"""Less than servers keep an idle connection, so that none is closed just as we send on it."""
_HOST_NAME = re.compile(rb"[\w-]{1,63}(\.[\w-]{1,63})*\.?")


def base_url(spec: str) -> httpx.URL:
    """Where the protocol's paths start. A URL that goes on to the first of them will do too."""
    if len(spec.split()) > 1:
        raise LoadError(f"a URL takes no argstring. Give {spec.split()[0]} alone.")
    url = _parsed(spec.rstrip("/").removesuffix(GAMES))
    if url is None or "?" in spec or "#" in spec:
        raise LoadError(f"{spec} is not the URL of an agent. Write it like http://127.0.0.1:8000.")
    if url.userinfo:
        raise LoadError(
            f"the URL of {url.host} holds a user name or password, which results and reports "
            "would show. Leave it out."
        )
    return url


def transport_to(url: httpx.URL) -> httpx.HTTPTransport:
    """A bare transport, not a client: it follows no redirect and keeps no cookie."""
    try:
        return httpx.HTTPTransport(
            # Loading the certificates takes as long as a game, and plain HTTP has no use for them.
            verify=url.scheme == "https",
            proxy=_proxy_for(url),
            limits=httpx.Limits(keepalive_expiry=IDLE_SECONDS),
        )
    except (httpx.InvalidURL, ValueError, ImportError, OSError) as error:
        raise LoadError(
            f"the proxy or certificate settings for {url} cannot be used ({type(error).__name__}). "
            f"Check {url.scheme.upper()}_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def _parsed(text: str) -> httpx.URL | None:
    """httpx lets through hosts and ports that the socket would raise on."""
    try:
        url = httpx.URL(text)
        is_host = url.host and (":" in url.host or _HOST_NAME.fullmatch(url.raw_host))
    except httpx.InvalidURL, ValueError:
        return None
    return url if is_host and (url.port or 0) in range(2**16) else None


def _proxy_for(url: httpx.URL) -> str | None:
    # To a proxy, loopback would mean its own machine.
    if is_loopback(url.host) or url.host in ("0.0.0.0", "::") or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
