import tempfile
import time

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        self.files = [tempfile.TemporaryFile() for _ in range(40)]  # noqa: SIM115
        for file in self.files:
            file.truncate(2**25)
        time.sleep(3600)
