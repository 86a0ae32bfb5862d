"""A virtual environment into which a test may install."""

import json
import site
import subprocess
import venv
from pathlib import Path


class Environment:
    """A new virtual environment. It borrows this one's packages, so that nothing is downloaded."""

    def __init__(self, folder):
        # A copy of the interpreter would not find the libraries that lie beside the original.
        builder = venv.EnvBuilder(with_pip=True, symlinks=True)
        builder.create(folder)
        self.folder, self.executable = folder, builder.ensure_directories(folder).env_exe
        self.packages = Path(
            self.python(
                "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"
            ).stdout.strip()
        )
        borrowed = (f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
        (self.packages / "borrowed.pth").write_text("".join(borrowed))

    def python(self, *arguments):
        command = [self.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def fetch(self, source, config="", *arguments):
        (path := self.folder / "config.toml").write_text(config)
        done = self.python(
            "-v", "-m", "pagewell", "fetch", source, "--json", "--config", path, *arguments
        )
        return json.loads(done.stdout), done.stderr
