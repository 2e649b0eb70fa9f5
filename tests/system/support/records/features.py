"""What a binary can store, by its own account. Nothing is ever left out because a call failed."""

import re
import tomllib

# Each is known by a command or a setting that came with it. The first release has none of them.
SIGNS = {
    "backup": "backup",
    "extra aliases": "tag",
    "first admin": "auth.oidc_client_id",
    "import": "import",
    "mail": "mail.url",
    "moderation": "ban",
    "postgres": "store.url",
    "scans": "scan.service",
    "second factors": "limits.user_without_factor_per_day",
    "shared reports": "share",
    "shards": "store.shard_urls",
    "stems": "limits.anonymous_total_per_hour",
    "yourls": "auth.encryption_key",
}


def output_of(linnet, *arguments):
    done = linnet.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def features_of(linnet):
    commands = re.findall(r"^  ([a-z]+)  ", output_of(linnet, "--help"), re.MULTILINE)
    sections = tomllib.loads(output_of(linnet, "config"))
    names = {*commands, *(f"{section}.{key}" for section, keys in sections.items() for key in keys)}
    assert {"serve", "http.listen"} <= names, f"The commands and settings were misread: {names}"
    return {feature for feature, sign in SIGNS.items() if sign in names}
