"""Certificates for tests and benchmarks, signed through an intermediate, as real ones are."""

import subprocess


def make(certificate, key, name, *more, kind="ec", days=30):
    curve = ["-pkeyopt", "ec_paramgen_curve:P-256"] if kind == "ec" else []
    command = ["openssl", "req", "-x509", "-noenc", "-newkey", kind, *curve, "-days", str(days)]
    command += ["-subj", "/CN=" + name, "-out", certificate, "-keyout", key, *more]
    subprocess.run(command, check=True, capture_output=True)


class Authority:
    def __init__(self, folder):
        self.root, self.issuer = folder / "root.pem", folder / "issuer.pem"
        self.issuer_key, root_key = folder / "issuer-key.pem", folder / "root-key.pem"
        # From 3.13 on, Python refuses an authority that does not say what its key is for.
        usage = "-addext=keyUsage=critical,keyCertSign,cRLSign"
        make(self.root, root_key, "Test root", usage)
        make(self.issuer, self.issuer_key, "Test issuer", usage, "-CA", self.root, "-CAkey", root_key)

    def issue(self, folder, *hosts, files=("fullchain.pem", "privkey.pem"), **options):
        """Gives the paths of the chain and its key."""
        folder.mkdir(parents=True, exist_ok=True)
        chain, key = (folder / name for name in files)
        names = "subjectAltName=" + ",".join("DNS:" + host for host in hosts)
        extensions = ["-addext", names, "-addext", "basicConstraints=CA:FALSE"]
        # A server that watches the folder must not find the chain without its issuer.
        draft = folder / "draft"
        make(draft, key, hosts[0], "-CA", self.issuer, "-CAkey", self.issuer_key, *extensions, **options)
        draft.write_text(draft.read_text() + self.issuer.read_text())
        draft.replace(chain)
        return chain, key
