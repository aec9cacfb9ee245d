"""Build build/function.zip for Lambda, try it, and check it against Lambda's size limit.

Run it with Python 3.13 on x86-64 Linux, which is what the functions run on: python3.13 deploy/build.py
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLATFORM = ("Linux", "x86_64", (3, 13))
WHEELS = [f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 35)] + ["manylinux2014_x86_64"]  # Amazon Linux 2023
MEGABYTE = 2**20
MAX_UNZIPPED = 250 * MEGABYTE

# No function loads these, and with them the package is over the limit.
UNUSED = (
    "bin",
    "facturx/xsd_and_schematron",  # E-invoices are read without a check against their schemas.
    "hf_xet*",
    "networkx/**/tests",
    "numpy/**/tests",
    "onnxruntime/capi/libonnxruntime.so*",
    "onnxruntime/transformers",
)
SERVICES = ("bedrock*", "lambda", "s3", "secretsmanager", "stepfunctions", "sts")

FETCH_MODEL = """
from adjudica.specialists import minilm
raise SystemExit(minilm.unavailable_reason())
"""
LOCATE_CALIBRATION = """
import sys, yaml
name = yaml.safe_load(open(sys.argv[1], "rb")).get("calibration")
print(name if isinstance(name, str) else "")
"""
TRY_OUT = """
import os, certifi, facturx, psycopg, strands.models.bedrock
import adjudica.aws.durable, adjudica.aws.handlers
from adjudica.aws.settings import client
from adjudica.engine.loading import by_name, load_all, split_names
from adjudica.rebooking import DEMO, rebook
from adjudica.router import Registry
from adjudica.workflow import Desk

by_name(each.domain() for each in load_all(split_names(os.environ["ADJUDICA_LOAD"])) if each.domain_class)
Registry.load(certifi.__path__[0] + "/../registry.yaml")
for service in ("bedrock-agentcore", "bedrock-runtime", "lambda", "s3", "secretsmanager", "stepfunctions"):
    client(service)
desk = Desk("sqlite:///try_out.db", Registry.embedded())
run = desk.commit(rebook(DEMO, engine=desk))
assert run.tally.done, "the demo booked nothing"
assert any(r.route == "minilm" and not r.reading.failure for e in run.examinations for r in e.reports), "no minilm"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--registry", type=Path, default=ROOT / "registry.yaml", help="the routes to deploy")
    parser.add_argument("--include", type=Path, action="append", default=[], help="a module or package of your own")
    parser.add_argument("--load", action="append", default=[], help="a domain to try in the package, as module:Class")
    parser.add_argument("--output", type=Path, default=ROOT / "build", help="the folder for function.zip")
    arguments = parser.parse_args()
    registry = arguments.registry.absolute()
    if (platform.system(), platform.machine(), sys.version_info[:2]) != PLATFORM:
        sys.exit("Run this with Python 3.13 on x86-64 Linux, so that the package can be tried before it is deployed.")
    if not registry.is_file():
        sys.exit(f"{registry} is not a file.")
    if absent := [path for path in arguments.include if not path.exists()]:
        sys.exit(f"{absent[0]} does not exist.")
    with tempfile.TemporaryDirectory() as temporary:
        package = Path(temporary, "package")
        install(package)
        add_model(package, Path(temporary, "hub"))
        add_registry(package, registry)
        for path in arguments.include:
            add_code(package, path.resolve())
        for path in package.rglob("*"):
            path.chmod(0o755)  # Lambda runs as another user.
        size = sum(path.stat().st_size for path in package.rglob("*") if path.is_file())
        if size > MAX_UNZIPPED:
            sys.exit(f"The package is {size / MEGABYTE:.0f} MB unzipped, and Lambda takes {MAX_UNZIPPED // MEGABYTE}.")
        try_out(package, arguments.load)
        archive = Path(shutil.make_archive(str(arguments.output.absolute() / "function"), "zip", package))
    zipped = archive.stat().st_size / MEGABYTE
    print(f"{archive}: {zipped:.0f} MB, and {size / MEGABYTE:.0f} MB unzipped of {MAX_UNZIPPED // MEGABYTE}")


def install(package: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]
    wheels = [f"--platform={name}" for name in WHEELS]
    subprocess.run([*pip, *wheels, "--target", package, "-c", "constraints.txt", ".[aws]"], cwd=ROOT, check=True)
    services = (path for path in (package / "botocore" / "data").iterdir() if path.is_dir())
    unused = [path for path in services if not any(map(path.match, SERVICES))]
    for path in unused + [path for pattern in UNUSED for path in package.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def add_model(package: Path, hub: Path) -> None:
    """The hub's cache links to its files, and a zip must hold the files themselves."""
    python(package, FETCH_MODEL, HF_HUB_CACHE=str(hub), HF_HUB_DISABLE_XET="1")
    for snapshots in hub.glob("models--*/snapshots"):
        shutil.copytree(snapshots, package / "models" / snapshots.relative_to(hub))


def add_registry(package: Path, registry: Path) -> None:
    shutil.copyfile(registry, package / "registry.yaml")
    if name := python(package, LOCATE_CALIBRATION, str(registry)).strip():
        if Path(name).name != name:
            sys.exit(f"Put {name} beside {registry}, and name it there without a folder.")
        shutil.copyfile(registry.with_name(name), package / name)


def add_code(package: Path, path: Path) -> None:
    if (package / path.stem).exists() or (package / f"{path.stem}.py").exists():
        sys.exit(f"The package has a module {path.stem} already. Rename {path}.")
    if path.is_dir():
        shutil.copytree(path, package / path.name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    else:
        shutil.copyfile(path, package / path.name)


def try_out(package: Path, domains: list[str]) -> None:
    """With the template's variables, and nothing to download or to write in the package."""
    before = set(package.rglob("*"))
    with tempfile.TemporaryDirectory() as cache:
        variables = {"HF_HUB_CACHE": str(package / "models"), "HF_HUB_OFFLINE": "1", "XDG_CACHE_HOME": cache}
        no_aws = {"AWS_ACCESS_KEY_ID": "none", "AWS_SECRET_ACCESS_KEY": "none", "AWS_EC2_METADATA_DISABLED": "true"}
        no_aws |= {"AWS_DEFAULT_REGION": "us-east-1", "AWS_ENDPOINT_URL": "http://127.0.0.1:9"}
        python(package, TRY_OUT, **variables, **no_aws, ADJUDICA_LOAD=" ".join(domains))
    if written := set(package.rglob("*")) - before:
        sys.exit(f"Trying out the package wrote {min(written)}, which would be read-only on Lambda.")


def python(package: Path, script: str, *arguments: str, **variables: str) -> str:
    """Run a script that can import only the package and the standard library, and return what it prints."""
    environment = os.environ | variables | {"PYTHONPATH": str(package)}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-S", "-B", "-c", script, *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit("The package does not work; the cause is above.")
    return done.stdout


if __name__ == "__main__":
    main()
