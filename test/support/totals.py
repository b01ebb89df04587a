"""Adds up the JUnit reports of lit and pytest into one line."""

import sys
from xml.etree import ElementTree

if __name__ == "__main__":
    passed = failed = skipped = 0
    for report in sys.argv[1:]:
        for case in ElementTree.parse(report).iter("testcase"):
            results = {child.tag for child in case}
            if results & {"failure", "error"}:
                failed += 1
            elif "skipped" in results:
                skipped += 1
            else:
                passed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
