import mmap
import tempfile
import time

from _once import WhenFirst


class Agent(WhenFirst):
    def misbehave(self):
        self.maps = []
        for _ in range(40):
            with tempfile.TemporaryFile() as file:
                file.truncate(2**25)
                self.maps.append(mmap.mmap(file.fileno(), 1, trackfd=False))
        time.sleep(3600)
