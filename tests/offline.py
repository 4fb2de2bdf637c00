#!/usr/bin/env python3
"""Runs a command where loopback is the only network: `offline.py COMMAND...`. Linux only."""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS = 0x8914
UP = 1

if __name__ == "__main__":
    if sys.argv[1] != "--inside":
        os.execvp("unshare", ["unshare", "--net", "--map-root-user", sys.executable, __file__, "--inside", *sys.argv[1:]])
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    os.execvp(sys.argv[2], sys.argv[2:])
