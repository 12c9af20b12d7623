"""Tell a file that OneDrive, iCloud or the like keeps only online. Opening one would download it."""

import os
import stat

from citelight.system.translation import tr

_RECALL_ON_OPEN, _RECALL_ON_DATA_ACCESS = 0x40000, 0x400000
_DATALESS = 0x40000000

ONLY_ONLINE = tr("It is kept only in the cloud, and Citelight downloads no files. Choose to keep it on this computer.")


def is_placeholder(about: os.stat_result) -> bool:
    on_windows = stat.FILE_ATTRIBUTE_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_DATA_ACCESS
    return bool(getattr(about, "st_file_attributes", 0) & on_windows or getattr(about, "st_flags", 0) & _DATALESS)
