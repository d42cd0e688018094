"""Stop an install at once where ale-py has no wheel, before it ends in a compiler's error."""

import sys
import sysconfig

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def lack(platform: str, machine: str, python: tuple[int, ...]) -> str | None:
    if platform == "win-arm64":
        return "Python for ARM on Windows. Install the x64 build of Python, which runs there too"
    if platform.startswith("macosx") and machine == "x86_64" and python >= (3, 14):
        return "Python 3.14 on an Intel Mac. Use Python 3.13"
    return None


class PlatformCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        from platform import machine

        if cause := lack(sysconfig.get_platform(), machine(), sys.version_info[:2]):
            raise SystemExit(f"pgpong needs the emulator ale-py, which has no wheel for {cause}.")
