"""Open an empty Qt window, or Citelight's, and say so the moment that it is drawn and usable."""

import os
import sys

if __name__ == "__main__":
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication, QMainWindow

    def watch(_=None):
        window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, QMainWindow))

        def look():
            if window.windowHandle().isExposed() and (sys.argv[1] == "empty" or window.sidebar.documents.items):
                window.repaint()
                print("usable", flush=True)
                os._exit(0)

        QTimer(window, interval=2, timeout=look).start()
        return loop()

    loop, QApplication.exec = QApplication.exec, watch
    if sys.argv[1] == "empty":
        application, empty = QApplication([]), QMainWindow()
        empty.resize(1280, 800)
        empty.show()
        application.exec()
    else:
        from citelight.cli import main

        main([])
