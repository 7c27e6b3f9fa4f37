import shutil
import subprocess

import pytest

from xcompat.lab.runners.forwarding_dll import forwarding_dll


@pytest.mark.skipif(not shutil.which("objdump"), reason="binutils is not installed")
def test_binutils_reads_the_export(tmp_path):
    path = tmp_path / "small.dll"
    path.write_bytes(forwarding_dll("small.dll", "Random", "advapi32.SystemFunction036"))
    listed = subprocess.run(["objdump", "-p", path], capture_output=True, text=True)
    if "pei-x86-64" not in subprocess.check_output(["objdump", "--info"], text=True):
        pytest.skip("this objdump reads no Windows files")
    assert "Forwarder RVA -- advapi32.SystemFunction036" in listed.stdout
    assert "] Random" in listed.stdout or " Random\n" in listed.stdout
