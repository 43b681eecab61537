import os
import sys

import pytest

from timesim.cli import playing


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_lets_jupyterlab_shut_down():
    slow = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(1); exit(7)"
    assert playing._wait_for([sys.executable, "-c", slow]) == 7
