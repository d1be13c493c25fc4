"""One JSON request to one address. Slow to import, so no hook does."""

import ipaddress
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from lorehooks import __version__


def request(method: str, url: str, token: str, data: object, timeout: float) -> urllib3.BaseHTTPResponse:
    """Neither repeats nor follows a redirect. Raises urllib3's HTTPError where no answer comes."""
    headers = {"Accept": "application/json", "User-Agent": f"lorehooks/{__version__}"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with _pool_for(url) as pool:
        return pool.request(method, url, json=data, headers=headers, timeout=timeout, retries=False)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _pool_for(url: str) -> urllib3.PoolManager:
    proxy = getproxies().get(urlsplit(url).scheme)
    if not proxy or is_loopback(url) or proxy_bypass(urlsplit(url).netloc):
        return urllib3.PoolManager()
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(address.auth) if address.auth else None)
    return urllib3.ProxyManager(address._replace(auth=None).url, proxy_headers=login)
