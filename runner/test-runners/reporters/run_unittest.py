"""Runs the given test files, or all that it finds, and writes a report as ctrf.cjs does."""

import importlib
import inspect
import json
import os
import re
import sys
import traceback
import unittest

HERE = os.path.dirname(os.path.abspath(__file__))
LOAD = "Test suite failed to run"
TEST_FILE = re.compile(r"(test.*|.*_test)\.py$")
NOT_OURS = re.compile(r"\.|(node_modules|build|dist|docs?|examples?|site-packages)$")

entries = {}


def find_files():
    for folder, folders, files in os.walk("."):
        folders[:] = sorted(
            name
            for name in folders
            if not NOT_OURS.match(name)
            and not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
        )
        yield from (os.path.join(folder, name) for name in sorted(files) if TEST_FILE.match(name))


def import_file(path):
    """Imports a file as part of the package that holds it, so that relative imports work."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = importlib.import_module(name)
    if not os.path.samefile(module.__file__, path):
        raise ImportError(f"another file is also the module {name}")
    return module


def needs_pytest(module):
    """unittest would pass over these in silence, and their mutants would seem to survive."""
    for name, value in vars(module).items():
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isfunction(value) and name.startswith("test_") and name != "test_suite":
            return True
        if inspect.isclass(value) and name.startswith("Test"):
            is_used = issubclass(value, unittest.TestCase) or value.__subclasses__()
            if not is_used and any(member.startswith("test") for member in vars(value)):
                return True
    return False


def failure(error):
    kind, value, trace = error
    # The trace must begin in the test or its hook, since that is how a broken hook is known.
    while trace and "__unittest" in trace.tb_frame.f_globals:
        trace = trace.tb_next
    return {
        "status": "failed",
        "message": f"{kind.__name__}: {value}",
        "trace": "".join(traceback.format_exception(kind, value, trace)),
    }


class Result(unittest.TestResult):
    def __init__(self, path):
        super().__init__()
        self.path = path

    def note(self, test, outcome):
        # A subtest counts as its test, and the first failure stands.
        test = getattr(test, "test_case", test)
        is_test = isinstance(test, unittest.TestCase)
        names = test.id().split(".")[-2:] if is_test else [test.id()]
        key = (self.path, test.id())
        if entries.get(key, {}).get("status") != "failed":
            entries[key] = {"filePath": self.path, "suite": names[:-1], "name": names[-1], **outcome}

    def addSuccess(self, test):
        self.note(test, {"status": "passed"})

    def addFailure(self, test, error):
        self.note(test, failure(error))

    addError = addFailure

    def addSubTest(self, test, subtest, error):
        if error:
            self.addFailure(test, error)

    def addSkip(self, test, reason):
        self.note(test, {"status": "skipped"})

    addExpectedFailure = addSkip

    def addUnexpectedSuccess(self, test):
        self.note(test, {"status": "failed", "message": "It passed, though expected to fail."})


def run_file(path):
    try:
        module = import_file(path)
        if needs_pytest(module):
            raise ImportError("these tests need pytest, which is not installed")
        suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    except unittest.SkipTest:
        return
    except (Exception, SystemExit):
        entries[path] = {"filePath": path, "name": LOAD, **failure(sys.exc_info())}
        return
    suite.run(Result(path))


def main():
    files, sys.argv[1:] = sys.argv[1:], []
    sys.path[0] = os.getcwd()
    for path in files or list(find_files()):
        run_file(os.path.abspath(path))
    tests = list(entries.values())
    with open(os.path.join(HERE, "report.json"), "w", encoding="utf-8") as report:
        json.dump({"results": {"tests": tests}}, report)
    sys.exit(int(any(test["status"] == "failed" for test in tests)))


if __name__ == "__main__":
    main()
