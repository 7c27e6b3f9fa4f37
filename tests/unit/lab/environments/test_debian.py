import os

from xcompat.lab.environments.debian import PACKAGE_LIST, finish_root


def test_a_root_is_finished_to_work_from_any_place(tmp_path):
    root = tmp_path / "root"
    for name in (
        "lib/triplet/ld.so",
        "usr/lib/triplet/openblas-pthread/libblas.so.3",
        "etc/hosts",
        "lib64/x",
    ):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(name)
    (root / "lib64/ld.so").symlink_to("/lib/triplet/ld.so")
    (root / PACKAGE_LIST).write_text("zlib1g_1%3a1.2_s390x.deb\nlock\npartial\nadduser_3.134_all.deb\n")
    finish_root(root)
    moved = root.rename(tmp_path / "moved")
    assert (moved / "lib64/ld.so").read_text() == "lib/triplet/ld.so"
    assert os.path.exists(moved / "usr/lib/triplet/libblas.so.3")
    assert (moved / PACKAGE_LIST).read_text() == "adduser 3.134\nzlib1g 1:1.2\n"


def test_drift_gives_a_new_fingerprint_and_a_warning(catalog_of):
    environment = catalog_of()["s390x-1.13"]
    recorded = environment.fingerprint()
    environment.folder.mkdir(parents=True)
    (environment.folder / ".xcompat-built").touch()
    installed = environment.folder / PACKAGE_LIST
    installed.write_text(environment.lock_path.read_text())
    assert (environment.fingerprint(), environment.warnings()) == (recorded, [])
    installed.write_text(installed.read_text().replace("\nlibc6 ", "\nlibc6 1:"))
    assert environment.fingerprint() != recorded
    assert "(libc6)" in environment.warnings()[0]
