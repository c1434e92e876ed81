"""The web app's server. It needs the `app` extra."""

from fastsketch.errors import import_extra

for _module in ("aiohttp", "filelock", "ifaddr", "platformdirs", "segno"):
    import_extra(_module, "app")

from fastsketch.pen.web.server import serve  # noqa: E402

__all__ = ["serve"]
