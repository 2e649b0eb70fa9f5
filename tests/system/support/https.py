"""Talks to a server's secure port, as a browser that trusts one root does."""

import ssl
from contextlib import suppress

from harness import Server

# OpenSSL's X509_V_FLAG_NO_CHECK_TIME, for which Python has no name.
NO_CHECK_TIME = 0x200000


def context_for(root, checks_name=True, checks_time=True):
    context = ssl.create_default_context(cafile=root)
    context.check_hostname = checks_name
    if not checks_time:
        context.verify_flags |= NO_CHECK_TIME
    return context


class OverTls(Server):
    """A running server, as it is reached at https://HOST. `checks` are those of `context_for`."""

    def __init__(self, server, host, root, **checks):
        vars(self).update(vars(server))
        vars(self).pop("dial", None)
        self.host, self.context = host, context_for(root, **checks)
        self.plain = server

    def dial(self):
        with self.plain.dial((self.address[0], self.secure_port)) as connection:
            return self.context.wrap_socket(connection, server_hostname=self.host)

    def request(self, method, path, body=None, headers=None):
        return super().request(method, path, body, {"Host": self.host} | (headers or {}))

    def certificate(self):
        """In PEM form, or None if the handshake fails or the certificate is not trusted."""
        with suppress(ssl.SSLError, ConnectionError), self.dial() as connection:
            return ssl.DER_cert_to_PEM_cert(connection.getpeercert(binary_form=True))
