"""Stop an install at once where a library has no wheel, before it ends in a compiler's error."""

import platform
import sysconfig

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def lack(system: str, machine: str, macos: str) -> str | None:
    if system == "win-arm64":
        return "ale-py has no wheel for Python for ARM on Windows. Use the x64 build of Python"
    if macos and machine == "x86_64":
        return "ale-py has no wheel for Intel Macs. CHANGELOG.md names a release that runs there"
    if macos and int(macos.split(".")[0]) < 14:
        return "av needs macOS 14. CHANGELOG.md names a release that runs on macOS 13"
    return None


class PlatformCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, object]) -> None:
        if cause := lack(sysconfig.get_platform(), platform.machine(), platform.mac_ver()[0]):
            raise SystemExit(f"pgpong cannot be installed: {cause}.")
