"""What a student's code can see: the command that starts the runner inside bubblewrap."""

import os
import shutil
import site
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from mlgrader.errors import ClassroomError

GRADER = Path(__file__).resolve().parents[1]
PACKAGE = GRADER.with_name("mlcourse")
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
HOME = "/home/student"
DISK = 256 * 2**20
ISOLATION = [
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"),
]
NO_SANDBOX = "there is no sandbox for the students' code"
INSTALL = (
    "On Linux, install version 0.8 or later (sudo apt install bubblewrap). Or pass --no-sandbox, "
    "which lets that code read and change all that you can."
)
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR = """AppArmor lets only listed programs make a sandbox. To list bubblewrap, run this once:

sudo tee /etc/apparmor.d/bwrap <<'END'
abi <abi/4.0>,
profile bwrap {program} flags=(unconfined) {{
  userns,
}}
END
sudo apparmor_parser --replace /etc/apparmor.d/bwrap"""


@dataclass(frozen=True)
class Limits:
    """What one submission may use: processor seconds for a statement, and gigabytes in all."""

    seconds: float
    gigabytes: float

    @property
    def patience(self) -> float:
        """Seconds by the clock for a statement: more, since the machine may be busy."""
        return 3 * self.seconds + 2

    @property
    def hasty(self) -> "Limits":
        """A tenth of the time, for what may well be scratch work that never ends."""
        return Limits(min(self.seconds, max(self.seconds / 10, 1)), self.gigabytes)

    @property
    def memory(self) -> int:
        return int(self.gigabytes * 2**30)


@dataclass(frozen=True)
class Sandbox:
    """How to start a runner.

    ``stage/files`` is copied to its working folder, ``stage/downloads`` holds the data sets,
    and the ``private`` paths stay hidden even when they lie inside a folder that Python needs.
    """

    stage: Path
    limits: Limits
    private: tuple[Path, ...]
    enabled: bool = True

    def start(self, job: str, scratch: str) -> subprocess.Popen[bytes]:
        """Start a runner on a job. It works in `scratch` only if the sandbox is not enabled."""
        home, memory = HOME if self.enabled else scratch, str(self.limits.memory)
        runner = sys.executable, "-Pm", "mlgrader.runner", job, self.stage / "files"
        return subprocess.Popen(
            [*(self._bubblewrap() if self.enabled else []), *map(str, runner), memory],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=scratch,
            env=self._environment(home),
            start_new_session=True,
        )

    def _environment(self, home: str) -> dict[str, str]:
        """Built from nothing, so that no secret of the instructor's is passed on."""
        threads = ("OMP", "OPENBLAS", "MKL")
        return {
            "HOME": home,
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join(map(str, [PACKAGE.parent, *_user_packages()])),
            "PYTHONHASHSEED": "0",
            "PYTHONWARNINGS": "ignore",
            "PIP_NO_INDEX": "1",  # so that `!pip install` fails at once, and changes nothing
            "PIP_DRY_RUN": "1",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "MPLCONFIGDIR": f"{home}/.matplotlib",
            "MLCOURSE_DATA": str(self.stage / "downloads"),
        } | {f"{library}_NUM_THREADS": "1" for library in threads}

    def _bubblewrap(self) -> list[str]:
        data = sum(path.stat().st_size for path in (self.stage / "files").rglob("*"))
        command = [shutil.which("bwrap") or "bwrap", *ISOLATION]
        for folder, size in ((HOME, DISK + data), ("/tmp", DISK), ("/dev/shm", DISK // 16)):
            command += ["--size", str(size), "--tmpfs", folder]
        shown = {*map(Path, SYSTEM), *_python(), PACKAGE, GRADER, self.stage}
        private = {path.resolve() for path in self.private} - shown
        hidden = {path for path in private if not shown.isdisjoint(path.parents) and path.exists()}
        read_only = ["/dev", "/"]
        for path in sorted(shown | hidden):  # a folder comes before what it holds
            if path in shown:
                command += ["--ro-bind-try", str(path), str(path)]
            elif path.is_dir():
                command += ["--tmpfs", str(path)]
                read_only.insert(0, str(path))
            else:
                command += ["--ro-bind", os.devnull, str(path)]
        for folder in read_only:
            command += ["--remount-ro", folder]
        return [*command, "--chdir", HOME]


def require_bubblewrap() -> None:
    """Refuse to go on where the sandbox cannot be made, and say how to mend that."""
    program = shutil.which("bwrap")
    if not program:
        raise ClassroomError(f"{NO_SANDBOX}: bubblewrap is not installed. {INSTALL}")
    trial = [program, "--ro-bind", "/", "/", *ISOLATION, "true"]
    result = subprocess.run(trial, capture_output=True, text=True)
    if result.returncode:
        restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
        advice = APPARMOR.format(program=os.path.realpath(program)) if restricted else INSTALL
        raise ClassroomError(
            f"{NO_SANDBOX}: bubblewrap cannot run here ({result.stderr.strip()}). {advice}"
        )


def _python() -> list[Path]:
    """The interpreter and its libraries, but not the folders round them."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    return [prefix / part for prefix in prefixes for part in parts] + _user_packages()


def _user_packages() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []
