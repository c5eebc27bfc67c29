import logging

import pytest


@pytest.fixture(scope="session")
def lingpy():
    logging.disable()  # its first import logs thousands of lines
    try:
        return pytest.importorskip("lingpy")
    finally:
        logging.disable(logging.NOTSET)
