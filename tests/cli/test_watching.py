"""`--watch`, as a real process."""

import signal
import subprocess
import sys
import threading


def test_it_runs_again_on_each_change_until_ctrl_c(write):
    top = write(
        {"game/a.hoyle": 'use "../lib.hoyle"\nscenario "s" { expect fee == 1 }', "lib.hoyle": "const fee = 1"}
    )
    command = [sys.executable, "-m", "hoyle", "test", "game", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        guard = threading.Timer(60, process.kill)
        guard.start()

        def save(name, text):
            write({"draft": text})
            (top / name).parent.mkdir(exist_ok=True)
            (top / "draft").replace(top / name)

        def summary():
            lines = []
            while (line := process.stdout.readline()) and "Watching" not in line:
                lines.append(line)
            return lines[-1].strip()

        try:
            assert summary() == "Ran 1 scenario: 1 passed"
            save("game/new/b.hoyle", 'scenario "t" {}')
            assert summary() == "Ran 2 scenarios: 2 passed"
            save("lib.hoyle", "const fee = 2")
            assert summary() == "Ran 2 scenarios: 1 passed, 1 failed"
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read().strip(), process.wait()) == ("", 1)
        finally:
            guard.cancel()
            process.kill()
