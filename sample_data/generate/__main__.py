from pathlib import Path

from reviewer.common.files import write_atomically
from sample_data.generate import files

for path, text in files().items():
    write_atomically(Path(__file__).parents[2] / path, text)
    print(path)
