import subprocess
import sys

import pytest

from pagewell.toolkit.text import ends_sentence, sentence_ends


@pytest.mark.parametrize("mark", ".!?。！？۔؟।॥։።။។")
def test_each_scripts_stop_ends_a_sentence(mark):
    assert ends_sentence(f"word{mark} \n")
    assert mark in sentence_ends(f"one{mark} two")


@pytest.mark.parametrize("text", ["", " ", "word", "a. b", "a,", "a:", "a،", "a、", "a…", "a]"])
def test_other_endings_do_not(text):
    assert not ends_sentence(text)


def test_the_property_is_loaded_only_for_unusual_punctuation():
    code = (
        "import sys; from pagewell.toolkit.text import sentence_ends; "
        "sentence_ends('Café – “open”.'); assert 'regex' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
