"""Give the manifest and the version resource that Windows reads from inside the program."""

from typing import Any

from distribution.project import VERSION

CONSOLE = "citelight-console"
"""This is the program with a console. It is installed as citelight.com, which a prompt prefers to citelight.exe."""

# Chroma's index opens its files in the system's code page, which may not be able to spell the user's name.
MANIFEST = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <activeCodePage xmlns="http://schemas.microsoft.com/SMI/2019/WindowsSettings">UTF-8</activeCodePage>
      <longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
    </windowsSettings>
  </application>
</assembly>"""


def version() -> Any:
    """Return the version resource. Its description is the name that "Open with" and the Task Manager show."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    names = {"FileDescription": "Citelight", "ProductName": "Citelight", "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in names.items()])
    english_in_unicode = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), english_in_unicode])
