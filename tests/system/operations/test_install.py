import os
import subprocess

import pytest

pytestmark = pytest.mark.embedded


def test_an_installed_copy_serves_with_its_own_files(linnet, tmp_path):
    prefix = tmp_path / "elsewhere"
    subprocess.run(["cmake", "--install", linnet.binary.parent, "--prefix", prefix], check=True)
    linnet.binary = prefix / "bin/linnet"
    assert f'country_database = "{prefix}/share/linnet/countries.mmdb"' in linnet.run("config").stdout
    server = linnet.serve()
    assert server.visit("app/").status == 200
    assert "countries will be unknown" not in server.log()
    manual = (prefix / "share/man/man1/linnet.1").read_text()
    assert ".SS linnet links edit" in manual and r"\fB\-\-base\-url\fR \fIURL\fR" in manual

    def complete(*words):
        script = (
            'source "$0"; COMP_WORDS=(linnet "$@"); COMP_CWORD=$#; _linnet linnet; echo "${COMPREPLY[@]}"'
        )
        command = ["bash", "-c", script, prefix / "share/bash-completion/completions/linnet", *words]
        path = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
        return subprocess.check_output(command, env=path, text=True).split()

    assert complete("s") == ["serve", "shorten", "stats", "share"]
    assert sorted(complete("links", "e")) == ["edit", "edit-all", "erase-clicks"]
    assert complete("serve", "--threads", "2", "--b") == ["--base-url"]
    assert complete("import", "") == []
