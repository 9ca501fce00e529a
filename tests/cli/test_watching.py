"""`--watch`, as a real process."""

import signal
import subprocess
import sys
import threading


def test_it_runs_again_on_each_change_until_ctrl_c(write):
    top = write(
        {
            "up/game/a.hoyle": 'use "../lib.hoyle"\nscenario "s" { expect fee == 1 }',
            "up/lib.hoyle": "const fee = 1",
        }
    )
    command = [sys.executable, "-m", "hoyle", "test", "up/game", "--watch", "--junit", "out.xml"]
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
            save("up/game/new/b.hoyle", 'scenario "t" {}')
            assert summary() == "Ran 2 scenarios: 2 passed"
            save("up/lib.hoyle", "const fee = 2")
            assert summary() == "Ran 2 scenarios: 1 passed, 1 failed"
            (top / "up/game/new").rename(top / "gone")
            assert summary() == "Ran 1 scenario: 0 passed, 1 failed"
            (top / "up").rename(top / "down")
            assert "there is no file, folder or pack" in summary()
            assert "there is no file, folder or pack" in (top / "out.xml").read_text()
            (top / "down").rename(top / "up")
            assert summary() == "Ran 1 scenario: 0 passed, 1 failed"
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read().strip(), process.wait()) == ("", 1)
        finally:
            guard.cancel()
            process.kill()
