"""Hands mail to the SMTP server that the operator has named."""

import re
import smtplib
import ssl
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from plyhall._addresses import is_loopback
from plyhall._errors import PlyhallError, quoted

_ADDRESS = re.compile(r"[A-Za-z0-9_%+'-]+(?:\.[A-Za-z0-9_%+'-]+)*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*")
_PORTS = {"smtp": 587, "smtps": 465}
_PATIENCE_SECONDS = 20


def check_address(text: str) -> str:
    if len(text) > 254 or not _ADDRESS.fullmatch(text):
        raise PlyhallError("{text} is not a mail address such as ann@example.org", text=quoted(text))
    return text


@dataclass(frozen=True)
class Smtp:
    url: str = field(repr=False)  # it may hold a password
    sender: str
    site: str
    """The address of the pages, for links. A request's `Host` could name any site."""

    def __post_init__(self) -> None:
        try:
            place = urlsplit(self.url)
            is_right = place.scheme in _PORTS and place.hostname and place.port != 0
        except ValueError:
            is_right = False
        if not is_right:
            raise PlyhallError("--smtp is smtp://[USER:PASSWORD@]HOST[:PORT], or the same with smtps://")
        if not (self.sender and re.fullmatch(r"https?://[!-~]+", self.site)):
            raise PlyhallError("--smtp needs --mail-from, and --site-url such as https://club.example.org")
        check_address(self.sender)

    def link(self, path: str) -> str:
        return self.site.rstrip("/") + path

    def send(self, address: str, subject: str, text: str) -> None:
        """It blocks. Raises OSError. Only a server on this machine is spoken to without TLS."""
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = self.sender, address, subject
        mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain=self.sender.partition("@")[2])
        mail["Auto-Submitted"] = "auto-generated"
        mail.set_content(text, cte="quoted-printable")
        place, context = urlsplit(self.url), ssl.create_default_context()
        host, port = str(place.hostname), place.port or _PORTS[place.scheme]
        with (
            smtplib.SMTP_SSL(host, port, timeout=_PATIENCE_SECONDS, context=context)
            if place.scheme == "smtps"
            else smtplib.SMTP(host, port, timeout=_PATIENCE_SECONDS)
        ) as server:
            if place.scheme == "smtp" and not is_loopback(host):
                server.starttls(context=context)
            if place.username:
                server.login(unquote(place.username), unquote(place.password or ""))
            server.send_message(mail)
