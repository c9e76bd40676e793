#!/usr/bin/python3
"""Calls the C library as another language does, knowing only the leading fields of each struct.

Usage: foreign_test.py LIBRARY SAMPLES
"""

import ctypes
import sys
import unittest
from ctypes import POINTER, Structure, byref, c_char_p, c_size_t, c_uint32, c_void_p


class Error(Structure):
    _fields_ = [("owner", c_void_p), ("code", c_char_p), ("message", c_char_p)]


class Named(Structure):
    _fields_ = [("index", c_uint32), ("name", c_char_p)]


class Scene(Structure):
    _fields_ = [("owner", c_void_p), ("name", c_char_p), ("extras", c_char_p), ("format", c_char_p),
                ("generator", c_char_p), ("roots", POINTER(POINTER(Named))), ("root_count", c_size_t)]


class Foreign(unittest.TestCase):
    def setUp(self) -> None:
        self.library = ctypes.CDLL(sys.argv[1])
        self.library.mk_load.restype = POINTER(Scene)
        self.error = POINTER(Error)()

    def test_a_model_loads_with_zeroed_options(self) -> None:
        scene = self.library.mk_load(f"{sys.argv[2]}/kiln.obj".encode(), bytes(1024), byref(self.error))
        self.assertFalse(self.error)
        roots = scene[0].roots[:scene[0].root_count]
        self.assertEqual([root[0].name for root in roots[:3]], [b"Base", b"Oven", b"Chimney"])
        self.library.mk_free(scene)

    def test_a_failure_is_an_error(self) -> None:
        self.assertFalse(self.library.mk_load("étagère.obj".encode(), None, byref(self.error)))
        self.assertEqual(self.error[0].code, b"file-not-found")
        self.library.mk_free(self.error)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
