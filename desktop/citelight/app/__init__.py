"""The Qt-free front that the window and the command line share."""
